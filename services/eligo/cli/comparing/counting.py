"""What the commands that count across trials share: their options, and showing their result."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click
import msgspec
from rich.console import Console

from eligo.cli.running.runner import (
    Command,
    Json,
    Runner,
    job_options,
    lexicon_option,
    reading_options,
    split_option,
    with_options,
)
from eligo.cli.showing.output import format_named_by, output_option, result_console, write_result

Found = TypeVar("Found")
_FORMAT_FOR_SUFFIX = {".json": "json", ".csv": "csv"}


def counting_options(command: Command) -> Command:
    options = [
        split_option,
        click.option("--model", metavar="ID", help="Annotate with this model, even what is annotated already."),
        lexicon_option,
        click.option(
            "--format",
            "format_name",
            type=click.Choice(["table", "json", "csv"]),
            help="[default: table, or what the name of --output says]",
        ),
        output_option,
        reading_options,
        job_options,
    ]
    return with_options(options, command)


def show_result(
    runner: Runner,
    job: Json,
    format_name: str | None,
    output: Path | None,
    shape: type[Found],
    print_table: Callable[[Found, Console], None],
) -> None:
    format_name = format_name or format_named_by(output, _FORMAT_FOR_SUFFIX)
    if format_name == "table":
        found = msgspec.json.decode(b"".join(runner.service.download(job["id"], format="json")), type=shape)
        with result_console(output) as console:
            print_table(found, console)
    else:
        write_result(runner.service.download(job["id"], format=format_name), output)
    if failed := job["summary"].get("failed"):
        raise click.ClickException(f"Documents that failed: {failed:,}. `eligo annotate` shows why.")
