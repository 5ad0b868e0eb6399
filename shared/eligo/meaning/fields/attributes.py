"""A line's values, times, counts and doses, each with the entities that the form says it of."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, cast

from eligo.core.frozen import revised
from eligo.documents.entity import Entity
from eligo.documents.quantities import Count, Dose, Duration, DurationKind, Result, Value, ValueKind, Window
from eligo.documents.scope import Proviso
from eligo.documents.span import Span
from eligo.meaning.fields.scene import Scene, extent, ids
from eligo.meaning.forms import binding
from eligo.meaning.forms.types import Age, Has, Range
from eligo.meaning.quantities.amount import DURATIONS, VALUES, Amount
from eligo.meaning.vocabulary.cues import OUTCOMES
from eligo.meaning.vocabulary.time import AGE_WORDS
from eligo.meaning.vocabulary.units import DAYS

_NO_NUMBERS: dict[str, Any] = dict.fromkeys(("values", "windows", "durations", "counts", "doses"), ())
_TESTS = ("Measurement", "Procedure")


@dataclass(slots=True)
class _Use:
    """What the form makes of an amount, where that is more than the grammar's `sort`."""

    sort: str
    owners: list[Entity] = field(default_factory=list)
    applies_to: Proviso | None = None
    looks_back: bool = False


class Attributes:
    """Collects a line's attributes while its logic is built. A lead-in's number is copied to items that use it."""

    def __init__(self, scene: Scene, line: int, stated_above: Sequence[Window] = ()) -> None:
        self._scene, self._line, self._above = scene, scene.passage.lines[line], stated_above
        self._values: list[Amount | Value] = []
        self._windows: list[Amount | Window] = []
        self._durations: list[Amount] = []
        self._uses: dict[Amount, _Use] = {}
        self._own = scene.passage.amounts_of(line)
        for amount in self._own:
            self._uses[amount] = _Use(amount.sort)
            self._list(amount.sort).append(amount)

    def _list(self, sort: str) -> list[Any]:
        return (
            self._values
            if sort in VALUES
            else self._durations
            if sort in DURATIONS
            else self._windows
            if sort == "window"
            else []
        )

    def _use(self, amount: Amount, sort: str, owner: Entity | None, proviso: Proviso | None) -> int:
        """Its index in the list for its sort."""
        use = self._uses.setdefault(amount, _Use(sort))
        use.owners += [owner] if owner else []
        use.applies_to = use.applies_to or proviso
        if amount not in (listed := self._list(sort)):
            listed.append(amount)
        if self._list(use.sort) is listed:
            use.sort = sort
        return listed.index(amount)

    def value(self, leaf: Has, proviso: Proviso | None) -> int | None:
        if leaf.value is None:
            return None
        entity, amount = self._scene.entity_of(leaf), self._scene.value_amount(leaf)
        if amount:
            return self._use(amount, "level" if amount.sort == "level" else "measurement", entity, proviso)
        self._values.append(self._typed(leaf.value, extent(leaf.name), entity, proviso))
        return len(self._values) - 1

    def age(self, leaf: Age, proviso: Proviso | None) -> tuple[int, Entity | None, Span]:
        """The value's index, the entity that names the age if there is one, and the evidence."""
        scene, line = self._scene, self._line
        found = binding.age_amounts(scene.passage, leaf.years)
        amount = next((a for a in found if line.first <= a.first < line.stop), found[0] if found else None)
        if amount is None:
            value = self._typed(leaf.years, (line.start, line.end), None, proviso)
            self._values.append(revised(value, kind="age", unit="a"))
            return len(self._values) - 1, None, (line.start, line.end)
        span = scene.passage.span(amount)
        people = [e for e in scene.things_in(scene.sentence(span[0])) if e.type == "Person" and _says_age(scene, e)]
        entity = min(people, key=lambda person: binding.distance(person.spans, span), default=None)
        return self._use(amount, "age", entity, proviso), entity, span

    def time(self, leaf: Has, proviso: Proviso | None) -> int | None:
        """Say the leaf's look-back of its entity. Gives the index of the duration, if that is a washout."""
        if leaf.within is None:
            return None
        entity, amount = self._scene.entity_of(leaf), self._scene.time_amount(leaf)
        if amount and amount.sort != "window" and amount.high is None:
            return self._use(amount, "washout", entity, proviso)
        if amount:
            self._use(amount, "elapsed" if amount.sort in DURATIONS and not amount.low else "window", entity, proviso)
            self._uses[amount].looks_back = True
            return None
        start, end = self._scene.source(extent(leaf.name))
        window = next((w for w in self._above if w.days == leaf.within), Window(start=start, end=end, days=leaf.within))
        self._windows.append(revised(window, entity=entity.id, entities=(entity.id,), applies_to=proviso))
        return None

    def _typed(self, value: Range, span: Span, entity: Entity | None, proviso: Proviso | None) -> Value:
        """A bound that the text does not state as such. It keeps the unit of the nearest that it does."""
        written = binding.nearest(self._scene.passage, (span,), (a for a in self._own if a.sort in VALUES))
        # Of the halves of "160/100", it replaces the one that it is nearer to.
        halves = [a for a in self._own if a.component and written and written.component]
        half = min(halves, key=lambda a: abs(a.number - (value.high or value.low or 0)), default=None)
        start, end = self._scene.source(span)
        return Value(
            component=half.component if half else None,
            start=start,
            end=end,
            entity=entity.id if entity else None,
            entities=ids([entity] if entity else []),
            low=value.low,
            high=value.high,
            low_inclusive=value.low_inclusive,
            high_inclusive=value.high_inclusive,
            relative_to=value.relative_to,
            kind="level" if written and written.scale and not value.unit else "measurement",
            scale=written.scale if written and not value.unit else None,
            unit=value.unit or (written.unit if written and not value.relative_to else None),
            applies_to=proviso,
        )

    def _owners(self, amount: Amount) -> list[Entity]:
        """An amount that is no leaf's value or time belongs to the phrase that it stands in."""
        use = self._uses[amount]
        if use.owners or (amount.restates and amount.restates in self._uses):
            return use.owners or self._owners(cast(Amount, amount.restates))
        return said_of(self._scene, self._scene.passage.span(amount))

    def _placed(self, span: Span, owners: Sequence[Entity]) -> dict[str, Any]:
        nearest = min(owners, key=lambda entity: max(span[0] - entity.end, entity.start - span[1]), default=None)
        start, end = self._scene.source(span)
        return {"start": start, "end": end, "entity": nearest.id if nearest else None, "entities": ids(owners)}

    def _bounded(self, amount: Amount, scale: float = 1.0) -> dict[str, Any]:
        return {
            **self._placed(self._scene.passage.span(amount), self._owners(amount)),
            "low": None if amount.low is None else round(amount.low * scale, 9),
            "high": None if amount.high is None else round(amount.high * scale, 9),
            "low_inclusive": amount.low_inclusive,
            "high_inclusive": amount.high_inclusive,
        }

    def _timed(self, amount: Amount) -> dict[str, Any]:
        named = amount.reference_stop > amount.reference_first
        span = self._scene.passage.words.span(amount.reference_first, amount.reference_stop) if named else None
        return {
            "reference": amount.reference,
            "reference_span": span and self._scene.source(span),
            "applies_to": self._uses[amount].applies_to,
        }

    def _value(self, amount: Amount) -> Value:
        use = self._uses[amount]
        kind = use.sort if use.sort in VALUES else "measurement"
        return Value(
            **self._bounded(amount),
            kind=cast(ValueKind, kind),
            unit=amount.unit or ("a" if kind == "age" else None),
            relative_to=amount.limit,
            scale=amount.scale,
            levels=amount.levels,
            component=amount.component,
            applies_to=use.applies_to,
            restates=self._values.index(amount.restates) if amount.restates in self._values else None,
        )

    def _window(self, amount: Amount) -> Window:
        direction: Literal["before", "after", "around"] = amount.direction or "before"
        return Window(
            **self._placed(self._scene.passage.span(amount), self._owners(amount)),
            **self._timed(amount),
            days=round(amount.number * DAYS[amount.unit or "d"], 9),
            direction="before" if direction == "after" and self._uses[amount].looks_back else direction,
        )

    def _duration(self, amount: Amount) -> Duration:
        sort = self._uses[amount].sort
        return Duration(
            **self._bounded(amount, DAYS[amount.unit or "d"]),
            **self._timed(amount),
            kind=cast(DurationKind, sort if sort in DURATIONS else "washout"),
            direction=amount.direction,
        )

    def _results(self) -> list[Result]:
        """ "Negative" said of a condition is in the form as a "not", and is no result."""
        scene, results = self._scene, []
        for cue in scene.passage.cues_of(self._line):
            if cue.kind in OUTCOMES:
                span, stated = scene.passage.span(cue), cue.kind in ("positive", "negative")
                if tests := [entity for entity in said_of(scene, span) if stated or entity.type in _TESTS]:
                    results.append(Result(**self._placed(span, tests), outcome=cast(Any, cue.kind)))
        for a in self._own:
            if a.sort == "class":
                placed = self._placed(scene.passage.span(a), self._owners(a))
                results.append(Result(**placed, outcome="class", scale=a.scale, levels=a.levels))
        return results

    def fields(self) -> dict[str, Any]:
        """For `Criterion`."""
        if not (self._own or self._values or self._windows or self._durations):  # As most have no number.
            return _NO_NUMBERS | {"results": tuple(self._results())}
        by_sort = defaultdict(list)
        for amount in self._own:
            by_sort[amount.sort].append(amount)
        return {
            "values": tuple(self._value(v) if isinstance(v, Amount) else v for v in self._values),
            "windows": tuple(self._window(w) if isinstance(w, Amount) else w for w in self._windows),
            "durations": tuple(map(self._duration, self._durations)),
            "counts": tuple(Count(**self._bounded(a), of=a.counted, per_days=a.per_days) for a in by_sort["count"]),
            "doses": tuple(Dose(**self._bounded(amount), unit=amount.unit) for amount in by_sort["dose"]),
            "results": tuple(self._results()),
        }


def said_of(scene: Scene, span: Span) -> list[Entity]:
    """The entities that some words are said of: the things that they qualify, or else the nearest in their phrase."""
    quoting = scene.quoting(span)
    leaves = [quotation.place.leaf for quotation in quoting if quotation.part in ("only", "name")]
    if qualified := [scene.entity_of(leaf) for leaf in leaves if isinstance(leaf, Has)]:
        return qualified
    nearest = scene.nearest_thing(span, extent(quoting[0].phrase)) if quoting else None
    return [nearest] if nearest else []


def _says_age(scene: Scene, entity: Entity) -> bool:
    return not AGE_WORDS.isdisjoint(
        scene.passage.words.folded[slice(*scene.passage.words.within(*extent(entity.spans)))]
    )
