"""What giving an entity another role, or removing it, does to a form. Offsets are the passage's."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from eligo.documents.entity import Entity, Role
from eligo.meaning.fields.naming import DESCRIBING, length, likeness, name_things, overlap
from eligo.meaning.forms import binding
from eligo.meaning.forms.types import (
    Age,
    Ask,
    Form,
    Has,
    Item,
    Leaf,
    Not,
    OfSex,
    Phrase,
    Unsure,
    all_of,
    any_of,
    leaves,
    negation,
    places,
    rewrite,
)
from eligo.meaning.interpreting import Meaning
from eligo.meaning.passage import Passage
from eligo.meaning.quantities.amount import Amount
from eligo.meaning.vocabulary.cues import SEXES
from eligo.meaning.vocabulary.time import AGE_WORDS

# An entity stands for a phrase when they share this much of their characters.
_ALIKE = 0.5


def names(leaf: Leaf, entity: Entity) -> bool:
    """In "liver or kidney failure" the things share their last word, and in "cancer of lung or skin" their first."""
    if isinstance(leaf, Age | OfSex):
        words = entity.text.lower().split() if entity.type == "Person" else []
        return leaf.sex in map(SEXES.get, words) if isinstance(leaf, OfSex) else not AGE_WORDS.isdisjoint(words)
    return (
        isinstance(leaf, Has)
        and entity.type not in DESCRIBING
        and overlap(leaf.name[-1:], entity.spans[-1:]) > 0
        and overlap(leaf.name[:1], entity.spans) > 0
        and all(overlap(leaf.name, (span,)) for span in entity.spans)
    )


def named_by(leaf: Has, entities: Iterable[Entity]) -> Entity | None:
    named = (entity for entity in entities if names(leaf, entity))
    return max(named, key=lambda entity: likeness(entity.spans, leaf.name), default=None)


def placed(entity: Entity, meaning: Meaning) -> Entity:
    """With the passage's offsets, and whole words. It has no spans if it has no words."""
    words = meaning.passage.words
    found = (words.within(*span) for span in meaning.family.in_passage(entity).spans)
    return replace(entity, spans=tuple(words.span(first, stop) for first, stop in found if first < stop))


def emptied(form: Form) -> Form:
    """A line that is no criterion asks nothing itself. "One of the following" still says how its items are joined."""
    return rewrite(form, lambda leaf: leaf if isinstance(leaf, Item) else None)


def unnamed(form: Form, retyped: Sequence[Entity], kept: Sequence[Entity]) -> Form:
    """Things that are `retyped` as qualifiers, values and the like are no longer looked for in records."""

    def changed(leaf: Leaf) -> Form:
        return Ask(leaf.name) if isinstance(leaf, Has) and named_by(leaf, (*kept, *retyped)) in retyped else leaf

    return rewrite(form, changed) if retyped else form


def too_wide(old: Form, new: Form, entities: Sequence[Entity], passage: Passage) -> dict[str, Phrase]:
    """By id, a new name for each entity that would keep words in the rule which a person left out: "[mild rash]"."""
    before = {(leaf.name, leaf.only) for leaf in leaves(old) if isinstance(leaf, Has)}
    found = {}
    for thing, at in name_things([new], entities, passage)[0].items():
        if at < len(entities) and (thing.name, thing.only) not in before:
            said, spans = (thing.name, *thing.only, *thing.same), entities[at].spans
            own = (
                n for span in spans for n in range(*passage.words.within(*span)) if passage.words.folded[n].isalnum()
            )
            if any(not any(overlap((passage.words.span(n, n + 1),), phrase) for phrase in said) for n in own):
                found[entities[at].id] = thing.name
    return found


def without(form: Form, removed: Sequence[Entity], kept: Sequence[Entity], passage: Passage) -> Form:
    """The words of a removed thing still ask something, which is left to a person. So does a test without its limit."""

    def is_removed(amount: Amount | None) -> bool:
        said = (entity for entity in removed if entity.type in DESCRIBING)
        return amount is not None and any(overlap(entity.spans, (passage.span(amount),)) for entity in said)

    def left(phrases: tuple[Phrase, ...]) -> tuple[Phrase, ...]:
        return tuple(phrase for phrase in phrases if all(likeness(e.spans, phrase) < _ALIKE for e in removed))

    def changed(leaf: Leaf) -> Form:
        if isinstance(leaf, Age):
            gone = next(filter(is_removed, binding.age_amounts(passage, leaf.years)), None)
            return Ask((passage.span(gone),)) if gone else leaf
        if not isinstance(leaf, Has):
            return leaf
        entity = named_by(leaf, (*kept, *removed))
        values = binding.value_amounts(passage, leaf.value) if leaf.value else ()
        times = binding.time_amounts(passage, leaf.within) if leaf.within else ()
        unbounded = is_removed(binding.nearest(passage, leaf.name, values))
        if entity in removed or (unbounded and entity and entity.type == "Measurement"):
            return Ask(leaf.name)
        return replace(
            leaf,
            value=None if unbounded else leaf.value,
            within=None if is_removed(binding.nearest(passage, leaf.name, times)) else leaf.within,
            only=left(leaf.only),
            but=left(leaf.but),
            like=left(leaf.like),
            same=left(leaf.same),
        )

    return rewrite(form, changed) if removed else form


def with_roles_on(line: int, forms: Sequence[Form], roles: Mapping[Entity, Role]) -> list[Form]:
    """The roles of a line's entities, in each of a family's forms that names them, or else in the line's own."""
    naming = {e: [at for at, f in enumerate(forms) if any(names(leaf, e) for leaf in leaves(f))] for e in roles}
    return [
        with_roles(f, {e: r for e, r in roles.items() if at in (naming[e] or [line])}) for at, f in enumerate(forms)
    ]


def with_roles(form: Form, roles: Mapping[Entity, Role]) -> Form:
    """Where all of a form's things are turned round together, so is the form. Otherwise each is tested by itself."""
    if not roles:
        return form
    given = [(place, next((r for e, r in roles.items() if names(place.leaf, e)), None)) for place in places(form)]
    if given and all(role == ("required" if place.wanted else "forbidden") for place, role in given):
        return all_of([form.form if isinstance(form, Unsure) else form, *_apart(form, roles, new_only=True)])
    if given and all(role == ("forbidden" if place.wanted else "required") and not place.test for place, role in given):
        return all_of([negation(form.form if isinstance(form, Unsure) else form), *_apart(form, roles, new_only=True)])

    def role_at(phrase: Phrase) -> Role | None:
        return next((role for entity, role in roles.items() if likeness(entity.spans, phrase) >= _ALIKE), None)

    def left(leaf: Leaf) -> Form | None:
        settled = (entity for entity, role in roles.items() if role != "unclear")
        if isinstance(leaf, Ask) and any(overlap(leaf.words, entity.spans) == length(leaf.words) for entity in settled):
            return None
        if named := next((role for entity, role in roles.items() if names(leaf, entity)), None):
            return Unsure(leaf) if named == "unclear" else None
        if isinstance(leaf, Has) and (spared := tuple(p for p in leaf.like if role_at(p) == "allowed")):
            return replace(leaf, like=tuple(p for p in leaf.like if p not in spared), but=leaf.but + spared)
        return leaf

    return all_of([rewrite(form, left), *_apart(form, roles, new_only=False)])


def _apart(form: Form, roles: Mapping[Entity, Role], *, new_only: bool) -> Iterator[Form]:
    """A test for each entity that is now required or forbidden, with what its leaves said of it."""
    for entity, role in roles.items():
        own = dict.fromkeys(leaf for leaf in leaves(form) if names(leaf, entity))
        if role in ("required", "forbidden") and not (own and new_only):
            recorded = entity.subject == "candidate" and not entity.planned
            having = any_of(own) if own else Has(entity.spans) if recorded else Ask(entity.spans)
            yield having if role == "required" else Not(having)
