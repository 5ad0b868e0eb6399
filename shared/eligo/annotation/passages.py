"""Running the lexicon and the models over passages. What they say of one does not depend on where it stands."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from eligo.annotation.components import Components
from eligo.annotation.recent import Recent
from eligo.annotation.second_reader.opinions import Answers, Opinion
from eligo.categories.builtin import GROUP_OF
from eligo.core.frozen import revised
from eligo.core.records import Record
from eligo.documents.criterion import CategoryScore, Criterion, Reader, Term
from eligo.documents.entity import Entity, Relation, revised_entity
from eligo.lexicon.semantic_types import frequencies
from eligo.meaning.fields.naming import name_things
from eligo.meaning.passage import Passage, PassageOutline, read_passage
from eligo.meaning.reading.decoding import Guess
from eligo.meaning.reading.settling import Settled, settle, with_traits
from eligo.tagger.tagger import Tagging

if TYPE_CHECKING:
    from eligo.annotation.second_reader.reader import SecondReader

# A passage takes about as much memory as this many more characters would.
_CHARACTERS_FOR_A_PASSAGE = 40
# In characters. The encoder's states for them all are held at once.
_TAGGED_TOGETHER = 8_000


class AnnotatedLine(Record, frozen=True):
    """The offsets of `terms` are into the line, and those of `entities` into the passage."""

    terms: tuple[Term, ...]
    entities: tuple[Entity, ...]
    relations: tuple[Relation, ...]
    categories: tuple[CategoryScore, ...]


class AnnotatedPassage(Record, frozen=True):
    passage: Passage
    lines: Sequence[AnnotatedLine]
    settled: Settled
    opinion: Opinion | None = None

    @property
    def readers(self) -> Sequence[Reader]:
        return self.opinion.readers if self.opinion else ["bundled"] * len(self.lines)


class PassageAnnotator:
    """Trials repeat each other's criteria, so the last that were read are remembered, up to `cache_size` characters."""

    def __init__(self, components: Components, cache_size: int, second_reader: "SecondReader | None" = None) -> None:
        self._components = components
        self._second_reader = second_reader
        self._recent = Recent[PassageOutline, AnnotatedPassage](cache_size)

    def annotate(self, outlines: Sequence[PassageOutline], answers: Answers) -> list[AnnotatedPassage]:
        done = {outline: known for outline in outlines if (known := self._recent.get(outline))}
        new = [outline for outline in dict.fromkeys(outlines) if outline not in done]
        for some in _batches(new):
            done |= zip(some, self._annotate_each(some, answers), strict=True)
        for outline in new:
            if not (own := done[outline]).opinion:
                self._recent.put(outline, own, len(own.passage.text) + _CHARACTERS_FOR_A_PASSAGE)
        return [done[outline] for outline in outlines]

    def _annotate_each(self, outlines: Sequence[PassageOutline], answers: Answers) -> Iterator[AnnotatedPassage]:
        """Stage by stage, since each stage's weights push all else out of the CPU cache."""
        parts = self._components
        texts = list(dict.fromkeys(text for outline in outlines for text, _ in outline.lines))
        taggers = dict.fromkeys([parts.tagger, parts.reader, parts.categorizer])
        tagged = {tagger: dict(zip(texts, tagger.tag_each(texts), strict=True)) for tagger in taggers}
        passages = [read_passage(outline) for outline in outlines]
        guesses = parts.reader.guess_each(passages, tagged[parts.reader])
        bundled = [settle(p, guess, parts.reader.spec.trust) for p, guess in zip(passages, guesses, strict=True)]
        opinions = self._second_reader.opinions(passages, bundled, answers) if self._second_reader else {}
        settled = [opinions[at].settled if at in opinions else own for at, own in enumerate(bundled)]
        lines = [
            line
            for passage, guess, own in zip(passages, guesses, settled, strict=True)
            for line in _lines(passage, guess, own, tagged[parts.tagger])
        ]
        looked_up = zip(lines, parts.lexicon.annotate_each(lines), strict=True)
        for at, passage in enumerate(passages):
            annotated = [
                AnnotatedLine(
                    terms,
                    tuple([_moved(entity, line.start) for entity in entities]),
                    tagged[parts.tagger][text].relations,
                    self._categories(text, terms, tagged[parts.categorizer][text]),
                )
                for line, ((text, _), (terms, entities)) in zip(passage.lines, looked_up, strict=False)
            ]
            yield AnnotatedPassage(passage, annotated, settled[at], opinions.get(at))

    def _categories(self, text: str, terms: tuple[Term, ...], scored: Tagging) -> tuple[CategoryScore, ...]:
        if classifier := self._components.classifier:
            alone = Criterion(start=0, end=len(text), text=text, terms=terms, type_frequencies=frequencies(terms))
            return classifier.categorize(alone)
        return tuple([revised(category, group=GROUP_OF.get(category.id)) for category in scored.categories])


def _lines(
    passage: Passage, guess: Guess | None, settled: Settled, tagged: Mapping[str, Tagging]
) -> Iterator[tuple[str, list[Entity]]]:
    """Each line's text and, with offsets into that, its entities: the tagger's, and any that the forms lack."""
    lines = [(text, line.start) for (text, _), line in zip(passage.outline.lines, passage.lines, strict=True)]
    found = [
        revised_entity(_moved(entity, start), criterion=index) if index else entity
        for index, (text, start) in enumerate(lines)
        for entity in tagged[text].entities
    ]
    by_line: list[list[Entity]] = [[] for _ in lines]
    for entity in name_things(settled.forms, found, passage)[1]:
        by_line[entity.criterion or 0].append(with_traits(entity, passage, guess) if guess else entity)
    for (text, start), entities in zip(lines, by_line, strict=True):
        entities.sort(key=lambda entity: (entity.start, -entity.end))
        yield text, [_moved(entity, -start) for entity in entities]


def _batches(outlines: Sequence[PassageOutline]) -> Iterator[list[PassageOutline]]:
    batch: list[PassageOutline] = []
    size = 0
    for outline in outlines:
        batch.append(outline)
        size += sum(len(text) for text, _ in outline.lines) + _CHARACTERS_FOR_A_PASSAGE
        if size >= _TAGGED_TOGETHER:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _moved(entity: Entity, by: int) -> Entity:
    """Its cues stay where they are, and its concepts have no spans before they are linked."""
    return (
        revised_entity(entity, spans=tuple([(start + by, end + by) for start, end in entity.spans])) if by else entity
    )
