"""A line's exemptions and plans."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from eligo.documents.entity import Entity
from eligo.documents.scope import Exemption, Plan
from eligo.documents.span import Span
from eligo.meaning.fields.naming import length, overlap
from eligo.meaning.fields.roles import SPARING, nearest_cue
from eligo.meaning.fields.scene import Scene, extent, ids
from eligo.meaning.forms.types import Has, Phrase
from eligo.meaning.vocabulary.cues import ALLOWANCES, PLANNING


def exemptions_of(scene: Scene, line: int, allowed: frozenset[str]) -> Iterator[Exemption]:
    """The exceptions that stand in a line, whichever line's leaves they are to, then its bare allowances."""
    excepted: dict[Phrase, list[Entity]] = {}
    for quotation in scene.quotations(line):
        if quotation.part == "but" and isinstance(quotation.place.leaf, Has):
            excepted.setdefault(quotation.phrase, []).append(scene.entity_of(quotation.place.leaf))
    if not excepted and scene.cue_kinds.isdisjoint(ALLOWANCES):
        return
    sentences = set()
    for (of, sentence), run in groupby(sorted(excepted), lambda p: (ids(excepted[p]), scene.sentence(p[0][0]))):
        sentences.add(sentence)
        yield _exception(scene, list(run), of)
    for cue in scene.passage.cues_of(scene.passage.lines[line]):
        if cue.kind in ALLOWANCES and (sentence := scene.sentence(scene.passage.span(cue)[0])) not in sentences:
            sentences.add(sentence)
            if things := [thing for thing in scene.things_in(sentence) if thing.id in allowed]:
                (start, end), said = scene.source(sentence), scene.source(scene.passage.span(cue))
                yield Exemption(start=start, end=end, cue=said, entities=ids(things))


def _exception(scene: Scene, phrases: Sequence[Phrase], of: tuple[str, ...]) -> Exemption:
    """It is plain if each of its phrases is an entity and no more."""
    span = phrases[0][0][0], max(phrase[-1][1] for phrase in phrases)
    things = [thing for thing in scene.things_in(span) if any(overlap(thing.spans, phrase) for phrase in phrases)]
    plain = all(any(overlap(thing.spans, phrase) == length(phrase) for thing in things) for phrase in phrases)
    cue = nearest_cue(scene, span, scene.cues(span[0], SPARING))
    said = scene.passage.span(cue) if cue else span
    start, end = scene.source((said[0], span[1]) if 0 <= span[0] - said[1] <= 2 else span)
    return Exemption(start=start, end=end, cue=scene.source(said), of=of, entities=ids(things), plain=plain)


def plans_of(scene: Scene, line: int) -> Iterator[Plan]:
    """Each planned entity goes to its nearest cue. The entity of "prior or planned" is not only planned."""
    if scene.cue_kinds.isdisjoint(PLANNING):
        return
    passage, own = scene.passage, scene.passage.lines[line]
    planned: dict[Span, list[Entity]] = {}
    for thing in scene.things_in((own.start, own.end)):
        if thing.planned and (cue := nearest_cue(scene, extent(thing.spans), scene.cues(thing.start, PLANNING))):
            planned.setdefault(passage.span(cue), []).append(thing)
    for cue in passage.cues_of(own):
        if cue.kind in PLANNING:
            span = passage.span(cue)
            start, end = scene.source(span)
            if span in planned:
                yield Plan(start=start, end=end, entities=ids(planned[span]))
            elif passage.words.folded[cue.first - 1] in ("or", "/") and (
                near := scene.nearest_thing(span, scene.sentence(span[0]))
            ):
                yield Plan(start=start, end=end, entities=(near.id,), also_past=True)
