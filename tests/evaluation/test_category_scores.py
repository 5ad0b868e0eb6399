import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score, precision_recall_fscore_support

from eligo.evaluation.category_scores import score_label_sets, score_labels

LABEL = st.sampled_from(["age", "lab", "therapy", "none"])


@settings(max_examples=30)
@given(st.lists(st.tuples(LABEL, LABEL), min_size=1, max_size=30))
def test_scores_equal_scikit_learns(pairs):
    gold, predicted = map(list, zip(*pairs, strict=True))
    scores = score_labels(gold, predicted)
    for name, ours in (("macro", scores.macro), ("weighted", scores.weighted)):
        theirs = precision_recall_fscore_support(
            gold, predicted, labels=sorted(set(gold)), average=name, zero_division=0
        )
        assert (ours.precision, ours.recall, ours.f1) == pytest.approx(theirs[:3])
    if len({*gold, *predicted}) > 1:
        assert scores.kappa == pytest.approx(cohen_kappa_score(gold, predicted))


def test_confusion_is_by_gold_then_predicted():
    scores = score_labels(["lab", "lab", "age"], ["lab", "age", "age"])
    assert scores.confusion == {"lab": {"lab": 1, "age": 1}, "age": {"age": 1}}
    assert scores.accuracy == pytest.approx(2 / 3)


def test_a_class_never_predicted_has_no_precision():
    lab = score_labels(["lab", "age"], ["age", "age"]).classes["lab"]
    assert (lab.precision, lab.recall, lab.f1) == (None, 0, 0)


def test_nothing_to_compare_is_undefined():
    scores = score_labels([], [])
    assert (scores.accuracy, scores.kappa, scores.macro.f1, scores.weighted.f1) == (None, None, None, None)


def test_kappa_is_undefined_with_a_single_label():
    assert score_labels(["lab", "lab"], ["lab", "lab"]).kappa is None


def test_label_sets_count_every_label_in_any_order():
    scores = score_label_sets([["lab", "age"], ["lab"]], [["age", "lab"], ["therapy"]])
    assert (scores.micro.hits, scores.micro.predicted, scores.micro.gold) == (2, 3, 3)
    assert scores.same_set == 0.5
    assert scores.macro.f1 == pytest.approx((2 / 3 + 1) / 2)
