"""`eligo annotate`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from eligo.cli.running.runner import Json, Runner, job_options, lexicon_option, reading_options, split_option
from eligo.cli.showing.output import output_or_folder_option, result_console
from eligo.cli.trials.document_output import Troubles, chosen_format, write_documents
from eligo.cli.trials.tables import print_documents
from eligo.documents.document import Document
from eligo.formats import jsonl
from eligo.jobs.annotate.results import FORMATS


@click.command("annotate")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@split_option
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["table", *FORMATS]),
    help="[default: table, or what the name of --output says]",
)
@output_or_folder_option
@click.option("--model", metavar="ID", help="An entity or category model from `eligo train`.")
@click.option("--category-model", metavar="ID", help="A category model, where --model is an entity model.")
@lexicon_option
@click.option("--vocabulary", metavar="NAME", help="An imported OMOP vocabulary to link entities to.")
@click.option(
    "--concept-overrides",
    type=click.Path(exists=True, dir_okay=False),
    help="A table of mentions and the concepts that they stand for at your site.",
)
@click.option("--edits", is_flag=True, help="If the input is a brat export, correct what was changed in it.")
@reading_options
@job_options
def command(
    runner: Runner,
    reading: Json,
    inputs: tuple[str, ...],
    format_name: str | None,
    output: Path | None,
    concept_overrides: str | None,
    **options: Any,
) -> None:
    """Split trials into criteria and annotate them.

    An INPUT is a file, a folder, `-` for standard input, an NCT id, or an earlier job's id.
    """
    format_name = chosen_format(format_name, output, default="table")
    overrides = runner.source([concept_overrides]) if concept_overrides else None
    job = runner.run("annotate", **runner.source(inputs, reading), **options, concept_overrides=overrides)

    def documents() -> Iterator[Document]:
        return _decoded(runner.service.download(job["id"], format="jsonl"))

    if format_name == "table":
        with result_console(output) as console:
            print_documents(documents(), console)
    else:
        write_documents(runner.service.download(job["id"], format=format_name), format_name, output)
    if job["summary"].get("errors") or job["summary"].get("warned"):
        Troubles(documents()).report(warnings=format_name != "table")


def _decoded(chunks: Iterable[bytes]) -> Iterator[Document]:
    rest = b""
    for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        yield from map(jsonl.decode, lines)
