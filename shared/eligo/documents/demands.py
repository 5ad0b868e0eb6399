"""What a candidate must meet: a trial's logic as a flat list of tests, each with its sign and whom it is for."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from eligo.core.errors import InputError
from eligo.core.frozen import revised
from eligo.core.records import Record
from eligo.documents.cleaning import clean_text
from eligo.documents.criterion import DOUBTFUL_BELOW, Criterion
from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.documents.logic import Logic
from eligo.documents.quantities import Duration, Outcome, Value
from eligo.documents.rules import Rules
from eligo.documents.span import Span

Kind = Literal["has", "age", "sex", "ask", "unclear"]
TEST_TYPES = ("Measurement", "Procedure")


class Demand(Record, frozen=True, kw_only=True):
    """One leaf of the logic, which needs its document no more. `criterion` is the index of the line that it is on.

    It helps a candidate that the test holds if it is `wanted`, and that it does not otherwise. It is `necessary` if
    whoever fails it fails the trial, and else one of several ways to pass: of "Women under 51 without a pregnancy
    test" under Exclusion, no part is. It is asked only of those who are all of `only_for`, in the `arm`.

    `words` are the entity's with its `qualifiers`, the words to ask, or the sex. `value` is as written, and `restated`
    the same in other units. `days` is how far back the test looks. `outcome` is a test's result, such as "negative".
    """

    criterion: int
    kind: Kind
    words: str
    wanted: bool = True
    necessary: bool = True
    only_for: tuple[str, ...] = ()
    arm: str | None = None
    entity: Entity | None = None
    value: Value | None = None
    restated: tuple[Value, ...] = ()
    outcome: Outcome | None = None
    days: float | None = None
    qualifiers: tuple[str, ...] = ()
    exceptions: tuple[str, ...] = ()
    confidence: float | None = None

    @property
    def doubtful(self) -> bool:
        return self.confidence is None or self.confidence < DOUBTFUL_BELOW

    @property
    def for_everyone(self) -> bool:
        return self.necessary and not self.only_for and self.arm is None


def demands_of(document: Document) -> list[Demand]:
    """In the order of the criteria. The test of an "if" demands nothing: it says whom a rule is for."""
    try:
        return sorted(_Walk(document).demands(), key=lambda demand: demand.criterion)
    except IndexError:
        raise InputError(f"{document.id}: its logic names a part that is not there. Annotate it again.") from None


def passing(value: Value, *, wanted: bool) -> list[Value]:
    """The numbers that pass: "> 9" that is barred is "≤ 9". A barred range leaves one below it and one above."""
    if wanted:
        return [value]
    turned = revised(value, low=None, high=None, low_inclusive=None, high_inclusive=None, levels=())
    below = revised(turned, high=value.low, high_inclusive=not value.low_inclusive)
    above = revised(turned, low=value.high, low_inclusive=not value.high_inclusive)
    return [side for side, end in ((below, value.low), (above, value.high)) if end is not None]


class _Walk:
    def __init__(self, document: Document) -> None:
        self._document, self._rules = document, Rules(document)
        self._entities = {entity.id: entity for entity in document.entities}
        self._exceptions: dict[str, list[str]] = defaultdict(list)
        for exemption in (exemption for criterion in document.criteria for exemption in criterion.exemptions):
            for entity in exemption.of:
                self._exceptions[entity].append(self._quote((exemption.start, exemption.end)))

    def demands(self) -> Iterator[Demand]:
        criteria = self._document.criteria
        roots = [index for index, criterion in enumerate(criteria) if criterion.part_of is None]
        outside, entered = Demand(criterion=0, kind="ask", words=""), set[int]()
        waiting = [(Logic(op="criterion", criterion=index), outside) for index in reversed(roots)]
        while waiting:
            node, place = waiting.pop()
            if node.criterion is not None:
                line = criteria[node.criterion]
                if line.logic and node.criterion not in entered:
                    entered.add(node.criterion)
                    known = [chance for chance in (place.confidence, line.confidence) if chance is not None]
                    arm, confidence = line.arm or place.arm, min(known, default=None)
                    waiting.append(
                        (line.logic, replace(place, criterion=node.criterion, arm=arm, confidence=confidence))
                    )
            elif node.children:
                waiting += reversed(list(self._branches(node, place)))
            elif node.op in ("has", "recent", "sex", "text"):
                yield self._demand(criteria[place.criterion], node, place)

    def _branches(self, node: Logic, place: Demand) -> Iterator[tuple[Logic, Demand]]:
        """`place` holds what the nodes above have said of those below."""
        if node.op == "not":
            yield node.children[0], replace(place, wanted=not place.wanted)
        elif node.op == "if":
            line, test = self._document.criteria[place.criterion], node.children[0]
            for child, case in zip(node.children[1:], (test, Logic(op="not", children=(test,))), strict=False):
                yield child, replace(place, only_for=(*place.only_for, str(self._rules.of(revised(line, logic=case)))))
        else:
            count = len(node.children)
            enough = {"and": count, "or": 1}.get(node.op, node.k)
            each = enough == (count if place.wanted else 1)
            yield from ((child, replace(place, necessary=place.necessary and each)) for child in node.children)

    def _demand(self, criterion: Criterion, leaf: Logic, place: Demand) -> Demand:
        if leaf.op == "sex":
            return replace(place, kind="sex", words=leaf.sex or "")
        if leaf.op == "text":
            words = self._quote(leaf.span) if leaf.span else criterion.text
            return replace(place, kind="unclear" if leaf.reason == "unclear" else "ask", words=words)
        value = None if leaf.value is None else criterion.values[leaf.value]
        restated = tuple(other for other in criterion.values if value and other.restates == leaf.value)
        if value and value.kind == "age":
            return replace(place, kind="age", words="age", value=value, restated=restated)
        if (entity := self._entities.get(leaf.entity or "")) is None:
            return replace(place, kind="unclear", words=criterion.text, value=value)
        back = [w.days for w in criterion.windows if entity.id in w.entities and w.direction != "after"]
        back += [d.high for d in criterion.durations if entity.id in d.entities and d.high and _is_within(d)]
        return replace(
            place,
            kind="has",
            words=self._rules.qualified(entity, leaf.qualifiers),
            entity=entity,
            value=value,
            restated=restated,
            outcome=_outcome(criterion, leaf, entity),
            days=min(back, default=None) if leaf.duration is None else criterion.durations[leaf.duration].low,
            qualifiers=tuple(map(self._quote, leaf.qualifiers)),
            exceptions=tuple(self._exceptions.get(entity.id, ())),
        )

    def _quote(self, span: Span) -> str:
        return clean_text(self._document.text[span[0] : span[1]]).strip()


def _is_within(duration: Duration) -> bool:
    """As "less than 6 months ago" is."""
    return duration.kind == "elapsed" and not duration.low


def _outcome(criterion: Criterion, leaf: Logic, entity: Entity) -> Outcome | None:
    """Of anything but a test, only a word that stands alone: "triple negative" is a kind of cancer, not a result."""
    own = (result for result in criterion.results if entity.id in result.entities)
    alone = (r.outcome for r in own if entity.type in TEST_TYPES or (r.start, r.end) in leaf.qualifiers)
    return next(alone, None)
