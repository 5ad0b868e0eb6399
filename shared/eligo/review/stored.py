"""Corrections as JSON, in each format that a release has stored."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec

from eligo.core.errors import InputError
from eligo.documents.criterion import CategoryScore
from eligo.documents.document import Document
from eligo.review.corrections import FORMAT_VERSION, Corrections, Edit, EntityCorrection
from eligo.review.reviewing import Review


@dataclass(frozen=True, slots=True, kw_only=True)
class _Format1:
    """`categories` by the criterion's index, and `entities` by id."""

    categories: dict[int, tuple[CategoryScore, ...]] = field(default_factory=dict)
    entities: dict[str, EntityCorrection] = field(default_factory=dict)

    def edits(self, document: Document) -> Iterator[Edit]:
        changed = [entity for entity in document.entities if entity.id in self.entities]
        for index in range(len(document.criteria)):
            entities = tuple(replace(self.entities[e.id], id=e.id) for e in changed if e.criterion == index)
            if entities or index in self.categories:
                yield Edit(criterion=index, entities=entities, categories=self.categories.get(index))


def stored_review(original: Document, stored: Mapping[str, Any], *, author: str, at: float) -> Review:
    """Format 1 knew only who last changed the trial, and when. Its pages showed no rule to accept."""
    if (version := stored.get("format_version", 1)) > FORMAT_VERSION:
        raise InputError(f"The corrections have format {version}, and this Eligo reads up to {FORMAT_VERSION}.")
    if version == 1:
        edits = msgspec.convert(stored, _Format1, str_keys=True).edits(original)
        return Review(original).revised(*edits, author=author, at=at).unaccepted()
    return Review(original, msgspec.convert(stored, Corrections))
