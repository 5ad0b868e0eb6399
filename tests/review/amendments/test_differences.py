"""Every form is stated, so that no model decides a test."""

import re
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eligo.documents.document import Document
from eligo.meaning.forms.types import AtLeast, Has, If, Not, Range
from eligo.meaning.forms.verdicts import truth
from eligo.review.amendments import differences as comparing
from eligo.review.amendments.parting import effect_of
from eligo.review.amendments.writing import as_text
from eligo.review.reviewing import Review
from tests.review.amendments.trials import trial


def differences(old, new):
    return comparing.differences(old and Review(old), new and Review(new))


def change(old, new, confidence=0.9):
    """Each side is one criterion, after "+" for inclusion or "-" for exclusion."""
    sections = {"+": "Inclusion", "-": "Exclusion"}
    versions = (trial(f"{sections[own[0]]} Criteria:\n* {own[2:]}", confidence) for own in (old, new))
    (row,) = differences(*versions).criteria
    return row


def outcomes(old, new):
    return [(r.old_number, r.new_number, r.change, r.effect) for r in differences(trial(old), trial(new)).criteria]


WIDER = [
    ('+ Hemoglobin ≥ 10 g/dL | has("Hemoglobin", value=">= 10")', '+ Hb ≥ 90 g/L | has("Hb", value=">= 90")'),
    (
        '+ Hemoglobin > 9 g/dL | has("Hemoglobin", value="> 9")',
        '+ Hemoglobin ≥ 9 g/dL | has("Hemoglobin", value=">= 9")',
    ),
    ('+ Hb ≥ 10 g/dL | has("Hb", value=">= 10")', '- Hb < 9 g/dL | not has("Hb", value="< 9")'),
    ('- HbA1c > 9% | not has("HbA1c", value="> 9")', '- HbA1c > 9.01% | not has("HbA1c", value="> 9.01")'),
    ('+ ALT ≤ 2.5 x ULN | has("ALT", value="<= 2.5 ULN")', '+ ALT ≤ 3 x ULN | has("ALT", value="<= 3 ULN")'),
    ('+ Aged 18 to 65 | age("[18, 65]")', '+ Age ≥ 18 years | age(">= 18")'),
    ('+ ECOG 0-1 | has("ECOG", value="[0, 1]")', '+ ECOG ≤ 2 | has("ECOG", value="<= 2")'),
    ('+ Women over 18 | female and age("> 18")', '+ Men or women over 18 | age("> 18") and (male or female)'),
    (
        '- Stroke within 1 year | not has("Stroke", within=365)',
        '- Stroke within 6 months | not has("Stroke", within=180)',
    ),
    ('- Stroke | not has("Stroke")', '- Stroke within 6 months | not has("Stroke", within=180)'),
    ('- Stroke or gout | not (has("Stroke") or has("gout"))', '- Gout | not has("Gout")'),
    ('+ Gout and acne | has("Gout") and has("acne")', '+ Gout or acne | has("Gout") or has("acne")'),
    ('- Asthma | not has("Asthma")', '- Severe asthma | not has("asthma", only=["Severe"])'),
    ('- Asthma | not has("Asthma")', '- Severe asthma | not has("Severe asthma")'),
    ('- Diabetes | not has("Diabetes")', '- Type 1 diabetes | not has("Type 1 diabetes")'),
    ('- Cancer | not has("Cancer")', '- Cancer, except melanoma | not has("Cancer", but=["melanoma"])'),
    (
        '- Prednisone over 10 mg/day | not has("Prednisone", only=["over 10 mg/day"])',
        '- Prednisone over 20 mg/day | not has("Prednisone", only=["over 20 mg/day"])',
    ),
    (
        '- Steroids, unless under 10 mg/day | not has("Steroids", but=["under 10 mg/day"])',
        '- Steroids, unless under 20 mg/day | not has("Steroids", but=["under 20 mg/day"])',
    ),
    (
        '+ Life expectancy of at least 6 months | ask("Life expectancy of at least 6 months")',
        '+ Life expectancy of at least 12 weeks | ask("Life expectancy of at least 12 weeks")',
    ),
    (
        '- BP > 160/100 mmHg | not (has("BP", value="> 160") or has("BP", value="> 100"))',
        '- BP > 180/100 mmHg | not (has("BP", value="> 180") or has("BP", value="> 100"))',
    ),
    (
        '+ ALT ≤ 3 x ULN | has("ALT", value="<= 3 ULN")',
        '+ ALT ≤ 3 x ULN (≤ 5 x ULN with metastases) | has("ALT", value="<= 5 ULN") if has("metastases") '
        'else has("ALT", value="<= 3 ULN")',
    ),
]


@pytest.mark.parametrize(("old", "new"), WIDER)
def test_wider_one_way_is_narrower_the_other(old, new):
    rows = change(old, new), change(new, old)
    assert [(row.change, row.effect, row.doubts) for row in rows] == [("changed", e, ()) for e in ("wider", "narrower")]


@pytest.mark.parametrize(
    ("old", "new", "effect"),
    [
        ('+ Aged 18 to 65 | age("[18, 65]")', '+ Aged 21 to 70 | age("[21, 70]")', "both"),
        ('+ Asthma | has("Asthma")', '- Asthma | not has("Asthma")', "both"),
        ('+ No asthma | not has("asthma")', '- Asthma | not has("Asthma")', "none"),
        ('+ Hb ≥ 9 g/dL | has("Hb", value=">= 9")', '+ Hb ≥ 90 g/L | has("Hb", value=">= 90")', "none"),
        ('+ ECOG 0-1 | has("ECOG", value="[0, 1]")', '+ ECOG < 2 | has("ECOG", value="< 2")', "none"),
        ('- NYHA III-IV | not has("NYHA", value="[3, 4]")', '- NYHA ≥ III | not has("NYHA", value=">= 3")', "none"),
        (
            '- Gout in the last year | not has("Gout", within=365)',
            '- Gout in 12 months | not has("Gout", within=360)',
            "none",
        ),
        ('- Open wound | not has("Open wound")', '- Wound, open | not has("Wound", only=["open"])', "none"),
        ('+ ALT < 90 U/L | has("ALT", value="< 90")', '+ ALT < 3 x ULN | has("ALT", value="< 3 ULN")', "unknown"),
        ('+ Signed consent | ask("Signed consent")', '+ Written consent | ask("Written consent")', "unknown"),
        (
            '- Hypertension | not has("Hypertension")',
            '- Portal hypertension | not has("Portal hypertension")',
            "unknown",
        ),
        (
            '- Severe asthma | not has("asthma", only=["Severe"])',
            '- Moderate or severe asthma | not has("asthma", only=["Moderate or severe"])',
            "unknown",
        ),
        (
            '+ Anemia, no transfusion within 14 days | has("Anemia", only=["no transfusion within 14 days"])',
            '+ Anemia, no transfusion within 28 days | has("Anemia", only=["no transfusion within 28 days"])',
            "unknown",
        ),
    ],
)
def test_other_effects(old, new, effect):
    assert (change(old, new).effect, change(new, old).effect) == (effect, effect)


HEMOGLOBIN = [f'+ hemoglobin ≥ {n} g/dL | has("hemoglobin", value=">= {n}")' for n in (10, 9)]


def test_a_change_is_put_in_words_and_never_without_its_doubt():
    assert change(*HEMOGLOBIN).summary == "hemoglobin ≥ 10 → ≥ 9 g/dL: wider"
    doubted = change(*HEMOGLOBIN, confidence=0.79)
    assert (doubted.doubtful, doubted.summary) == (True, "hemoglobin ≥ 10 → ≥ 9 g/dL: wider, on a doubtful reading")
    assert change(*HEMOGLOBIN, confidence=None).doubtful


@pytest.mark.parametrize(
    ("old", "new", "word"),
    [
        (HEMOGLOBIN[0], HEMOGLOBIN[1].replace(" |", " without transfusion |"), "transfusion"),
        (
            '- Severe gout | not has("gout", only=["Severe"])',
            '- Severe gout or acne | not (has("gout") or has("acne"))',
            "Severe",
        ),
        (
            '+ Stage IIIA cancer | has("cancer", value="[3, 3]")',
            '+ Stage IIIB cancer | has("cancer", value="[3, 3]")',
            "IIIB",
        ),
        (
            '- Surgery within 4 weeks of screening | not has("Surgery", within=28)',
            '- Surgery within 4 weeks of randomization | not has("Surgery", within=28)',
            "randomization",
        ),
    ],
)
def test_an_effect_is_doubtful_if_the_forms_do_not_follow_the_words(old, new, word):
    row = change(old, new)
    assert row.doubtful
    assert word in " ".join(row.doubts)
    assert not change(old, new, confidence=1.0).doubtful


def test_order_numbering_and_typing_make_no_change():
    old = 'Inclusion Criteria:\n1. Age >= 18 years. | age(">= 18")\n2. Asthma | has("Asthma")'
    new = 'INCLUSION CRITERIA\n- asthma; | has("asthma")\n- Age ≥18  years | age(">= 18")'
    assert outcomes(old, new) == [(2, 1, "same", None), (1, 2, "same", None)]


def test_criteria_that_share_only_a_unit_or_a_phrase_are_added_and_removed():
    old = """Inclusion Criteria:
* Albumin ≥ 3 g/dL | has("Albumin", value=">= 3")
Exclusion Criteria:
* History of stroke | not has("stroke")
* Acne | not has("Acne")"""
    new = """Inclusion Criteria:
* Hemoglobin ≥ 3 g/dL | has("Hemoglobin", value=">= 3")
Exclusion Criteria:
* Acne | not has("Acne")
* History of gout | not has("gout")"""
    assert outcomes(old, new) == [
        (1, None, "removed", "wider"),
        (None, 1, "added", "narrower"),
        (2, None, "removed", "wider"),
        (3, 2, "same", None),
        (None, 3, "added", "narrower"),
    ]


def listed(lead, form, *items):
    return f"Inclusion Criteria:\n* {lead}: | {form}\n" + "".join(
        f'  * {i} | has("{i.split(",")[0]}")\n' for i in items
    )


ONE_OF = listed("One of these", "item(1) or item(2)", "Gout", "Acne")


def test_an_item_widens_a_list_of_alternatives_and_narrows_one_of_demands():
    longer = listed("One of these", "item(1) or item(2) or item(3)", "Gout", "Asthma", "Acne")
    assert [row for row in outcomes(ONE_OF, longer) if row[2] != "same"] == [(None, 3, "added", "wider")]
    assert [row for row in outcomes(longer, ONE_OF) if row[2] != "same"] == [(3, None, "removed", "narrower")]
    demands = (text.replace(" or ", " and ").replace("One", "All") for text in (ONE_OF, longer))
    assert outcomes(*demands)[2] == (None, 3, "added", "narrower")


def test_a_lead_in_is_judged_with_its_items():
    both = listed("Needs each of these", "item(1) and item(2)", "Gout", "Acne")
    assert outcomes(ONE_OF, both) == [(1, 1, "changed", "narrower"), (2, 2, "same", None), (3, 3, "same", None)]
    assert {row[2:] for row in outcomes("", ONE_OF)} == {("added", "narrower")}


def test_the_word_between_two_items_changes_their_list():
    old = listed("Has", "item(1) and item(2)", "Gout, and", "Acne")
    assert outcomes(old, listed("Has", "item(1) or item(2)", "Gout, or", "Acne"))[1] == (2, 2, "changed", "wider")


def test_an_alternative_that_leaves_its_list_is_not_the_same():
    assert outcomes(ONE_OF, 'Inclusion Criteria:\n* Gout | has("Gout")')[1] == (2, 1, "changed", "unknown")


def test_a_criterion_that_is_limited_to_one_arm_is_wider():
    old = trial('Exclusion Criteria:\n* Gout | not has("Gout")')
    (row,) = differences(old, replace(old, criteria=(replace(old.criteria[0], arm="Cohort B"),))).criteria
    assert row.summary == "now “only in Cohort B”: wider"


def test_an_added_note_is_marked_for_a_look():
    (row,) = differences(trial(""), trial("Exclusion Criteria:\n* Inhalers are allowed | True")).criteria
    assert (row.effect, row.doubtful) == ("none", True)


@pytest.mark.parametrize(
    ("name", "before", "after", "summary"),
    [
        ("minimum_age", "2 Years", "6 Months", "minimum age 2 years → 6 months: wider"),
        ("maximum_age", None, "75 Years", "maximum age not given → 75 years: narrower"),
        ("sex", "FEMALE", "ALL", "sex female → all: wider"),
        ("sex", "FEMALE", "MALE", "sex female → male: wider for some, narrower for others"),
        ("healthy_volunteers", True, False, "healthy volunteers yes → no: narrower"),
    ],
)
def test_the_registrys_fields_are_compared(name, before, after, summary):
    old, new = (replace(trial(""), registry={"sex": "ALL", name: value}) for value in (before, after))
    found = differences(old, new)
    assert (found.change, [row.summary for row in found.registry]) == ("changed", [summary])
    assert differences(old, trial("")).change == "same"


def test_lone_trials_and_failures():
    old = trial(ONE_OF)
    assert {(row.change, row.effect) for row in differences(old, None).criteria} == {("removed", None)}
    failed = differences(old, Document(id="trial", text="", status="error", error="Too long."))
    assert (failed.change, failed.criteria, failed.error) == (None, (), "The new version failed: Too long.")


def test_a_long_list_is_still_judged():
    names = [f"sign{a}{b}" for a, b in product("abcdefgh", repeat=2)]
    forms = (" or ".join(f'has("{name}", within=30)' for name in own) for own in (names, names[:0:-1]))
    texts = (re.findall(r"sign\w+", form) for form in (" ".join(names), " ".join(names[:0:-1])))
    old, new = (f"- {', '.join(t)} within 30 days | not ({form})" for t, form in zip(texts, forms, strict=True))
    assert change(old, new).effect == "wider"


LEAVES = st.builds(
    lambda fact, low, width, ends: Has(((fact, fact),), Range(low, None if width is None else low + width, *ends)),
    st.integers(0, 2),
    st.integers(0, 2),
    st.none() | st.integers(0, 1),
    st.tuples(st.booleans(), st.booleans()),
)
FORMS = st.recursive(
    LEAVES,
    lambda inner: (
        st.builds(Not, inner)
        | st.builds(If, inner, inner, inner)
        | st.builds(AtLeast, st.integers(1, 3), st.tuples(inner, inner, inner))
    ),
    max_leaves=6,
)


@given(FORMS, FORMS)
def test_the_effect_is_what_trying_every_patient_gives(old, new):
    verdicts = {
        tuple(truth(form, lambda leaf, own=patient: own[leaf.name[0][0]] in leaf.value) for form in (old, new))
        for patient in product([half / 2 for half in range(8)], repeat=3)
    }
    gained, lost = (False, True) in verdicts, (True, False) in verdicts
    assert effect_of(old, new, {}) == [["none", "narrower"], ["wider", "both"]][gained][lost]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("+ Tests within 7 days | True", "+ Tests within 9 days | True"),
        ('+ Gout, age under 40 | has("Gout") and age("< 40")', '+ Gout, age under 30 | has("Gout")'),
    ],
)
def test_no_effect_is_given_if_a_reading_has_lost_the_number_that_changed(old, new):
    assert change(old, new).effect == "unknown"


def test_the_text_shows_where_a_long_criterion_changed():
    words = "any of these words " * 9
    old, new = (trial(f"Inclusion Criteria:\n* {words}{n} {words} | True") for n in ("gout", "acne"))
    near = "any of these words any of these words"
    assert f"    - … {near} gout {near} …\n" in b"".join(as_text([differences(old, new)])).decode()
