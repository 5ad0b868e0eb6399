"""A passage with its forms and entities: what each field of a result is worked out from."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain

from eligo.core.records import Record
from eligo.documents.entity import Entity
from eligo.documents.span import Span
from eligo.meaning.cues import Cue
from eligo.meaning.families import Family
from eligo.meaning.fields.naming import DESCRIBING, length, overlap, thing_of
from eligo.meaning.forms import binding
from eligo.meaning.forms.types import Ask, Form, Has, Item, Leaf, Phrase, Place, phrases, places, rewrite
from eligo.meaning.passage import Passage
from eligo.meaning.quantities.amount import Amount


class Quotation(Record, frozen=True):
    """Words that a leaf quotes. `part` is "name", "ask" or one of `PHRASE_FIELDS`."""

    part: str
    phrase: Phrase
    place: Place


class Scene:
    """Offsets are the passage's, those of `entities` too. `named` gives the index of each thing's entity."""

    def __init__(
        self, family: Family, passage: Passage, forms: Sequence[Form], entities: Sequence[Entity], named: dict[Has, int]
    ) -> None:
        self.family, self.passage, self.entities = family, passage, entities
        self._named = named
        self.forms = [rewrite(form, self._as_named) for form in forms]
        self.places = _placed(self.forms, passage)
        self._quotations: dict[int, list[Quotation]] = defaultdict(list)
        for place in chain.from_iterable(self.places):
            for part, phrase in phrases(place.leaf):
                for line in {passage.line_at(start) for start, _ in phrase}:
                    self._quotations[line].append(Quotation(part, phrase, place))
        self._cues: dict[int, list[Cue]] = defaultdict(list)
        for cue in passage.cues:
            self._cues[passage.sentences[cue.first]].append(cue)
        self.cue_kinds = {cue.kind for cue in passage.cues}
        self._things = sorted([e for e in entities if e.type not in DESCRIBING], key=lambda e: e.spans[0][0])
        self._starts = [entity.spans[0][0] for entity in self._things]

    def _as_named(self, leaf: Leaf) -> Leaf:
        """A guess at a thing that has no entity is only words."""
        return Ask(leaf.name) if isinstance(leaf, Has) and thing_of(leaf) not in self._named else leaf

    def source(self, span: Span) -> Span:
        return self.family.to_source(span)

    def entity_of(self, leaf: Has) -> Entity:
        return self.entities[self._named[thing_of(leaf)]]

    def quotations(self, line: int) -> Sequence[Quotation]:
        return self._quotations.get(line, ())

    def quoting(self, span: Span) -> list[Quotation]:
        """Those that hold at least half of a stretch."""
        own = self.quotations(self.passage.line_at(span[0]))
        return [quotation for quotation in own if 2 * overlap(quotation.phrase, (span,)) >= span[1] - span[0]]

    def things_in(self, span: Span) -> Sequence[Entity]:
        """The entities that begin in a stretch, but for those that only describe."""
        return self._things[bisect_left(self._starts, span[0]) : bisect_left(self._starts, span[1])]

    def nearest_thing(self, span: Span, within: Span) -> Entity | None:
        at = bisect_left(self._starts, span[0])
        near = (e for e in self._things[max(0, at - 3) : at + 3] if within[0] <= e.start < within[1])
        return min(near, key=lambda entity: (binding.distance(entity.spans, span), -length(entity.spans)), default=None)

    def sentence(self, character: int) -> Span:
        words, first = self.passage.words, self.passage.sentence_at(character)
        return words.span(first, bisect_left(self.passage.sentences, first + 1))

    def cues(self, character: int, kinds: Collection[str]) -> list[Cue]:
        """Those of the sentence at a place."""
        return [cue for cue in self._cues.get(self.passage.sentence_at(character), ()) if cue.kind in kinds]

    def value_amount(self, leaf: Has) -> Amount | None:
        found = binding.value_amounts(self.passage, leaf.value) if leaf.value else ()
        return binding.nearest(self.passage, leaf.name, found)

    def time_amount(self, leaf: Has) -> Amount | None:
        found = binding.time_amounts(self.passage, leaf.within, tolerance=1e-6) if leaf.within else ()
        return binding.nearest(self.passage, leaf.name, found)


def _placed(forms: Sequence[Form], passage: Passage) -> list[list[Place]]:
    """The leaves of each line, as they stand in the whole passage: a lead-in may negate its items."""
    above: dict[int, Place] = {}
    placed = []
    for line, form in enumerate(forms):
        outer = above.get(line)
        own = places(form, wanted=outer.wanted, test=outer.test, unsure=outer.unsure) if outer else places(form)
        for place in own:
            if isinstance(place.leaf, Item) and place.leaf.nested:
                above[passage.items(line)[place.leaf.number - 1]] = place
        placed.append(own)
    return placed


def ids(entities: Iterable[Entity]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(entity.id for entity in entities))


def extent(phrase: Phrase) -> Span:
    return phrase[0][0], phrase[-1][1]
