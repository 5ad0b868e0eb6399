"""`eligo cohort`."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from datetime import date
from pathlib import Path
from typing import Any

import click
import msgspec
from msgspec import inspect

from eligo.cli.running.runner import Command, Json, Runner, job_options, reading_options, split_option
from eligo.cli.showing.output import format_named_by, output_option, write_result
from eligo.cli.showing.terminal import printable, say
from eligo.cohort.account import CohortReport
from eligo.cohort.choices import CohortChoices
from eligo.jobs.cohort.options import CohortView

_FORMAT_FOR_SUFFIX = {".json": "json", ".csv": "csv", ".sql": "sql"}
_MOST_REFUSALS_SHOWN = 20
_TABLE = click.Path(exists=True, dir_okay=False)


def _flags_for(options: type) -> Callable[[Command], Command]:
    """A flag for each field of a dataclass, with the description and default that the API shows."""

    def decorate(command: Command) -> Command:
        described = inspect.type_info(options)
        assert isinstance(described, inspect.DataclassType)
        for field in reversed(described.fields):
            assert isinstance(field.type, inspect.Metadata)
            assert field.type.extra_json_schema
            kind, metavar = _click_type(field.type.type)
            command = click.option(
                f"--{field.name.replace('_', '-')}",
                type=kind,
                metavar=metavar,
                default=field.default,
                show_default=True,
                help=field.type.extra_json_schema["description"],
            )(command)
        return command

    return decorate


def _click_type(kind: inspect.Type) -> tuple[Any, str | None]:
    match kind:
        case inspect.UnionType():
            return _click_type(kind.types[0])
        case inspect.LiteralType():
            return click.Choice(kind.values, case_sensitive=False), None
        case inspect.IntType():
            return click.IntRange(kind.ge, kind.le) if kind.ge is not None else int, "N"
        case inspect.FloatType():
            return click.FloatRange(kind.ge, kind.le), "X"
        case inspect.DateType():
            return lambda written: date.fromisoformat(written).isoformat(), "YYYY-MM-DD"
    return str, "NAME"


@click.command("cohort")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option("--vocabulary", required=True, metavar="NAME", help="An OMOP vocabulary from `eligo lexicon import`.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["table", "csv", "json", "atlas", "sql"]),
    help="The account (table, csv), a cohort (atlas, sql) or both (json).  [default: table, or as --output is named]",
)
@output_option
@click.option("--overrides", type=_TABLE, help="A table of corrections to criteria.")
@click.option("--concept-overrides", type=_TABLE, help="A table of mentions and their concepts at your site.")
@click.option("--model", metavar="ID", help="An entity model from `eligo train entities`.")
@split_option
@_flags_for(CohortChoices)
@_flags_for(CohortView)
@reading_options
@job_options
def command(
    runner: Runner, reading: Json, inputs: tuple[str, ...], format_name: str | None, output: Path | None, **options: Any
) -> None:
    """Make an OMOP cohort of each trial or arm, and account for every criterion.

    An INPUT is a file, a folder, `-` for standard input, an NCT id, or an earlier job's id.
    """
    format_name = format_name or format_named_by(output, _FORMAT_FOR_SUFFIX)
    view = {field.name: value for field in fields(CohortView) if (value := options.pop(field.name)) is not None}
    try:
        CohortView(**view)
        msgspec.convert({field.name: options[field.name] for field in fields(CohortChoices)}, CohortChoices)
    except (ValueError, msgspec.ValidationError) as error:
        raise click.UsageError(str(error)) from None
    for name in ("overrides", "concept_overrides"):
        options[name] = options[name] and runner.source([options[name]])
    job = runner.run("cohort", **runner.source(inputs, reading), **options)

    def download(name: str) -> Iterable[bytes]:
        return runner.service.download(job["id"], format=name, **view)

    if format_name == "table":
        write_result([printable(b"".join(download("text")).decode()).encode()], output)
    else:
        write_result(download(format_name), output)
    if format_name in ("atlas", "sql") or job["summary"]["refused"]:
        _tell_what_is_missing(msgspec.json.decode(b"".join(download("json")), type=CohortReport), format_name)


def _tell_what_is_missing(report: CohortReport, format_name: str) -> None:
    """A definition does not show what it leaves out."""
    entries = [entry for cohort in report.cohorts if cohort.expression for entry in cohort.account]
    inexact = sum(entry.status in ("partial", "review") for entry in entries)
    if format_name in ("atlas", "sql") and inexact:
        say(f"{inexact} of {len(entries)} criteria are translated in part or not at all. --format table says which.")
    if refused := [cohort for cohort in report.cohorts if cohort.refusal]:
        for cohort in refused[:_MOST_REFUSALS_SHOWN]:
            say(f"{cohort.name}: {cohort.refusal}")
        raise click.ClickException(f"{len(refused):,} of {len(report.cohorts):,} cohorts were refused.")
