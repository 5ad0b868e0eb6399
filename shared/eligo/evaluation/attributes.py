"""What is said of entities and in criteria: roles, negation, concepts, values and windows.

Each is scored only if the gold has some. Roles, negation and concepts are scored on the entities that were aligned.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from math import isclose
from typing import TypeVar

from eligo.documents.criterion import Criterion
from eligo.documents.entity import Entity
from eligo.documents.quantities import Attribute, Value, Window
from eligo.evaluation.category_scores import LabelScores, score_labels
from eligo.evaluation.characters import characters, overlap
from eligo.evaluation.judging import Judged
from eligo.evaluation.overlaps import overlapping_groups
from eligo.evaluation.scores import Score

Quantity = TypeVar("Quantity", bound=Attribute)
# A month is 28 to 31 days by custom, and a year 360 to 366.
_SAME_DAYS = 0.05
_MOST_TRIED = 100


def role_scores(documents: Sequence[Judged]) -> LabelScores | None:
    pairs = [(gold.role, predicted.role) for gold, predicted in _aligned(documents) if gold.role != "unclear"]
    return score_labels([gold for gold, _ in pairs], [predicted for _, predicted in pairs]) if pairs else None


def negation_scores(documents: Sequence[Judged]) -> Score | None:
    """A gold with roles has judged negation too, even where it found none."""
    if not any(e.negated or e.role != "unclear" for document in documents for e in document.sides[0].entities):
        return None
    pairs = Counter((gold.negated, predicted.negated) for gold, predicted in _aligned(documents))
    hits = pairs[True, True]
    return Score.of(hits, hits + pairs[False, True], hits + pairs[True, False]) if pairs else None


def concept_scores(documents: Sequence[Judged]) -> Score | None:
    """A hit's first concept is one of the reference's best."""
    pairs = [(best, _best(predicted)[:1]) for gold, predicted in _aligned(documents) if (best := _best(gold))]
    hits = sum(bool(first) and first[0] in best for best, first in pairs)
    return Score.of(hits, sum(bool(first) for _, first in pairs), len(pairs)) if pairs else None


def value_scores(documents: Sequence[Judged]) -> Score | None:
    """A hit has the reference's bounds, and its unit if it states one."""

    def bounds(value: Value) -> Hashable:
        ends = ((value.low, value.low_inclusive), (value.high, value.high_inclusive))
        return value.relative_to, *(None if end is None else (f"{end:.6g}", bool(closed)) for end, closed in ends)

    return _quantity_scores(documents, lambda c: c.values, bounds, lambda gold, said: gold.unit in (None, said.unit))


def window_scores(documents: Sequence[Judged]) -> Score | None:
    """A hit has the reference's direction and, give or take a twentieth, its days."""

    def is_as_long(gold: Window, said: Window) -> bool:
        return isclose(gold.days, said.days, rel_tol=_SAME_DAYS)

    return _quantity_scores(documents, lambda c: c.windows, lambda window: window.direction, is_as_long)


def _aligned(documents: Sequence[Judged]) -> Iterator[tuple[Entity, Entity]]:
    for document in documents:
        gold, predicted = ({entity.id: entity for entity in side.entities} for side in document.sides)
        yield from ((gold[match.reference.id], predicted[match.prediction.id]) for match in document.alignment.matches)


def _best(entity: Entity) -> list[str]:
    applied = [concept for concept in entity.concepts if concept.match != "suggested"]
    top = max((concept.score for concept in applied), default=0)
    return [concept.id for concept in applied if concept.score == top]


def _quantity_scores(
    documents: Sequence[Judged],
    of: Callable[[Criterion], Sequence[Quantity]],
    key: Callable[[Quantity], Hashable],
    agrees: Callable[[Quantity, Quantity], bool],
) -> Score | None:
    """One to one, within criteria that overlap. Where the reference names its entities, a hit is said of one too."""
    hits = predicted = gold = 0
    for document in documents:
        is_about = _about(document)
        theirs, ours = (side.criteria for side in document.sides)
        for references, predictions in overlapping_groups(*([(c.start, c.end) for c in s] for s in (theirs, ours))):
            waiting: dict[Hashable, list[Quantity]] = defaultdict(list)
            for said in (said for index in predictions for said in of(ours[index])):
                waiting[key(said)].append(said)
                predicted += 1
            for wanted in (wanted for index in references for wanted in of(theirs[index])):
                gold += 1
                alike = waiting[key(wanted)]
                if hit := next((s for s in alike[:_MOST_TRIED] if agrees(wanted, s) and is_about(wanted, s)), None):
                    alike.remove(hit)
                    hits += 1
    return Score.of(hits, predicted, gold) if gold else None


def _about(document: Judged) -> Callable[[Attribute, Attribute], bool]:
    gold, predicted = ({entity.id: entity.spans for entity in side.entities} for side in document.sides)

    def is_about(wanted: Attribute, said: Attribute) -> bool:
        theirs, ours = (
            characters(span for id in (*quantity.entities, quantity.entity) for span in spans.get(id or "", ()))
            for quantity, spans in ((wanted, gold), (said, predicted))
        )
        return not theirs or bool(overlap(theirs, ours))

    return is_about
