import pytest

from eligo.meaning.interpreting import interpret
from tests.meaning.stated import stated

GOUT = "Gout", 'has("Gout")'


def trial(included, excluded=("Prisoners", 'not has("Prisoners")'), **registry):
    text = f"Inclusion Criteria:\n* {included[0]}\n\nExclusion Criteria:\n* {excluded[0]}"
    return stated(text, included[1], excluded[1], registry=registry).document


@pytest.mark.parametrize(
    ("criteria", "registry", "said"),
    [
        ([("Age ≥ 21", 'age(">= 21")')], {"minimum_age": "18 Years"}, "minimum age is 21 years"),
        ([("Aged 18-65", 'age("[18, 65]")')], {"minimum_age": "18", "maximum_age": "70 Years"}, "maximum age is 65"),
        ([GOUT, ("Older than 80 years", 'not age("> 80")')], {"maximum_age": "85 Years"}, "maximum age is 80 years"),
        ([("Men with gout", 'male and has("gout")')], {"sex": "ALL"}, "only male"),
        ([GOUT, ("Men", "not male")], {"sex": "MALE"}, "only female"),
        ([("Men or women", "True")], {"sex": "FEMALE"}, "both sexes"),
    ],
)
def test_a_conflict_is_a_warning(criteria, registry, said):
    (warning,) = trial(*criteria, **registry).warnings
    assert said in warning


@pytest.mark.parametrize(
    ("criteria", "registry"),
    [
        ([("Age ≥ 18", 'age(">= 18")')], {"minimum_age": "18 Years"}),
        ([("Over 18 years old", 'age("> 18")')], {"minimum_age": "18 Years"}),
        ([("Over 18 years old", 'age("> 18")')], {"minimum_age": "19 Years"}),
        ([GOUT, ("Age < 18 or ≥ 65", 'not (age("< 18") or age(">= 65"))')], {"minimum_age": "18", "maximum_age": "64"}),
        ([("Aged 2 years or older", 'age(">= 2")')], {"minimum_age": "24 Months"}),
        ([("Age > 65 or diabetes", 'age("> 65") or has("diabetes")')], {"minimum_age": "18 Years"}),
        ([("Age ≥ 18", 'age(">= 18")')], {"minimum_age": "N/A"}),
        ([("A partner aged 21 or older", 'ask("partner aged 21 or older")')], {"minimum_age": "18 Years"}),
        ([("Women must use contraception", 'ask("use contraception") if female else True')], {"sex": "ALL"}),
        ([("Age at onset < 50 years", 'has("Age at onset", value="< 50")')], {"maximum_age": "80 Years"}),
        ([("Men with a female partner", 'male and ask("female partner")')], {"sex": "MALE"}),
    ],
)
def test_agreement_and_silence_are_not(criteria, registry):
    assert trial(*criteria, **registry).warnings == ()


def test_interpreting_again_changes_nothing():
    document = trial(("Age ≥ 21 and no [gout]", 'age(">= 21") and not has("gout")'), minimum_age="18 Years")
    assert interpret(document) == document
