"""Scoring category labels: by class, macro and weighted, with the confusion table and Cohen's kappa."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from eligo.evaluation.scores import Score, cohen_kappa, scores_by_label, share


@dataclass(frozen=True, slots=True, kw_only=True)
class Average:
    """A mean over the classes that the gold uses. One that was never predicted adds a precision of 0."""

    precision: float | None
    recall: float | None
    f1: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class LabelScores:
    """Scores for one label an item. `confusion[gold][predicted]` leaves out the empty cells."""

    items: int
    accuracy: float | None
    kappa: float | None
    macro: Average
    weighted: Average
    classes: dict[str, Score]
    confusion: dict[str, dict[str, int]]


@dataclass(frozen=True, slots=True, kw_only=True)
class LabelSetScores:
    """Scores for any number of labels an item. `same_set` is the share of items whose labels all agree."""

    items: int
    same_set: float | None
    micro: Score
    macro: Average
    weighted: Average
    classes: dict[str, Score]


@dataclass(frozen=True, slots=True, kw_only=True)
class LabelDisagreement:
    """A criterion whose main category was predicted wrongly. It stands behind a cell of a confusion table."""

    document: str
    text: str
    reference: str
    prediction: str


def score_labels(gold: Sequence[str], predicted: Sequence[str]) -> LabelScores:
    """Compare one label for each item, such as its main category."""
    pairs = Counter(zip(gold, predicted, strict=True))
    hits = Counter({label: count for (label, said), count in pairs.items() if label == said})
    classes = scores_by_label(hits, Counter(predicted), Counter(gold))
    return LabelScores(
        items=len(gold),
        accuracy=share(hits.total(), len(gold)),
        kappa=cohen_kappa(pairs),
        macro=_average(classes, weighted=False),
        weighted=_average(classes, weighted=True),
        classes=classes,
        confusion=confusion_table(pairs, classes),
    )


def score_label_sets(gold: Sequence[Iterable[str]], predicted: Sequence[Iterable[str]]) -> LabelSetScores:
    """Compare all the labels of each item, in any order."""
    pairs = [(set(labels), set(said)) for labels, said in zip(gold, predicted, strict=True)]
    hits = Counter(label for labels, said in pairs for label in labels & said)
    given = Counter(label for _, said in pairs for label in said)
    support = Counter(label for labels, _ in pairs for label in labels)
    classes = scores_by_label(hits, given, support)
    return LabelSetScores(
        items=len(pairs),
        same_set=share(sum(labels == said for labels, said in pairs), len(pairs)),
        micro=Score.of(hits.total(), given.total(), support.total()),
        macro=_average(classes, weighted=False),
        weighted=_average(classes, weighted=True),
        classes=classes,
    )


def confusion_table(pairs: Mapping[tuple[str, str], int], order: Iterable[str]) -> dict[str, dict[str, int]]:
    """Counts by gold label, then predicted label, both in the given order."""
    rank = {label: place for place, label in enumerate(order)}
    table: dict[str, dict[str, int]] = {}
    for label, said in sorted(pairs, key=lambda pair: (rank[pair[0]], rank[pair[1]])):
        table.setdefault(label, {})[said] = pairs[label, said]
    return table


def _average(classes: Mapping[str, Score], *, weighted: bool) -> Average:
    weights = [(score, score.gold if weighted else 1) for score in classes.values() if score.gold]
    total = sum(weight for _, weight in weights)
    return Average(
        precision=share(sum((score.precision or 0) * weight for score, weight in weights), total),
        recall=share(sum((score.recall or 0) * weight for score, weight in weights), total),
        f1=share(sum((score.f1 or 0) * weight for score, weight in weights), total),
    )
