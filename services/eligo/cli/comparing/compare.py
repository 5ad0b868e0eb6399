"""`eligo compare`."""

from pathlib import Path
from typing import Any

import click

from eligo.cli.comparing.counting import counting_options, show_result
from eligo.cli.comparing.tables import print_comparison
from eligo.cli.running.runner import Json, Runner
from eligo.comparing.drafts import COMMON, Comparison


@click.command("compare")
@click.argument("draft")
@click.argument("more_peers", nargs=-1, metavar="")
@click.option(
    "--with", "peers", multiple=True, required=True, metavar="TRIALS...", help="The peers to compare it with."
)
@click.option(
    "--common",
    type=click.FloatRange(0, 1, min_open=True),
    default=COMMON,
    show_default=True,
    metavar="SHARE",
    help="List what the draft lacks if this share of its peers has it.",
)
@counting_options
def command(
    runner: Runner, reading: Json, draft: str, format_name: str | None, output: Path | None, **options: Any
) -> None:
    """Set a draft's criteria, limits and windows among those of its peers.

    DRAFT is one trial: a file, an NCT id, or `-`. TRIALS are an annotate job's id or its JSONL, or trials, which are
    annotated first.
    """
    peers = runner.source((*options.pop("peers"), *options.pop("more_peers")), reading)
    job = runner.run("compare", **runner.source([draft], reading), peers=peers, **options)
    show_result(runner, job, format_name, output, Comparison, print_comparison)
