"""Eligo in your own process, for notebooks and scripts. With `eligo.client`, this is all of the public Python."""

from eligo.api.annotating import annotate, annotate_all, read, to_dict
from eligo.api.screening import screen
from eligo.core.errors import EligoError
from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.documents.entity import Entity, Relation
from eligo.screening.results import CriterionVerdict, PatientVerdict, Screening, Unmatched

__all__ = [
    "Criterion",
    "CriterionVerdict",
    "Document",
    "EligoError",
    "Entity",
    "PatientVerdict",
    "Relation",
    "Screening",
    "Unmatched",
    "annotate",
    "annotate_all",
    "read",
    "screen",
    "to_dict",
]
