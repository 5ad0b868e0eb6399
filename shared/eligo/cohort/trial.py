"""An annotated trial, arranged for looking things up by leaf, and what translating one part of it gives."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeVar

from eligo.cohort.account import Effect
from eligo.core.errors import InputError
from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.documents.logic import Logic
from eligo.documents.quantities import Attribute, Count, Dose, Duration, Value, Window
from eligo.documents.scope import Exemption
from eligo.documents.span import Span
from eligo.lexicon.omop.linking import qualifiers_of, text_of
from eligo.meaning.families import families_of
from eligo.meaning.qualifiers import other_words, restricting_words

A = TypeVar("A", bound=Attribute)
_LONGEST_QUOTE = 70


@dataclass(frozen=True, slots=True)
class Doubt:
    """Why a test is not just what the words say. It holds for `more` people than they do, `fewer`, or `other` ones."""

    holds_for: Literal["more", "fewer", "other"]
    why: str

    def effect(self, wanted: bool) -> Effect:
        """On the cohort, where what is tested is `wanted` or bars."""
        if self.holds_for == "other":
            return "either"
        return "widens" if (self.holds_for == "more") == wanted else "narrows"


class NotComputableError(Exception):
    """No record can answer this part of a criterion. The message says why."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Sought:
    """What a leaf says of its entity. `unmet` gives each qualifier's words that are none of its `attributes`."""

    criterion: Criterion
    leaf: Logic
    entity: Entity
    value: Value | None
    attributes: tuple[Attribute, ...]
    unmet: dict[Span, list[Span]]

    def said(self, kind: type[A]) -> list[A]:
        return [attribute for attribute in self.attributes if isinstance(attribute, kind)]


class TrialIndex:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.entities = {entity.id: entity for entity in document.entities}
        self.diagnoses = [e for e in document.entities if (e.role, e.type) == ("required", "Condition")]
        self._tagged_qualifiers = qualifiers_of(document)
        # Under None are the allowances, which name no rule that they are an exception to.
        self.exemptions: dict[str | None, list[Exemption]] = defaultdict(list)
        self.planned = {entity for c in document.criteria for plan in c.plans for entity in plan.entities}
        self._attributes: dict[str, list[Attribute]] = defaultdict(list)
        for c in document.criteria:
            for attribute in (*c.windows, *c.durations, *c.counts, *c.doses, *c.results):
                for entity in attribute.entities:
                    self._attributes[entity].append(attribute)
            for exemption in c.exemptions:
                for of in exemption.of or (None,):
                    self.exemptions[of].append(exemption)

    @cached_property
    def other_words(self) -> dict[Span | None, tuple[list[str], list[str]]]:
        """By a leaf's span: other words for its thing, and examples of it. Only the form has these."""
        found: dict[Span | None, tuple[list[str], list[str]]] = {}
        for family in families_of(self.document):
            with suppress(InputError):  # The logic stands by itself if its form was edited by hand.
                found |= {span: (same, like) for span, same, like in other_words(self.document, family)}
        return found

    def tagged_qualifiers(self, entity_id: str) -> set[Span]:
        return {span for tagged in self._tagged_qualifiers.get(entity_id, ()) for span in tagged.spans}

    def sought(self, criterion: Criterion, leaf: Logic, entity: Entity) -> Sought:
        """A time or result counts only where it is all of its qualifier: "not treated for a year" is no duration."""
        value = None if leaf.value is None else criterion.values[leaf.value]
        attributes, qualifiers = self._attributes[entity.id], set(leaf.qualifiers)
        if criterion.confidence is None:  # A tree that was stored before there were forms leaves them to the tagger.
            qualifiers |= self.tagged_qualifiers(entity.id)
        met = [*entity.spans, *(extent_of(attribute) for attribute in (*attributes, value) if attribute)]
        words = {q: [w for w in restricting_words(self.document.text, q) if not is_in(w, met)] for q in qualifiers}
        unmet = {qualifier: left for qualifier, left in sorted(words.items()) if left}
        own = tuple(a for a in attributes if isinstance(a, Count | Dose) or not is_in((a.start, a.end), unmet))
        return Sought(criterion=criterion, leaf=leaf, entity=entity, value=value, attributes=own, unmet=unmet)

    def quote(self, *parts: Span | Attribute) -> str:
        spans = ((part.start, part.end) if isinstance(part, Attribute) else part for part in parts)
        return f"“{shortened(text_of(self.document, spans), _LONGEST_QUOTE)}”"


def extent_of(attribute: Attribute) -> Span:
    reference = attribute.reference_span if isinstance(attribute, Window | Duration) else None
    ends = (attribute.start, attribute.end, *(reference or ()))
    return min(ends), max(ends)


def is_in(span: Span, others: Iterable[Span]) -> bool:
    return any(start <= span[0] and span[1] <= end for start, end in others)


def is_chosen(entity: Entity) -> bool:
    """A person gave it its concept or its role."""
    return "concepts" in entity.corrected or "role" in entity.corrected


def is_reviewed(criterion: Criterion) -> bool:
    """A person set its reading, or accepted it."""
    return criterion.reader == "person" or criterion.confidence == 1


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def is_sound(document: Document) -> bool:
    """Whether the logic points at things that are there. It may have been edited by hand."""
    entities = {None, *(entity.id for entity in document.entities)}
    children = {"not": (1,), "if": (2, 3)}
    return all(
        node.entity in entities
        and len(node.children) in children.get(node.op, (len(node.children),))
        and all(
            index is None or 0 <= index < len(indexed)
            for index, indexed in (
                (node.value, criterion.values),
                (node.duration, criterion.durations),
                (node.criterion, document.criteria),
            )
        )
        for criterion in document.criteria
        for node in _nodes(criterion.logic)
    )


def _nodes(logic: Logic | None) -> Iterator[Logic]:
    if logic:
        yield logic
        for child in logic.children:
            yield from _nodes(child)
