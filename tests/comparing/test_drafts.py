import pytest
from hypothesis import given
from hypothesis import strategies as st

from eligo.comparing.drafts import Point, Standing, compare
from eligo.comparing.tables import plot
from eligo.core.errors import InputError
from tests.comparing.trials import PREGNANT, hba1c, profiles, stroke, trial

CONSENT = ("Gives consent", 'ask("Gives consent")')


def standing(draft, *peers):
    [test] = compare(trial(draft), profiles(*peers)).criteria[0].tests
    [found] = test.standings
    return test.peers, found.stricter, found.same, found.looser, found.median


def test_a_limit_lies_among_those_on_the_same_side_in_any_unit():
    converted = ("![A1c:M] > 53 mmol/mol", 'not has("A1c", value="> 53")')
    peers = (converted, hba1c("<=", 9), hba1c("<", 10), hba1c("<=", 11), hba1c(">=", 7), PREGNANT)
    assert standing(hba1c("<=", 9), *peers) == (5, 1, 1, 2, 9)
    assert standing(hba1c(">=", 6), *peers) == (5, 1, 0, 0, 7)


def test_a_longer_window_is_stricter_for_a_bar_and_looser_for_a_requirement():
    assert standing(stroke(3), stroke(6), stroke(6), stroke(1)) == (3, 2, 0, 1, 180)
    required = [(words[1:], form.removeprefix("not ")) for words, form in map(stroke, (3, 6))]
    assert standing(*required, stroke(6)) == (1, 0, 0, 1, 180)


def test_a_criterion_without_a_thing_goes_by_its_category():
    peers = profiles(trial(CONSENT, categories=["consent"]), PREGNANT)
    [criterion] = compare(trial(CONSENT, categories=["consent"]), peers).criteria
    assert (criterion.peers, criterion.share, criterion.tests[0].name) == (1, 0.5, "Consent")


def test_what_is_lacking_is_common_and_neither_named_nor_taken_in():
    breast = ("![Breast cancer]", 'not has("Breast cancer")')
    peer = trial(CONSENT, hba1c("<=", 9), stroke(6), breast, categories=["consent"])
    peers = profiles(peer, peer, trial(stroke(3), PREGNANT, doubtful=[1]))
    lacking = compare(trial(hba1c(">=", 7), ("![Cancer]", 'not has("Cancer")')), peers, common=0.5).lacking
    assert [(each.verb, each.name, each.peers, each.doubtful, each.usual) for each in lacking] == [
        ("bar", "stroke", 3, 1, "in the last 180 days"),
        (None, "Consent", 2, 0, None),
    ]


def test_the_draft_is_not_its_own_peer():
    assert compare(trial(PREGNANT, id="1"), profiles(PREGNANT, stroke(3))).criteria[0].peers == 0
    with pytest.raises(InputError, match="no other trial"):
        compare(trial(PREGNANT, id="1"), profiles(PREGNANT))


@given(st.dictionaries(st.integers(0, 60), st.integers(1, 9)), st.integers(0, 60))
def test_a_plot_is_small_holds_every_peer_and_marks_the_draft_alone(counts, number):
    points = tuple(Point(number=each, peers=peers, stands="same") for each, peers in counts.items())
    rest = dict.fromkeys(("peers", "stricter", "same", "looser", "doubtful", "median"), 0)
    bars = plot(Standing(side="upper", words="", number=number, unit=None, points=points, **rest))
    assert len(bars) <= 15
    assert sum(bar.peers for bar in bars) == sum(counts.values())
    assert [(bar.low, bar.high) for bar in bars if bar.draft] == [(number, number)]
