"""What people ask to have changed, and how that is stored beside the model's output."""

from dataclasses import dataclass

from eligo.documents.criterion import CategoryScore
from eligo.documents.entity import Concept, Role
from eligo.documents.span import Span

FORMAT_VERSION = 2


@dataclass(frozen=True, slots=True, kw_only=True)
class EntityCorrection:
    """`id` names an entity, which `spans` then move. Without it, they name the entity there, or a new one.

    None leaves a field as it is.
    """

    id: str = ""
    spans: tuple[Span, ...] = ()
    type: str | None = None
    role: Role | None = None
    concepts: tuple[Concept, ...] | None = None
    removed: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Edit:
    """One change to the criterion at an index of the document as it stands. Its parts are made in this order.

    A role, a removed entity and the category "none" change the form too. A changed form counts as accepted.
    With a `revision`, the edit is refused if somebody has changed the criterion since that one.
    """

    criterion: int
    revision: str | None = None
    # Back to the model's output.
    reset: bool = False
    form: str | None = None
    entities: tuple[EntityCorrection, ...] = ()
    categories: tuple[CategoryScore, ...] | None = None
    # The criterion is right, and so are the items nested under it.
    accept: bool = False
    # The document's offset at which a second criterion begins.
    split: int | None = None
    # Make one criterion of this one and the next.
    join: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Correction:
    """All that people have made of one criterion. If the model has none from `start` to `end`, it was split or joined.

    Only the model's entities have an `id` here. A `form` that is not `accepted` still needs a look.
    """

    start: int
    end: int
    form: str | None = None
    categories: tuple[CategoryScore, ...] | None = None
    entities: tuple[EntityCorrection, ...] = ()
    accepted: bool = False
    author: str = ""
    at: float = 0.0

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def changed(self) -> bool:
        return bool(self.form or self.categories or self.entities)


@dataclass(frozen=True, slots=True, kw_only=True)
class Corrections:
    """Those of one document, in the order of its text."""

    format_version: int = FORMAT_VERSION
    criteria: tuple[Correction, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.criteria)
