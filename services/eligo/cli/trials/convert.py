"""`eligo convert`."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import click

from eligo.cli.running.inputs import as_one_file, paths_and_nct_ids
from eligo.cli.running.runner import Json, reading_options
from eligo.cli.showing.output import check_output, output_or_folder_option
from eligo.cli.trials.document_output import Troubles, chosen_format, write_documents
from eligo.core.settings import Settings
from eligo.documents.document import Document
from eligo.formats.options import ReadOptions
from eligo.formats.reading import read_all
from eligo.formats.registry_api import fetch_documents
from eligo.formats.writing import WRITERS


@click.command("convert")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(WRITERS)),
    help="[default: jsonl, or what the name of --output says]",
)
@output_or_folder_option
@reading_options
def command(reading: Json, inputs: tuple[str, ...], format_name: str | None, output: Path | None) -> None:
    """Write trials or annotations in another format, and annotate nothing.

    An INPUT is a file, a folder, `-` for standard input, or an NCT id.
    """
    check_output(output, inputs)
    format_name = chosen_format(format_name, output, default="jsonl")
    paths, nct_ids = paths_and_nct_ids(inputs, takes_job=False)
    troubles = Troubles()
    documents = troubles.watch(_documents(paths, nct_ids, ReadOptions(**reading)))
    write_documents(WRITERS[format_name].write(documents), format_name, output)
    troubles.report()


def _documents(paths: Sequence[Path], nct_ids: Sequence[str], options: ReadOptions) -> Iterator[Document]:
    settings = Settings.from_environment()
    with ExitStack() as cleanup:
        if files := [cleanup.enter_context(as_one_file(path)) for path in paths]:
            yield from read_all(files, options, limits=settings.limits)
    if nct_ids:
        yield from fetch_documents(nct_ids, settings.registry_url, limits=settings.limits)
