import pytest

from eligo.comparing.concepts import VERBS, Stances
from tests.comparing.trials import PREGNANT, profiles, stroke, trial


def rows(*trials):
    return {row.name: row for row in Stances(profiles(*trials)).prevalence().concepts}


@pytest.mark.parametrize(
    ("line", "thing", "verb"),
    [
        (("Negative for [HIV antibodies:M]", 'has("HIV antibodies", only=["Negative"])'), "HIV infection", "bar"),
        (("Negative for [HIV antibodies:M]", 'not has("HIV antibodies")'), "HIV infection", "bar"),
        (("Negative for [HIV antibodies:M]", 'not has("HIV antibodies", only=["Negative"])'), "HIV infection", "bar"),
        (("!Negative [HIV test:M]", 'not has("HIV test", only=["Negative"])'), "HIV infection", "require"),
        (("[HIV] negative", 'has("HIV", only=["negative"])'), "HIV infection", "bar"),
        (("!Positive [HBsAg:M]", 'not has("HBsAg", only=["Positive"])'), "hepatitis B", "bar"),
        (("A negative [urine pregnancy test:M]", 'has("urine pregnancy test", only=["negative"])'), "pregnancy", "bar"),
        (("Positive [HIV test:M]", 'has("HIV test", only=["Positive"])'), "HIV infection", "require"),
        (("No [asthma]", 'not has("asthma")'), "asthma", "bar"),
        (("!No [asthma]", 'has("asthma")'), "asthma", "require"),
        (
            ("Triple negative [breast cancer]", 'has("breast cancer", only=["Triple negative"])'),
            "breast cancer",
            "require",
        ),
        (("At least 4 weeks since [chemotherapy:P]", 'not has("chemotherapy", within=28)'), "chemotherapy", "bar"),
        (("Prior [chemotherapy:P] is allowed", "True"), "chemotherapy", "allow"),
        (("![Hemoglobin:M] < 9 g/dL", 'not has("Hemoglobin", value="< 9")'), "hemoglobin", "limit"),
        (("Must take a [pregnancy test:M]", 'has("pregnancy test")'), "pregnancy", None),
        (("[Diabetics] need [insulin:D]", 'has("insulin") if has("Diabetics") else True'), "diabetes mellitus", None),
    ],
)
def test_the_logic_decides(line, thing, verb):
    row = rows(line).get(thing)
    assert [each for each in VERBS if row and getattr(row, each).trials] == ([verb] if verb else [])


def test_kinds_count_under_their_thing_once_and_not_as_outright():
    both = ("![Type 1 diabetes] or [T2DM]", 'not (has("Type 1 diabetes") or has("T2DM"))')
    severe = ("!Uncontrolled [diabetes]", 'not has("diabetes", only=["Uncontrolled"])')
    found = rows(both, trial(severe, doubtful=[1]), ("![Diabetes mellitus]", 'not has("Diabetes mellitus")'), PREGNANT)
    barred = found["diabetes mellitus"].bar
    assert (barred.ids, barred.share, barred.outright, barred.doubtful) == (("1", "2", "3"), 0.75, 1, 1)
    assert found["type 1 diabetes mellitus"].bar.ids == ("1",)


def test_an_exception_is_allowed_and_a_window_is_no_outright_bar():
    cancer = ("![Cancer], except [basal cell carcinoma]", 'not has("Cancer", but=["basal cell carcinoma"])')
    found = rows(cancer, stroke(6))
    assert (found["basal cell carcinoma"].allow.trials, found["basal cell carcinoma"].bar.trials) == (1, 0)
    assert [(found[name].bar.trials, found[name].bar.outright) for name in ("cancer", "stroke")] == [(1, 0), (1, 0)]
