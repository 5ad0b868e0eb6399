import pytest

from eligo.meaning.forms.parsing import parse_form, parse_label
from eligo.meaning.forms.verdicts import compare, decides_nothing
from tests.meaning.stated import passage_of

TEXT = passage_of("Labs: severe liver disease such as cirrhosis, or gout except mild; Hb 9; age 18; consent")


@pytest.mark.parametrize(
    ("form", "reference", "outcome"),
    [
        ('not has("gout") and not has("disease")', 'not (has("liver disease") or has("gout"))', "exact"),
        ('has("severe liver disease")', 'has("liver disease", only=["severe"])', "exact"),
        ('male or has("gout")', 'has("gout") if female else True', "exact"),
        ('not has("Hb", value="< 9")', 'has("Hb", value=">= 9")', "exact"),
        ('has("gout", within=360)', 'has("gout", within=365)', "exact"),
        ('has("disease") or has("cirrhosis")', 'has("liver disease", like=["cirrhosis"])', "exact"),
        ('has("Labs") and has("gout")', 'has("gout"), moot("Labs")', "exact"),
        ('has("gout")', 'has("Hb"), has("gout")', "exact"),
        ('ask("consent")', 'ask("consent")', "exact"),
        ('ask("gout")', 'has("gout")', "safe"),
        ('unsure(not has("gout"))', 'has("gout")', "safe"),
        ('has("liver disease")', 'has("liver disease", only=["severe"])', "admits"),
        ('has("gout") or has("Hb")', 'has("gout") and has("Hb")', "admits"),
        ('not has("liver disease")', 'not has("liver disease", only=["severe"])', "turns_away"),
        ('not has("gout")', 'not has("gout", but=["mild"])', "turns_away"),
        ('not has("gout")', 'not has("gout", within=30)', "turns_away"),
        ('age("> 18")', 'age(">= 18")', "turns_away"),
        ('has("gout") and has("Hb")', 'has("gout")', "turns_away"),
        ('not has("gout")', "True", "turns_away"),
        ('at_least(3, has("gout"), has("Hb"), male)', 'at_least(2, has("gout"), has("Hb"), male)', "turns_away"),
    ],
)
def test_forms_are_compared_by_whom_they_admit(form, reference, outcome):
    label = parse_label(reference, TEXT)
    assert compare(parse_form(form, TEXT), label.forms, label.moot) == outcome


@pytest.mark.parametrize(
    ("form", "foregone"),
    [
        ('age("< 18") and age("> 65")', True),
        ("female or male", True),
        ('has("gout") and not has("gout")', True),
        ('not (age("< 18") or age("> 65"))', False),
        ('has("gout") and male', False),
    ],
)
def test_a_form_that_nobody_or_everybody_passes(form, foregone):
    assert decides_nothing(parse_form(form, TEXT)) == foregone
