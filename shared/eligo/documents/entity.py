"""Entities and the relations between them."""

from dataclasses import dataclass
from typing import Literal

from eligo.core.frozen import reviser
from eligo.documents.scope import Subject
from eligo.documents.span import Span

Role = Literal["required", "forbidden", "allowed", "unclear"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Concept:
    """A vocabulary's concept that an entity may stand for.

    `match` says how it was found, and `spans` which words it stands for: a pre-coordinated term takes in a qualifier.
    """

    id: str
    name: str
    vocabulary: str
    domain: str | None = None
    score: float = 1.0
    match: str | None = None
    spans: tuple[Span, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Entity:
    """A typed mention. Several `spans`, in order, make a discontinuous one.

    `negated` is the sentence's grammar, with `negation_cue` as evidence. `role` is what having the entity means for a
    candidate, from section and wording together: required (alone or as one of alternatives), forbidden, or allowed
    (permitted, excepted, optional, or only naming whom a rule is for). `role_cue` is the wording that decided it, or
    None where the section alone did.

    A role is of the entity together with its values, results and windows as written. "Hemoglobin < 9" under Exclusion
    makes hemoglobin forbidden: having it below 9 is. "Negative pregnancy test" under Inclusion makes the test required.

    `subject` is the person who has the entity. `planned` is set where it lies only in the future.
    `corrected` names the fields that a person has set (type, role, concepts): whatever reads the document again keeps
    them.
    """

    id: str = ""
    type: str
    spans: tuple[Span, ...]
    text: str = ""
    criterion: int | None = None
    score: float | None = None
    semantic_type: str | None = None
    concepts: tuple[Concept, ...] = ()
    negated: bool = False
    negation_cue: Span | None = None
    role: Role = "unclear"
    role_cue: Span | None = None
    subject: Subject = "candidate"
    subject_cue: Span | None = None
    planned: bool = False
    corrected: tuple[str, ...] = ()

    @property
    def matched_concepts(self) -> tuple[Concept, ...]:
        """Its concepts but for the suggestions, which only look like its words."""
        return tuple(concept for concept in self.concepts if concept.match != "suggested")

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]


revised_entity = reviser(Entity)


@dataclass(frozen=True, slots=True, kw_only=True)
class Relation:
    """A typed link from one entity's id to another's."""

    type: str
    source: str
    target: str
    score: float | None = None
