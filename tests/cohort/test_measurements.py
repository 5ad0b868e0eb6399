"""What the choices about values and missing data do, by running the SQL."""

import random

import pytest

from eligo.cohort import measurements
from eligo.cohort.atlas import InclusionRule, definition
from eligo.cohort.choices import CohortChoices
from eligo.cohort.nodes import ConceptSet, Period, Records
from eligo.documents.quantities import Value
from eligo.lexicon.omop.units import Units
from eligo.lexicon.omop.vocabulary import OmopConcept
from eligo.lexicon.things import find
from tests.cohort.cdm import Patient, lab, members
from tests.lexicon.omop.made_up import ID

TEST = "Left ventricular ejection fraction"
CONCEPTS = ConceptSet((OmopConcept(ID[TEST], TEST, "Measurement", "SNOMED"),))


def passing(threshold, patients, wanted=True, days=30, **chosen):
    choices = CohortChoices(**chosen)
    rule = measurements.passing(Records(CONCEPTS, Period(days)), threshold, wanted, choices)
    return members(definition([InclusionRule("rule", "", rule)], choices, None), patients)


def threshold(**value):
    return measurements.of_value(Value(**value), [], None, Units([]))


@pytest.mark.parametrize(("values", "wanted"), [("any", True), ("any", False), ("latest", True)])
@pytest.mark.parametrize("unmeasured", ["pass", "fail"])
@pytest.mark.parametrize("unusable", ["pass", "fail"])
def test_missing_data_passes_or_fails_as_chosen(values, wanted, unmeasured, unusable):
    patients = {
        "good": Patient([lab(TEST, 50, "%", ago=1)]),
        "bad": Patient([lab(TEST, 49, "%", ago=1)]),
        "unmeasured": Patient(),
        "no number": Patient([lab(TEST, None, "%", ago=1)]),
        "no unit": Patient([lab(TEST, 49, ago=1)]),
        "another unit": Patient([lab(TEST, 60, "kg", ago=1)]),
    }
    limit = threshold(low=50, unit="%") if wanted else threshold(high=50, high_inclusive=False, unit="%")
    expected = {"good"}
    expected |= {"unmeasured", "no number"} if unmeasured == "pass" else set()
    expected |= {"no unit", "another unit"} if unusable == "pass" else set()
    chosen = {"values": values, "missing_measurement": unmeasured, "missing_unit": unusable}
    assert passing(limit, patients, wanted, days=2, **chosen) == expected


@pytest.mark.parametrize(("policy", "expected"), [("pass", {"no range", "zero", "good"}), ("fail", {"good"})])
def test_a_missing_range_passes_or_fails_as_chosen(policy, expected):
    limits = {"no range": None, "zero": 0, "good": 50, "bad": 49}
    patients = {name: Patient([lab(TEST, 100, high=high)]) for name, high in limits.items()}
    assert passing(threshold(high=2, relative_to="ULN"), patients, missing_range=policy) == expected


def test_with_any_value_one_that_meets_the_criterion_as_written_decides():
    mixed = {"mixed": Patient([lab(TEST, 60, "%", ago=20), lab(TEST, 40, "%")])}
    assert passing(threshold(low=50, unit="%"), mixed) == {"mixed"}
    assert passing(threshold(high=45, unit="%"), mixed, wanted=False) == set()


@pytest.mark.parametrize("missing", ["pass", "fail"])
def test_the_latest_value_is_the_one_that_python_finds(missing):
    chance = random.Random(0)
    histories = [{ago: chance.choice([40, 60]) for ago in chance.sample(range(-8, 45), 3)} for _ in range(300)]
    patients = {
        n: Patient([lab(TEST, value, "%", ago) for ago, value in seen.items()]) for n, seen in enumerate(histories)
    }
    expected = {
        n
        for n, seen in enumerate(histories)
        if (seen[min(days)] >= 50 if (days := [ago for ago in seen if 0 <= ago <= 40]) else missing == "pass")
    }
    chosen = {"values": "latest", "missing_measurement": missing, "missing_unit": missing}
    assert passing(threshold(low=50, unit="%"), patients, days=40, **chosen) == expected


@pytest.mark.parametrize(
    ("outcome", "expected"),
    [("normal", {"within", "from zero"}), ("abnormal", {"above", "below"}), ("high", {"above"}), ("low", {"below"})],
)
def test_results_in_a_word_are_read_from_the_range(outcome, expected):
    values = {"above": (7, 3), "below": (2, 3), "within": (6, 3), "from zero": (1, 0)}
    patients = {name: Patient([lab(TEST, value, low=low, high=6)]) for name, (value, low) in values.items()}
    assert passing(measurements.OUTCOMES[outcome], patients, missing_range="fail") == expected


def test_a_restated_threshold_keeps_its_own_number():
    limit = measurements.of_value(
        Value(high=1.5, unit="mg/dL"), [Value(high=133, unit="umol/L")], find("creatinine"), Units([])
    )
    by_unit = {side.units[0].code: side.number.value for side in limit.meets}
    assert by_unit == {"mg/dL": 1.5, "mg/L": 15, "umol/L": 133, "mmol/L": 0.133}


@pytest.mark.parametrize(
    ("written", "concept"),
    [("[IU]/L", 8923), ("U/L", 8645), ("m[IU]/L", 9040), ("u[IU]/mL", 9040), ("meq/L", 9557), ("[lb_av]", 8739)],
)
def test_units_are_found_under_athenas_spelling(written, concept):
    assert concept in [unit.id for unit in Units([]).scales(written, 5, None)[0].units]
