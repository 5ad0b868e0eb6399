"""`eligo prevalence`."""

from pathlib import Path
from typing import Any

import click

from eligo.categories.prevalence import Prevalence
from eligo.cli.categories.tables import print_prevalence
from eligo.cli.comparing.counting import counting_options, show_result
from eligo.cli.comparing.tables import print_concepts
from eligo.cli.running.runner import Json, Runner
from eligo.comparing.concepts import ConceptPrevalence


@click.command("prevalence")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option(
    "--labels",
    type=click.Choice(["main", "all"]),
    default="main",
    show_default=True,
    help="Count a criterion's main category, or all that it has.",
)
@click.option("--concepts", is_flag=True, help="Count the trials that require, bar, allow or limit each thing.")
@counting_options
def command(
    runner: Runner, reading: Json, inputs: tuple[str, ...], format_name: str | None, output: Path | None, **options: Any
) -> None:
    """Count how common each category, or each thing, is among trials.

    An INPUT is an annotate job's id or its JSONL, or trials, which are annotated first.
    """
    job = runner.run("prevalence", **runner.source(inputs, reading), **options)
    if options["concepts"]:
        show_result(runner, job, format_name, output, ConceptPrevalence, print_concepts)
    else:
        show_result(runner, job, format_name, output, Prevalence, print_prevalence)
