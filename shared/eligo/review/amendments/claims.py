"""What a leaf says, freed from its place in the text, so that the leaves of two texts can be compared."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from eligo.documents.span import Span
from eligo.lexicon.things import Thing, find, level
from eligo.lexicon.things.spelling import widened
from eligo.meaning.forms import binding
from eligo.meaning.forms.quoting import quoted
from eligo.meaning.forms.types import Age, Ask, Has, OfSex, Phrase, Range
from eligo.meaning.passage import Passage
from eligo.meaning.quantities.amount import VALUES, Amount
from eligo.meaning.vocabulary.cues import EXCEPTIONS, NEGATING, SEXES
from eligo.meaning.vocabulary.units import DAYS
from eligo.meaning.words import split_words

YES, NO = Range(1, 1, True, True), Range(0, 0, True, True)
_IDLE = frozenset({",", ".", ";", ":", "(", ")", "…", "the"})
_TURNING = NEGATING | EXCEPTIONS

Key = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class RangeTest:
    """A fact about a thing lies in a range. A yes is 1 and a no is 0.

    `label` is its words for people. `levels` are the numbers that a scale has, and empty if it has any whole number.
    """

    fact: Key
    allowed: Range
    label: str = field(compare=False)
    levels: tuple[int, ...] | None = field(default=None, compare=False)

    @property
    def numeric(self) -> bool:
        return self.fact[0] in ("value", "within", "amount")


@dataclass(frozen=True, slots=True)
class ThingClaim:
    """There is a thing, of which all the `tests` hold. One without a `name` is the candidate."""

    name: Key = ()
    label: str = ""
    thing: Thing | None = None
    tests: tuple[RangeTest, ...] = ()
    other_names: tuple[Key, ...] = ()
    # Those of its name and qualifiers, however the reader has divided them between the two.
    words: Key = ()


def key_of(words: str) -> Key:
    return tuple(word for word in split_words(words) if word not in _IDLE)


def _name_of(words: str) -> Key:
    return (thing.id,) if (thing := find(words)) else key_of(words)


class Claims:
    """Of one passage. `read` collects the stretches that they account for."""

    def __init__(self, passage: Passage) -> None:
        self._passage = passage
        self.read: list[Span] = []

    def of(self, leaf: Has | Age | OfSex | Ask) -> ThingClaim:
        passage = self._passage
        match leaf:
            case Age(years):
                self.read += map(passage.span, binding.age_amounts(passage, years))
                self._read_words({"age", "aged", "ages", "old"})
                return ThingClaim(tests=(RangeTest(("value", "age"), replace(years, unit="a"), "age"),))
            case OfSex(sex):
                self._read_words(set(SEXES))
                return ThingClaim(tests=(RangeTest(("female",), YES if sex == "female" else NO, sex),))
            case Ask(words):
                return ThingClaim(tests=(self._phrase(words),))
        return self._has(leaf)

    def _read_words(self, known: set[str]) -> None:
        words = self._passage.words
        self.read += (words.span(at, at + 1) for at in range(len(words)) if words.folded[at] in known)

    def _has(self, leaf: Has) -> ThingClaim:
        text = self._passage.text
        self.read += leaf.name
        label = quoted(text, leaf.name).replace(" … ", " ")
        names = [label, *widened(label)]
        name = next((name for name in names if find(name)), names[-1])
        tests = [RangeTest(("words", *key_of(word)), YES, word) for word in label.removesuffix(name).split()]
        tests += map(self._phrase, leaf.only)
        return ThingClaim(
            name=_name_of(name),
            label=name,
            thing=find(name),
            tests=(*tests, *map(self._exception, leaf.but), *self._value(leaf, name), *self._window(leaf)),
            other_names=tuple(_name_of(quoted(text, phrase)) for phrase in leaf.same),
            words=tuple(sorted(word for phrase in (leaf.name, *leaf.only) for word in key_of(quoted(text, phrase)))),
        )

    def _phrase(self, phrase: Phrase) -> RangeTest:
        """One with a single limit, such as "over 10 mg a day", compares with the same words around another limit."""
        passage, label = self._passage, quoted(self._passage.text, phrase)
        self.read += phrase
        start, end = phrase[0][0], phrase[-1][1]
        inside = [a for a in passage.amounts if start <= passage.span(a)[0] and passage.span(a)[1] <= end]
        if len(phrase) == len(inside) == 1 and not inside[0].exact and (allowed := binding.range_of(inside[0])):
            amount, (first, stop) = inside[0], passage.words.within(start, end)
            around = [at for at in range(first, stop) if not amount.first <= at < amount.stop]
            if not (any(cue.kind in _TURNING and cue.first in around for cue in passage.cues) or amount.levels):
                words = [passage.words.folded[at] for at in around if passage.words.folded[at] not in _IDLE]
                kind = [amount.sort, str(amount.counted), str(amount.per_days), str(amount.reference)]
                return RangeTest(("amount", *kind, *words), _in_days(allowed, amount), label)
        return RangeTest(("words", *key_of(label)), YES, label)

    def _exception(self, phrase: Phrase) -> RangeTest:
        test = self._phrase(phrase)
        label, opposite = f"except {test.label}", test.allowed.opposite
        if test.numeric and opposite:
            return RangeTest((*test.fact, "except"), opposite, label)
        return RangeTest(("except", *key_of(test.label)), NO, label)

    def _value(self, leaf: Has, name: str) -> Iterator[RangeTest]:
        if leaf.value is None:
            return
        passage = self._passage
        stated = [
            a for value in (leaf.value, leaf.value.opposite) if value for a in binding.value_amounts(passage, value)
        ]
        # A limit that a person typed keeps the unit of the nearest that the text has.
        amount = binding.nearest(passage, leaf.name, stated or (a for a in passage.amounts if a.sort in VALUES))
        if amount and not any(map(_is_lettered, amount.levels)):
            self.read += (passage.span(own) for own in passage.amounts if amount in (own, own.restates))
        unit = leaf.value.unit or (amount.unit if amount and not leaf.value.relative_to else None)
        levels = None
        if amount and amount.sort == "level":
            scale = find(amount.scale or "") or find(name)
            levels = tuple(n for own in scale.levels if (n := level(scale, own)) is not None) if scale else ()
        part = (amount.component or "") if amount else ""
        fact = ("value", part, (amount.scale or "") if amount else "", leaf.value.relative_to or "")
        yield RangeTest(fact, replace(leaf.value, unit=unit), part, levels)

    def _window(self, leaf: Has) -> Iterator[RangeTest]:
        if leaf.within:
            amount = binding.nearest(self._passage, leaf.name, binding.time_amounts(self._passage, leaf.within))
            self.read += [self._passage.span(amount)] if amount else []
            yield RangeTest(("within",), Range(None, _whole_years(leaf.within, amount), None, True, unit="d"), "")


def _is_lettered(written: str) -> bool:
    """As stage IIIB is, of which a form keeps only the number."""
    return len(written) > 1 and not written.isdecimal() and bool(set(written.upper()) - set("IVX"))


def _in_days(allowed: Range, amount: Amount) -> Range:
    if amount.unit not in DAYS:
        return replace(allowed, unit=amount.unit)
    low, high = (end and _whole_years(end * DAYS[amount.unit], amount) for end in (allowed.low, allowed.high))
    return replace(allowed, low=low, high=high, unit="d")


def _whole_years(days: float, amount: Amount | None) -> float:
    """Twelve months are a year, though a month is 30 days."""
    months = 12 * DAYS["mo"]
    return days / months * DAYS["a"] if amount and amount.unit == "mo" and not days % months else days
