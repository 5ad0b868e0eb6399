"""`eligo attrition`. It runs here and never on a server, so no patient data passes through the service."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import BinaryIO

import click
import msgspec
from rich.box import SIMPLE_HEAD
from rich.table import Column, Table

from eligo.cli.showing.output import check_output, format_named_by, output_option, result_console, write_result
from eligo.cli.showing.terminal import console, printable, say
from eligo.cohort.account import Cohort
from eligo.cohort.attrition import AttritionRow, Cdm, attrition, suppressed
from eligo.cohort.reporting import numbered, read_cohorts
from eligo.formats.tables import write_csv

_FORMAT_FOR_SUFFIX = {".json": "json", ".csv": "csv"}


@click.command("attrition")
@click.argument("definition", type=click.File("rb"))
@click.option(
    "--database",
    required=True,
    metavar="URL",
    envvar="ELIGO_CDM_URL",
    show_envvar=True,
    help="duckdb:///FILE or postgresql://USER@HOST/DATABASE.",
)
@click.option("--cdm-schema", metavar="NAME", help="[default: main in DuckDB, public in PostgreSQL]")
@click.option("--vocabulary-schema", metavar="NAME", help="[default: the CDM's]")
@click.option("--cohort", "number", type=int, metavar="N", help="Only the cohort of this number.")
@click.option(
    "--min-count", type=click.IntRange(min=1), default=11, show_default=True, help="Smaller counts are suppressed."
)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["table", "csv", "json"]),
    help="[default: table, or what the name of --output says]",
)
@output_option
def command(
    definition: BinaryIO,
    database: str,
    cdm_schema: str | None,
    vocabulary_schema: str | None,
    number: int | None,
    min_count: int,
    format_name: str | None,
    output: Path | None,
) -> None:
    """Count the patients of an OMOP CDM who are left after each rule, and those regained without it.

    DEFINITION is the output of `eligo cohort --format json`, an ATLAS cohort's JSON, or `-` for standard input.
    """
    name = getattr(definition, "name", "-")
    check_output(output, [name])
    format_name = format_name or format_named_by(output, _FORMAT_FOR_SUFFIX)
    cohorts = [cohort for _, cohort in numbered(read_cohorts(definition.read(), name), number)]
    cdm, results = Cdm(database, cdm_schema, vocabulary_schema), []
    for cohort in cohorts:
        if cohort.expression:
            with console(stderr=True).status("Counting") as status:
                rows = attrition(
                    cohort.expression, cdm, lambda done, total: status.update(f"Step {done + 1} of {total}")
                )
            results.append((cohort, suppressed(rows, min_count)))
    if format_name == "table":
        with result_console(output) as shown:
            for cohort, rows in results:
                shown.print(_table(cohort, rows))
    elif format_name == "csv":
        lines = ((c.trial, c.arm, row.rule, row.left, row.regained, row.warning) for c, rows in results for row in rows)
        write_result(write_csv(("trial", "arm", "rule", "left", "regained", "warning"), lines), output)
    else:
        counted = [{"trial": c.trial, "arm": c.arm, "rules": [asdict(row) for row in rows]} for c, rows in results]
        write_result([msgspec.json.encode({"min_count": min_count, "cohorts": counted}), b"\n"], output)
    for cohort, rows in results:
        for row in (row for row in rows if row.warning):
            say(f"Warning: {cohort.name}, rule {row.rule}: {row.warning}")
    if refused := [cohort for cohort in cohorts if not cohort.expression]:
        for cohort in refused:
            say(f"{cohort.name}: {cohort.refusal}")
        raise click.ClickException(f"{len(refused):,} of {len(cohorts):,} cohorts were refused, and are not counted.")


def _table(cohort: Cohort, rows: Sequence[AttritionRow]) -> Table:
    unapplied = [entry.criterion for entry in cohort.account if entry.status in ("review", "off")]
    table = Table(
        "Rule",
        Column("Left", justify="right", no_wrap=True),
        Column("Regained without it", justify="right"),
        title=printable(cohort.name),
        caption=printable(f"Not applied, left for chart review: criteria {', '.join(unapplied)}")
        if unapplied
        else None,
        box=SIMPLE_HEAD,
    )
    for row in rows:
        counts = (f"{count:,}" if isinstance(count, int) else count or "" for count in (row.left, row.regained))
        table.add_row(printable(row.rule), *counts)
    return table
