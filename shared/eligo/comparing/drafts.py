"""A draft's criteria among those of its peers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from statistics import median_low
from typing import Literal

from eligo.categories.builtin import CATEGORIES, NONE
from eligo.comparing.concepts import Stances, evidence_of
from eligo.comparing.evidence import Evidence, tally
from eligo.comparing.limits import ends_of, limits_in, phrase_limit, rounded
from eligo.comparing.profiles import Profile, profile_of
from eligo.comparing.stances import Stance, Verb, counted_under, phrase_days, stances_of
from eligo.comparing.thresholds import LimitsByMeasure
from eligo.comparing.topics import AGE, Topic
from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.documents.quantities import Value

COMMON = 0.25
Side = Literal["lower", "upper", "window"]
Stand = Literal["stricter", "same", "looser"]
_VERBS: tuple[Verb, ...] = ("require", "bar", "limit")


@dataclass(frozen=True, slots=True, kw_only=True)
class Point:
    number: float
    peers: int
    stands: Stand
    evidence: tuple[Evidence, ...] = field(default=(), repr=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Standing:
    """Where the draft's `number` lies among the `peers` that give one. A `stricter` peer lets fewer people in."""

    side: Side
    words: str
    number: float
    unit: str | None
    peers: int
    stricter: int
    same: int
    looser: int
    doubtful: int
    median: float | None
    points: tuple[Point, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Likeness:
    """So many `peers` require, bar, allow or limit the thing too. With no `verb`, the `name` is a category's.

    `usual` is their commonest limit, or their commonest window unless giving none is commoner.
    """

    verb: Verb | None
    name: str
    peers: int
    share: float
    doubtful: int = 0
    usual: str | None = None
    standings: tuple[Standing, ...] = ()
    evidence: tuple[Evidence, ...] = field(default=(), repr=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class ComparedCriterion:
    """`peers` have the like of at least one of its `tests`. Both are None for a line that asks nothing itself."""

    number: int
    section: str
    text: str
    doubtful: bool
    peers: int | None
    share: float | None
    tests: tuple[Likeness, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Comparison:
    """`lacking` is what a share of `common` or more of the peers have, and the draft has not.

    So many trials were `left_out` of the `peers` for having the draft's id. The `warnings` are the draft's.
    This is also the JSON's shape.
    """

    draft: str
    peers: int
    left_out: int
    common: float
    criteria: tuple[ComparedCriterion, ...]
    lacking: tuple[Likeness, ...]
    warnings: tuple[str, ...]
    format_version: int = 1

    def _repr_html_(self) -> str:
        """Jupyter shows this."""
        from eligo.comparing.tables import as_html

        return as_html(self)


def only_one(drafts: Iterable[Document]) -> Document:
    if len(first := list(islice(drafts, 2))) != 1:
        raise InputError(f"The draft must be one trial, but it holds {'several' if first else 'none'}.")
    return first[0]


def compare(draft: Document, peers: Iterable[Profile], *, common: float = COMMON) -> Comparison:
    """A peer with the draft's id is the draft, or a version of it, and is left out."""
    if draft.status != "ok":
        raise InputError(f"The draft {draft.id} has no criteria to compare. {draft.error or ''}".rstrip())
    among = _Peers(peers, without=draft.id)
    if not among.total:
        raise InputError("There is no other trial with criteria to compare the draft with.")
    profile = profile_of(draft)
    stances: dict[int, list[Stance]] = defaultdict(list)
    for stance in stances_of(profile):
        stances[stance.demand.criterion].append(stance)
    asking = {demand.criterion for demand in profile.demands}
    criteria = []
    for index, criterion in enumerate(draft.criteria):
        tests = among.like(stances.get(index, ()), profile.categories[index] if index in asking else None)
        alike = {each.position for test in tests for each in test.evidence}
        criteria.append(
            ComparedCriterion(
                number=index + 1,
                section=criterion.section,
                text=criterion.text,
                doubtful=criterion.doubtful,
                peers=len(alike) if tests else None,
                share=len(alike) / among.total if tests else None,
                tests=tests,
            )
        )
    lacking = sorted(among.lacking(profile, common), key=lambda each: (each.verb is None, -each.peers, each.name))
    return Comparison(
        draft=draft.id,
        peers=among.total,
        left_out=among.left_out,
        common=common,
        criteria=tuple(criteria),
        lacking=tuple(lacking),
        warnings=draft.warnings,
    )


@dataclass(frozen=True, slots=True)
class _Given:
    """A number that a peer gives."""

    number: float
    evidence: Evidence


class _Peers:
    def __init__(self, profiles: Iterable[Profile], *, without: str) -> None:
        self.left_out = 0
        self._stances, self._limits = Stances(), LimitsByMeasure()
        self._windows: dict[tuple[str, Verb], list[_Given]] = defaultdict(list)
        self._categories: dict[str | None, list[Evidence]] = defaultdict(list)
        for profile in profiles:
            if profile.id == without:
                self.left_out += 1
            else:
                self._add(profile)
        self.total = self._stances.total

    def _add(self, profile: Profile) -> None:
        self._stances.add(profile)
        self._limits.add(profile)
        for index, category in enumerate(profile.categories):
            self._categories[category].append(Evidence.of(profile, [index], ""))
        for stance in stances_of(profile):
            if (days := stance.demand.days) is not None:
                self._windows[stance.topic.id, stance.verb].append(_Given(days, evidence_of(profile, stance)))

    def like(self, stances: Sequence[Stance], category: str | None) -> tuple[Likeness, ...]:
        """Of a criterion that names no thing, as one on consent does not, the like is one of its category."""
        if not stances and category not in (None, NONE):
            return (self._of_category(str(category)),)
        same: dict[tuple[str, Verb], list[Stance]] = defaultdict(list)
        for stance in stances:
            same[stance.topic.id, stance.verb].append(stance)
        return tuple(
            replace(
                self._likeness(group[0].topic, verb),
                standings=tuple(dict.fromkeys(each for stance in group for each in self._standings(stance))),
            )
            for (_, verb), group in same.items()
        )

    def lacking(self, draft: Profile, common: float) -> Iterator[Likeness]:
        """A draft has a thing if it says anything of it or of a kind of it, or bars outright what takes it in."""
        stances = list(stances_of(draft))
        has = {each for stance in stances for each in counted_under(stance.topic)}
        has |= {AGE.id} if draft.ages != (None, None) else set()
        barred = {stance.topic.id for stance in stances if stance.verb == "bar" and stance.outright}

        def is_common(evidence: Sequence[Evidence]) -> bool:
            return len(tally(evidence).ids) / self.total >= common

        for topic in self._stances.topics.values():
            for verb in _VERBS if topic.id not in has else ():
                covered = verb == "bar" and not barred.isdisjoint(counted_under(topic))
                if is_common(self._stances.named(topic.id, verb)) and not covered:
                    yield self._likeness(topic, verb)
        for category, evidence in self._categories.items():
            if category and category not in (NONE, *draft.categories) and is_common(evidence):
                yield self._of_category(category)

    def _of_category(self, category: str) -> Likeness:
        name = CATEGORIES[category].name if category in CATEGORIES else category
        return self._counted(None, name, self._categories.get(category, []))

    def _likeness(self, topic: Topic, verb: Verb) -> Likeness:
        if verb == "limit":
            said = [(each.evidence.position, phrase_limit(each.bounds, topic.thing)) for each in self._limits.on(topic)]
        else:
            windows = self._windows.get((topic.id, verb), [])
            said = [(given.evidence.position, phrase_days(given.number)) for given in windows]
            timeless = {each.position for each in self._stances.named(topic.id, verb)} - dict(said).keys()
            said = [*((position, "") for position in timeless), *said]
        usual = Counter(words for _, words in dict.fromkeys(said)).most_common(1)
        counted = self._counted(verb, topic.name, self._stances.evidence(topic.id, verb))
        return replace(counted, usual=next((words for words, _ in usual if words), None))

    def _counted(self, verb: Verb | None, name: str, evidence: Sequence[Evidence]) -> Likeness:
        counted = tally(evidence)
        return Likeness(
            verb=verb,
            name=name,
            peers=len(counted.ids),
            share=len(counted.ids) / self.total,
            doubtful=counted.doubtful,
            evidence=tuple(dict.fromkeys(evidence)),
        )

    def _standings(self, stance: Stance) -> Iterator[Standing]:
        for limit in limits_in(stance.demand) if stance.verb == "limit" else ():
            theirs = self._limits.on(limit.measure, limit.bounds.unit)
            for end in ends_of(rounded(limit.bounds, limit.measure.thing)):
                given = [
                    _Given(_number(other), each.evidence)
                    for each in theirs
                    for other in ends_of(each.bounds)
                    if _kind(other) == _kind(end)
                ]
                side: Side = "upper" if end.low is None else "lower"
                words, unit = phrase_limit(end, limit.measure.thing), end.relative_to or end.unit
                yield _standing(side, words, _number(end), unit, given, rising=side == "lower")
        if (days := stance.demand.days) is not None:
            windows = self._windows.get((stance.topic.id, stance.verb), ())
            yield _standing("window", phrase_days(days), days, "d", windows, rising=not stance.demand.wanted)


def _number(end: Value) -> float:
    return (end.high if end.low is None else end.low) or 0


def _kind(end: Value) -> tuple[object, ...]:
    return end.low is None, end.unit, end.relative_to


def _standing(
    side: Side, words: str, number: float, unit: str | None, given: Iterable[_Given], *, rising: bool
) -> Standing:
    """A greater number is stricter if `rising`. Of a peer's several numbers, the nearest trusted one counts."""
    worst_first = sorted(given, key=lambda each: (each.evidence.doubtful, abs(each.number - number)), reverse=True)
    chosen = {each.evidence.position: each for each in worst_first}
    groups: dict[float, list[Evidence]] = defaultdict(list)
    for _, each in sorted(chosen.items()):
        groups[each.number].append(each.evidence)
    points = tuple(
        Point(
            number=own,
            peers=len(evidence),
            stands="same" if own == number else "stricter" if (own > number) == rising else "looser",
            evidence=tuple(evidence),
        )
        for own, evidence in sorted(groups.items())
    )
    stands = Counter(point.stands for point in points for _ in point.evidence)
    return Standing(
        side=side,
        words=words,
        number=number,
        unit=unit,
        peers=len(chosen),
        stricter=stands["stricter"],
        same=stands["same"],
        looser=stands["looser"],
        doubtful=sum(each.evidence.doubtful for each in chosen.values()),
        median=median_low(each.number for each in chosen.values()) if chosen else None,
        points=points,
    )
