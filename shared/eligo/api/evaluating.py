"""Scoring annotations, in your own process."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

from eligo.api.annotating import read
from eligo.documents.document import Document
from eligo.evaluation import evaluating
from eligo.evaluation.options import EvaluationOptions
from eligo.evaluation.report import EvaluationReport
from eligo.jobs.request import parse_options

Annotations = str | PathLike[str] | Document | Iterable[Document]


def evaluate(
    gold: Annotations, predicted: Annotations, *, baseline: Annotations | None = None, **options: Any
) -> EvaluationReport:
    """Score `predicted` against `gold`, each a path or documents. The options are those of `eligo evaluate`."""
    chosen = parse_options(options, EvaluationOptions)
    other = None if baseline is None else _documents(baseline)
    return evaluating.evaluate(_documents(gold), _documents(predicted), chosen, baseline=other)


def _documents(given: Annotations) -> Iterable[Document]:
    return read(given) if isinstance(given, str | PathLike) else [given] if isinstance(given, Document) else given
