"""`eligo lexicon`."""

import json
from pathlib import Path

import click

from eligo.cli.running.runner import Json, Runner, Service, job_options, service_options
from eligo.cli.showing.listing import listing
from eligo.cli.showing.terminal import console, say
from eligo.lexicon.rrf import FILE_NAME

_OPTION_FOR_SOURCE = {"umls": "--lexicon", "omop": "--vocabulary"}


@click.group("lexicon")
def command() -> None:
    """Import your own UMLS lexicon or OMOP vocabulary."""


@command.command("import")
@click.argument("inputs", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--name", metavar="NAME", help="What later commands call it.  [default: umls or omop]")
@job_options
def import_lexicon(runner: Runner, inputs: tuple[Path, ...], name: str | None) -> None:
    """Import MRCONSO.RRF and MRSTY.RRF, or an Athena download.

    INPUTS are the files, their folder or a zip. UMLS files may be gzipped.
    """
    job = runner.run("lexicon", **runner.source([file for path in inputs for file in _needed(path)]), name=name)
    imported = json.loads(b"".join(runner.service.download(job["id"], format="json")))
    card = imported["card"]
    for warning in card["warnings"]:
        say(f"Warning: {warning}")
    click.echo(f"Imported {card['concepts']:,} concepts and {card['terms']:,} terms as {imported['id']}.")
    click.echo(f"Use it with {_OPTION_FOR_SOURCE[card['source']]} {imported['name']}")


def _needed(path: Path) -> list[Path]:
    """Of a UMLS folder, which is tens of gigabytes, only two files are worth uploading."""
    found = sorted(file for file in path.rglob("*") if file.is_file() and FILE_NAME.match(file.name))
    kinds = {file.name.upper().partition(".")[0] for file in found}
    return found if len(kinds) == 2 else [path]


@command.command("list")
@service_options
def list_lexicons(service: Service) -> None:
    """List imported lexicons and vocabularies, newest first."""

    def cells(lexicon: Json) -> list[str]:
        card = lexicon["card"]
        counts = (f"{card['concepts']:,}", f"{card['terms']:,}")
        return [lexicon["name"], lexicon["id"], _OPTION_FOR_SOURCE[card["source"]], *counts]

    table = listing(service.list("lexicons"), ("Name", "Id", "Use with", "Concepts", "Terms"), cells)
    if table.rows:
        console().print(table)
    click.echo("The bundled open lexicon is used when a job names none.")


@command.command()
@click.argument("name")
@service_options
def delete(service: Service, name: str) -> None:
    """Remove an imported lexicon or vocabulary, given by name or id."""
    service.delete("lexicons", name)
