"""`eligo diff`."""

from pathlib import Path
from typing import Any

import click

from eligo.cli.running.runner import Json, Runner, job_options, reading_options, split_option
from eligo.cli.showing.output import format_named_by, output_option, write_result
from eligo.cli.showing.terminal import printable_chunks, say
from eligo.jobs.diff.options import annotation_like
from eligo.jobs.diff.results import FORMATS

_FORMAT_FOR_SUFFIX = {".json": "json", ".csv": "csv", ".jsonl": "jsonl"}


@click.command("diff")
@click.argument("old")
@click.argument("new")
@click.option(
    "--carry-reviews/--no-carry-reviews",
    default=True,
    show_default=True,
    help="Carry the reviews of OLD to the criteria of NEW that have not changed.",
)
@split_option
@click.option("--model", metavar="ID", help="An entity model, for a version that is not annotated yet.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(FORMATS)),
    help="jsonl is NEW, annotated, with the reviews.  [default: table, or what the name of --output says]",
)
@output_option
@reading_options
@job_options
def command(
    runner: Runner, reading: Json, old: str, new: str, format_name: str | None, output: Path | None, **options: Any
) -> None:
    """Find what an amendment changed, and whether each change admits more people or fewer.

    OLD and NEW are each a file, a folder, an NCT id or an annotate job's id. Trials pair by id, and two lone trials
    whatever their ids. If only OLD is a job, NEW becomes one too, so that its review can go on where that of OLD ended.
    """
    if old == new == "-":
        raise click.UsageError("Only one version can come from standard input.")
    format_name = format_name or format_named_by(output, _FORMAT_FOR_SUFFIX)
    before, after = (runner.source([name], reading) for name in (old, new))
    if "job" in before and "job" not in after and options["carry_reviews"]:
        like = annotation_like(runner.service.job(before["job"])["options"], options)
        after = {"job": runner.run("annotate", keep=True, **after, **like)["id"]}
        say(f"The new version is job {after['job']}.")
    job = runner.run("diff", old=before, new=after, **options)

    chunks = runner.service.download(job["id"], format=format_name)
    write_result(printable_chunks(chunks) if format_name == "table" else chunks, output)
    summary = job["summary"]
    if summary["trials_added"] and summary["trials_removed"] and not summary["trials_same"] + summary["trials_changed"]:
        say("No trial has the same id in both versions, so none was compared.")
    if failed := summary["trials_failed"]:
        raise click.ClickException(f"Trials that could not be compared: {failed:,}. The result says why.")
