"""Each criterion of two versions as the same, changed, added or removed, and what that does to who may enrol."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from eligo.documents.document import Document
from eligo.documents.phrasing import confidence_figure
from eligo.meaning.forms.types import AtLeast, Form, If, Item, Unsure, leaves, places
from eligo.meaning.vocabulary.numbers import FUNCTION_WORDS
from eligo.review.amendments.claims import key_of
from eligo.review.amendments.facts import ClaimedCriterion, Facts
from eligo.review.amendments.pairing import paired
from eligo.review.amendments.parting import effect_of
from eligo.review.amendments.registry_fields import changed_fields
from eligo.review.amendments.report import EFFECT_WORDS, Difference, Effect, TrialDifferences
from eligo.review.amendments.versions import Version
from eligo.review.reviewing import Review

_OPPOSITE: dict[Effect, Effect] = {"wider": "narrower", "narrower": "wider"}
_MOST_LEAVES = 300
_MOST_NAMED = 6

# Whether a criterion's lead-in needs it, or takes it as one way to pass. None if it does something else with it.
Standing = Literal["needed", "alternative"] | None


def differences(before: Review | None, after: Review | None) -> TrialDifferences:
    """A trial that only one version has is added or removed whole, with no effect."""
    old, new = (review.document if review else None for review in (before, after))
    given = {name: document for name, document in (("old", old), ("new", new)) if document}
    last = [*given.values()][-1]
    warnings = tuple(f"In the {name} version: {each}" for name, own in given.items() for each in own.warnings)
    trial = TrialDifferences(id=last.id, old_id=old.id if old else None, warnings=warnings)
    for name, document in given.items():
        if document.status == "error":
            return replace(trial, error=f"The {name} version failed: {document.error}")
    if before is None or after is None:
        rows = (_row(old, None if new else at, new, at if new else None) for at in range(len(last.criteria)))
        return replace(trial, change="added" if new else "removed", criteria=tuple(rows))
    criteria = tuple(_Comparison(Version(before), Version(after)).rows())
    registry = tuple(changed_fields(before.document.registry, after.document.registry))
    changed = bool(registry) or any(row.change != "same" for row in criteria)
    return replace(trial, change="changed" if changed else "same", registry=registry, criteria=criteria)


def _row(old: Document | None, before: int | None, new: Document | None, after: int | None) -> Difference:
    one, other = (None if d is None or at is None else d.criteria[at] for d, at in ((old, before), (new, after)))
    return Difference(
        change="changed" if one and other else "added" if other else "removed",
        old=one.text if one else None,
        new=other.text if other else None,
        section=next(criterion.section for criterion in (other, one) if criterion),
        old_number=None if before is None else before + 1,
        new_number=None if after is None else after + 1,
    )


def _judged(row: Difference, effect: Effect, doubts: Sequence[str], changes: Sequence[str] = ()) -> Difference:
    """No effect is worded without its doubt."""
    doubts = () if effect == "unknown" else tuple(dict.fromkeys(doubts))
    verdict = EFFECT_WORDS[effect] + ", on a doubtful reading" * bool(doubts)
    summary = f"{_listed(changes, '; ')}: {verdict}" if changes else verdict
    return replace(row, effect=effect, doubtful=bool(doubts), doubts=tuple(doubts), summary=summary)


def _listed(parts: Sequence[str], between: str) -> str:
    return between.join([*parts[:_MOST_NAMED], *["…"] * (len(parts) > _MOST_NAMED)])


class _Comparison:
    def __init__(self, old: Version, new: Version) -> None:
        self._old, self._new = old, new
        self._pairs = paired(old, new)
        self._paired = {old: set(self._pairs), new: set(self._pairs.values())}
        self._names = {old: "old", new: "new"}

    def rows(self) -> Iterator[Difference]:
        """In the new version's order. A removed criterion follows the one that it followed, or leads its section."""
        old, new = self._old, self._new
        rows = {(at, -1): self._lone(new, at) for at in range(len(new.criteria)) if at not in self._paired[new]}
        firsts = {criterion.section: at for at, criterion in reversed(list(enumerate(new.criteria)))}
        last = -1
        for before, criterion in enumerate(old.criteria):
            if before in self._pairs:
                last = self._pairs[before]
                rows[last, -1] = self._pair(before, last)
                continue
            if last < 0 or new.criteria[last].section != criterion.section:
                last = firsts.get(criterion.section, len(new.criteria)) - 1
            rows[last, before] = self._lone(old, before)
        return (rows[place] for place in sorted(rows))

    def _corresponds(self, before: int | None, after: int | None) -> bool:
        return after is None if before is None else self._pairs.get(before, -1) == after

    def _pair(self, before: int, after: int) -> Difference:
        old, new = self._old, self._new
        row, one, other = _row(old.document, before, new.document, after), old.criteria[before], new.criteria[after]
        if old.identity(before) == new.identity(after) and self._corresponds(one.parent, other.parent):
            return replace(row, change="same")
        effect, doubts, changes = self._compared(before, after)
        standings = {*_standings(old, before), *_standings(new, after)}
        in_place = self._corresponds(one.part_of, other.part_of)
        # The word after an item joins the whole list.
        joins = {"and", "or"} & ({*old.said(before)[-1:]} ^ {*new.said(after)[-1:]})
        if None in standings or ("alternative" in standings and not in_place):
            effect = "unknown"
        elif effect == "none" and in_place and joins and one.part_of is not None and other.part_of is not None:
            effect, doubts, changes = self._compared(one.part_of, other.part_of)
        moved = [f"moved from {one.section} to {other.section}"] * (one.section != other.section)
        return _judged(row, effect, doubts, [*moved, *changes])

    def _compared(self, before: int, after: int) -> tuple[Effect, list[str], list[str]]:
        """The effect, the doubts about it and the changes in words."""
        sides = (self._old, before), (self._new, after)
        arm = self._old.criteria[before].arm != self._new.criteria[after].arm
        readings = [ClaimedCriterion(version, index, arm=arm) for version, index in sides]
        if sum(len(reading.claims) for reading in readings) > _MOST_LEAVES:
            return "unknown", [], []
        facts = Facts(*readings)
        effect = effect_of(facts.forms[0], facts.forms[1], facts.levels())
        if effect == "both" and facts.only_in(0) and facts.only_in(1):
            effect = "unknown"  # Other words may well mean the same, or more.
        doubts: list[str] = []
        for side, (version, index) in enumerate(sides):
            doubts += self._doubts(version, index)
            if version.criteria[index].confidence != 1:
                other, at = sides[1 - side]
                words = _unread(version, index, readings[side], other, at)
                words = [word for word in words if effect == "none" or word.casefold() not in FUNCTION_WORDS]
                if any(word[0].isdigit() for word in words) and (effect == "none" or facts.only_in(1 - side)):
                    return "unknown", [], []  # A number changed, and this reading has lost it.
                words += _overlooked(facts, 1 - side, version.said(index))
                doubts += [f"The {self._names[version]} rule leaves out: {_listed(words, ', ')}."] * bool(words)
        return effect, doubts, list(facts.changes())

    def _doubts(self, version: Version, index: int) -> Iterator[str]:
        criterion, (meaning, line) = version.criteria[index], version.meaning(index)
        guessed = any(place.unsure for place in places(meaning.forms[line]))
        if criterion.doubtful or guessed or criterion.confidence is None:
            own = criterion.confidence
            figure = "no known confidence" if own is None else f"confidence {confidence_figure(own)}"
            yield f"Criterion {index + 1} of the {self._names[version]} version was read with {figure}."

    def _lone(self, version: Version, index: int) -> Difference:
        added = version is self._new
        row = _row(self._old.document, None if added else index, self._new.document, index if added else None)
        # What came or went with its lead-in has the lead-in's effect.
        while (holder := version.criteria[index].part_of) is not None and holder not in self._paired[version]:
            index = holder
        doubts = [doubt for at in (index, holder) if at is not None for doubt in self._doubts(version, at)]
        standings = list(_standings(version, index))
        meaning, line = version.meaning(index)
        if None in standings or version.below(index) & self._paired[version]:
            return _judged(row, "unknown", ())
        if not leaves(meaning.forms[line]):
            unchecked = version.criteria[index].confidence != 1
            return _judged(row, "none", [*doubts, *["It asks nothing itself, but may bear on others."] * unchecked])
        effect: Effect = "wider" if standings[:1] == ["alternative"] else "narrower"
        return _judged(row, effect if added else _OPPOSITE[effect], doubts)


def _standings(version: Version, index: int) -> Iterator[Standing]:
    """Of a criterion in the one that takes it in, then of that one in the next."""
    while (holder := version.criteria[index].part_of) is not None:
        meaning, line = version.meaning(holder)
        yield _standing(meaning.forms[line], version.item(holder, index))
        index = holder


def _standing(form: Form, item: Item) -> Standing:
    match form:
        case AtLeast(_, forms) if item in forms:
            return "needed" if form.all else "alternative"
        case AtLeast(_, forms):
            return next(filter(None, (_standing(inner, item) for inner in forms)), None)
        case If(_, then, otherwise):
            return _standing(then, item) or _standing(otherwise, item)
        case Unsure(inner):
            return _standing(inner, item)
    return "needed" if form == item else None


def _unread(version: Version, index: int, reading: ClaimedCriterion, other: Version, at: int) -> list[str]:
    """The words that the other version lacks, and that the form does not account for."""
    changed = Counter(version.said(index)) - Counter(other.said(at))
    read = {offset for start, end in reading.read for offset in range(start, end)}
    own = (word for word in version.words[index] if word.key in changed and word.start not in read)
    words = [version.document.text[word.start : word.end] for word in own if key_of(word.key)]
    return list(dict.fromkeys([*words, *(word for word in version.heading(index) if word not in other.heading(at))]))


def _overlooked(facts: Facts, side: int, said: Sequence[str]) -> Iterator[str]:
    """What only one side's form tests, though the other's text says it too: the readings differ, not the versions."""
    names = [set(key_of(facts.labels[fact])) for fact in facts.tests[1 - side]]
    for fact in facts.only_in(side):
        for test in facts.tests[side][fact][:1]:
            words = key_of(test.label or facts.labels[fact]) if not test.numeric else ()
            is_named = any(name.issuperset(words) for name in names)
            if words and not is_named and any(tuple(said[at : at + len(words)]) == words for at in range(len(said))):
                yield test.label or facts.labels[fact]
