"""The report as tables for a terminal. Users' text is never markup, and never drives the terminal."""

import re
from collections.abc import Iterator

import rich.table
from rich import box
from rich.console import Console, Group, RenderableType
from rich.text import Text

from eligo.evaluation.rendering import tables
from eligo.evaluation.rendering.meaning_tables import meaning_tables
from eligo.evaluation.report import EvaluationReport, Instance, Marked

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_ROWS_SHOWN = 10
_NAMES_SHOWN = 5
_EXAMPLES_SHOWN = 2
_LONGEST_MENTION = 80


def print_report(report: EvaluationReport, console: Console) -> None:
    for line in tables.heading(report):
        console.print(_plain(line))
    for note in report.notes:
        console.print(_plain(note, "yellow"))
    for table in _tables(report):
        if table and table.rows:
            console.print(_drawn(table, console.width))
    console.print(_plain(f"\n{tables.UNDEFINED}: undefined, with nothing to compare.", "dim"))


def _tables(report: EvaluationReport) -> Iterator[tables.ReportTable | None]:
    yield tables.notices(report, _NAMES_SHOWN)
    yield tables.scores(report)
    yield from meaning_tables(report, _NAMES_SHOWN)
    yield tables.comparison(report)
    if report.instances:
        yield tables.matches(report)
        yield tables.patterns(report)
        yield tables.sub_cases(report, _NAMES_SHOWN)
        yield tables.scores_by_type(report)
        yield tables.matches_by_type(report)
        yield tables.type_confusions(report)
        yield tables.merges(report)
        yield tables.qualifiers(report, _ROWS_SHOWN)
        yield _unexplained(report)
        yield tables.inconsistent_terms(report, _ROWS_SHOWN)
        yield tables.relations(report)
        yield tables.agreement(report)
    yield tables.categories(report)
    yield tables.category_confusions(report)


def _unexplained(report: EvaluationReport) -> tables.ReportTable:
    rows = [
        [
            tables.unexplained_title(group),
            f"{group.count:,}",
            "\n".join(map(_example, group.examples[:_EXAMPLES_SHOWN])),
        ]
        for group in report.unexplained
    ]
    columns = ["Kind", "Count", "Examples (reference → prediction)"]
    return tables.ReportTable("Disagreements that no pattern explains", columns, rows, words=(0, 2))


def _example(instance: Instance) -> str:
    def shown(side: Marked | None) -> str:
        if side is None:
            return "nothing"
        text = " ".join(side.text.split())
        return f'{side.type} "{text if len(text) <= _LONGEST_MENTION else text[:_LONGEST_MENTION] + "…"}"'

    return f"• {shown(instance.reference)} → {shown(instance.prediction)}"


def _drawn(table: tables.ReportTable, width: int) -> RenderableType:
    # A table of figures moves its columns closer before it breaks a name.
    needed = sum(
        2 + max(map(len, "\n".join(cells).split("\n"))) for cells in zip(table.columns, *table.rows, strict=True)
    )
    gap = 0 if table.words == (0,) and needed - 2 > width else 1
    drawn = rich.table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, gap))
    for index, column in enumerate(table.columns):
        words = index in table.words
        drawn.add_column(_plain(column), justify="left" if words else "right", no_wrap=not words, overflow="fold")
    for row in table.rows:
        drawn.add_row(*map(_plain, row))
    left_out = f"{table.left_out:,} more are in the JSON report." if table.left_out else ""
    note = f"{left_out} {table.note}".strip()
    return Group(_plain(f"\n{table.title}", "bold cyan"), drawn, *([_plain(note, "dim")] if note else []))


def _plain(text: str, style: str = "") -> Text:
    return Text(_CONTROL.sub("\ufffd", text), style=style)
