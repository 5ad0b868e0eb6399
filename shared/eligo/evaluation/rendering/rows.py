"""Every instance of a report as a row of CSV."""

from collections.abc import Iterator

from eligo.evaluation.report import EvaluationReport, Instance, Marked
from eligo.formats.tables import write_csv

_HEADER = (
    "document", "protocol", "kind", "correct", "patterns", "sub_cases", "overlap",
    "reference_type", "reference_text", "reference_spans", "prediction_type", "prediction_text", "prediction_spans",
    "context_start", "context",
)  # fmt: skip


def render_csv(report: EvaluationReport) -> Iterator[bytes]:
    return write_csv(_HEADER, (_row(instance, report.protocol) for instance in report.instances))


def _row(instance: Instance, protocol: str) -> list[object]:
    return [
        instance.document,
        protocol,
        instance.kind,
        instance.correct,
        ";".join(instance.patterns),
        ";".join(filter(None, instance.patterns.values())),
        instance.overlap and round(instance.overlap, 4),
        *_side(instance.reference),
        *_side(instance.prediction),
        instance.context_start,
        instance.context,
    ]


def _side(side: Marked | None) -> list[str]:
    # Not "3-12", which a spreadsheet would turn into a date.
    return [side.type, side.text, "".join(f"[{start},{end})" for start, end in side.spans)] if side else ["", "", ""]
