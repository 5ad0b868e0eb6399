"""A person's corrections to entities, as changes to the forms that name them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from eligo.documents.corrections import Corrections
from eligo.documents.document import Document
from eligo.documents.entity import Entity, Role
from eligo.meaning.families import Family, families_of
from eligo.meaning.fields.naming import overlap
from eligo.meaning.forms.types import Ask, Form, Has, Leaf, Not, Unsure, all_of, negation, places, rewrite
from eligo.meaning.interpreting import Meaning, interpret, meaning_of


def corrected(document: Document, changes: Corrections) -> Document:
    """The model's document with the changes made, and all that follows from them."""
    touched = {entity.criterion for entity in document.entities if entity.id in changes.entities}
    families = (
        [family for family in families_of(document) if not touched.isdisjoint(family.criteria)] if touched else []
    )
    meanings = [_changed(document, family, changes) for family in families]
    return interpret(changes.applied(document), meanings) if meanings else changes.applied(document)


def _changed(document: Document, family: Family, changes: Corrections) -> Meaning:
    meaning = meaning_of(document, family)
    own = [
        family.in_passage(e) for e in document.entities if e.criterion in family.criteria and e.id in changes.entities
    ]
    forms = []
    for line, form in enumerate(meaning.forms):
        entities = [entity for entity in own if entity.criterion == line]
        removed = [entity for entity in entities if changes.entities[entity.id].removed]
        roles = {e: role for e in entities if (role := changes.entities[e.id].role) not in (None, e.role) and role}
        form = rewrite(form, lambda leaf, gone=removed: _unnamed(leaf, gone))  # type: ignore[misc]
        forms.append(with_roles(form, {e: role for e, role in roles.items() if e not in removed}))
    return replace(meaning, forms=forms)


def _names(leaf: Leaf, entity: Entity) -> bool:
    return (
        isinstance(leaf, Has)
        and overlap(leaf.name[-1:], entity.spans[-1:]) > 0
        and overlap(leaf.name[:1], entity.spans) > 0
    )


def _unnamed(leaf: Leaf, removed: list[Entity]) -> Form:
    """Words whose entity was removed still ask something, which is left to a person."""
    return Ask(leaf.name) if isinstance(leaf, Has) and any(_names(leaf, entity) for entity in removed) else leaf


def with_roles(form: Form, roles: Mapping[Entity, Role]) -> Form:
    """The form in which each entity, given with the passage's offsets, has its new role.

    Where all of a form's things are turned round together, so is the form. Otherwise each is tested by itself.
    """
    if not roles:
        return form
    given = [(place, next((r for e, r in roles.items() if _names(place.leaf, e)), None)) for place in places(form)]
    if given and all(role == ("required" if place.wanted else "forbidden") for place, role in given):
        return all_of([form.form if isinstance(form, Unsure) else form, *_apart(form, roles, new_only=True)])
    if given and all(role == ("forbidden" if place.wanted else "required") and not place.test for place, role in given):
        return all_of([negation(form.form if isinstance(form, Unsure) else form), *_apart(form, roles, new_only=True)])

    def left(leaf: Leaf) -> Form | None:
        named = next((role for entity, role in roles.items() if _names(leaf, entity)), None)
        if isinstance(leaf, Ask) and any(
            overlap(leaf.words, entity.spans) == overlap(leaf.words, leaf.words) for entity in roles
        ):
            return None
        return leaf if named is None else Unsure(leaf) if named == "unclear" else None

    return all_of([rewrite(form, left), *_apart(form, roles, new_only=False)])


def _apart(form: Form, roles: Mapping[Entity, Role], *, new_only: bool) -> Iterator[Form]:
    """A test for each entity that is now required or forbidden, with what its leaf said of it."""
    for entity, role in roles.items():
        own = [place.leaf for place in places(form) if _names(place.leaf, entity)]
        if role in ("required", "forbidden") and not (own and new_only):
            leaf = own[0] if own else Has(entity.spans)
            yield leaf if role == "required" else Not(leaf)
