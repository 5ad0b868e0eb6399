"""Writing an annotate job's documents into the narrow tables that the pages search."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, Table, delete, update

from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.documents.phrasing import MAIN_TYPES
from eligo.documents.rules import Rules
from eligo.store.bulk import insert_all
from eligo.store.profiles import profile_row
from eligo.store.tables import criteria, criterion_words, profiles, trials
from eligo.store.words import words_of

# Around and between the items of a list in one column, so that a search finds whole items only.
SEPARATOR = "\x1f"
NO_CONFIDENCE = -1.0

Rows = dict[Table, list[dict[str, Any]]]


def index_rows(job_id: str, documents: Mapping[int, Document], output: str, *, profiled: bool = True) -> Rows:
    """The rows for a step's documents, by their positions in the job. `output` holds them, one to a line.

    Profiles are most of the cost, and a job without them is only slower to count.
    """
    rows: Rows = {trials: [], criteria: [], criterion_words: [], profiles: []}
    for line, (position, document) in enumerate(documents.items()):
        facts = {"id": document.id, "status": document.status, "criteria": len(document.criteria)}
        rows[trials].append({"job": job_id, "position": position, "output": output, "line": line, **facts})
        _add_criteria(rows, job_id, position, document)
        if profiled:
            _add_profile(rows, job_id, position, document)
    return rows


def write_rows(sql: Connection, rows: Rows) -> None:
    for table, new in rows.items():
        insert_all(sql, table, new)


def index_again(sql: Connection, job_id: str, position: int, document: Document, accepted: Container[int]) -> None:
    rows: Rows = {criteria: [], criterion_words: [], profiles: []}
    for table in rows:
        sql.execute(delete(table).filter_by(job=job_id, trial=position))
    _add_criteria(rows, job_id, position, document)
    _add_profile(rows, job_id, position, document)
    for index, row in enumerate(rows[criteria]):
        row["accepted"] = index in accepted
    write_rows(sql, rows)
    sql.execute(update(trials).filter_by(job=job_id, position=position).values(criteria=len(rows[criteria])))


def _add_criteria(rows: Rows, job_id: str, trial: int, document: Document) -> None:
    entities: dict[int | None, list[Entity]] = defaultdict(list)
    for entity in document.entities:
        entities[entity.criterion].append(entity)
    rules, held = Rules(document), _above_doubtful(document)
    for position, criterion in enumerate(document.criteria):
        place = {"job": job_id, "trial": trial, "criterion": position}
        rows[criterion_words].append(place | {"words": words_of(criterion.text)})
        linked = (entity for entity in entities[position] if entity.matched_concepts and entity.type in MAIN_TYPES)
        rows[criteria].append(
            place
            | {"section": criterion.section, "text": criterion.text}
            | {"rule": str(rules.of(criterion)), "held": position in held}
            | {"confidence": NO_CONFIDENCE if criterion.confidence is None else criterion.confidence}
            | {"category": _listed(category.id for category in criterion.categories)}
            | {"entity_type": _listed(sorted(entity.type for entity in entities[position]))}
            | {"concept": _listed(sorted(entity.concepts[0].name for entity in linked))}
        )


def _add_profile(rows: Rows, job_id: str, trial: int, document: Document) -> None:
    if document.status == "ok":
        rows[profiles].append(profile_row(job_id, trial, document))


def _above_doubtful(document: Document) -> set[int | None]:
    found: set[int | None] = set()
    for index, criterion in reversed([*enumerate(document.criteria)]):
        if criterion.doubtful or index in found:
            found.add(criterion.parent)
    return found


def _listed(items: Iterable[str]) -> str:
    return SEPARATOR.join(["", *dict.fromkeys(items), ""])
