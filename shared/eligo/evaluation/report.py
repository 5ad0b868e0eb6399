"""The result of an evaluation. These fields are its JSON, and every other format is drawn from them.

A share or a score with nothing to compare is None.
"""

from dataclasses import dataclass
from typing import Literal

import msgspec

from eligo.core.errors import InputError
from eligo.documents.span import Span
from eligo.evaluation.category_scores import LabelDisagreement, LabelScores, LabelSetScores
from eligo.evaluation.options import EvaluationOptions
from eligo.evaluation.scores import Score

FORMAT_VERSION = 1

Side = Literal["gold", "predicted", "baseline"]
Problem = Literal[
    "unreadable", "gold_only", "predicted_only", "different_text", "different_spacing", "different_id", "warning"
]
Interval = tuple[float, float]


@dataclass(frozen=True, slots=True, kw_only=True)
class Notice:
    """A document that needed more than pairing by id. `side` is the input that it is about."""

    document: str
    side: Side
    problem: Problem
    handling: str
    detail: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Coverage:
    """How many documents each side gave, and how many were scored, from how many trials."""

    gold: int
    predicted: int
    scored: int
    trials: int
    notices: list[Notice]


@dataclass(frozen=True, slots=True, kw_only=True)
class Marked:
    """A reference or a prediction. `spans` point into the gold document's text."""

    id: str
    type: str
    spans: tuple[Span, ...]
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Instance:
    """A match, or an entity that has none. `context` is the document's text from `context_start` on."""

    document: str
    kind: str
    correct: bool | None
    reference: Marked | None
    prediction: Marked | None
    overlap: float | None
    # Each pattern that explains it, with its sub-case where the pattern has them.
    patterns: dict[str, str | None]
    context_start: int
    context: str

    @property
    def agrees(self) -> bool:
        return self.kind == "exact" and bool(self.correct)


@dataclass(frozen=True, slots=True, kw_only=True)
class MatchCount:
    """A row of the paper's Table 2. An entity with no match is neither correct nor incorrect."""

    count: int
    correct: int | None
    incorrect: int | None


@dataclass(frozen=True, slots=True, kw_only=True)
class TypeScores:
    """A match counts under its reference's type, and a spurious prediction under its own."""

    strict: Score
    relaxed: Score
    gained_by_relaxing: float | None
    matches: dict[str, int]


@dataclass(frozen=True, slots=True, kw_only=True)
class PatternCount:
    """`count` is every instance. `share` is `counted` over `out_of`, as in the paper's Table 1."""

    title: str
    row: int
    kind: str
    count: int
    counted: int
    out_of: int
    share: float | None
    f1_regained: float | None
    variants: dict[str, int]


@dataclass(frozen=True, slots=True, kw_only=True)
class Absorption:
    """How often the prediction for a qualifier's target took the qualifier in (the paper's Figure 4)."""

    qualifier: str
    occurrences: int
    absorbed: int
    share: float
    top_target: str | None
    top_target_share: float | None
    dominated: bool | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Merge:
    """The scores if `types` were one type. An empty list stands for all of them."""

    types: tuple[str, ...]
    strict: Score
    relaxed: Score
    disagreements_removed: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Unexplained:
    """The disagreements of one kind that no pattern explains."""

    kind: str
    correct: bool | None
    count: int
    examples: list[Instance]


@dataclass(frozen=True, slots=True, kw_only=True)
class InconsistentTerm:
    """A term that the gold labels in several ways: how often in each, and a document for each."""

    term: str
    labels: dict[str, int]
    documents: dict[str, str]


@dataclass(frozen=True, slots=True, kw_only=True)
class RelationScores:
    strict: Score
    relaxed: Score
    by_type: dict[str, Score]


@dataclass(frozen=True, slots=True, kw_only=True)
class Agreement:
    """Measures that stay the same when the two sides change places."""

    f1: float | None
    tokens: int
    token_agreement: float | None
    token_kappa: float | None
    annotated_tokens: int
    annotated_token_kappa: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class CategoryScores:
    """For criteria that have categories on both sides: the main category, and all of them."""

    main: LabelScores
    all: LabelSetScores
    gold_only: int
    predicted_only: int
    disagreements: tuple[LabelDisagreement, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Intervals:
    """95% bootstrap intervals over trials."""

    precision: Interval | None
    recall: Interval | None
    f1: Interval | None


@dataclass(frozen=True, slots=True, kw_only=True)
class F1Difference:
    """`difference` is the predicted side's F1 less the baseline's."""

    predicted: Score
    baseline: Score
    difference: float | None
    interval: Interval | None
    p_value: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class SystemComparison:
    """Two systems on the documents that were scored for both. `patterns` counts the predicted, then the baseline."""

    documents: int
    trials: int
    strict: F1Difference
    relaxed: F1Difference
    patterns: dict[str, tuple[int, int]]


@dataclass(frozen=True, slots=True, kw_only=True)
class FormDisagreement:
    """`text` is the criterion's, from `start` in the gold document. Each side has a form for each of its lines."""

    document: str
    outcome: str
    start: int
    text: str
    reference: list[str]
    prediction: list[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class FormScores:
    """Criteria by outcome: all of them, and those whose prediction is not marked for checking.

    Left out are the gold's forms that are `unsure`, or that are `unreadable`, for the first few of which `faults` says
    why. A prediction that cannot be read counts there too, and has the outcome "unread".
    """

    outcomes: dict[str, int]
    trusted: dict[str, int]
    unsure: int
    unreadable: int
    faults: list[str]
    disagreements: list[FormDisagreement]


@dataclass(frozen=True, slots=True, kw_only=True)
class MeaningScores:
    """What the gold does not have is None."""

    roles: LabelScores | None
    negation: Score | None
    values: Score | None
    windows: Score | None
    concepts: Score | None
    forms: FormScores | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Reviewed:
    """Of the gold's `criteria` that Eligo annotated, how many a person has `reviewed`."""

    criteria: int
    reviewed: int


@dataclass(frozen=True, slots=True, kw_only=True)
class EvaluationReport:
    format_version: int = FORMAT_VERSION
    protocol: str
    options: EvaluationOptions
    documents: Coverage
    notes: list[str]
    strict: Score
    relaxed: Score
    left_boundary: Score
    right_boundary: Score
    gained_by_relaxing: float | None
    intervals: dict[str, Intervals]
    matches: dict[str, MatchCount]
    by_type: dict[str, TypeScores]
    # Exact matches by the reference's type, then the prediction's: the paper's Table 3.
    confusion: dict[str, dict[str, int]]
    patterns: dict[str, PatternCount]
    # The paper's Table 1, where the three patterns of attributes make one row.
    prevalence: list[PatternCount]
    confused_terms: dict[str, dict[str, int]]
    qualifiers: list[Absorption]
    merges: list[Merge]
    unexplained: list[Unexplained]
    inconsistent_terms: list[InconsistentTerm]
    relations: RelationScores | None
    categories: CategoryScores | None
    agreement: Agreement
    comparison: SystemComparison | None
    instances: list[Instance]
    # Reports that were stored before these were added have none of them.
    meaning: MeaningScores | None = None
    not_scored: tuple[str, ...] = ()
    review: Reviewed | None = None
    # The same evaluation of the reviewed criteria alone, where the gold has others.
    reviewed_only: "EvaluationReport | None" = None


class _Version(msgspec.Struct):
    format_version: int


def encode(report: EvaluationReport) -> bytes:
    return msgspec.json.encode(report) + b"\n"


def decode(content: bytes) -> EvaluationReport:
    version = msgspec.json.decode(content, type=_Version).format_version
    if version > FORMAT_VERSION:
        raise InputError(f"The report has format {version}, and this Eligo reads up to {FORMAT_VERSION}. Upgrade it.")
    return msgspec.json.decode(content, type=EvaluationReport)
