"""Searching and counting an annotate job's criteria. The caller has checked that the job is theirs."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Row, Select, case, false, func, select, tuple_

from eligo.store.database import Database
from eligo.store.full_text import has_phrases
from eligo.store.indexing import SEPARATOR
from eligo.store.paging import Paging
from eligo.store.queue import DOUBTFUL
from eligo.store.tables import criteria, criterion_words, trials
from eligo.store.words import phrases_of

_LISTS = ("category", "entity_type", "concept")
_REVIEW = case((DOUBTFUL, "needs a look"), (criteria.c.accepted, "accepted"), else_="not reviewed")
_COLUMNS = {"section": criteria.c.section, "review": _REVIEW, **{name: criteria.c[name] for name in _LISTS}}
FACETS = tuple(_COLUMNS)
_TRIALS_AT_A_TIME = 200
_CELLS = "\x1e"


@dataclass(frozen=True, slots=True, kw_only=True)
class Query:
    """Every word or phrase of `text` must occur, as `words.phrases_of` reads it. An empty field asks for nothing.

    `category` is any of a criterion's categories, and `main_category` its first. `trial` counts from 1.
    """

    job: str
    text: str = ""
    section: str = ""
    category: str = ""
    main_category: str = ""
    entity_type: str = ""
    concept: str = ""
    review: str = ""
    trial: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit:
    trial: int
    trial_id: str
    criterion: int
    section: str
    text: str
    categories: list[str]
    rule: str
    confidence: float
    accepted: bool


def find_criteria(database: Database, query: Query, paging: Paging) -> list[Hit]:
    in_order = select(criteria).where(*_conditions(database, query)).order_by(criteria.c.trial, criteria.c.criterion)
    return _hits(database, query.job, in_order.limit(paging.limit).offset(paging.offset))


def criteria_at(database: Database, job_id: str, places: Sequence[tuple[int, int]]) -> list[Hit]:
    """Each place is a trial's position and a criterion's."""
    there = select(criteria).filter_by(job=job_id).where(tuple_(criteria.c.trial, criteria.c.criterion).in_(places))
    return sorted(_hits(database, job_id, there), key=lambda hit: places.index((hit.trial, hit.criterion)))


def trial_ids(database: Database, job_id: str, positions: Collection[int]) -> dict[int, str]:
    among = trials.c.job == job_id, trials.c.position.in_(positions)
    with database.read() as sql:
        return {row.position: row.id for row in sql.execute(select(trials).where(*among))}


def _hits(database: Database, job_id: str, query: Select[Any]) -> list[Hit]:
    with database.read() as sql:
        rows = sql.execute(query).all()
    ids = trial_ids(database, job_id, {row.trial for row in rows})
    return [
        Hit(
            trial=row.trial,
            trial_id=ids[row.trial],
            criterion=row.criterion,
            section=row.section,
            text=row.text,
            categories=_items(row.category),
            rule=row.rule,
            confidence=row.confidence,
            accepted=row.accepted,
        )
        for row in rows
    ]


def count_facets(database: Database, query: Query) -> dict[str, Counter[str]]:
    """For each facet, how many of the matching criteria have each value.

    A row costs Python far more than a value does, so the database strings each trial's cells together. Equal cells
    are counted before they are split, but for those of concepts, which are seldom equal.
    """
    between = {facet: "" if facet == "concept" else _CELLS for facet in FACETS}
    strung = (func.aggregate_strings(column, between[facet]) for facet, column in _COLUMNS.items())
    matching = select(*strung).where(*_conditions(database, query)).group_by(criteria.c.trial)
    cells: dict[str, Counter[str]] = {facet: Counter() for facet in FACETS}
    with database.read() as sql:
        for rows in sql.execution_options(yield_per=_TRIALS_AT_A_TIME).execute(matching).partitions():
            for facet, column in zip(FACETS, zip(*rows, strict=True), strict=True):
                cells[facet].update(filter(None, between[facet].join(column).split(between[facet] or SEPARATOR)))
    counts: dict[str, Counter[str]] = {facet: Counter() for facet in FACETS}
    for facet in FACETS:
        for cell, count in cells[facet].items():
            for item in _items(cell):
                counts[facet][item] += count
    return counts


def matching_places(database: Database, query: Query) -> dict[int, set[int]]:
    """The positions of the matching criteria, by their trials' in order."""
    matching = select(criteria.c.trial, criteria.c.criterion).where(*_conditions(database, query))
    places: dict[int, set[int]] = defaultdict(set)
    with database.read() as sql:
        for trial, criterion in sql.execute(matching.order_by(criteria.c.trial)):
            places[trial].add(criterion)
    return places


def count_main_categories(database: Database, job_id: str) -> dict[str, Counter[int]]:
    """For each main category, its number of criteria in each trial that has any."""
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    with database.read() as sql:
        for trial, cell in sql.execute(select(criteria.c.trial, criteria.c.category).filter_by(job=job_id)):
            counts[cell.split(SEPARATOR)[1]][trial] += 1
    return counts


def count_criteria(database: Database, job_id: str) -> int:
    """As they stand, after people's splits and joins."""
    with database.read() as sql:
        return sql.scalar(select(func.sum(trials.c.criteria)).filter_by(job=job_id)) or 0


def find_trials(
    database: Database, job_id: str, text: str, paging: Paging, *, main_category: str = "", read: bool = True
) -> tuple[Sequence[Row[*tuple[Any, ...]]], int]:
    """Those that gave criteria or, unless `read`, those that gave none."""
    matching = [trials.c.job == job_id, trials.c.id.icontains(text, autoescape=True)]
    matching.append(trials.c.status == "ok" if read else trials.c.status != "ok")
    if main_category:
        matching.append(
            trials.c.position.in_(select(criteria.c.trial).filter_by(job=job_id).where(_is_mainly(main_category)))
        )
    page = select(trials).where(*matching).order_by(trials.c.position).limit(paging.limit).offset(paging.offset)
    with database.read() as sql:
        return sql.execute(page).all(), sql.execute(select(func.count()).where(*matching)).scalar_one()


def _conditions(database: Database, query: Query) -> list[ColumnElement[bool]]:
    conditions = [criteria.c.job == query.job]
    if phrases := phrases_of(query.text):
        found = select(criterion_words.c.trial, criterion_words.c.criterion).filter_by(job=query.job)
        found = found.where(has_phrases(database.engine.dialect.name, phrases))
        conditions.append(tuple_(criteria.c.trial, criteria.c.criterion).in_(found))
    elif query.text:
        conditions.append(false())
    if query.trial:
        conditions.append(criteria.c.trial == query.trial - 1)
    conditions += [_COLUMNS[facet] == value for facet in ("section", "review") if (value := getattr(query, facet))]
    for facet in _LISTS:
        if value := getattr(query, facet):
            conditions.append(_holds(criteria.c[facet], f"{SEPARATOR}{value}{SEPARATOR}"))
    if query.main_category:
        conditions.append(_is_mainly(query.main_category))
    return conditions


def _holds(cell: ColumnElement[str], item: str) -> ColumnElement[bool]:
    """SQLite's LIKE would not tell two concepts apart that differ in case, which the facets count apart."""
    return func.replace(cell, item, "") != cell


def _is_mainly(category: str) -> ColumnElement[bool]:
    first = f"{SEPARATOR}{category}{SEPARATOR}"
    return func.substr(criteria.c.category, 1, len(first), type_=criteria.c.category.type) == first


def _items(cell: str) -> list[str]:
    return [item for item in cell.split(SEPARATOR) if item]
