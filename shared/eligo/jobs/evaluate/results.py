"""An evaluate job stores its report as JSON, and the other formats are drawn from that."""

import io
from collections.abc import Iterator

from rich.console import Console

from eligo.evaluation.rendering.page import render_page
from eligo.evaluation.rendering.rows import render_csv
from eligo.evaluation.rendering.terminal import print_report
from eligo.evaluation.report import EvaluationReport, decode
from eligo.jobs.contract import JobResult, ResultFormat

_TABLE_WIDTH = 120


def _report(job: JobResult) -> EvaluationReport:
    return decode(next(job.outputs("start")))


def _table(job: JobResult, view: None) -> Iterator[bytes]:
    text = io.StringIO()
    print_report(_report(job), Console(file=text, width=_TABLE_WIDTH, color_system=None))
    yield text.getvalue().encode()


def _html(job: JobResult, view: None) -> Iterator[bytes]:
    yield render_page(_report(job)).encode()


FORMATS = {
    "json": ResultFormat("application/json", "json", lambda job, _: job.outputs("start")),
    "html": ResultFormat("text/html; charset=utf-8", "html", _html),
    "csv": ResultFormat("text/csv; charset=utf-8", "csv", lambda job, _: render_csv(_report(job))),
    "table": ResultFormat("text/plain; charset=utf-8", "txt", _table),
}
