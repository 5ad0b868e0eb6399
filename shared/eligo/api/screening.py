"""Screening patients, in your own process."""

import io
from collections.abc import Iterable, Mapping
from datetime import date
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

from eligo.api.inputs import Trials, annotated, linker_named
from eligo.core.errors import InputError
from eligo.core.settings import Settings
from eligo.documents.criterion import DOUBTFUL_BELOW
from eligo.formats.tables import write_csv
from eligo.screening.choices import STALE_AFTER, Absent, Grouping, ScreeningChoices, today
from eligo.screening.patients.cells import DateOrder
from eligo.screening.patients.reading import read_patients
from eligo.screening.results import Screening
from eligo.screening.screener import Screener

File = str | PathLike[str]


def screen(
    trials: Trials,
    patients: File | Iterable[File] | Iterable[Mapping[str, Any]],
    *,
    on: date | str | None = None,
    absent: Absent = "unknown",
    min_confidence: float = DOUBTFUL_BELOW,
    stale_after: int = STALE_AFTER,
    by: Grouping | None = None,
    top: int | None = None,
    date_order: DateOrder | None = None,
    vocabulary: str | None = None,
) -> Screening:
    """Try trials on patients, as `eligo screen` does.

    `trials` is a `Path`, or one or more of what `annotate` takes; an annotated document is used as it is.
    `patients` is one or more paths, a data frame, or a table's rows as dicts.
    """
    try:
        day = date.fromisoformat(str(on or today())[:10])
    except ValueError:
        raise InputError(f"on is a date such as 2024-05-01, not {on!r}.") from None
    choices = ScreeningChoices(
        on=day, absent=absent, min_confidence=min_confidence, stale_after=stale_after, by=by, top=top
    )
    people = read_patients(_sources(patients), date_order=date_order, limits=Settings.from_environment().limits)
    screener = Screener(annotated(trials), people, choices, linker_named(vocabulary) if vocabulary else None)
    results = tuple(chain.from_iterable(group.results for group in screener.groups()))
    return Screening(results, screener.unmatched, (*screener.failed, *screener.warnings))


def _sources(patients: Any) -> list[Path | BinaryIO]:
    """Rows become a table in memory, so that they are read just as a file is."""
    if hasattr(patients, "columns"):
        patients = patients.to_dict("records")
    given: list[Any] = [patients] if isinstance(patients, str | PathLike | Mapping) else list(patients)
    if not any(isinstance(row, Mapping) for row in given):
        return [Path(path) for path in given]
    columns = list(dict.fromkeys(chain.from_iterable(given)))
    # A data frame's empty cell is NaN, NaT or NA.
    rows = ([None if str(cell) in ("nan", "NaT", "<NA>") else cell for cell in map(row.get, columns)] for row in given)
    return [io.BytesIO(b"".join(write_csv(columns, rows)))]
