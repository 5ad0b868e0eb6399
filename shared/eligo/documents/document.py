"""A trial's eligibility text: the one shape of input, output, gold and prediction."""

from dataclasses import dataclass, field
from typing import Literal

from eligo.core.frozen import restore
from eligo.documents.criterion import Criterion, Section
from eligo.documents.entity import Entity, Relation
from eligo.documents.standoff import Standoff

Status = Literal["ok", "empty", "error"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """`text` is never altered, and every offset below it points into `text`.

    `registry` holds the registry's structured fields: `minimum_age`, `maximum_age`, `sex` and `healthy_volunteers`.
    `section` is what the user says of criteria that stand under no heading.
    `standoff` is set for a document that was read from brat.
    """

    id: str
    text: str
    status: Status = "ok"
    error: str | None = None
    warnings: tuple[str, ...] = ()
    registry: dict[str, str | bool] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    criteria: tuple[Criterion, ...] = ()
    entities: tuple[Entity, ...] = ()
    relations: tuple[Relation, ...] = ()
    standoff: Standoff | None = None
    section: Section | None = None

    __setstate__ = restore

    def _repr_html_(self) -> str:
        """Jupyter shows this."""
        from eligo.documents.drawing import draw

        return draw(self)
