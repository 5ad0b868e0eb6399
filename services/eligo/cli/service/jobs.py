"""`eligo jobs`."""

import json
from itertools import islice
from pathlib import Path
from typing import get_args

import click

from eligo.cli.running.runner import Json, Runner, Service, job_options, service_options
from eligo.cli.showing.listing import listing
from eligo.cli.showing.output import output_option, write_result
from eligo.cli.showing.terminal import console, printable_chunks, say
from eligo.jobs.contract import WithCorrections

job_argument = click.argument("job_id", metavar="ID")


@click.group("jobs")
def command() -> None:
    """Look after a server's jobs, or the local jobs that were kept."""


@command.command("list")
@click.option("--limit", type=click.IntRange(min=1), default=50, show_default=True)
@service_options
def list_jobs(service: Service, limit: int) -> None:
    """List jobs, newest first."""

    def cells(job: Json) -> list[str]:
        progress = "{done:,} of {total:,}".format(**job["progress"])
        created = job["created_at"][:16].replace("T", " ")
        return [job["id"], job["kind"], job["state"], progress, created, job["error"] or "", job.get("title", "")]

    headings = ("Job", "Kind", "State", "Progress", "Created", "Error", "Name")
    table = listing(islice(service.list("jobs"), limit), headings, cells)
    table.columns[0].no_wrap = True
    console().print(table)


@command.command()
@job_argument
@service_options
def show(service: Service, job_id: str) -> None:
    """Print a job's state as JSON."""
    click.echo(json.dumps(service.job(job_id), indent=2))


@command.command()
@job_argument
@click.option("--format", "format_name", help="One of the formats that `show` lists.  [default: the first]")
@click.option(
    "--corrections",
    type=click.Choice(get_args(WithCorrections)),
    help="For an annotate job: apply the corrections made on its pages, or give `only` the corrected trials.",
)
@output_option
@service_options
def result(
    service: Service, job_id: str, format_name: str | None, corrections: str | None, output: Path | None
) -> None:
    """Print a finished job's result."""
    chunks = service.download(job_id, format=format_name, corrections=corrections)
    # These are for reading, so they reach a terminal through a pager or a file too.
    write_result(printable_chunks(chunks) if format_name in ("text", "table") else chunks, output)


@command.command()
@job_argument
@service_options
def cancel(service: Service, job_id: str) -> None:
    """Stop a job."""
    service.cancel(job_id)


@command.command()
@job_argument
@job_options
def retry(runner: Runner, job_id: str) -> None:
    """Go on with a failed, cancelled or killed job from where it stopped."""
    runner.service.retry(job_id)
    job = runner.follow(job_id)
    say(f"Job {job_id} has succeeded. `eligo jobs result {job_id}` prints its result.")
    click.echo(json.dumps(job["summary"]))


@command.command()
@click.argument("job_ids", nargs=-1, required=True, metavar="ID...")
@service_options
def delete(service: Service, job_ids: tuple[str, ...]) -> None:
    """Remove jobs with their inputs and results. Models and lexicons that they made stay."""
    for job_id in job_ids:
        service.delete("jobs", job_id)
