"""One document in, the same document annotated out."""

import logging
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from eligo.annotation.components import ComponentFiles, Components, load_components
from eligo.annotation.passages import AnnotatedLine, PassageAnnotator
from eligo.annotation.remarks import refuse_mistaken_text, remarks_on
from eligo.annotation.second_reader.opinions import Answers, warnings_of
from eligo.core.errors import EligoError, InputError
from eligo.core.frozen import revised
from eligo.core.limits import DEFAULT_LIMITS, Limits
from eligo.core.logs import failure_site
from eligo.core.settings import Settings
from eligo.documents.cleaning import CleanText
from eligo.documents.criterion import Criterion, Reader, make_term
from eligo.documents.document import Document
from eligo.documents.entity import Entity, Relation
from eligo.documents.splitting import split
from eligo.lexicon.semantic_types import frequencies
from eligo.meaning.context import in_context
from eligo.meaning.families import families_of
from eligo.meaning.headings import read_headings
from eligo.meaning.interpreting import Meaning, interpret

if TYPE_CHECKING:
    from eligo.annotation.second_reader.reader import SecondReader

log = logging.getLogger(__name__)

SplitMode = Literal["auto", "lines"]


class Annotator:
    def __init__(
        self,
        components: Components,
        *,
        limits: Limits = DEFAULT_LIMITS,
        cache_size: int = 600_000,
        second_reader: "SecondReader | None" = None,
    ) -> None:
        self._limits = limits
        self._components = components
        self._passages = PassageAnnotator(components, cache_size, second_reader)
        self._versions = components.versions | ({"second_reader": second_reader.model} if second_reader else {})

    def annotate(self, document: Document, mode: SplitMode = "auto", answers: Answers | None = None) -> Document:
        """A document that cannot be annotated comes back with status `error`. Only a fault of the machine raises.

        `answers` holds what the second reader has said before, and gains what it says now.
        """
        if document.status == "error" and not document.versions:  # It could not be read, so there is nothing to try.
            return revised(_unannotated(document), status="error", error=document.error)
        try:
            return self._annotate(_unannotated(document), mode, {} if answers is None else answers)
        except EligoError as error:
            return self.failed(document, str(error))
        except OSError:
            raise
        except Exception as error:
            log.error("A document could not be annotated: %s", failure_site(error))
            return self.failed(document, f"Eligo failed on this document ({type(error).__name__}). Please report it.")

    def failed(self, document: Document, error: str) -> Document:
        return revised(_unannotated(document), status="error", error=error, versions=self._versions)

    def _annotate(self, document: Document, mode: SplitMode, answers: Answers) -> Document:
        if len(document.text) > (most := self._limits.document_characters):
            raise InputError(f"The text is over {most:,} characters, the limit in ELIGO_MAX_DOCUMENT_CHARACTERS.")
        refuse_mistaken_text(document.text)
        limits, section = self._limits, document.section or "unknown"
        found = split(document.text, mode, section=section, max_criteria=limits.criteria, max_depth=limits.list_depth)
        families = families_of(revised(document, criteria=found))
        annotated = self._passages.annotate([family.outline for family in families], answers)
        troubles = warnings_of((f.criteria[0], own.opinion) for f, own in zip(families, annotated, strict=True))
        criteria: dict[int, Criterion] = {}
        entities: list[Entity] = []
        relations: list[Relation] = []
        for family, own in zip(families, annotated, strict=True):
            subject = read_headings(found[family.criteria[0]].headings).subject
            lines = zip(family.criteria, family.texts, own.lines, own.settled.confidences, own.readers, strict=True)
            for index, text, line, confidence, reader in lines:
                criteria[index] = _placed_criterion(found[index], line, text, confidence, reader)
                ids: dict[str, str] = {}
                for entity in line.entities:
                    ids[entity.id] = f"T{len(entities) + 1}"
                    whose = subject if entity.subject == "candidate" else entity.subject
                    entities.append(family.in_source(entity, document.text, id=ids[entity.id], subject=whose))
                relations += (revised(r, source=ids[r.source], target=ids[r.target]) for r in line.relations)
        document = revised(
            document,
            status="ok" if criteria else "empty",
            warnings=(
                *document.warnings,
                *remarks_on(document.text, mode, found),
                *self._components.warnings,
                *troubles,
            ),
            versions=self._versions,
            criteria=tuple(criteria[index] for index in range(len(found))),
            entities=tuple(entities),
            relations=tuple(relations),
        )
        meanings = [
            Meaning(family, own.passage, own.settled.forms) for family, own in zip(families, annotated, strict=True)
        ]
        document = interpret(document, in_context(document, meanings))
        return self._components.linker.link(document) if self._components.linker else document


@lru_cache(2)
def annotator_for(files: ComponentFiles, settings: Settings) -> Annotator:
    second_reader = None
    if settings.second_reader_url:
        from eligo.annotation.second_reader.reader import SecondReader

        second_reader = SecondReader(settings)
    return Annotator(load_components(files, settings.cache), limits=settings.limits, second_reader=second_reader)


def _unannotated(document: Document) -> Document:
    """The document as it was before any annotator, Eligo or another, saw it."""
    warnings = () if document.versions else document.warnings
    return Document(
        id=document.id, text=document.text, registry=document.registry, section=document.section, warnings=warnings
    )


def _placed_criterion(
    criterion: Criterion, line: AnnotatedLine, text: CleanText, confidence: float, reader: Reader
) -> Criterion:
    starts, ends = text.starts, text.ends
    terms = [
        make_term(start=starts[t.start], end=ends[t.end - 1], semantic_type=t.semantic_type, concept=t.concept)
        for t in line.terms
    ]
    return revised(
        criterion,
        terms=tuple(terms),
        type_frequencies=frequencies(terms),
        categories=line.categories,
        confidence=confidence,
        reader=reader,
    )
