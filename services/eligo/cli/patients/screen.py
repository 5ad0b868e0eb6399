"""`eligo screen`. It runs here and never on a server, and patients never enter a job, a file of Eligo's or a log."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import fields
from datetime import datetime
from pathlib import Path
from typing import Any, get_args

import click

from eligo.api.inputs import annotated, linker_named
from eligo.cli.running.inputs import as_one_file, job_named, paths_and_nct_ids
from eligo.cli.running.local import LocalService
from eligo.cli.running.runner import Json, Runner, reading_options, split_option
from eligo.cli.showing.output import check_output, format_named_by, output_option, write_result
from eligo.cli.showing.terminal import data_dir_option, printable_chunks, say
from eligo.core.settings import Settings
from eligo.documents.criterion import DOUBTFUL_BELOW
from eligo.documents.document import Document
from eligo.formats import jsonl
from eligo.formats.options import ReadOptions
from eligo.formats.reading import read_all
from eligo.screening.choices import STALE_AFTER, Absent, Grouping, ScreeningChoices, today
from eligo.screening.output.writing import WRITERS
from eligo.screening.patients.cells import DateOrder
from eligo.screening.patients.reading import read_patients
from eligo.screening.screener import Screener

_FORMAT_FOR_SUFFIX = {".json": "json", ".csv": "csv", ".html": "html", ".htm": "html"}
_PAIRS_SHOWN_IN_DETAIL = 10
_MOST_LISTED = 30


@click.command("screen")
@click.argument("inputs", nargs=-1, required=True, metavar="TRIALS...")
@click.option(
    "--patients",
    required=True,
    multiple=True,
    type=click.Path(exists=True, allow_dash=True),
    help="A table, FHIR JSON or NDJSON, or a folder or zip of them. May be given several times.",
)
@click.option("--on", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD", help="[default: today]")
@click.option(
    "--absent",
    type=click.Choice(get_args(Absent)),
    default="unknown",
    show_default=True,
    help="What a condition, drug or procedure is that the record does not have.",
)
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    default=DOUBTFUL_BELOW,
    show_default=True,
    metavar="X",
    help="A criterion that was read with less, and that nobody accepted, is left to check.",
)
@click.option(
    "--stale-after",
    type=click.IntRange(min=0),
    default=STALE_AFTER,
    show_default=True,
    metavar="DAYS",
    help="An older value or “no” settles nothing, unless the criterion has a window of its own.",
)
@click.option("--date-order", type=click.Choice(get_args(DateOrder)), help="How a table's 01/02/2024 is read.")
@click.option("--vocabulary", metavar="NAME", help="An imported OMOP vocabulary, for its codes and names.")
@click.option(
    "--by",
    type=click.Choice(get_args(Grouping)),
    help="Rank within each trial or each patient.  [default: trial, unless there are more trials than patients]",
)
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="Only the best N of each ranking.")
@click.option(
    "--format", "format_name", type=click.Choice(WRITERS), help="[default: table, or what the name of --output says]"
)
@click.option(
    "--details/--no-details",
    default=None,
    help=f"Every criterion in a table or CSV.  [default: in a table of up to {_PAIRS_SHOWN_IN_DETAIL} pairs]",
)
@output_option
@click.option("--model", metavar="ID", help="An entity model from `eligo train`, for trials that are not annotated.")
@click.option("--quiet", "-q", is_flag=True, help="Show no progress.")
@split_option
@reading_options
@data_dir_option
def command(
    inputs: tuple[str, ...],
    patients: tuple[str, ...],
    reading: Json,
    on: datetime | None,
    format_name: str | None,
    details: bool | None,
    output: Path | None,
    **options: Any,
) -> None:
    """Try trials on patients: pass, fail or unknown, with the fact that decided it or the question to ask.

    TRIALS are files, folders, `-` for standard input, NCT ids, or a local job's id, whose corrections are used.
    """
    check_output(output, [inputs, patients])
    if "-" in inputs and "-" in patients:
        raise click.UsageError("Only one of the trials and the patients can come from standard input.")
    settings, chosen = (
        Settings.from_environment(),
        {f.name: options[f.name] for f in fields(ScreeningChoices) if f.name != "on"},
    )
    choices = ScreeningChoices(on=on.date() if on else today(), **chosen)
    sources = (sys.stdin.buffer if name == "-" else Path(name) for name in patients)
    people = read_patients(sources, date_order=options["date_order"], limits=settings.limits)
    trials = _trials(inputs, reading, settings, {name: options[name] for name in ("model", "split")}, options["quiet"])
    screener = Screener(trials, people, choices, linker_named(options["vocabulary"]) if options["vocabulary"] else None)
    format_name = format_name or format_named_by(output, _FORMAT_FOR_SUFFIX)
    if details is None:
        details = format_name == "table" and screener.pairs <= _PAIRS_SHOWN_IN_DETAIL
    chunks = WRITERS[format_name](screener, details=details)
    write_result(printable_chunks(chunks) if format_name == "table" else chunks, output)
    _tell_what_is_missing(screener)


def _trials(inputs: Sequence[str], reading: Json, settings: Settings, options: Json, quiet: bool) -> Iterator[Document]:
    """Files are read here, so that an annotated trial is not annotated again."""
    job_id = job_named(inputs)
    paths, nct_ids = ([], []) if job_id else paths_and_nct_ids(inputs, takes_job=True)
    with ExitStack() as cleanup:
        if files := [cleanup.enter_context(as_one_file(path)) for path in paths]:
            yield from annotated(read_all(files, ReadOptions(**reading), limits=settings.limits), **options)
        if job_id or nct_ids:
            service = cleanup.enter_context(closing(LocalService(settings)))
            runner = Runner(service, cleanup, processes=1, keep=False, quiet=quiet)
            job_id = job_id or runner.run("annotate", **runner.source(nct_ids), **options)["id"]
            if (kind := service.job(job_id)["kind"]) != "annotate":
                raise click.UsageError(f"{job_id} is a {kind} job. Name a job of `eligo annotate`.")
            lines = b"".join(service.download(job_id, format="jsonl", corrections="apply")).splitlines()
            yield from map(jsonl.decode, lines)


def _tell_what_is_missing(screener: Screener) -> None:
    unmatched = screener.unmatched
    for what, listed in (
        ("Names that matched nothing", unmatched.names),
        ("Units that are not known", unmatched.units),
    ):
        if listed:
            more = f"; and {len(listed) - _MOST_LISTED:,} more, which the JSON lists" * (len(listed) > _MOST_LISTED)
            say(f"{what}: {'; '.join(listed[:_MOST_LISTED])}{more}")
    for warning in (*screener.warnings[:_MOST_LISTED], *screener.failed[:_MOST_LISTED]):
        say(warning)
    if (unsaid := len(screener.warnings) - _MOST_LISTED) > 0:
        say(f"The JSON lists {unsaid:,} more warnings.")
    if screener.failed:
        raise click.ClickException(f"{len(screener.failed):,} of {len(screener.trials):,} trials could not be applied.")
