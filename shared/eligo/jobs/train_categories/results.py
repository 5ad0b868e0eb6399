"""A training report as JSON, as a table of F1 by category, and as figures."""

from collections.abc import Iterator

import msgspec

from eligo.categories.plots.figures import FIGURES
from eligo.categories.report import TrainingReport
from eligo.core.errors import InputError
from eligo.formats.tables import write_csv
from eligo.jobs.contract import JobResult, Payload, ResultFormat
from eligo.jobs.train_categories.options import TrainCategoriesView


def _report(job: JobResult) -> TrainingReport:
    return msgspec.json.decode(next(job.outputs("finish")), type=TrainingReport)


def _csv(job: JobResult, view: TrainCategoriesView) -> Iterator[bytes]:
    rows = (
        (found.classifier, found.features, category, score.gold, score.precision, score.recall, score.f1)
        for found in _report(job).validations
        for category, score in found.scores.main.classes.items()
    )
    return write_csv(("classifier", "features", "category", "examples", "precision", "recall", "f1"), rows)


def _svg(job: JobResult, view: TrainCategoriesView) -> Iterator[bytes]:
    if (figure := FIGURES[view.plot](_report(job))) is None:
        needed = "as an experiment" if view.plot == "curve" else "with folds"
        raise InputError(f"This job has no {view.plot} plot, since it was not run {needed}.")
    yield figure.encode()


def _validated(options: Payload, summary: Payload) -> bool:
    return bool(summary.get("folds", options["folds"]))


FORMATS = {
    "json": ResultFormat("application/json", "json", lambda job, _: job.outputs("finish")),
    "csv": ResultFormat("text/csv", "csv", _csv, _validated),
    "svg": ResultFormat("image/svg+xml", "svg", _svg, _validated),
}
