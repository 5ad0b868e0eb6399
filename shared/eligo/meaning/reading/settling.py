"""A guess as it is reported: each line's form and confidence, and what is negated, planned or another's."""

from collections.abc import Sequence

import numpy as np

from eligo.core.frozen import revised
from eligo.core.records import Record
from eligo.documents.entity import Entity
from eligo.documents.span import Span
from eligo.meaning.forms.binding import distance
from eligo.meaning.forms.types import TRUE, Ask, Form, Item, Unsure, all_of
from eligo.meaning.passage import Passage
from eligo.meaning.reading.confidence import Trust
from eligo.meaning.reading.decoding import Guess
from eligo.meaning.reading.layout import SUBJECTS, TRAITS
from eligo.meaning.vocabulary.cues import NEGATING, PLANNING, PREDICATES

# Outside Inclusion and Exclusion, a text that does not say so itself is as likely a bar as a demand.
SECTION_UNKNOWN = 0.5
# A confidence of 1 says that a person has accepted the criterion.
HIGHEST_CONFIDENCE = 0.999
_EXPLICIT = PREDICATES | {"no", "absent"}


class Settled(Record, frozen=True):
    """By line. A lead-in's confidence is that it and all its items are right."""

    forms: Sequence[Form]
    confidences: Sequence[float]


def settle(passage: Passage, guess: Guess | None, trust: Trust) -> Settled:
    if guess is None:
        return _unread(passage)
    forms, confidences = list(guess.forms), []
    for index, own in enumerate(guess.doubts):
        nested = [other for other, line in enumerate(passage.lines) if index in line.path]
        confidences.append(trust.exact.chance(guess.doubts[nested].sum(0) if len(nested) > 1 else own))
        if forms[index] != TRUE and not trust.applies(own):
            forms[index] = Unsure(forms[index])
    if passage.section == "unknown":
        confidences = [confidence * SECTION_UNKNOWN for confidence in confidences]
        if guess.forms[0] != TRUE and not any(cue.kind in _EXPLICIT for cue in passage.cues_of(passage.lines[0])):
            forms[0] = Unsure(guess.forms[0])
    return Settled(forms, [round(min(confidence, HIGHEST_CONFIDENCE), 3) for confidence in confidences])


def _unread(passage: Passage) -> Settled:
    """A passage that is too long to be read as one is left whole to a person."""
    forms: list[Form] = []
    for index, line in enumerate(passage.lines):
        own = [Ask((passage.words.span(line.first, line.stop),))] if line.stop > line.first else []
        form = all_of([*own, *(Item(number + 1) for number in range(len(passage.items(index))))])
        forms.append(form if form == TRUE else Unsure(form))
    return Settled(forms, [float(not len(passage.words))] * len(forms))


def with_traits(entity: Entity, passage: Passage, guess: Guess) -> Entity:
    """The entity, in the passage's offsets, with what the network says of its words and a cue bears out."""
    first, stop = passage.words.within(*entity.spans[-1])
    if guess.marked.isdisjoint(range(first, stop)):
        return entity
    # An entity may take in the cue that follows it, as "HIV negative" does. The cue's own words are never negated.
    stop = next((c.first for c in passage.cues if first < c.first < c.stop == stop and c.kind in NEGATING), stop)
    negated, planned, subject = (guess.words[name][first:stop].sum(0).argmax() for name in TRAITS)
    if not (negated or planned or subject):
        return entity
    negation = _cue(entity, passage, NEGATING) if negated else None
    other = _cue(entity, passage, frozenset({SUBJECTS[subject]})) if subject else None
    return revised(
        entity,
        negated=negation is not None,
        negation_cue=negation,
        planned=bool(planned and _cue(entity, passage, PLANNING)),
        subject=SUBJECTS[subject if other else np.intp(0)],
        subject_cue=other,
    )


def _cue(entity: Entity, passage: Passage, kinds: frozenset[str]) -> Span | None:
    """The nearest in the entity's line or its lead-ins."""
    lines = (passage.lines[index] for index in passage.lines[entity.criterion or 0].path)
    spans = [passage.span(cue) for line in lines for cue in passage.cues_of(line) if cue.kind in kinds]
    return min(spans, key=lambda span: distance((span,), (entity.start, entity.end)), default=None)
