"""A report as people read it, and as it is read back from a file."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from eligo.cohort.account import FORMAT_VERSION, AccountEntry, Cohort, CohortReport, Note, Status
from eligo.cohort.choices import CohortChoices
from eligo.core.errors import InputError
from eligo.formats.tables import write_csv

STATUSES: dict[Status, str] = {
    "translated": "translated",
    "partial": "partly translated",
    "review": "chart review",
    "off": "turned off",
    "no_rule": "needs no rule",
}
EFFECTS = {"none": "", "widens": "widens", "narrows": "narrows", "either": "may widen or narrow"}
NOTES = {"left_out": "Left out", "assumed": "Assumed", "unsure": "Check", "override": "Override"}
_WIDTH, _INDENT = 118, " " * 6


def as_text(report: CohortReport) -> Iterator[str]:
    """Lines, without their ends."""
    yield from textwrap.wrap(f"Vocabulary {report.vocabulary}. {assumptions(report.choices)}", _WIDTH)
    for number, cohort in enumerate(report.cohorts, start=1):
        counts = Counter(entry.status for entry in cohort.account)
        yield ""
        yield f"Cohort {number}: {cohort.name}"
        if counts:
            yield ", ".join(f"{counts[status]} {words}" for status, words in STATUSES.items() if counts[status])
        if cohort.refusal:
            yield f"REFUSED: {cohort.refusal}"
        yield from (f"Warning: {warning}" for warning in cohort.warnings)
        for entry in cohort.account:
            yield ""
            yield from _entry_lines(entry)


def assumptions(choices: CohortChoices) -> str:
    event = f"record of concept {choices.index_concept}" if choices.index_concept else "visit"
    dates = "".join(f" {word} {day}" for word, day in (("from", choices.index_from), ("to", choices.index_to)) if day)
    which = "first eligible" if choices.index_event == "any" else choices.index_event
    history = "all" if choices.look_back is None else f"{choices.look_back} days"
    return (
        f"Index: each person's {which} {event}{dates}, after {choices.prior_observation} days of observation. "
        f"Where a criterion gives no window: history {history}, measurements {choices.measurement_look_back} days, "
        f"what is current {choices.current_look_back} days. Values: {choices.values}. "
        f"Missing measurement: {choices.missing_measurement}; unit: {choices.missing_unit}; "
        f"range: {choices.missing_range}. Age is the index year less the year of birth. Concepts include their "
        "descendants, and whoever has no record of one is taken not to have it."
    ) + f" A reading with confidence below {choices.review_below:g} is doubtful." * bool(choices.review_below)


def _entry_lines(entry: AccountEntry) -> Iterator[str]:
    marks = [entry.section, STATUSES[entry.status].upper(), EFFECTS[entry.effect], "FLAGGED" * entry.flagged]
    yield f"{entry.criterion:>4}  {' · '.join(filter(None, marks))}"
    for paragraph in (entry.text, *([f"Test: {entry.test}"] if entry.test else []), *map(_note, entry.notes)):
        yield from textwrap.wrap(paragraph, _WIDTH, initial_indent=_INDENT, subsequent_indent=_INDENT + "  ")


def _note(note: Note) -> str:
    effect = EFFECTS[note.effect]
    return f"{NOTES[note.kind]}: {note.text}{effect and f' ({effect})'}."


def as_csv(report: CohortReport) -> Iterator[bytes]:
    fields = ("criterion", "section", "text", "status", "effect", "flagged", "rule", "test")

    def rows(cohort: Cohort) -> Iterator[list[object]]:
        if cohort.refusal:
            refused = ("refused" if field == "status" else None for field in fields)
            yield [cohort.trial, cohort.arm, *refused, cohort.refusal, None]
        for entry in cohort.account:
            notes = " ".join(map(_note, entry.notes))
            yield [cohort.trial, cohort.arm, *(getattr(entry, f) for f in fields), notes, entry.confidence]

    header = ("trial", "arm", *fields, "notes", "confidence")
    return write_csv(header, (row for cohort in report.cohorts for row in rows(cohort)))


def read_cohorts(content: bytes, name: str) -> Sequence[Cohort]:
    """The cohorts of a report's JSON, or the one of an ATLAS definition."""
    refusal = f"{name} is neither the JSON of `eligo cohort --format json` nor an ATLAS cohort definition"
    try:
        data: dict[str, Any] = msgspec.json.decode(content.decode("utf-8-sig"), type=dict)
        if "PrimaryCriteria" in data:
            return [Cohort(trial=name, expression=data)]
        if (version := msgspec.convert(data.get("format_version"), int)) > FORMAT_VERSION:
            raise InputError(f"{name} has format version {version}, and this Eligo reads up to {FORMAT_VERSION}.")
        return msgspec.convert(data, CohortReport).cohorts
    except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{refusal}: {error}") from None


def numbered(cohorts: Sequence[Cohort], number: int | None) -> list[tuple[int, Cohort]]:
    """Every cohort, or the one asked for, with its number."""
    if number is not None and not 1 <= number <= len(cohorts):
        raise InputError(f"There is no cohort {number}: they go from 1 to {len(cohorts)}.")
    return [(place, cohort) for place, cohort in enumerate(cohorts, start=1) if number in (None, place)]
