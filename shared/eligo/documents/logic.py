"""A criterion as a test that a candidate passes or fails."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from eligo.core.frozen import restore
from eligo.documents.scope import Sex
from eligo.documents.span import Span

Operator = Literal["and", "or", "not", "at_least", "if", "has", "recent", "sex", "criterion", "text", "true"]
Reason = Literal["no_entity", "unclear", "mentioned", "planned", "other_subject"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Logic:
    """A node of a tree that is **true when the candidate passes** the criterion.

    Section, negation and roles are already worked in, and must not be applied again: "Stroke or angina" under
    Exclusion and "No stroke or angina" under either heading are all not(or(has stroke, has angina)). A required
    entity stands under an even number of "not", a forbidden one under an odd number. An allowed entity is no leaf,
    except in the test of an "if" or under "recent". A candidate is eligible when the tree of every criterion without
    `part_of` is true.

    Branches, over `children`:

    - "and", "or", "not"; "at_least": `k` or more of the children are true.
    - "if": (test, then) or (test, then, otherwise). Those who fail the test pass, unless there is an `otherwise`.

    Leaves:

    - "has": the candidate has `entity`, within every window, duration (washouts aside), count, dose and result of
      the criterion that lists it in `entities`, and apart from every exemption in the document that lists it in `of`.
      Values are the exception, since one entity may have several: only the one that `value` indexes counts, so
      "BMI < 18 or > 30" has two leaves. `entity` is None for a value whose entity was not found; an age needs none.
    - "recent": the candidate had `entity` less than `low` days ago, by the washout that `duration` indexes.
    - "sex": the candidate is of `sex`.
    - "criterion": the tree of the document's criterion at index `criterion` is true. That is a nested item or the line
      after an "or". Its tree too is true on passing, so "Any of the following:" under Exclusion is an "and" of its
      items, each of them a "not".
    - "text": the words at `span` hold, and no more can be said, for `reason`: no entity was found there, the wording is
      unclear, or the entity is only mentioned ("allergy to penicillin"), only planned, or another person's. Its truth
      is unknown, never false.
    - "true": nothing is asked ("Prior chemotherapy is allowed").

    `qualifiers` are the words that restrict a "has" or "recent" leaf, which is true only if they hold too.
    `span` is the evidence: a leaf's words or, where it has one, a branch's cue.
    """

    op: Operator
    children: tuple["Logic", ...] = ()
    k: int | None = None
    entity: str | None = None
    value: int | None = None
    duration: int | None = None
    sex: Sex | None = None
    criterion: int | None = None
    reason: Reason | None = None
    span: Span | None = None
    qualifiers: tuple[Span, ...] = ()

    __setstate__ = restore

    def leaves(self) -> Iterator["Logic"]:
        if not self.children:
            yield self
        for child in self.children:
            yield from child.leaves()
