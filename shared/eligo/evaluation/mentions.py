"""Entities as evaluation sees them, and finding the ones that overlap."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from eligo.core.errors import InputError
from eligo.evaluation.characters import Characters

MAX_OVERLAPS = 1_000_000

# What an entity is known by, whatever its id and its place in the file.
Key = tuple[Characters, str]


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class ScoredMention:
    """A typed set of characters. Two that were annotated alike are still two.

    `origin` is the key of the entity as it was annotated, which a protocol may have cut into several mentions.
    """

    id: str = ""
    type: str
    spans: Characters
    text: str = ""
    origin: Key | None = None

    @property
    def key(self) -> Key:
        return self.spans, self.type

    def is_a(self, *types: str) -> bool:
        """Whether it has one of these types, in any letter case."""
        return self.type.casefold() in map(str.casefold, types)


def as_term(text: str) -> str:
    """A mention's text, with letter case and white space folded."""
    return " ".join(text.casefold().split())


def in_order(mentions: Iterable[ScoredMention]) -> list[ScoredMention]:
    """By place in the text, so that nothing depends on the order of a file."""
    return sorted(mentions, key=lambda mention: (mention.spans, mention.type, mention.id))


def shared_characters(some: Sequence[Characters], others: Sequence[Characters]) -> dict[tuple[int, int], int]:
    """For each pair of indexes whose sets overlap, how many characters they share.

    One sweep over the fragments, so the cost is that of sorting them plus the number of overlapping pairs.
    """
    _refuse_dense(some, others)
    fragments = sorted(
        (start, end, side, index)
        for side, sets in enumerate((some, others))
        for index, spans in enumerate(sets)
        for start, end in spans
    )
    shared: dict[tuple[int, int], int] = defaultdict(int)
    begun: list[list[tuple[int, int]]] = [[], []]
    for start, end, side, index in fragments:
        begun[1 - side] = [(other_end, other) for other_end, other in begun[1 - side] if other_end > start]
        for other_end, other in begun[1 - side]:
            shared[(other, index) if side else (index, other)] += min(end, other_end) - start
        begun[side].append((end, index))
    return shared


def overlapping(sets: Sequence[Characters], mentions: Sequence[ScoredMention]) -> list[list[ScoredMention]]:
    """For each set of characters, the mentions that overlap it."""
    found: list[list[ScoredMention]] = [[] for _ in sets]
    for index, other in shared_characters(sets, [mention.spans for mention in mentions]):
        found[index].append(mentions[other])
    return found


def _refuse_dense(some: Sequence[Characters], others: Sequence[Characters]) -> None:
    starts = sorted(start for spans in others for start, _ in spans)
    ends = sorted(end for spans in others for _, end in spans)
    pairs = sum(bisect_left(starts, end) - bisect_right(ends, start) for spans in some for start, end in spans)
    if pairs > MAX_OVERLAPS:
        raise InputError(
            f"{pairs:,} pairs of entities overlap, and the limit is {MAX_OVERLAPS:,} in one document. "
            "Check that each span is a start and an end, counted from the start of the document."
        )
