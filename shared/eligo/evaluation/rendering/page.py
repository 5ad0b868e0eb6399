"""The report as one HTML file that loads nothing and runs no script."""

from collections import defaultdict

from eligo.core.templates import html_template
from eligo.evaluation.explaining import spread
from eligo.evaluation.rendering import tables
from eligo.evaluation.rendering.excerpts import excerpt
from eligo.evaluation.rendering.meaning_tables import meaning_tables
from eligo.evaluation.report import EvaluationReport, Instance

_INSTANCES_SHOWN = 100
# With more types than this the contingency table is unreadable, and its cells are listed instead.
_WIDEST_MATRIX = 16


def render_page(report: EvaluationReport) -> str:
    by_pattern: dict[str, list[Instance]] = defaultdict(list)
    for instance in report.instances:
        for name in instance.patterns:
            by_pattern[name].append(instance)
    exact_types = {name for gold, row in report.confusion.items() for name in (gold, *row)}
    return html_template(__package__, "report.html").render(
        report=report,
        tables=tables,
        meaning=meaning_tables(report, _INSTANCES_SHOWN),
        excerpt=excerpt,
        examples={name: spread(instances, _INSTANCES_SHOWN) for name, instances in by_pattern.items()},
        matrix=[name for name in report.by_type if name in exact_types] if len(exact_types) <= _WIDEST_MATRIX else [],
    )
