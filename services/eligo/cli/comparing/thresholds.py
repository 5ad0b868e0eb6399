"""`eligo thresholds`."""

from pathlib import Path
from typing import Any

import click

from eligo.cli.comparing.counting import counting_options, show_result
from eligo.cli.comparing.tables import print_thresholds
from eligo.cli.running.runner import Json, Runner
from eligo.comparing.thresholds import Thresholds


@click.command("thresholds")
@click.argument("inputs", nargs=-1, required=True, metavar="TRIALS...")
@click.option("--measure", metavar="NAME", help="Such as HbA1c, ECOG or age.  [default: list the measures]")
@click.option("--unit", metavar="UCUM", help="Convert to this unit, such as g/L.  [default: the usual one]")
@counting_options
def command(
    runner: Runner, reading: Json, inputs: tuple[str, ...], format_name: str | None, output: Path | None, **options: Any
) -> None:
    """Find the limits that trials set on a measure, and the trials behind each.

    TRIALS are an annotate job's id or its JSONL, or trials, which are annotated first.
    """
    job = runner.run("thresholds", **runner.source(inputs, reading), **options)
    show_result(runner, job, format_name, output, Thresholds, print_thresholds)
