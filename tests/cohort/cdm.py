"""A made-up CDM, filled from short descriptions of patients, and trials with their entities and forms marked."""

import re
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

import duckdb

from eligo.cohort import sql
from eligo.documents.document import Document
from eligo.documents.entity import Entity, Relation
from eligo.documents.splitting import split
from eligo.meaning.interpreting import interpret
from tests.lexicon.omop.made_up import ANCESTORS, CONCEPTS, ID

INDEX = date(2024, 6, 15)
TYPES = {"C": "Condition", "D": "Drug", "P": "Procedure", "M": "Measurement", "O": "Observation", "V": "Device"}
TYPES |= {"S": "Person", "Q": "Qualifier"}
_MARK = re.compile(r"\{([A-Z])(\??):([^{}]+)\}")
_STATED = re.compile(r"(.*?)(?: => (.*?))?(?: @ ([\d.]+))?")
DOMAIN = {name: domain for _, name, domain, *_ in CONCEPTS}

EVENT = "{0}_id int, person_id int, {1}_concept_id int, visit_occurrence_id int, {2} date"
VALUE = "value_as_number float8, unit_concept_id int, value_as_concept_id int"
TABLES = {
    "person": "person_id int, gender_concept_id int, year_of_birth int, race_concept_id int",
    "observation_period": "person_id int, observation_period_start_date date, observation_period_end_date date",
    "concept": "concept_id int, invalid_reason text",
    "concept_ancestor": "ancestor_concept_id int, descendant_concept_id int",
    "visit_occurrence": "visit_occurrence_id int, person_id int, visit_concept_id int, care_site_id int, "
    "visit_start_date date, visit_end_date date",
    "condition_occurrence": EVENT.format("condition_occurrence", "condition", "condition_start_date")
    + ", condition_end_date date",
    "drug_exposure": EVENT.format("drug_exposure", "drug", "drug_exposure_start_date")
    + ", drug_exposure_end_date date, days_supply int, quantity float8, refills int",
    "device_exposure": EVENT.format("device_exposure", "device", "device_exposure_start_date")
    + ", device_exposure_end_date date, quantity int",
    "procedure_occurrence": EVENT.format("procedure_occurrence", "procedure", "procedure_date") + ", quantity int",
    "observation": EVENT.format("observation", "observation", "observation_date") + f", {VALUE}, value_as_string text",
    "measurement": EVENT.format("measurement", "measurement", "measurement_date")
    + f", {VALUE}, range_low float8, range_high float8",
    "cohort": "cohort_definition_id int, subject_id int, cohort_start_date date, cohort_end_date date",
}
TABLE_OF = {table.split("_")[0].title(): table for table in list(TABLES)[4:-1]}


@dataclass(frozen=True)
class Record:
    """`name` is the start of a concept's name; `ago` and `until` are days before the index date."""

    name: str
    ago: int = 10
    value: float | None = None
    unit: str | None = None
    low: float | None = None
    high: float | None = None
    answer: int | None = None
    until: int | None = None


def lab(name, value, unit=None, ago=10, **more):
    return Record(name, ago, value, unit, **more)


@dataclass(frozen=True)
class Patient:
    records: list = field(default_factory=list)
    age: int = 50
    sex: str | None = "FEMALE"
    race: str | None = None
    observed: int = 3000
    visits: tuple = (0,)

    def having(self, *records):
        return replace(self, records=[*self.records, *(Record(r) if isinstance(r, str) else r for r in records)])

    def but(self, **changes):
        return replace(self, **changes)


def _day(ago):
    return None if ago is None else INDEX - timedelta(ago)


def _rows(patients):
    rows = {table: [] for table in TABLES}
    rows["concept"] = [(concept[0], None) for concept in CONCEPTS]
    rows["concept_ancestor"] = ANCESTORS
    for person, patient in enumerate(patients):
        rows["person"].append((person, ID.get(patient.sex, 0), INDEX.year - patient.age, ID.get(patient.race, 0)))
        rows["observation_period"].append((person, _day(patient.observed), _day(-400)))
        for record in (*patient.records, *(Record("Outpatient Visit", ago, until=ago) for ago in patient.visits)):
            name = record.name if record.name in ID else next(name for name in ID if name.startswith(record.name))
            table = TABLE_OF[DOMAIN[name]]
            value = (record.value, ID.get(record.unit), record.answer)
            rest = {"measurement": (*value, record.low, record.high), "observation": value, "procedure_occurrence": ()}
            row = (len(rows[table]), person, ID[name], None, _day(record.ago), *rest.get(table, [_day(record.until)]))
            rows[table].append(row + (None,) * (TABLES[table].count(",") + 1 - len(row)))
    return rows


def fill(connection, patients):
    """Works on DuckDB and PostgreSQL alike. A patient's id is their place in the list."""

    def literal(cell):
        return "NULL" if cell is None else f"DATE '{cell}'" if isinstance(cell, date) else str(cell)

    for table, rows in _rows(patients).items():
        connection.execute(f"CREATE TABLE {table} ({TABLES[table]})")
        if rows:
            values = ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
            connection.execute(f"INSERT INTO {table} VALUES {values}")


def members(expression, patients):
    """The names of the patients, given by name, whom the cohort's whole SQL script selects."""
    with duckdb.connect(config={"threads": 1}) as connection:
        fill(connection, patients.values())
        connection.execute(
            sql.script(expression, sql.Target(dialect="duckdb", cdm_schema="main", cohort_table="cohort"))
        )
        return {list(patients)[person] for (person,) in connection.execute("SELECT subject_id FROM cohort").fetchall()}


def criteria(inclusion=(), exclusion=()):
    sections = {"Inclusion Criteria:": inclusion, "Exclusion Criteria:": exclusion}
    return "\n\n".join(
        "\n".join([heading, "", *(line if line.startswith(" ") else f"* {line}" for line in lines)])
        for heading, lines in sections.items()
        if lines
    )


def trial(marked, **registry):
    """Split and interpreted for real, with no model. `{C:asthma}` is a Condition, `{C?:asthma}` one the tagger doubts.

    A line may end in ` => FORM`, and then in ` @ CONFIDENCE`. Without a form, it requires its one marked thing or,
    under Exclusion, bars it. A qualifier belongs to the next entity of its criterion, or else to the one before it.
    """
    lines = [_STATED.fullmatch(line).groups() for line in marked.split("\n")]
    text, entities, pieces = "", [], _MARK.split("\n".join(line for line, _, _ in lines))
    for before, kind, doubted, words in zip(*[iter([*pieces, "", "", ""])] * 4, strict=True):
        text += before + words
        if kind:
            span, score = (len(text) - len(words), len(text)), 0.55 if doubted else 0.99
            entities.append(
                Entity(id=f"T{len(entities) + 1}", type=TYPES[kind], spans=(span,), text=words, score=score)
            )
    found = split(text)
    entities = [
        replace(entity, criterion=max(n for n, criterion in enumerate(found) if criterion.start <= entity.start))
        for entity in entities
    ]
    criteria = []
    for index, criterion in enumerate(found):
        _, form, confidence = lines[text.count("\n", 0, criterion.start)]
        if form is None:
            (thing,) = (entity.text for entity in entities if entity.criterion == index)
            form = f"{'not ' * (criterion.section == 'exclusion')}has({thing!r})"
        criteria.append(replace(criterion, form=form, confidence=float(confidence or 0.99), reader="bundled"))
    relations = []
    for qualifier in (entity for entity in entities if entity.type == "Qualifier"):
        near = [e for e in entities if e.criterion == qualifier.criterion and e.type != "Qualifier"]
        head = next((entity for entity in near if entity.start > qualifier.start), near[-1])
        relations.append(Relation(type="Has_qualifier", source=head.id, target=qualifier.id))
    parts = {"criteria": tuple(criteria), "entities": tuple(entities), "relations": tuple(relations)}
    return interpret(Document(id="trial", text=text, registry=registry, versions={"tagger": "marked"}, **parts))
