"""The paper's Table 3 and Figures 3, 4 and 5, drawn from a report. Each is None if the report lacks its numbers."""

from collections.abc import Callable, Mapping

from eligo.categories.choices import LEARNER_NAMES, Plot, Representation
from eligo.categories.plots.charts import bar_chart, line_chart, linear_axis, log_axis
from eligo.categories.report import TrainingReport, Validation


def _by_classifier(
    report: TrainingReport, value: Callable[[Validation], float]
) -> dict[str, dict[Representation, float]]:
    rows: dict[str, dict[Representation, float]] = {}
    for found in report.validations:
        rows.setdefault(LEARNER_NAMES[found.classifier], {})[found.features] = value(found)
    return rows


def scores(report: TrainingReport) -> str | None:
    if not report.validations:
        return None
    rows = _by_classifier(report, lambda found: found.scores.main.weighted.f1 or 0)
    return bar_chart(f"F1 by classifier, {report.folding}", linear_axis("Weighted F1", 1), rows, digits=3)


def categories(report: TrainingReport) -> str | None:
    sides: dict[Representation, dict[str, float]]
    if report.by_category:
        mean = report.by_category[-1]
        title = "F1 by category, mean of the five classifiers"
        title += "" if mean.test.p is None else f" (paired t-test, p = {mean.test.p:.2g})"
        sides = {"types": mean.types, "words": mean.words}
    elif chosen := report.chosen:
        title = f"F1 by category, {LEARNER_NAMES[chosen.classifier]}"
        f1 = {label: score.f1 or 0 for label, score in chosen.scores.main.classes.items()}
        sides = {chosen.features: f1}
    else:
        return None
    rows = {
        f"{report.names.get(label, label)} ({size:,})": {name: side[label] for name, side in sides.items()}
        for label, size in report.categories.items()
    }
    return bar_chart(title, linear_axis("F1", 1), rows)


def time(report: TrainingReport) -> str | None:
    if not report.validations:
        return None
    axis = log_axis("CPU seconds (log scale)", [found.train_seconds for found in report.validations])
    return bar_chart(
        "Time to train one fold", axis, _by_classifier(report, lambda found: found.train_seconds), digits=3
    )


def curve(report: TrainingReport) -> str | None:
    if not report.curves:
        return None
    lines = {found.features: [(point.size, point.weighted_f1) for point in found.points] for found in report.curves}
    first = report.curves[0]
    across = linear_axis("Training criteria", first.points[-1].size)
    return line_chart(
        f"Learning curve, {LEARNER_NAMES[first.classifier]}", across, linear_axis("Weighted F1", 1), lines
    )


FIGURES: Mapping[Plot, Callable[[TrainingReport], str | None]] = {
    "scores": scores,
    "categories": categories,
    "time": time,
    "curve": curve,
}
