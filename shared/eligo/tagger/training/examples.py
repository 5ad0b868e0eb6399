"""Annotated documents as examples: one criterion each, with offsets into its clean text."""

import random
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, TypeVar

from eligo.documents.cleaning import clean
from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.documents.entity import Entity, Relation
from eligo.documents.span import Span

_TRIAL = re.compile(r"NCT\d{8}", re.IGNORECASE)
_SECTION_SUFFIX = re.compile(r"[_-](?:inc|exc)(?:lusion)?$", re.IGNORECASE)


@dataclass(frozen=True, slots=True, kw_only=True)
class TrainingExample:
    """`annotated` says that `entities` is complete, outside the `unannotated` stretches. No categories: not labelled.

    An `auxiliary` example follows another schema. It trains the encoder through a head that is then thrown away.
    An entity or a relation with a score is a teacher's guess, and is learnt as that likely.
    """

    trial: str
    text: str
    annotated: bool = False
    entities: tuple[Entity, ...] = ()
    # None: relations were not annotated.
    relations: tuple[Relation, ...] | None = None
    unannotated: tuple[Span, ...] = ()
    categories: tuple[str, ...] = ()
    auxiliary: bool = False


def trial_of(document_id: str) -> str:
    """A trial's inclusion and exclusion criteria are often two documents."""
    registered = _TRIAL.search(document_id)
    return registered[0].upper() if registered else _SECTION_SUFFIX.sub("", document_id)


def examples_of(
    document: Document, criteria: Iterable[Criterion], types: Collection[str], set_aside: Collection[str]
) -> Iterator[TrainingExample]:
    """A document without any entity of `types` was not annotated, and teaches only its categories."""
    kept = [entity for entity in document.entities if entity.type in types]
    skipped = [
        entity
        for entity in document.entities
        if entity.type in set_aside and not any(e.start < entity.end and entity.start < e.end for e in kept)
    ]
    for criterion in criteria:
        view = clean(document.text, criterion.start, criterion.end)
        inside: list[Entity] = []
        unannotated: list[Span] = []
        for entity in (e for e in kept + skipped if e.start < criterion.end and criterion.start < e.end):
            spans = tuple(span for source in entity.spans if (span := view.from_source(*source))[0] < span[1])
            if entity.type in types and spans:
                inside.append(Entity(id=entity.id, type=entity.type, spans=spans))
            else:
                unannotated.extend(spans)
        ids = {entity.id for entity in inside}
        yield TrainingExample(
            trial=trial_of(document.id),
            text=view.text,
            annotated=bool(kept),
            entities=tuple(inside),
            relations=tuple(replace(r, score=None) for r in document.relations if r.source in ids and r.target in ids),
            unannotated=tuple(unannotated),
            categories=tuple(category.id for category in criterion.categories),
        )


class _OfTrial(Protocol):
    @property
    def trial(self) -> str: ...


_E = TypeVar("_E", bound=_OfTrial)


def split_by_trial(examples: Sequence[_E], share: float, seed: int) -> tuple[list[_E], list[_E]]:
    """Training and dev examples. No trial is on both sides, and training keeps one at least."""
    trials = sorted({example.trial for example in examples})
    random.Random(seed).shuffle(trials)
    held = set(trials[: min(max(round(share * len(trials)), share > 0), len(trials) - 1)])
    return [e for e in examples if e.trial not in held], [e for e in examples if e.trial in held]


def commonest_first(names: Iterable[str]) -> tuple[str, ...]:
    counts = Counter(names)
    return tuple(sorted(counts, key=lambda name: (-counts[name], name)))
