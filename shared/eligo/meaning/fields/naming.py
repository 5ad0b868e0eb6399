"""The entity that stands for each thing of a form."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from eligo.core.frozen import revised
from eligo.documents.entity import Entity
from eligo.meaning.forms.types import Form, Has, Phrase, phrases, places
from eligo.meaning.passage import Passage

# Chia's types that only describe another entity. Any other type, a site's own included, can name a thing.
DESCRIBING = frozenset({"Value", "Temporal", "Reference_point", "Qualifier", "Multiplier", "Negation", "Mood"})


def overlap(one: Phrase, other: Phrase) -> int:
    """In characters."""
    if one == other and len(one) == 1:
        return one[0][1] - one[0][0]
    if one[-1][1] <= other[0][0] or other[-1][1] <= one[0][0]:
        return 0
    shared = 0
    for a, b in one:
        for c, d in other:
            if a < d and c < b:
                shared += min(b, d) - max(a, c)
    return shared


def length(phrase: Phrase) -> int:
    return phrase[0][1] - phrase[0][0] if len(phrase) == 1 else sum(end - start for start, end in phrase)


def likeness(one: Phrase, other: Phrase) -> float:
    shared = overlap(one, other)
    return shared and shared / (length(one) + length(other) - shared)


def thing_of(leaf: Has) -> Has:
    """Leaves that differ in their value alone are of one thing."""
    return replace(leaf, value=None) if leaf.value else leaf


def name_things(
    forms: Iterable[Form], entities: Sequence[Entity], passage: Passage
) -> tuple[dict[Has, int], list[Entity]]:
    """The index of each thing's entity, and the entities with any that had to be added. Offsets are the passage's.

    Windows, doses and exemptions are said of an entity and not of a leaf, so no two things share one. None is added
    for a guess that is `unsure`.
    """
    tested = [place for form in forms for place in places(form)]
    had = [(place.leaf, place.unsure) for place in tested if isinstance(place.leaf, Has)]
    if not had:
        return {}, list(entities)
    applied = {thing_of(leaf) for leaf, unsure in had if not unsure}
    quoted = {(part, phrase) for place in tested for part, phrase in phrases(place.leaf)}
    valued = {leaf.name for leaf, _ in had if leaf.value}
    named: dict[Has, int] = {}
    known = list(entities)
    for thing in dict.fromkeys(thing_of(leaf) for leaf, _ in had):
        start, end = thing.name[0][0], thing.name[-1][1]
        near = [(at, e.spans) for at, e in enumerate(known) if e.spans[0][0] < end and start < e.spans[-1][1]]
        touching = sorted([(-like, at) for at, spans in near if (like := likeness(spans, thing.name))])
        fitting = [at for like, at in touching if _stands_for(known[at], thing.name, -like, quoted)]
        if free := [at for at in fitting if at not in named.values() and known[at].spans == known[fitting[0]].spans]:
            named[thing] = free[0]
        elif thing in applied:
            models = (known[at] for _, at in touching if known[at].type not in DESCRIBING)
            added = known[fitting[0]] if fitting else _new(thing.name, next(models, None), valued=thing.name in valued)
            named[thing] = len(known)
            known.append(revised(added, id="", criterion=passage.line_at(added.start)))
    return named, known


def _stands_for(entity: Entity, name: Phrase, like: float, quoted: Iterable[tuple[str, Phrase]]) -> bool:
    """It is more like this name than like any other phrase of the form, and takes in no other thing or exception."""
    if entity.type in DESCRIBING:
        return False
    start, end = entity.start, entity.end
    for part, phrase in quoted:
        if (
            phrase[0][0] < end
            and start < phrase[-1][1]
            and phrase != name
            and (shared := overlap(entity.spans, phrase))
        ):
            swallowed = part in ("name", "but") and shared > overlap(name, phrase) and shared == length(phrase)
            if swallowed or likeness(entity.spans, phrase) >= like:
                return False
    return True


def _new(name: Phrase, touching: Entity | None, *, valued: bool) -> Entity:
    if touching:
        return revised(touching, spans=name, score=None, concepts=(), semantic_type=None, corrected=())
    return Entity(type="Measurement" if valued else "Observation", spans=name)
