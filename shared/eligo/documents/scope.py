"""What narrows a criterion: whom it is for, what it excepts, and what lies in the future."""

from dataclasses import dataclass
from typing import Literal

from eligo.documents.span import Span

Sex = Literal["female", "male"]
Subject = Literal["candidate", "partner", "relative", "donor", "caregiver", "child"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Proviso:
    """Words that limit a criterion or a threshold to some people: "for women", "if liver metastases".

    This is the evidence. The test itself is the first child of an "if" node in the criterion's logic.
    """

    start: int
    end: int
    sex: Sex | None = None
    entities: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Exemption:
    """An exception or allowance: "other than basal cell carcinoma", "unless stable", "topical steroids are allowed".

    `of` holds the ids of the entities that it is an exception to, which may stand in the criterion's parent, and
    `entities` those that it allows. It is `plain` when it only names those entities, so that taking their concepts
    out of the concepts of `of` says all of it. Otherwise it has terms ("unless stable for 3 months") that it takes a
    reader to check, and applying the rule without them turns away people whom the trial would take.
    """

    start: int
    end: int
    cue: Span
    of: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    plain: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    """Words that put `entities` in the future: "planned", "during the study".

    `also_past` is set where the past or present counts too: "prior or planned surgery".
    """

    start: int
    end: int
    entities: tuple[str, ...] = ()
    also_past: bool = False
