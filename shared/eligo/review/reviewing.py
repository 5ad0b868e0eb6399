"""The one engine for corrections: an annotated trial, and the edits that people make to it."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import msgspec

from eligo.categories.builtin import NONE
from eligo.core.errors import ConflictError, InputError, NotFoundError
from eligo.documents.document import Document
from eligo.documents.entity import Entity, Role
from eligo.documents.span import Span
from eligo.meaning.families import Family, families_of
from eligo.meaning.fields.naming import DESCRIBING
from eligo.meaning.forms.parsing import parse_form
from eligo.meaning.forms.printing import print_form
from eligo.meaning.forms.types import Form
from eligo.meaning.interpreting import Meaning, meaning_of
from eligo.review import cutting
from eligo.review.applying import corrected
from eligo.review.corrections import Correction, Corrections, Edit, EntityCorrection
from eligo.review.entity_edits import emptied, placed, too_wide, unnamed, with_roles_on, without
from eligo.review.outline import sure

State = dict[Span, Correction]


@dataclass(frozen=True)
class Review:
    """`original` is the model's output, which never changes. Indexes are those of `document`."""

    original: Document
    corrections: Corrections = field(default_factory=Corrections)

    @cached_property
    def document(self) -> Document:
        return corrected(self.original, self.corrections)

    @cached_property
    def _state(self) -> Mapping[Span, Correction]:
        return {own.span: own for own in self.corrections.criteria}

    @cached_property
    def _families(self) -> Mapping[int, Family]:
        return {index: family for family in families_of(self.document) for index in family.criteria}

    def correction(self, index: int) -> Correction:
        """An empty one if nobody has touched the criterion."""
        if not 0 <= index < len(self.document.criteria):
            raise NotFoundError(f"{self.original.id} has no criterion {index + 1}.")
        own = self.document.criteria[index]
        return self._state.get((own.start, own.end)) or Correction(start=own.start, end=own.end)

    def revision(self, index: int) -> str:
        """Changes whenever the criterion does. It begins with the criterion's offset, which outlasts its number."""
        own = self.correction(index)
        return f"{own.start}-{hashlib.sha256(msgspec.json.encode(own)).hexdigest()[:12]}"

    def meaning(self, index: int) -> tuple[Meaning, int]:
        """That of the criterion's family, and the criterion's line in it."""
        self.correction(index)
        family = self._families[index]
        return meaning_of(self.document, family), family.criteria.index(index)

    def revised(self, *edits: Edit, author: str = "", at: float = 0.0) -> "Review":
        """Raises `InputError` for an edit that does not fit, and `ConflictError` for one that comes too late."""
        batch = _Batch(self, author, at)
        for edit in edits:
            batch.make(edit)
        review = batch.flushed()
        review.document  # noqa: B018 (A form that cannot be applied is refused now.)
        return review

    def unaccepted(self) -> "Review":
        """The same corrections, with nobody's word for the whole of any rule."""
        return _review(self.original, {own.span: replace(own, accepted=False) for own in self.corrections.criteria})

    def replaced(self, old: tuple[Correction, ...], new: tuple[Correction, ...]) -> "Review":
        """With `new` in the place of `old`, as long as nobody has changed those criteria since. This undoes an edit."""
        kept = [own for own in self.corrections.criteria if own not in old]
        touched = any(a.start < b.end and b.start < a.end for a in kept for b in new)
        if touched or len(kept) + len(old) != len(self.corrections.criteria):
            raise ConflictError("The criterion has been changed again since. Undo that change first.")
        return _review(self.original, {own.span: own for own in (*kept, *new)}).revised()


def edited(document: Document, *edits: Edit) -> Document:
    """For edits that are not to be stored."""
    return Review(document).revised(*edits).document


def _review(original: Document, state: State) -> Review:
    own = (state[span] for span in sorted(state) if state[span].changed or state[span].accepted)
    return Review(original, Corrections(criteria=tuple(own)))


class _Batch:
    """Edits to different families do not bear on each other, so the document is worked out once for all of them."""

    def __init__(self, review: Review, author: str, at: float) -> None:
        self._review, self._author, self._at = review, author, at
        self._state: State = dict(review._state)
        self._touched: set[int] = set()

    def flushed(self) -> Review:
        if self._touched:
            self._review, self._touched = _review(self._review.original, self._state), set()
        return self._review

    def make(self, edit: Edit) -> None:
        index = edit.criterion
        if index in self._touched:
            self.flushed()
        if edit.revision not in (None, self._review.revision(index)):
            author = self._review.correction(index).author
            raise ConflictError(f"{author or 'Somebody'} has changed criterion {index + 1} since you opened it.")
        if edit.reset:
            index = self._reset(index)
        self._correct(index, edit)
        if edit.split is not None:
            self._cut(cutting.halves(self._review.original, self.flushed().document.criteria[index], edit.split))
        elif edit.join:
            self._cut(cutting.joined(self.flushed().document, index))

    def _set(self, index: int, **fields: object) -> None:
        own = self._review.correction(index)
        own = self._state.get(own.span, own)
        if (new := replace(own, **fields)) != own:  # type: ignore[arg-type]
            self._state[own.span] = replace(new, author=self._author, at=self._at)
            self._touched.update(self._review._families[index].criteria)

    def _reset(self, index: int) -> int:
        """Where criteria were split or joined, all whose forms name each other go back together."""
        review = self.flushed()
        start, end = own = review.correction(index).span
        groups = [span for document in (review.original, review.document) for span in _groups(document)]
        for _ in range(2):
            for low, high in sorted(groups) + sorted(groups, reverse=True):
                if low < end and start < high:
                    start, end = min(start, low), max(end, high)
        within = [span for span in self._state if start <= span[0] < end]
        known = {(criterion.start, criterion.end) for criterion in review.original.criteria}
        for span in [own] if known.issuperset(within) else within:
            self._state.pop(span, None)
        self._touched.add(index)
        return cutting.index_at(self.flushed().document, own[0])

    def _correct(self, index: int, edit: Edit) -> None:
        meaning, line = self._review.meaning(index)
        family, forms, own = meaning.family, list(meaning.forms), self._review.correction(index)
        accepted = [at for at, own in enumerate(meaning.passage.lines) if edit.accept and line in own.path]
        for at in accepted:
            forms[at] = sure(forms[at])
        if edit.form is not None:
            forms[line] = parse_form(edit.form, meaning.passage, line)
        if forms[line] != meaning.forms[line]:  # Roles follow from the new form.
            self._set(index, entities=tuple(replace(change, role=None) for change in own.entities))
            self._narrow(index, meaning, meaning.forms[line], forms[line])
        forms = self._with_entities(index, edit, replace(meaning, forms=forms))
        if edit.categories:
            self._set(index, categories=edit.categories)
            forms[line] = emptied(forms[line]) if edit.categories[0].id == NONE else forms[line]
        elif forms[line] != emptied(forms[line]) and [c.id for c in own.categories or ()] == [NONE]:
            self._set(index, categories=None)
        for at, form in enumerate(forms):
            if form != meaning.forms[at]:
                self._set(family.criteria[at], form=print_form(form, meaning.passage, at), accepted=True)
            elif at in accepted:
                self._set(family.criteria[at], accepted=True)

    def _narrow(self, index: int, meaning: Meaning, old: Form, new: Form) -> None:
        family, own = meaning.family, self._review.correction(index)
        entities = [family.in_passage(e) for e in self._review.document.entities if e.criterion == index]
        for entity_id, name in too_wide(old, new, entities, meaning.passage).items():
            spans = tuple(map(family.to_source, name))
            if own.start <= spans[0][0] and spans[-1][1] <= own.end:
                self._store(index, EntityCorrection(id=entity_id, spans=spans))

    def _with_entities(self, index: int, edit: Edit, meaning: Meaning) -> list[Form]:
        """Store the changes to entities, and give the forms that follow from them."""
        before = {e.id: e for e in self._review.document.entities if e.criterion in meaning.family.criteria}
        roles: dict[Entity, Role] = {}
        removed, retyped = [], []
        for change in edit.entities:
            entity = placed(self._store(index, change), meaning)
            if not entity.spans:
                raise InputError("An entity needs at least one word.")
            if change.removed:
                removed.append(entity)
            elif entity.type in DESCRIBING and entity.id in before and change.type:
                retyped.append(placed(before[entity.id], meaning))
            elif change.role not in (None, entity.role) and change.role and entity.type not in DESCRIBING:
                roles[entity] = change.role
        gone = {entity.id for entity in (*removed, *retyped)}
        kept = [placed(entity, meaning) for entity in before.values() if entity.id not in gone]
        forms = [unnamed(without(form, removed, kept, meaning.passage), retyped, kept) for form in meaning.forms]
        return with_roles_on(meaning.family.criteria.index(index), forms, roles)

    def _store(self, index: int, change: EntityCorrection) -> Entity:
        """Gives the entity that is changed, with its new spans and type and its old role."""
        review, own = self._review, self._review.correction(index)
        stored = list(self._state.get(own.span, own).entities)
        known = [e for e in (*review.document.entities, *review.original.entities) if own.start <= e.start < own.end]
        if change.id:
            found = [entity for entity in known if entity.id == change.id]
        else:
            found = [e for e in review.document.entities if e.spans == change.spans]
            found.sort(key=lambda entity: entity.type != change.type)
        if not found and (change.id or change.removed or not change.spans):
            raise InputError(f"Criterion {index + 1} has no entity {change.id or 'there'}.")
        entity = found[0] if found else Entity(type="Observation", spans=change.spans, criterion=index)
        entity = replace(entity, spans=change.spans or entity.spans, type=change.type or entity.type, criterion=index)
        edges = [own.start, *(edge for span in entity.spans for edge in span), own.end]
        if edges != sorted(edges) or any(start == end for start, end in entity.spans):
            raise InputError(f"An entity's spans must be in order, and within its criterion ({own.start}-{own.end}).")
        model = next((e for e in review.original.entities if found and e.id == entity.id), None)
        spans = found[0].spans if found else None
        same = [old for old in stored if (old.id == model.id if model else not old.id and old.spans == spans)]
        old = same[0] if same else EntityCorrection()
        new = EntityCorrection(
            id=model.id if model else "",
            spans=entity.spans,
            type=None if model and model.type == entity.type else entity.type,
            role=change.role or old.role,
            concepts=old.concepts if change.concepts is None else change.concepts,
            removed=change.removed,
        )
        needed = new != EntityCorrection(id=model.id, spans=model.spans) if model else not change.removed
        self._set(index, entities=(*(other for other in stored if other not in same), *[new] * needed))
        return entity

    def _cut(self, spans: list[Span]) -> None:
        document, (start, end) = self._review.document, (spans[0][0], spans[-1][1])
        old = [self._state.pop(span) for span in sorted(self._state) if start <= span[0] < end]
        for low, high in spans:
            changes = (change for own in old for change in own.entities)
            self._state[low, high] = Correction(
                start=low,
                end=high,
                categories=next((own.categories for own in old if own.categories), None),
                entities=tuple(
                    replace(c, role=None) for c in changes if low <= c.spans[0][0] and c.spans[-1][1] <= high
                ),
            )
        cut = cutting.laid_out(self._review.original, self._state)
        for span, form in cutting.carried_forms(document, cut):
            own = self._state.get(span) or Correction(start=span[0], end=span[1])
            self._state[span] = replace(own, form=form, accepted=False, author=self._author, at=self._at)
        self._touched.add(0)
        self.flushed()


def _groups(document: Document) -> Iterator[Span]:
    """The stretch from each criterion's parent, or from the one that takes it in, to its own end."""
    for own in document.criteria:
        above = (document.criteria[at].start for at in (own.parent, own.part_of) if at is not None)
        yield min(above, default=own.start), own.end
