"""One-to-one alignment of predictions with references, by highest overlap ratio."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from eligo.evaluation.characters import size
from eligo.evaluation.mentions import ScoredMention, in_order, shared_characters


class MatchKind(StrEnum):
    EXACT = "exact"
    EXTRA = "extra"
    PARTIAL = "partial"
    CROSSING = "crossing"
    SPURIOUS = "spurious"
    MISSING = "missing"


@dataclass(frozen=True, slots=True)
class Match:
    """An aligned reference and prediction. `ratio` is the characters they share over those they cover."""

    kind: MatchKind
    reference: ScoredMention
    prediction: ScoredMention
    ratio: float

    @property
    def correct(self) -> bool:
        return self.reference.type == self.prediction.type


@dataclass(frozen=True, slots=True)
class Alignment:
    """Each reference is in one match or `missing`, and each prediction in one match or `spurious`."""

    matches: list[Match]
    missing: list[ScoredMention]
    spurious: list[ScoredMention]


def align(references: Iterable[ScoredMention], predictions: Iterable[ScoredMention]) -> Alignment:
    """Take pairs by falling overlap ratio; on a tie, one of the same type first, then the earliest in the text."""
    alignment = Alignment([], in_order(references), in_order(predictions))
    # Nothing beats an exact match, and those are found without listing the pairs that overlap.
    alignment = _extend(alignment, _exact(alignment, lambda mention: mention.key))
    alignment = _extend(alignment, _exact(alignment, lambda mention: mention.spans))
    return _extend(alignment, _inexact(alignment.missing, alignment.spurious))


def _extend(alignment: Alignment, found: Iterable[Match]) -> Alignment:
    matches = list(found)
    taken = {mention for match in matches for mention in (match.reference, match.prediction)}
    return Alignment(
        alignment.matches + matches,
        [reference for reference in alignment.missing if reference not in taken],
        [prediction for prediction in alignment.spurious if prediction not in taken],
    )


def _exact(alignment: Alignment, key: Callable[[ScoredMention], Hashable]) -> Iterator[Match]:
    waiting: dict[Hashable, deque[ScoredMention]] = defaultdict(deque)
    for prediction in alignment.spurious:
        waiting[key(prediction)].append(prediction)
    for reference in alignment.missing:
        if equal := waiting.get(key(reference)):
            yield Match(MatchKind.EXACT, reference, equal.popleft(), 1.0)


def _inexact(references: list[ScoredMention], predictions: list[ScoredMention]) -> Iterator[Match]:
    reference_sizes = [size(reference.spans) for reference in references]
    prediction_sizes = [size(prediction.spans) for prediction in predictions]
    shared = shared_characters([each.spans for each in references], [each.spans for each in predictions])
    candidates = sorted(
        (-count / (reference_sizes[r] + prediction_sizes[p] - count), references[r].type != predictions[p].type, r, p)
        for (r, p), count in shared.items()
    )
    taken_references: set[int] = set()
    taken_predictions: set[int] = set()
    for negative_ratio, _, r, p in candidates:
        if r not in taken_references and p not in taken_predictions:
            taken_references.add(r)
            taken_predictions.add(p)
            kind = _kind(shared[r, p], reference_sizes[r], prediction_sizes[p])
            yield Match(kind, references[r], predictions[p], -negative_ratio)


def _kind(shared: int, reference_size: int, prediction_size: int) -> MatchKind:
    if shared == reference_size:
        return MatchKind.EXTRA
    return MatchKind.PARTIAL if shared == prediction_size else MatchKind.CROSSING
