"""`eligo scheme`."""

import json
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from eligo.categories.schemes.scheme import BUILTIN
from eligo.cli.categories.tables import print_scheme
from eligo.cli.running.runner import Command, Json, Runner, Service, job_options, service_options, with_options
from eligo.cli.showing.listing import listing
from eligo.cli.showing.output import format_named_by, output_option, write_result
from eligo.cli.showing.terminal import console, say
from eligo.jobs.scheme.options import BUILTIN_NAME
from eligo.jobs.scheme.results import FORMATS, card_of

_FORMAT_FOR_SUFFIX = {".json": "json", ".jsonl": "jsonl"}


def _cluster_ids(text: str) -> list[int]:
    if not re.fullmatch(r"[0-9]{1,9}(?:[,\s]+[0-9]{1,9})*", text.strip()):
        raise click.BadParameter(f"{text!r} is not a list of cluster ids, such as 9921,9874.")
    return [int(number) for number in re.findall(r"[0-9]+", text)]


def _category_ids(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _named_lists(parse: Callable[[str], list[Any]]) -> Callable[[Any, Any, Iterable[str]], dict[str, list[Any]]]:
    def callback(context: Any, option: Any, values: Iterable[str]) -> dict[str, list[Any]]:
        lists: dict[str, list[Any]] = {}
        for value in values:
            name, _, members = value.rpartition("=")
            if not name.strip() or not members.strip():
                raise click.BadParameter(f"{value!r} is not of the form {option.metavar}.")
            lists.setdefault(name.strip(), []).extend(parse(members))
        return lists

    return callback


def _change_options(command: Command) -> Command:
    options = [
        click.option(
            "--sheet",
            type=click.Path(exists=True, dir_okay=False),
            help="A sheet from `eligo cluster --format sheet`, with its categories and groups filled in.",
        ),
        click.option(
            "--category",
            "categories",
            multiple=True,
            metavar="NAME=CLUSTER,...",
            callback=_named_lists(_cluster_ids),
            help="Put these clusters in a category.",
        ),
        click.option(
            "--drop",
            multiple=True,
            metavar="CLUSTER,...",
            callback=lambda context, option, values: [each for value in values for each in _cluster_ids(value)],
            help="These clusters hold no criteria: label them `none`.",
        ),
        click.option(
            "--merge",
            multiple=True,
            metavar="NAME=CATEGORY,...",
            callback=_named_lists(_category_ids),
            help="Make these categories one, or rename one.",
        ),
        click.option(
            "--group",
            "groups",
            multiple=True,
            metavar="GROUP=CATEGORY,...",
            callback=_named_lists(_category_ids),
            help="Put these categories in a group.",
        ),
    ]
    return job_options(with_options(options, command))


@click.group("scheme")
def command() -> None:
    """Merge, name and group clusters into categories. The scheme `builtin` is the paper's."""


@command.command()
@click.argument("name")
@click.argument("cluster_job", required=False)
@_change_options
def create(runner: Runner, name: str, cluster_job: str | None, **changes: Any) -> None:
    """Make a scheme from a cluster job's clusters, or without one from the paper's categories.

    With no --sheet and no --category, each sizeable cluster becomes a category under its suggested name.
    """
    _store(runner, changes, name=name, job=cluster_job)


@command.command()
@click.argument("scheme")
@click.option("--name", help="Store the outcome under this name, and leave SCHEME as it is.")
@_change_options
def edit(runner: Runner, scheme: str, name: str | None, **changes: Any) -> None:
    """Change a scheme. The earlier version stays, under its id."""
    if not name and not any(changes.values()):
        raise click.UsageError("Say what to change: --sheet, --category, --drop, --merge, --group or --name.")
    _store(runner, changes, scheme=stored_name(scheme), name=name or (scheme if scheme == BUILTIN_NAME else None))


@command.command()
@click.argument("scheme")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(FORMATS)),
    help="`csv` and `jsonl` are the labelled criteria; `sheet` is for editing; `json` lists the categories.  "
    "[default: csv (sheet for `builtin`), or what the name of --output says]",
)
@output_option
@job_options
def export(runner: Runner, scheme: str, format_name: str | None, output: Path | None) -> None:
    """Write a scheme, or the labelled dataset that it yields."""
    default = "sheet" if scheme == BUILTIN_NAME else "csv"
    format_name = format_name or format_named_by(output, _FORMAT_FOR_SUFFIX, default)
    job = runner.run("scheme", scheme=stored_name(scheme))
    write_result(runner.service.download(job["id"], format=format_name), output)


@command.command()
@click.argument("scheme")
@service_options
def show(service: Service, scheme: str) -> None:
    """Print a scheme's categories."""
    print_scheme(card_of(BUILTIN) if scheme == BUILTIN_NAME else service.get("schemes", scheme)["card"], console())


@command.command("list")
@service_options
def list_schemes(service: Service) -> None:
    """List schemes, newest first. A name means the newest that has it."""

    def cells(scheme: Json) -> list[str]:
        card = scheme["card"]
        return [scheme["id"], scheme["name"], str(len(card["categories"])), f"{card['labelled']:,}"]

    schemes = [*service.list("schemes"), {"id": BUILTIN_NAME, "name": BUILTIN_NAME, "card": card_of(BUILTIN)}]
    table = listing(schemes, ("Scheme", "Name", "Categories", "Labelled criteria"), cells)
    console().print(table)


@command.command()
@click.argument("scheme")
@service_options
def delete(service: Service, scheme: str) -> None:
    """Remove a scheme. Given a name, this removes its newest version, which undoes the last edit."""
    if scheme == BUILTIN_NAME:
        raise click.UsageError("The paper's scheme is part of Eligo, and cannot be removed.")
    service.delete("schemes", scheme)


def stored_name(scheme: str | None) -> str | None:
    """A request asks for the paper's scheme by naming none."""
    return None if scheme == BUILTIN_NAME else scheme


def _store(runner: Runner, changes: Json, **body: Any) -> None:
    sheet = runner.source([changes["sheet"]]) if changes["sheet"] else None
    body |= {**changes, "sheet": sheet}
    job = runner.run("scheme", **body)
    print_scheme(json.loads(b"".join(runner.service.download(job["id"], format="json"))), console())
    stored = job["summary"].get("scheme")
    say(f"Stored as {stored}." if stored else "Nothing has changed.")
