"""The differences as JSON, as text and as CSV."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple, fields

import msgspec

from eligo.formats.tables import write_csv
from eligo.review.amendments.report import FORMAT_VERSION, Difference, TrialDifferences

_LONGEST_WHOLE = 200
_WORDS_AROUND = 8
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
            yield from (
                f"    {sign} {text}" for sign, text in zip("-+", _excerpts(row), strict=True) if text is not None
            )
            yield f"    = {row.summary}"
            yield from (f"    ? {doubt}" for doubt in row.doubts)


def _excerpts(row: Difference) -> list[str | None]:
    """Of a long criterion that changed, the words that differ and a few on each side."""
    if row.old is None or row.new is None or row.old == row.new or len(row.new) <= _LONGEST_WHOLE:
        return [row.old, row.new]
    texts = [row.old.split(), row.new.split()]
    first = _alike_at_start(*texts)
    last = _alike_at_start(*(words[first:][::-1] for words in texts))
    first, last = (max(count - _WORDS_AROUND, 0) for count in (first, last))
    return [" ".join([*["…"] * bool(first), *own[first : len(own) - last], *["…"] * bool(last)]) for own in texts]


def _alike_at_start(one: list[str], other: list[str]) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
