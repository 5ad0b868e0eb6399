"""Bringing together two sides that may have cut one text into different criteria."""

from collections.abc import Iterator, Sequence

from eligo.documents.span import Span


def overlapping_groups(gold: Sequence[Span], predicted: Sequence[Span]) -> Iterator[tuple[list[int], list[int]]]:
    """The indexes on each side of the spans that overlap, directly or through others. Each group has a gold span."""
    spans = sorted((span, side, index) for side, own in enumerate((gold, predicted)) for index, span in enumerate(own))
    groups: list[tuple[list[int], list[int]]] = []
    reach = -1
    for (start, end), side, index in spans:
        if start >= reach:
            groups.append(([], []))
        groups[-1][side].append(index)
        reach = max(reach, end)
    return (group for group in groups if group[0])
