"""Prevalence as JSON, and as one table."""

from collections.abc import Iterator
from dataclasses import astuple, fields
from itertools import chain

import msgspec

from eligo.categories.prevalence import Frequency, Prevalence
from eligo.comparing.concepts import ConceptPrevalence
from eligo.comparing.tables import as_csv
from eligo.formats.tables import write_csv
from eligo.jobs.contract import JobResult, ResultFormat


def _csv(job: JobResult, view: None) -> Iterator[bytes]:
    if concepts := next(job.outputs("count_concepts"), None):
        return as_csv(msgspec.json.decode(concepts, type=ConceptPrevalence))
    found = msgspec.json.decode(next(job.outputs("count")), type=Prevalence)
    measures = [field.name for field in fields(Frequency)]
    header = ["category", "name", "group", *measures, *(f"{measure}_with_registry" for measure in measures)]
    rows = (
        (
            category,
            found.categories[category].name,
            found.categories[category].group,
            *astuple(frequency),
            *astuple(found.with_registry.categories[category]),
        )
        for category, frequency in found.text.categories.items()
    )
    return write_csv(header, rows)


FORMATS = {
    "json": ResultFormat(
        "application/json", "json", lambda job, _: chain(*map(job.outputs, ("count", "count_concepts")))
    ),
    "csv": ResultFormat("text/csv", "csv", _csv),
}
