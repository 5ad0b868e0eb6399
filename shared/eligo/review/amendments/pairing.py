"""Which criterion of the old version became which of the new, whatever their order and numbers."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass

from eligo.lexicon.things import find
from eligo.meaning.forms.quoting import quoted
from eligo.meaning.forms.types import Age, Has, OfSex, leaves
from eligo.meaning.vocabulary.numbers import FUNCTION_WORDS
from eligo.review.amendments.versions import Version

# The new index of each old criterion that has one.
Pairs = dict[int, int]

# Two criteria pair if they share this much of their words and things, or this much of their words alone.
# The lesser share is enough in words too, if one criterion has all the other's.
_ALIKE, _ALIKE_IN_WORDS = 0.4, 0.7
# What it counts for, between candidates, to stay in a section or under a lead-in.
_IN_PLACE = 0.15
_MOST_CANDIDATES = 100


def unchanged(old: Version, new: Version) -> Pairs:
    """Those that say the same under the same lead-ins. Of twins, those with the same items pair first."""
    pairs: Pairs = {}
    whole = {
        (version, head): hash(tuple(map(version.identity, version.families[head].criteria)))
        for version in (old, new)
        for head in version.heads
    }

    def path(version: Version, index: int) -> Hashable:
        return tuple(map(version.identity, (index, *version.ancestors(index))))

    _pair_equal(old, new, pairs, lambda own, at: (path(own, at), whole[own, own.families[at].criteria[0]]))
    _pair_equal(old, new, pairs, path)
    return pairs


def paired(old: Version, new: Version) -> Pairs:
    pairs = unchanged(old, new)
    _pair_equal(old, new, pairs, Version.identity)
    _pair_equal(old, new, pairs, Version.said)
    taken = set(pairs.values())
    for _, _, before, after in sorted(_candidates(old, new, pairs)):
        if before not in pairs and after not in taken:
            pairs[before] = after
            taken.add(after)
    # A lead-in that was written anew is known by its items.
    for before, after in sorted(pairs.items()):
        one, other = old.criteria[before].parent, new.criteria[after].parent
        if one is not None and other is not None and one not in pairs and other not in taken:
            pairs[one] = other
            taken.add(other)
    return pairs


def _pair_equal(old: Version, new: Version, pairs: Pairs, key: Callable[[Version, int], Hashable]) -> None:
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for index in _left(new, set(pairs.values())):
        waiting[key(new, index)].append(index)
    for index in _left(old, set(pairs)):
        if equal := waiting.get(key(old, index)):
            pairs[index] = equal.popleft()


def _left(version: Version, taken: set[int]) -> list[int]:
    return [index for index in range(len(version.criteria)) if index not in taken]


@dataclass(frozen=True, slots=True)
class _Topic:
    """What a criterion is about: its words but for numbers and units, and the things that its form tests."""

    words: frozenset[str]
    things: frozenset[str]

    @classmethod
    def of(cls, version: Version, index: int) -> "_Topic":
        meaning, line = version.meaning(index)
        passage, things = meaning.passage, set()
        counted = {at for amount in passage.amounts_of(line) for at in range(amount.first, amount.stop)}
        own = [at for at in range(passage.lines[line].first, passage.lines[line].stop) if at not in counted]
        for leaf in leaves(meaning.forms[line]):
            if isinstance(leaf, Has):
                name = quoted(passage.text, leaf.name)
                things.add(thing.id if (thing := find(name)) else name.casefold())
            elif isinstance(leaf, Age | OfSex):
                things.add(type(leaf).__name__)
        words = {word for at in own if (word := passage.words.folded[at]).isalnum()}
        return cls(frozenset(words - FUNCTION_WORDS - {"of"}), frozenset(things))

    def likeness(self, other: "_Topic") -> float:
        """0 if they are too far apart to pair."""
        words = _shared(self.words, other.words)
        both = (words + _shared(self.things, other.things)) / 2 if self.things and other.things else words
        is_within = self.words <= other.words or other.words <= self.words
        return both if both >= _ALIKE or words >= (_ALIKE if is_within else _ALIKE_IN_WORDS) else 0


def _shared(one: frozenset[str], other: frozenset[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def _candidates(old: Version, new: Version, pairs: Pairs) -> Iterator[tuple[float, int, int, int]]:
    """The best sort first. Each old criterion is tried against those that share its rarest words."""
    left_old, left_new = _left(old, set(pairs)), _left(new, set(pairs.values()))
    topics = {index: _Topic.of(new, index) for index in left_new} if left_old else {}
    having: dict[str, list[int]] = defaultdict(list)
    for index, topic in topics.items():
        for word in topic.words | topic.things:
            having[word].append(index)
    for before in left_old if topics else ():
        topic, one = _Topic.of(old, before), old.criteria[before]
        for after in _rarest([having[word] for word in sorted(topic.words | topic.things)]):
            if likeness := topic.likeness(topics[after]):
                other = new.criteria[after]
                parent = None if one.parent is None else pairs.get(one.parent, -1)
                kept = (one.section == other.section) + (one.arm == other.arm) + (parent == other.parent)
                yield -likeness - _IN_PLACE * kept, abs(before - after), before, after


def _rarest(lists: Sequence[Sequence[int]]) -> set[int]:
    found: set[int] = set()
    for own in sorted(lists, key=len):
        found.update(own[: _MOST_CANDIDATES - len(found)])
    return found
