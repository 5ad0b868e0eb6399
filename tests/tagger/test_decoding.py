import numpy as np
import pytest

from eligo.tagger.decoding import Candidate, categories_of_each, choose, links_of
from eligo.tagger.mentions import WindowMention, candidate_pairs
from eligo.tagger.spec import Calibration, ScoreThresholds

THRESHOLDS = ScoreThresholds(entity=0.3, nested=0.45, gapped=0.35, rival=0.6)
BEST = Candidate(0.9, first=2, last=4, label=0, gapped=False)


@pytest.mark.parametrize(
    ("first", "last", "label", "gapped", "needed"),
    [
        pytest.param(6, 7, 0, False, 0.3, id="apart"),
        pytest.param(4, 4, 1, False, 0.45, id="nested"),
        pytest.param(0, 4, 0, True, 0.35, id="ellipsis"),
        pytest.param(2, 4, 1, False, 0.6, id="second type"),
        pytest.param(3, 4, 0, False, 0.6, id="other edges"),
        pytest.param(3, 6, 1, False, 0.6, id="crossing"),
    ],
)
def test_the_score_needed_beside_a_better_mention(first, last, label, gapped, needed):
    enough, short = (Candidate(score, first, last, label, gapped) for score in (needed, needed - 0.01))
    assert choose([BEST, enough], THRESHOLDS) == [BEST, enough]
    assert choose([BEST, short], THRESHOLDS) == [BEST]


def decoded_links(scored):
    types = ["OR", "Has_value"]
    pairs = list(zip(*candidate_pairs(4)[:2], strict=True))
    scores = np.zeros((len(pairs), 3), dtype=np.float32)
    for (name, source, target), score in scored.items():
        scores[pairs.index((source, target)), types.index(name) + 1] = score
    return sorted(link[:3] for link in links_of(scores, [WindowMention(i, i, 0) for i in range(4)], types, 0.5))


def test_alternatives_are_chained_in_order():
    assert decoded_links({("OR", 0, 3): 0.9, ("OR", 1, 3): 0.8, ("OR", 1, 2): 0.4}) == [("OR", 0, 1), ("OR", 1, 3)]


def test_a_pair_has_one_relation():
    assert decoded_links({("Has_value", 0, 1): 0.6, ("Has_value", 1, 0): 0.9}) == [("Has_value", 1, 0)]


@pytest.mark.parametrize(
    ("main", "applies", "expected"),
    [
        ([0, 3, 0, 0], [1, 2, 4, -1], ["age", "gender", "lab"]),
        ([3, 0, 0, 0], [-2, -1, -1, -1], ["lab"]),
        ([3, 0, 0, 0], [2, -1, -1, 3], ["lab"]),
        ([0, 0, 0, 3], [2, 2, -1, 3], ["none"]),
    ],
)
def test_the_main_category_is_first_and_none_stands_alone(main, applies, expected):
    logits = np.array(main + applies, dtype=np.float32)
    (found,) = categories_of_each(
        logits[None], np.zeros((1, 4), np.float32), ["lab", "age", "gender", "none"], Calibration()
    )
    assert [category.id for category in found] == expected
