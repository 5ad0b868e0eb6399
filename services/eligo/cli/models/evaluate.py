"""`eligo evaluate`."""

from pathlib import Path
from typing import Any

import click
import msgspec

from eligo.cli.running.runner import Json, Runner, job_options, reading_options
from eligo.cli.showing.output import format_named_by, output_option, result_console, write_result
from eligo.cli.showing.terminal import say
from eligo.evaluation.options import MAX_RESAMPLES, EvaluationOptions
from eligo.evaluation.protocols import PROTOCOLS
from eligo.evaluation.rendering.tables import notices
from eligo.evaluation.rendering.terminal import print_report
from eligo.evaluation.report import EvaluationReport, decode

_FORMAT_FOR_SUFFIX = {".json": "json", ".html": "html", ".htm": "html", ".csv": "csv"}
_DEFAULTS = EvaluationOptions()
_NOTICES_SHOWN = 10


def _names(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


def _label_map(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    renamed: dict[str, str] = {}
    for renaming in (part for text in given for part in _names(text)):
        old, _, new = map(str.strip, renaming.partition("="))
        if not (old and new):
            raise click.BadParameter(f"{renaming!r} is not OLD=NEW.")
        if renamed.setdefault(old, new) != new:
            raise click.BadParameter(f"{old} is renamed twice.")
    return renamed


@click.command("evaluate")
@click.option("--gold", required=True, multiple=True, metavar="INPUT", help="The reference annotations.")
@click.option("--predicted", required=True, multiple=True, metavar="INPUT", help="The annotations to score.")
@click.option("--baseline", multiple=True, metavar="INPUT", help="A second system, to compare with the first.")
@click.option(
    "--protocol",
    type=click.Choice(list(PROTOCOLS)),
    default=_DEFAULTS.protocol,
    show_default=True,
    help=" ".join(f"{name}: {protocol.description}." for name, protocol in PROTOCOLS.items()),
)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["table", "json", "html", "csv"]),
    help="csv lists every instance.  [default: table, or what the name of --output says]",
)
@output_option
@click.option(
    "--map",
    "label_map",
    multiple=True,
    metavar="OLD=NEW",
    callback=_label_map,
    help="Rename an entity or relation type on both sides. May be repeated.",
)
@click.option("--types", multiple=True, metavar="A,B", help="Score only these types.")
@click.option("--merge", multiple=True, metavar="A,B", help="Also score these types as one. May be repeated.")
@click.option("--ignore-set-aside", is_flag=True, help="Drop predictions where the gold set the text aside.")
@click.option("--reviewed-only", is_flag=True, help="Of a gold that Eligo annotated, score only what people reviewed.")
@click.option(
    "--gold-only",
    type=click.Choice(["missing", "skip"]),
    default=_DEFAULTS.gold_only,
    show_default=True,
    help="For a gold document with no predicted one: count its references as missing, or skip it.",
)
@click.option(
    "--resamples",
    type=click.IntRange(0, MAX_RESAMPLES),
    default=_DEFAULTS.resamples,
    show_default=True,
    metavar="N",
    help="Bootstrap samples of the trials.",
)
@click.option("--seed", type=click.IntRange(min=0), default=_DEFAULTS.seed, metavar="N", help="Seed of the bootstrap.")
@reading_options
@job_options
def command(runner: Runner, reading: Json, format_name: str | None, output: Path | None, **given: Any) -> None:
    """Score annotations against a gold standard and explain where they disagree.

    An INPUT is brat (a folder or a zip), JSONL, CoNLL/BIO, an annotation tool's export, or an earlier job's id.
    Repeat a flag for several files.
    """
    format_name = format_name or format_named_by(output, _FORMAT_FOR_SUFFIX)
    inputs = {side: names for side in ("gold", "predicted", "baseline") if (names := given.pop(side))}
    if sum(names.count("-") for names in inputs.values()) > 1:
        raise click.UsageError("Only one input can come from standard input.")
    options = msgspec.to_builtins(_options(**given))
    sources: Json = {side: runner.source(names, reading) for side, names in inputs.items()}
    job = runner.run("evaluate", **sources, **options)

    report = decode(b"".join(runner.service.download(job["id"], format="json")))
    if format_name == "table":
        with result_console(output) as console:
            print_report(report, console)
    else:
        write_result(runner.service.download(job["id"], format=format_name), output)
    if format_name != "table" or output:
        _warn(report)
    if errors := job["summary"]["errors"]:
        raise click.ClickException(f"Records that could not be read: {errors:,}. The report lists them.")


def _options(types: tuple[str, ...], merge: tuple[str, ...], **others: Any) -> EvaluationOptions:
    try:
        return EvaluationOptions(types=_names(",".join(types)), merge=tuple(map(_names, merge)), **others)
    except ValueError as error:
        raise click.UsageError(str(error)) from None


def _warn(report: EvaluationReport) -> None:
    """What the top of the table says, for a user who is not looking at it."""
    for note in report.notes:
        say(note)
    for problem, count, documents in notices(report, _NOTICES_SHOWN).rows:
        say(f"{problem} ({count}):\n  " + documents.replace("\n", "\n  "))
