"""The limits that many trials set on a measure."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from eligo.comparing.evidence import Evidence, tally
from eligo.comparing.limits import ends_of, in_unit, limits_of, phrase_limit, rounded
from eligo.comparing.profiles import Profile
from eligo.comparing.topics import AGE, Topic, measure_named
from eligo.core.errors import InputError
from eligo.documents.quantities import Value
from eligo.lexicon import wording
from eligo.lexicon.things import is_kind_of

_MOST_RELATED = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class Limit:
    """What a candidate must meet in `trials`. In so many of them it is `conditional`, and so many are `doubtful`."""

    low: float | None
    high: float | None
    low_inclusive: bool | None
    high_inclusive: bool | None
    unit: str | None
    relative_to: str | None
    words: str
    trials: tuple[str, ...]
    conditional: int
    doubtful: int
    evidence: tuple[Evidence, ...] = field(repr=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Measure:
    name: str
    trials: int
    doubtful: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Thresholds:
    """`trials` of `total` limit the measure. `limits` has the commonest first; `lower` and `upper` have their ends.

    `measures` are others of a like name or, where no measure was asked for, all of them. This is also the JSON's shape.
    """

    measure: str | None
    limits: tuple[Limit, ...] = ()
    lower: tuple[Limit, ...] = ()
    upper: tuple[Limit, ...] = ()
    trials: int = 0
    doubtful: int = 0
    total: int
    measures: tuple[Measure, ...] = ()
    format_version: int = 1

    def _repr_html_(self) -> str:
        """Jupyter shows this."""
        from eligo.comparing.tables import as_html

        return as_html(self)


@dataclass(frozen=True, slots=True)
class LimitEvidence:
    bounds: Value
    evidence: Evidence


class LimitsByMeasure:
    """Every limit of some trials, by its measure. Measures of one name are one, so that its name finds each."""

    def __init__(self, profiles: Iterable[Profile] = ()) -> None:
        self._total = 0
        self._measures: dict[str, Topic] = {}
        self._by_name: dict[str, Topic] = {}
        self._placed: dict[Topic, list[LimitEvidence]] = defaultdict(list)
        for profile in profiles:
            self.add(profile)

    def add(self, profile: Profile) -> None:
        self._total += 1
        for limit in limits_of(profile):
            if (own := limit.measure).id not in self._measures:
                self._measures[own.id] = self._by_name.setdefault(own.name.casefold(), replace(own, exact=True))
            outright, doubtful = not limit.conditional, limit.doubtful
            evidence = Evidence.of(profile, limit.criteria, limit.words, outright=outright, doubtful=doubtful)
            self._placed[self._measures[own.id]].append(LimitEvidence(limit.bounds, evidence))

    def on(self, measure: Topic, unit: str | None = None) -> list[LimitEvidence]:
        """In this unit as far as they can be; else in the thing's usual one, or the commonest."""
        found, thing = self._placed.get(self._measures.get(measure.id, measure), []), measure.thing
        units = Counter(each.bounds.unit for each in found if each.bounds.unit)
        usual = (*(thing.units if thing else ("a",) * (measure == AGE)), *dict(units.most_common(1)))
        unit = unit or next(iter(usual), None)
        shown = {own: rounded(in_unit(own, unit, thing) if unit else own, thing) for own in {p.bounds for p in found}}
        return [LimitEvidence(shown[each.bounds], each.evidence) for each in found]

    def thresholds(self, name: str | None = None, unit: str | None = None) -> Thresholds:
        if not (name := (name or "").strip()):
            return Thresholds(measure=None, total=self._total, measures=self._listed(self._placed))
        measure = self._named(name)
        unit = _unit_named(unit, measure)
        found = self.on(measure, unit)
        units = {each.bounds.unit for each in found if each.bounds.unit}
        if unit and units and unit not in units:
            known = " or ".join((measure.thing and measure.thing.units) or sorted(units))
            raise InputError(f"{measure.name} cannot be given in {unit!r}. Name a UCUM unit, such as {known}.")
        ends = [LimitEvidence(end, each.evidence) for each in found for end in ends_of(each.bounds)]
        counted = tally([each.evidence for each in found])
        return Thresholds(
            measure=measure.name,
            limits=_limits(found, measure),
            lower=_limits((end for end in ends if end.bounds.low is not None), measure),
            upper=_limits((end for end in ends if end.bounds.high is not None), measure),
            trials=len(counted.ids),
            doubtful=counted.doubtful,
            total=self._total,
            measures=self._listed(each for each in self._placed if _is_related(each, measure, name))[:_MOST_RELATED],
        )

    def _named(self, name: str) -> Topic:
        """As a listed measure is called, else by the table of things."""
        asked = measure_named(name)
        return self._by_name.get(name.casefold()) or self._measures.get(asked.id, asked)

    def _listed(self, measures: Iterable[Topic]) -> tuple[Measure, ...]:
        counts = ((each.name, tally([placed.evidence for placed in self._placed[each]])) for each in measures)
        listed = (Measure(name=name, trials=len(counted.ids), doubtful=counted.doubtful) for name, counted in counts)
        return tuple(sorted(listed, key=lambda measure: (-measure.trials, measure.name)))


def _unit_named(unit: str | None, measure: Topic) -> str | None:
    """People write "g/l" and "µmol/L" for UCUM's "g/L" and "umol/L"."""
    written = (unit or "").strip().replace("µ", "u").replace("μ", "u").replace("^", "*")
    known = measure.thing.units if measure.thing else ()
    return next((code for code in known if code.casefold() == written.casefold()), written or None)


def _is_related(measure: Topic, asked: Topic, name: str) -> bool:
    if measure.id == asked.id:
        return False
    if measure.thing and asked.thing and is_kind_of(measure.thing, asked.thing):
        return True
    own = set(wording.words(measure.name))
    return any(words and own.issuperset(words) for words in map(wording.words, (name, asked.name)))


def _limits(found: Iterable[LimitEvidence], measure: Topic) -> tuple[Limit, ...]:
    groups: dict[Value, list[Evidence]] = defaultdict(list)
    for each in found:
        groups[each.bounds].append(each.evidence)
    limits = (_limit(bounds, evidence, measure) for bounds, evidence in groups.items())
    return tuple(sorted(limits, key=lambda each: (-len(each.trials), each.low or 0, each.high or 0, each.words)))


def _limit(bounds: Value, evidence: Sequence[Evidence], measure: Topic) -> Limit:
    counted = tally(evidence)
    return Limit(
        low=bounds.low,
        high=bounds.high,
        low_inclusive=bounds.low_inclusive,
        high_inclusive=bounds.high_inclusive,
        unit=bounds.unit,
        relative_to=bounds.relative_to,
        words=phrase_limit(bounds, measure.thing),
        trials=counted.ids,
        conditional=len(counted.ids) - counted.outright,
        doubtful=counted.doubtful,
        evidence=tuple(dict.fromkeys(evidence)),
    )
