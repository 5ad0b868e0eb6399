"""From the network's scores to leaves: which words anchor one, and the words and amounts of each."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from msgspec.structs import replace

from eligo.core.records import Record
from eligo.meaning.forms.binding import days_of, range_of, years_of
from eligo.meaning.forms.types import PHRASE_FIELDS, Age, Ask, Has, Leaf, OfSex, Phrase
from eligo.meaning.passage import Passage
from eligo.meaning.quantities.amount import Amount
from eligo.meaning.reading.layout import KINDS, NUMBER_USES, PARTS, PEOPLE, Floats, Spot

# A word less likely than this to be an anchor is not looked at, and a leaf less likely than the next is left out.
POSSIBLE, LIKELY = 0.1, 0.35
# Of two leaves where one names the other's anchor, the weaker goes unless it is this likely.
SURE = 0.8
# A lost qualifier or exception widens a bar and turns people away, where a spare one only asks a question.
_LEANING = np.array([2 if part in ("only", "but") else 1 for part in PARTS], dtype=np.float32)
_BESIDE = 0.2
_NAME, _VALUE, _CEILING = PARTS.index("name"), NUMBER_USES.index("value"), NUMBER_USES.index("ceiling")


class Anchor(Record, frozen=True, kw_only=True):
    """`words` share the `chance` that the leaf exists, the likeliest first. `parts` is (words, `PARTS`)."""

    kind: str
    words: tuple[int, ...]
    chance: float
    parts: Floats
    # Each word's index in `PARTS`, once the anchor is chosen.
    chosen: tuple[int, ...] = ()

    @property
    def word(self) -> int:
        return self.words[0]

    def names(self, word: int) -> bool:
        return bool(self.parts.item(word, _NAME) > 0.5)


def choose_anchors(candidates: Sequence[int], kinds: Floats, parts: Floats) -> list[Anchor]:
    """`candidates` are words, the likeliest first, and `parts` has a row for each. Gives anchors in the text's order.

    The network may be sure of a leaf and unsure where its name ends, so words that name each other pool their chances.
    """
    pooled: list[Anchor] = []
    for word, own in zip(candidates, parts, strict=True):
        none, *others = kinds[word].tolist()
        kind, chance = KINDS[1 + others.index(max(others))], 1 - none
        anchor = Anchor(kind=kind, words=(word,), chance=chance, parts=own)
        at = next((at for at, other in enumerate(pooled) if _one_leaf(other, anchor)), None)
        if at is None:
            pooled.append(anchor)
        else:
            other, total = pooled[at], pooled[at].chance + chance
            mixed = (other.parts * other.chance + own * chance) / total
            pooled[at] = replace(other, words=(*other.words, word), chance=total, parts=mixed)
    pooled.sort(key=lambda anchor: -anchor.chance)
    chosen = pooled[:1] if sum(anchor.chance for anchor in pooled) >= LIKELY else []
    for anchor in pooled[1:]:
        if anchor.chance >= (SURE if any(_rivals(anchor, other) for other in chosen) else LIKELY):
            chosen.append(anchor)
    return sorted((replace(anchor, chosen=_chosen(anchor.parts)) for anchor in chosen), key=lambda anchor: anchor.word)


def _one_leaf(better: Anchor, other: Anchor) -> bool:
    if better.kind != other.kind:
        return False
    if other.chance < SURE:
        return better.names(other.word) or other.names(better.word)
    return better.names(other.word) and other.names(better.word)


def _rivals(one: Anchor, other: Anchor) -> bool:
    return any(a.kind == "ask" and a.names(b.word) for a, b in ((one, other), (other, one)))


def _chosen(parts: Floats) -> tuple[int, ...]:
    """Each word's part. A phrase grows over the doubtful words beside it, and a leaf has a name, if of one word."""
    chosen = (parts * _LEANING).argmax(1).tolist()
    if _NAME not in chosen:
        chosen[parts[:, _NAME].argmax()] = _NAME
    if max(chosen) == _NAME:  # It has no phrase.
        return tuple(chosen)
    doubtful = (parts[:, 0] < 1 - _BESIDE).nonzero()[0].tolist()
    for step, words in ((-1, doubtful), (1, doubtful[::-1])):
        for word in words:
            if not chosen[word] and 0 <= word + step < len(chosen) and (part := chosen[word + step]) not in (0, _NAME):
                chosen[word] = part if parts[word, part] >= _BESIDE else 0
    return tuple(chosen)


class UnsignedLeaf(Record, frozen=True):
    """A leaf before it has a sign. `count` is the "at least" of its list, and `ceiling` is as in `NUMBER_USES`."""

    spot: Spot
    leaf: Leaf
    count: int = 0
    ceiling: bool = False


class Use(Record, frozen=True):
    """What an amount most likely is to an anchor, of `NUMBER_USES`. A `ceiling` has the name and chance of a value."""

    name: str
    chance: float
    ceiling: bool


def use_of(chances: Sequence[float]) -> Use:
    pooled = list(chances[:_CEILING])
    pooled[_VALUE] += chances[_CEILING]
    return Use(NUMBER_USES[pooled.index(chance := max(pooled))], chance, chances[_CEILING] > chances[_VALUE])


def leaves_of(anchor: Anchor, uses: Sequence[Use], passage: Passage) -> Iterator[UnsignedLeaf]:
    """`uses` has one for each amount. Several values make a leaf each, and failing that several windows do."""
    if not uses:
        yield UnsignedLeaf(Spot(anchor.word, anchor.word), _bare_leaf(anchor, passage))
        return
    used: dict[str, list[Amount]] = {use: [] for use in NUMBER_USES}
    for amount, use in zip(passage.amounts, uses, strict=True):
        used[use.name].append(amount)
    leaf, count = _bare_leaf(anchor, passage), max((int(amount.low or 0) for amount in used["count"]), default=0)
    values = [amount for amount in used["value"] if range_of(amount) and amount.restates not in used["value"]]
    times = [amount for amount in used["within"] if days_of(amount)]
    if not isinstance(leaf, Has) or not (values or times):
        yield UnsignedLeaf(Spot(anchor.word, anchor.word), leaf, count)
        return
    varying = values if len(values) > 1 or not times else times
    for own in varying:
        value, time = (own if varying is some else next(iter(some), None) for some in (values, times))
        yield UnsignedLeaf(
            Spot(own.first if len(varying) > 1 else anchor.word, anchor.word),
            replace(leaf, value=range_of(value) if value else None, within=days_of(time) if time else None),
            count,
            bool(value and uses[passage.amounts.index(value)].ceiling),
        )


def _bare_leaf(anchor: Anchor, passage: Passage) -> Leaf:
    """An age that has neither an amount nor a name such as "adult" is left to a person."""
    if anchor.kind in ("female", "male"):
        return OfSex("female" if anchor.kind == "female" else "male")
    if anchor.kind == "age":
        ages = (years_of(amount) for amount in passage.amounts if amount.first - 1 <= anchor.word <= amount.stop)
        if years := next(filter(None, ages), None):
            return Age(years)
        if isinstance(named := PEOPLE.get(passage.words.folded[anchor.word]), Age):
            return named
    found = _phrases(anchor.chosen, passage)
    name = tuple(found["name"]) or (passage.words.span(anchor.word, anchor.word + 1),)
    if anchor.kind != "has":
        return Ask(name)
    said: dict[str, Any] = {part: tuple([(span,) for span in found[part]]) for part in PHRASE_FIELDS if found[part]}
    return Has(name, **said)


def _phrases(chosen: Sequence[int], passage: Passage) -> dict[str, list[tuple[int, int]]]:
    """The runs of words of each part. None crosses a line's end."""
    found: dict[str, list[tuple[int, int]]] = {part: [] for part in PARTS}
    for line in passage.lines:
        first = line.first
        for part, run in groupby(chosen[line.first : line.stop]):
            stop = first + len(list(run))
            if part:
                found[PARTS[part]] += _trimmed(passage, first, stop - 1)
            first = stop
    return found


def _trimmed(passage: Passage, first: int, last: int) -> Phrase:
    """The run without the punctuation at its ends, and with the rest of any word that it ends in."""
    words = passage.words
    while first <= last and words.folded[first] in ",;:.)]":
        first += 1
    if first < last and words.folded[first] == "-" and words.folded[first + 1].isalpha():
        first += 1
    while first <= last and words.folded[last] in ",;:.([":
        last -= 1
    kept = words.folded[first : last + 1]
    return (words.span(first, last + 1),) if any(map(str.isalnum, kept)) or "+" in kept else ()
