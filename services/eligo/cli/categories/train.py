"""`eligo train categories`."""

from pathlib import Path
from typing import Any, get_args

import click
import msgspec

from eligo.categories.choices import Balance, Learner, Representation
from eligo.categories.plots.figures import FIGURES
from eligo.categories.report import TrainingReport
from eligo.cli.categories.scheme import stored_name
from eligo.cli.categories.tables import print_report
from eligo.cli.running.runner import Json, Runner, job_options, lexicon_option, reading_options
from eligo.cli.showing.output import format_named_by, output_option, result_console, write_result
from eligo.cli.showing.terminal import say
from eligo.jobs.train_categories.options import TrainCategoriesOptions

_FORMAT_FOR_SUFFIX = {".json": "json", ".csv": "csv"}


@click.command("categories")
@click.argument("inputs", nargs=-1, metavar="[INPUT]...")
@click.option("--scheme", metavar="NAME", help="Learn from this scheme. With an INPUT, merge and group its labels so.")
@click.option("--name", help="A name for the model, to use in place of its id.")
@click.option(
    "--classifier", type=click.Choice(get_args(Learner)), default="svm", show_default=True, help="The one to store."
)
@click.option(
    "--features",
    type=click.Choice(get_args(Representation)),
    help="[default: combined for the SVM, types for the others]",
)
@click.option(
    "--balance",
    type=click.Choice(get_args(Balance)),
    help="How to help rare categories.  [default: weights for the SVM, none for the others]",
)
@click.option(
    "--folds",
    type=click.IntRange(0, 100),
    default=10,
    show_default=True,
    metavar="N",
    help="Folds of cross-validation by trial; 0 for none.",
)
@click.option("--experiment", is_flag=True, help="Also compare the paper's five classifiers on types and on words.")
@click.option("--test", metavar="INPUT", help="Labelled criteria to score the stored model on.")
@click.option("--sample", type=click.IntRange(min=1), metavar="N", help="Use N criteria, drawn at random.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="N", help="For the sample and folds.")
@click.option("--label-column", metavar="NAME", help="A table's column of categories.")
@lexicon_option
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["table", "json", "csv"]),
    help="[default: table, or what the name of --output says]",
)
@output_option
@click.option(
    "--plots", type=click.Path(file_okay=False, path_type=Path), metavar="FOLDER", help="Draw the figures here, as SVG."
)
@reading_options
@job_options
def command(
    runner: Runner,
    reading: Json,
    inputs: tuple[str, ...],
    test: str | None,
    format_name: str | None,
    output: Path | None,
    plots: Path | None,
    **options: Any,
) -> None:
    """Train a model that categorizes criteria, for `eligo annotate --model`.

    An INPUT is a table or JSONL file of labelled criteria, or the id of an annotate, cluster or scheme job.
    """
    options["scheme"] = stored_name(options["scheme"])
    if not inputs and not options["scheme"]:
        raise click.UsageError("Give a file of labelled criteria, a job's id, or a --scheme made from clusters.")
    try:
        TrainCategoriesOptions(**options)
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    if plots and not options["folds"]:
        raise click.UsageError("With --folds 0 there is nothing to plot.")
    if plots:
        plots.mkdir(parents=True, exist_ok=True)
    format_name = format_name or format_named_by(output, _FORMAT_FOR_SUFFIX)
    sources = runner.source(inputs, reading) if inputs else {}
    job = runner.run("train", task="categories", **sources, test=test and runner.source([test], reading), **options)

    report = msgspec.json.decode(b"".join(runner.service.download(job["id"], format="json")), type=TrainingReport)
    if format_name == "table":
        with result_console(output) as console:
            print_report(report, console)
    else:
        write_result(runner.service.download(job["id"], format=format_name), output)
    for name, draw in FIGURES.items():
        if plots and (figure := draw(report)):
            write_result([figure.encode()], plots / f"{name}.svg")
    for warning in report.warnings:
        say(f"Warning: {warning}")
    if output or format_name != "table":
        say(f"Model {report.model}")
