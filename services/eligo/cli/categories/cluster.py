"""`eligo cluster`."""

from pathlib import Path
from typing import Any, get_args

import click
import msgspec

from eligo.categories.choices import DEFAULT_THRESHOLD, ClusterFeatures, Linkage
from eligo.categories.clustering.summary import Cut
from eligo.cli.categories.tables import print_cut
from eligo.cli.running.runner import Json, Runner, job_options, lexicon_option, reading_options, split_option
from eligo.cli.showing.output import format_named_by, output_option, result_console, write_result
from eligo.cli.showing.terminal import say
from eligo.jobs.cluster.options import ClusterOptions
from eligo.jobs.cluster.results import FORMATS

_FORMAT_FOR_SUFFIX = {".json": "json", ".csv": "sheet"}


@click.command("cluster")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option(
    "--threshold",
    type=click.FloatRange(-1, 1),
    metavar="T",
    help=f"Stop merging below this correlation.  [default: {DEFAULT_THRESHOLD} for the paper's method]",
)
@click.option("--clusters", type=click.IntRange(min=1), metavar="K", help="Cut into this many clusters, instead.")
@click.option(
    "--min-size",
    type=click.IntRange(min=1),
    metavar="N",
    help="The table shows clusters of this many criteria or more.  [default: one in 500, at least 2]",
)
@click.option(
    "--linkage", type=click.Choice(get_args(Linkage)), help="[default: the paper's centroid; for sentences, average]"
)
@click.option("--features", type=click.Choice(get_args(ClusterFeatures)), help="[default: types, the paper's]")
@click.option("--sample", type=click.IntRange(min=2), metavar="N", help="Cluster N criteria, drawn at random.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="N", help="For the sample.")
@split_option
@lexicon_option
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["table", *FORMATS]),
    help="`sheet` is a CSV to name the clusters in, `criteria` a CSV of each criterion's cluster, and `linkage` "
    "SciPy's matrix.  [default: table, or what the name of --output says]",
)
@output_option
@reading_options
@job_options
def command(
    runner: Runner, reading: Json, inputs: tuple[str, ...], format_name: str | None, output: Path | None, **options: Any
) -> None:
    """Find categories by clustering criteria.

    An INPUT is a file, a folder, an NCT id or an annotate job's id. The job is kept: give its id to this command to cut
    the tree again, or to `eligo scheme create` to name the clusters.
    """
    try:
        ClusterOptions(**options)
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    format_name = format_name or format_named_by(output, _FORMAT_FOR_SUFFIX)
    job = runner.run("cluster", keep=True, **runner.source(inputs, reading), **options)
    cut = msgspec.json.decode(b"".join(runner.service.download(job["id"], format="json")), type=Cut)
    if format_name == "table":
        with result_console(output) as console:
            print_cut(cut, console)
    else:
        write_result(runner.service.download(job["id"], format=format_name), output)
    for warning in cut.warnings:
        say(warning)
    if errors := job["summary"].get("errors"):
        raise click.ClickException(f"Documents that could not be read: {errors:,}. The others were clustered.")
