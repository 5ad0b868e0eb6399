"""What having each entity means for a candidate, by where it stands in the form."""

from itertools import islice

from eligo.documents.entity import Entity, Role
from eligo.documents.span import Span
from eligo.meaning.cues import Cue
from eligo.meaning.fields.naming import length, overlap
from eligo.meaning.fields.scene import Quotation, Scene, extent
from eligo.meaning.forms.binding import distance
from eligo.meaning.forms.types import Age, Has, OfSex, Place
from eligo.meaning.vocabulary.cues import ALLOWANCES, EXCEPTIONS, NEGATING, PREDICATES

_SETTING_APART = EXCEPTIONS | {"optional"}
SPARING = ALLOWANCES | _SETTING_APART
_STATING = PREDICATES - ALLOWANCES
_TURNING = _STATING | NEGATING | EXCEPTIONS
_GOVERNING = SPARING | NEGATING
OPPOSITE: dict[Role, Role] = {"required": "forbidden", "forbidden": "required"}
_SECTION_ROLES: dict[str, Role] = {"inclusion": "required", "exclusion": "forbidden"}
_ORDER = ("name", "but", "like", "same", "only", "ask")


def role_of(scene: Scene, entity: Entity, *, untested: Role | None = None) -> tuple[Role, Span | None]:
    """The role and its cue. `untested` is the role of whatever the form does not quote, if that is known."""
    quotation = _quotation(scene, entity)
    if quotation is None:
        role = untested or _untested(scene, entity)
    elif quotation.place.unsure and (scene.passage.section == "unknown" or quotation.part == "ask"):
        return "unclear", None
    else:
        role = _quoted(scene, entity, quotation)
    plain = role == _SECTION_ROLES.get(scene.passage.section)
    kinds = SPARING if role == "allowed" else _STATING if plain else _TURNING
    if role == "unclear" or scene.cue_kinds.isdisjoint(kinds):
        return role, None
    cue = nearest_cue(scene, extent(entity.spans), scene.cues(entity.start, kinds))
    return role, scene.source(scene.passage.span(cue)) if cue else None


def nearest_cue(scene: Scene, span: Span, cues: list[Cue]) -> Cue | None:
    return min(cues, key=lambda cue: distance((scene.passage.span(cue),), span)) if cues else None


def _quotation(scene: Scene, entity: Entity) -> Quotation | None:
    """The phrase that holds most of the entity. A thing that is both tested for and required counts as required."""
    held = [(shared, q) for q in scene.quotations(entity.criterion or 0) if (shared := overlap(q.phrase, entity.spans))]
    if len(held) < 2:
        return held[0][1] if held else None

    def rank(pair: tuple[int, Quotation]) -> tuple[bool, bool, int, bool, int]:
        shared, (part, place) = pair[0], (pair[1].part, pair[1].place)
        own = part == "name" and isinstance(place.leaf, Has) and scene.entity_of(place.leaf) is entity
        return (
            not own,
            2 * shared < min(length(entity.spans), length(pair[1].phrase)),
            _ORDER.index(part),
            place.test,
            -shared,
        )

    return min(held, key=rank)[1]


def _of_leaf(scene: Scene, place: Place, entity: Entity) -> Role:
    """ "4 weeks since surgery" allows the surgery, where "no surgery for 4 weeks" forbids it."""
    amount = scene.time_amount(place.leaf) if isinstance(place.leaf, Has) else None
    washout = amount is not None and amount.sort != "window" and amount.high is None
    if place.test or (washout and not place.wanted and not entity.negated and scene.passage.section != "exclusion"):
        return "allowed"
    return "required" if place.wanted else "forbidden"


def _quoted(scene: Scene, entity: Entity, quotation: Quotation) -> Role:
    place, role = quotation.place, _of_leaf(scene, quotation.place, entity)
    if quotation.part != "but" and scene.cue_kinds.isdisjoint(_GOVERNING):
        return role
    allowing = scene.cues(entity.start, ALLOWANCES)
    if quotation.part == "but":
        narrows = role == "required" and isinstance(place.leaf, Has) and not place.leaf.value and not allowing
        return "forbidden" if narrows else "allowed"
    if place.unsure and allowing and not entity.negated and _is_spared(scene, entity):
        return "allowed"
    if quotation.part not in ("only", "ask"):
        return role
    # The phrase is quoted whole, with any "not" or "except" that governs the entity.
    start, end = extent(quotation.phrase)
    inside = [cue for cue in scene.cues(entity.start, _GOVERNING) if start <= scene.passage.span(cue)[0] < end]
    if any(cue.kind in _SETTING_APART and scene.passage.span(cue)[0] < entity.start for cue in inside):
        return "allowed"
    return OPPOSITE.get(role, role) if entity.negated and inside else role


def _is_spared(scene: Scene, entity: Entity) -> bool:
    """The next thing that its sentence says is that something is allowed."""
    said = (cue for cue in scene.cues(entity.start, PREDICATES) if scene.passage.span(cue)[0] >= entity.end)
    return any(cue.kind in ALLOWANCES for cue in islice(said, 1))


def _untested(scene: Scene, entity: Entity) -> Role:
    """A thing that is in no leaf is spared, or is a label over the leaves beside it, or plays no part."""
    passage, line, (start, end) = scene.passage, entity.criterion or 0, scene.sentence(entity.start)
    tested = [q for q in scene.quotations(line) if start <= q.phrase[0][0] < end and q.part in ("name", "ask")]
    if not scene.cue_kinds.isdisjoint(SPARING):
        # A leaf between an "except" and the entity shows that the exception has ended.
        start = max([start, *(q.phrase[0][0] for q in tested if q.phrase[0][0] < entity.start)])
        apart = (c for c in scene.cues(entity.start, _SETTING_APART) if start <= passage.span(c)[0] < entity.start)
        lead_ins = (max(passage.lines[above].end - 1, 0) for above in passage.lines[line].path[:-1])
        if scene.cues(entity.start, ALLOWANCES) or any(apart) or any(scene.cues(at, SPARING) for at in lead_ins):
            return "allowed"
    tested.sort(key=lambda quotation: distance(entity.spans, extent(quotation.phrase)))
    named = [quotation.place for quotation in tested]
    people = [place for place in scene.places[line] if isinstance(place.leaf, Age | OfSex)]
    below = [place for item in passage.items(line) for place in scene.places[item]]
    ranked = people + named if entity.type == "Person" else [p for p in (*named, *people, *below) if not p.test]
    if not ranked or (ranked[0].unsure and passage.section == "unknown"):
        return "unclear"
    return _of_leaf(scene, ranked[0], entity)
