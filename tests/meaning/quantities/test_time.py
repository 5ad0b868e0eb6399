import pytest

from eligo.meaning.vocabulary.units import DAYS
from tests.meaning.quantities.amounts import amounts, interval, words_of


def windows(text):
    """A window without a direction looks back."""
    found = amounts(text)
    assert {amount.sort for amount in found} == {"window"}
    return [(amount.number * DAYS[amount.unit], amount.direction or "before", amount.reference) for amount in found]


@pytest.mark.parametrize(
    ("text", "days", "direction", "reference"),
    [
        ("Stroke within 6 months", 180, "before", None),
        ("Stroke in the past year", 365, "before", None),
        ("Stroke within the last two (2) weeks prior to screening", 14, "before", "screening"),
        ("Stroke in the 30 days preceding randomisation", 30, "before", "randomization"),
        ("Stroke in the month before study entry", 30, "before", "enrollment"),
        ("Stroke less than 4 weeks before the first dose", 28, "before", "first_dose"),
        ("Stroke within 12 hours of baseline", 0.5, "before", "baseline"),
        ("Recent stroke (< 3 months)", 90, "before", None),
        ("A drug within 30 days or 5 half-lives (whichever is longer) before dosing", 30, "before", "first_dose"),
        ("A drug within 5 half-lives or 30 days", 30, "before", None),
        ("Fever within the 7 previous days", 7, "before", None),
        ("Alcohol abuse over the 12 months before enrolment", 360, "before", "enrollment"),
        ("Sepsis ≤ 8 months", 240, "before", None),
        ("Sepsis <6m", 180, "before", None),
        ("Sepsis within 3m of screening", 90, "before", "screening"),
        ("A scan not older than 6 weeks", 42, "before", None),
        ("Blood products from 60 days before dosing", 60, "before", "first_dose"),
        ("Treated ≤ 7 days of onset", 7, "after", "other"),
        ("A vaccine in the 30 days preceding or following dosing", 30, "around", "first_dose"),
        ("Pregnancy within 90 days after the last dose", 90, "after", "last_dose"),
        ("Enrolled within 7 days of symptom onset", 7, "after", "other"),
        ("Surgery in the next 3 months", 90, "after", None),
        ("Surgery planned within 3 months", 90, "after", None),
        ("Planned surgery within 3 months", 90, "after", None),
        ("A vaccine within 14 days before or after dosing", 14, "around", "first_dose"),
        ("Steroids in the period starting 3 months before dosing", 90, "before", "first_dose"),
        ("Fever on the day and 3 days before dosing", 3, "before", "first_dose"),
        ("A tattoo less than 2 months ahead of screening", 60, "before", "screening"),
        ("A swab taken no earlier than 3 days before enrolment", 3, "before", "enrollment"),
        ("A vaccine 2 weeks before or after dosing", 14, "around", "first_dose"),
        ("Expected receipt of blood through 60 days after the last dose", 60, "after", "last_dose"),
        ("Recent overdose (6 months)", 180, "before", None),
        ("No more than 3 days between the fall and surgery", 3, "before", None),
        ("Transfer is expected within 2 days", 2, "after", None),
        ("Able to start within 5 days of randomization", 5, "after", "randomization"),
        ("Antibiotics within 5 days of the planned date of dosing", 5, "before", "first_dose"),
        ("A drug in the past 2 months from another sponsor", 60, "before", "other"),
        ("A drug within 30 days or less than 5 drug elimination half-lives", 30, "before", None),
        ("Planning a pregnancy within 30 days of enrollment", 30, "after", "enrollment"),
        ("Fever within 2 days of the planned injection", 2, "before", "other"),
        ("Patient will be moved within 3 days", 3, "after", None),
        ("Past-year overdose", 365, "before", None),
        ("Surgery within the ensuing 2 months", 60, "after", None),
        ("Will need dialysis in 48 hours", 2, "after", None),
        ("History of angina within 3 months of admission", 90, "before", "other"),
        ("Admitted recently (0-3 days earlier)", 3, "before", None),
        ("Any drug less than a week of the visit date", 7, "before", "other"),
        ("Transfusion within 3 months prior to the day of screening", 90, "before", "screening"),
        ("Stroke in the past year and a half", 547.5, "before", None),
        ("Stroke in the last two and a half years", 912.5, "before", None),
        ("Fever within the last fortnight", 14, "before", None),
        ("Fever within 1 or 2 days", 2, "before", None),
        ("Fever within 7 or fewer days", 7, "before", None),
        ("Surgery with 4 weeks of enrollment", 28, "before", "enrollment"),
        ("Steroids ≤ 30 days to screening", 30, "before", None),
        ("Vaccination 14 days either side of dosing", 14, "around", "first_dose"),
        ("Pregnant, or planning within 3 months", 90, "after", None),
        ("Dialysis expected to be needed within 2 days of randomization", 2, "after", "randomization"),
        ("Pain on more days than not over the past 3 months", 90, "before", None),
        ("Due to have surgery within 4 weeks", 28, "after", None),
        ("Prior or planned surgery within 4 weeks", 28, "before", None),
        ("Receipt or planned receipt of a vaccine in the past month", 30, "before", None),
        ("Planned surgery, or a stroke within 3 months", 90, "before", None),
        ("A wound at the planned site within 3 months", 90, "before", None),
    ],
)
def test_windows(text, days, direction, reference):
    assert windows(text) == [(days, direction, reference)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Chemotherapy within 4 weeks (6 weeks for mitomycin)", [(28, "before"), (42, "before")]),
        ("Shots within 7 days (for flu) or 21 days (for measles)", [(7, "before"), (21, "before")]),
        ("Surgery or radiotherapy within 4 and 2 weeks, respectively", [(28, "before"), (14, "before")]),
        ("Blood donation within 3 months for men or 4 months for women", [(90, "before"), (120, "before")]),
        ("Vaccination from 14 days before to 7 days after dosing", [(14, "before"), (7, "after")]),
    ],
)
def test_a_second_time_is_read_as_the_first(text, expected):
    assert [window[:2] for window in windows(text)] == expected


@pytest.mark.parametrize(
    ("text", "kind", "days"),
    [
        ("Asthma for at least 3 months", "duration", "[90,)"),
        ("At least a 6-month history of asthma", "duration", "[180,)"),
        ("Stable dose for 4 weeks before screening", "duration", "[28,)"),
        ("Stable dose for the past 4 weeks", "duration", "[28,)"),
        ("Cough for less than 3 days", "duration", "(,3)"),
        ("Stay in the ICU < 2 days", "duration", "(,2)"),
        ("Contraception until 90 days after the last dose", "duration", "[90,90]"),
        ("Diagnosed at least 6 months before screening", "elapsed", "[180,)"),
        ("Injury more than a year ago", "elapsed", "(365,)"),
        ("At least 4 weeks since prior chemotherapy", "washout", "[28,)"),
        ("Four weeks must have elapsed since radiotherapy", "washout", "[28,)"),
        ("Steroids discontinued at least 2 weeks before entry", "washout", "[14,)"),
        ("No seizures for at least 2 years", "washout", "[730,)"),
        ("Life expectancy of more than 12 weeks", "life_expectancy", "(84,)"),
        ("At least 2 weeks since other prior radiotherapy", "washout", "[14,)"),
        ("At least 2 weeks since other investigational drugs", "washout", "[14,)"),
        ("At least 5 days since aspirin", "elapsed", "[5,)"),
        ("Not in a relationship of at least 3 months", "duration", "[90,)"),
        ("Life expectancy (apart from the present acute illness) < 2 years", "life_expectancy", "(,730)"),
        ("Condoms throughout the study (up to 12 weeks after dosing)", "duration", "(,84]"),
        ("A 2-week washout of nitrates", "washout", "[14,)"),
        ("Prior steroids up to 2 months are allowed", "duration", "(,60]"),
        ("Infected at least 6 weeks and at most 12 months before entry", "elapsed", "[42,360]"),
        ("A stable dose for at least 4-6 weeks", "duration", "[28,)"),
        ("Condoms until 3 months after the last day of treatment", "duration", "[90,90]"),
        ("A swab older than 3 days", "elapsed", "(3,)"),
        ("A washout of 2 weeks from antidepressants", "washout", "[14,)"),
        ("Completed at least 6 months of therapy", "duration", "[180,)"),
        ("Disease-free for 5 years", "washout", "[1825,)"),
        ("Has not smoked for at least 6 months", "washout", "[180,)"),
        ("Not on a stable dose for at least 4 weeks", "duration", "[28,)"),
        ("Migraine with or without aura for over 6 months", "duration", "(180,)"),
        ("No fever, and a cough for at least 3 days", "duration", "[3,)"),
    ],
)
def test_durations_are_kept_apart_from_windows(text, kind, days):
    assert [(amount.sort, interval(amount, DAYS[amount.unit])) for amount in amounts(text)] == [(kind, days)]


@pytest.mark.parametrize(
    "text",
    [
        "Takes part in a 6-week programme",
        "Protein in a 24 hour urine",
        "A 6-minute walk",
        "Over 1 g of protein in 24 hours",
        "Visits on time (+/- 2 days)",
    ],
)
def test_a_length_that_names_a_thing_is_no_time(text):
    assert [amount for amount in amounts(text) if amount.unit in DAYS] == []


def test_the_reference_point_has_its_evidence():
    text = "Fever within 2 days after the booster, or rash"
    (amount,) = amounts(text)
    assert text[slice(*words_of(text).span(amount.reference_first, amount.reference_stop))] == "the booster"


def test_a_washout_in_brackets_is_one_too():
    found = amounts("At least 4 weeks since prior chemotherapy (6 weeks for mitomycin)")
    assert [(amount.sort, interval(amount)) for amount in found] == [("washout", "[4,)"), ("washout", "[6,)")]
