"""The differences as JSON, as text and as CSV."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple, fields

import msgspec

from eligo.formats.tables import write_csv
from eligo.review.amendments.report import FORMAT_VERSION, Difference, TrialDifferences

_COLUMNS = tuple(field.name for field in fields(Difference))


def as_json(trials: Iterable[TrialDifferences]) -> Iterator[bytes]:
    yield b'{"format_version":%d,"trials":[' % FORMAT_VERSION
    for position, trial in enumerate(trials):
        yield b"," * bool(position) + msgspec.json.encode(trial)
    yield b"]}\n"


def as_csv(trials: Iterable[TrialDifferences]) -> Iterator[bytes]:
    """A row for each criterion, and for each of the registry's fields that changed."""

    def rows(trial: TrialDifferences) -> Iterator[list[object]]:
        if trial.error:
            yield [trial.id, *[None] * len(_COLUMNS), trial.error]
        for row in trial.rows:
            yield [trial.id, *(" ".join(cell) if isinstance(cell, tuple) else cell for cell in astuple(row)), None]

    return write_csv(["trial", *_COLUMNS, "error"], (row for trial in trials for row in rows(trial)))


def as_text(trials: Iterable[TrialDifferences]) -> Iterator[bytes]:
    """Criteria that are the same are only counted."""
    for position, trial in enumerate(trials):
        yield "".join(f"{line}\n" for line in [*[""] * bool(position), *_lines(trial)]).encode()


def _lines(trial: TrialDifferences) -> Iterator[str]:
    yield f"{trial.name}: {trial.error or trial.tally}"
    yield from (f"  Warning: {warning}" for warning in trial.warnings)
    if trial.reviews:
        yield f"  Reviews carried over: {trial.reviews:,}"
    for row in trial.rows if trial.change == "changed" else ():
        if row.change != "same":
            yield ""
            yield f"  {row.change.capitalize()}, {row.place}"
            yield from (f"    {sign} {text}" for sign, text in (("-", row.old), ("+", row.new)) if text is not None)
            yield f"    = {row.summary}"
            yield from (f"    ? {doubt}" for doubt in row.doubts)
