import pytest
from hypothesis import given
from hypothesis import strategies as st

from eligo.comparing.thresholds import LimitsByMeasure
from eligo.core.errors import InputError
from tests.comparing.trials import hba1c, profiles, trial


def limits(measure, *trials, unit=None):
    return [
        (limit.words, "".join(limit.trials))
        for limit in LimitsByMeasure(profiles(*trials)).thresholds(measure, unit).limits
    ]


@pytest.mark.parametrize("asked", ["A1c", "hba1c", " glycated haemoglobin "])
def test_spellings_sections_and_units_count_together(asked):
    found = limits(
        asked,
        ("[Hemoglobin A1c:M] ≤ 7%", 'has("Hemoglobin A1c", value="<= 7")'),
        ("![A1C:M] above 7", 'not has("A1C", value="> 7")'),
        ("![HbA1c:M] > 53 mmol/mol", 'not has("HbA1c", value="> 53")'),
        ("[sugared fraction (HbA1c):M] ≤ 7%", 'has("sugared fraction (HbA1c)", value="<= 7")'),
        ("[HbA1c:M] ≤ 58 mmol/mol (7.5%)", 'has("HbA1c", value="<= 58")'),
        ("[Haemoglobin:M] ≥ 90 g/L", 'has("Haemoglobin", value=">= 90")'),
    )
    assert found == [("≤ 7 %", "1234"), ("≤ 7.5 %", "5")]


def test_platelets_are_one_limit_and_a_slip_is_not_converted():
    written = [("100,000/mm3", 1e5), ("100 x 10^9/L", 1e11), ("100,000/µL", 1e5), ("100,000", 1e5), ("100/µL", 100)]
    written.insert(4, ("100 x 10^9", 1e11))
    trials = [(f"[Platelets:M] ≥ {words}", f'has("Platelets", value=">= {number:.0f}")') for words, number in written]
    common, slip = LimitsByMeasure(profiles(*trials)).thresholds("platelet count").limits
    assert (common.low, common.unit, common.trials, common.doubtful) == (100, "10*9/L", tuple("12345"), 0)
    assert (slip.low, slip.unit, slip.doubtful) == (100, "/uL", 1)


def test_another_unit_can_be_asked_for():
    line = ("[Hb:M] ≥ 9 g/dL", 'has("Hb", value=">= 9")')
    assert limits("haemoglobin", line, unit="g/L") == [("≥ 90 g/L", "1")]
    assert limits("haemoglobin", line, unit=" G/l") == [("≥ 90 g/L", "1")]
    assert limits("Hb", ("[Hb:M] ≥ 5.6 mmol/L", 'has("Hb", value=">= 5.6")')) == [("≥ 9.02 g/dL", "1")]
    ifcc = ("[HbA1c:M] < 59 mmol/mol", 'has("HbA1c", value="< 59")')
    assert limits("HbA1c", ifcc, hba1c("<", 7), unit="mmol/mol") == [("< 53 mmol/mol", "2"), ("< 59 mmol/mol", "1")]
    with pytest.raises(InputError, match="such as g/dL"):
        limits("haemoglobin", line, unit="kg")


def test_a_measure_outside_the_table_goes_by_its_words_and_its_commonest_unit():
    trials = [
        (f"[Glorp level:M] > {n} {unit}", f'has("Glorp level", value="> {n}")')
        for n, unit in [(2, "g/L"), (2, "g/L"), (200, "mg/dL")]
    ]
    assert limits("glorp LEVEL", *trials) == [("> 2 g/L", "123")]


def test_the_ways_to_write_a_scales_levels_are_one_limit():
    assert limits(
        "ECOG",
        ("[ECOG:M] 0-2", 'has("ECOG", value="[0, 2]")'),
        ("[ECOG performance status:M] < 3", 'has("ECOG performance status", value="< 3")'),
        ("![ECOG:M] 3 or 4", 'not has("ECOG", value="[3, 4]")'),
    ) == [("≤ 2", "123")]
    failure = (
        "![Heart failure], NYHA class III or IV",
        'not has("Heart failure", value="[3, 4]", same=["NYHA class"])',
    )
    assert limits("NYHA", failure) == [("≤ II", "1")]


def test_blood_pressure_leads_to_its_two_halves():
    line = (
        "![Blood pressure:M] > 160/100 mmHg",
        'not (has("Blood pressure", value="> 160") or has("Blood pressure", value="> 100"))',
    )
    assert (limits("SBP", line), limits("diastolic", line)) == ([("≤ 160 mmHg", "1")], [("≤ 100 mmHg", "1")])
    related = LimitsByMeasure(profiles(line)).thresholds("BP").measures
    assert [each.name for each in related] == ["diastolic blood pressure", "systolic blood pressure"]


def test_a_trials_ends_are_joined_unless_a_doubtful_one_would_replace_a_trusted_one():
    barred = ("![HbA1c:M] > 10%", 'not has("HbA1c", value="> 10")')
    assert limits("HbA1c", trial(hba1c(">=", 7), barred)) == [("≥ 7 and ≤ 10 %", "1")]
    found = LimitsByMeasure(profiles(trial(hba1c("<=", 8), barred, doubtful=[1]))).thresholds("HbA1c")
    assert [(limit.high, limit.doubtful) for limit in found.limits] == [(8, 1), (10, 0)]
    assert (found.trials, found.doubtful) == (1, 0)


def test_branches_and_alternatives_are_marked_conditional():
    liver = (
        "[ALT:M] ≤ 3 x ULN (≤ 5 x ULN with [metastases])",
        'has("ALT", value="<= 5 ULN") if has("metastases") else has("ALT", value="<= 3 ULN")',
    )
    general = ("![ALT:M] > 3 x ULN", 'not has("ALT", value="> 3 ULN")')
    found = LimitsByMeasure(profiles(liver, general)).thresholds("SGPT").limits
    assert [(f.high, f.unit, f.relative_to, len(f.trials), f.conditional) for f in found] == [
        (3, None, "ULN", 2, 1),
        (5, None, "ULN", 1, 1),
    ]


def test_an_unsure_reading_counts_as_doubtful():
    [limit] = (
        LimitsByMeasure(profiles(("[HbA1c:M] < 8%", 'unsure(has("HbA1c", value="< 8"))'))).thresholds("HbA1c").limits
    )
    assert (limit.high, limit.doubtful) == (8, 1)


class TestAge:
    WOMEN = (
        "!Women under 51 without a [pregnancy test:M]",
        'not (female and age("< 51") and not has("pregnancy test"))',
    )

    def test_whom_a_rule_is_for_is_no_limit(self):
        assert limits("age", self.WOMEN) == []
        assert limits("Age", trial(self.WOMEN, registry={"minimum_age": "18 Years"})) == [("≥ 18 years", "1")]

    def test_the_registry_gives_the_ends_that_are_open_or_doubtful(self):
        line, registry = ("Aged over 21", 'age("> 21")'), {"minimum_age": "6 Months", "maximum_age": "75 Years"}
        assert limits("age", trial(line, registry=registry)) == [("> 21 and ≤ 75 years", "1")]
        assert limits("age", trial(line, registry=registry, doubtful=[1])) == [("≥ 0.5 and ≤ 75 years", "1")]
        assert limits("age", trial(line, registry={"minimum_age": "N/A"})) == [("> 21 years", "1")]


@given(
    st.lists(
        st.tuples(st.sampled_from(["<", "<=", ">", ">="]), st.integers(6, 9), st.booleans()), min_size=1, max_size=3
    )
)
def test_a_trials_limits_admit_just_the_values_that_its_criteria_do(bounds):
    bounds = sorted(bounds, key=lambda bound: bound[2])
    lines = [(f"!{w}", f"not {f}") if barred else (w, f) for sign, n, barred in bounds for w, f in [hba1c(sign, n)]]
    found = LimitsByMeasure(profiles(trial(*lines))).thresholds("HbA1c").limits
    for value in (half / 2 for half in range(11, 20)):
        meets = ({"<": value < n, "<=": value <= n, ">": value > n, ">=": value >= n}[s] != bar for s, n, bar in bounds)
        above = all(f.low is None or value > f.low or (f.low_inclusive and value == f.low) for f in found)
        below = all(f.high is None or value < f.high or (f.high_inclusive and value == f.high) for f in found)
        assert (above and below) == all(meets)
