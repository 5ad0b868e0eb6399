"""Eligo in your own process, for notebooks and scripts. With `eligo.client`, this is all of the public Python."""

from eligo.api.annotating import annotate, annotate_all, read, to_dict
from eligo.api.cohorts import cohort, cohort_sql
from eligo.api.comparing import compare, concept_prevalence, thresholds, to_rows
from eligo.api.evaluating import evaluate
from eligo.api.screening import screen
from eligo.cohort.account import Cohort, CohortReport
from eligo.comparing.concepts import ConceptPrevalence, ConceptShares
from eligo.comparing.drafts import Comparison
from eligo.comparing.evidence import Evidence
from eligo.comparing.thresholds import Limit, Thresholds
from eligo.core.errors import EligoError
from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.documents.entity import Concept, Entity, Relation
from eligo.documents.logic import Logic
from eligo.documents.quantities import Value, Window
from eligo.evaluation.report import EvaluationReport
from eligo.screening.results import CriterionVerdict, PatientVerdict, Screening, Unmatched

__all__ = [
    "Cohort",
    "CohortReport",
    "Comparison",
    "Concept",
    "ConceptPrevalence",
    "ConceptShares",
    "Criterion",
    "CriterionVerdict",
    "Document",
    "EligoError",
    "Entity",
    "EvaluationReport",
    "Evidence",
    "Limit",
    "Logic",
    "PatientVerdict",
    "Relation",
    "Screening",
    "Thresholds",
    "Unmatched",
    "Value",
    "Window",
    "annotate",
    "annotate_all",
    "cohort",
    "cohort_sql",
    "compare",
    "concept_prevalence",
    "evaluate",
    "read",
    "screen",
    "thresholds",
    "to_dict",
    "to_rows",
]
