"""A line's form as its logic tree."""

from collections.abc import Callable, Iterator

from eligo.core.frozen import maker
from eligo.documents.logic import Logic, Reason
from eligo.documents.scope import Proviso
from eligo.documents.span import Span
from eligo.meaning.fields.attributes import Attributes
from eligo.meaning.fields.scene import Scene, extent, ids
from eligo.meaning.forms.types import TRUE, Age, Ask, AtLeast, Form, Has, If, Item, Not, OfSex, Phrase, Unsure
from eligo.meaning.vocabulary.cues import SEXES

_logic = maker(Logic)


class LogicBuilder:
    """`provisos` collects whom the line is for. `criterion_of` gives the document's index of an item."""

    def __init__(self, scene: Scene, line: int, attributes: Attributes, criterion_of: Callable[[Item], int]) -> None:
        self._scene, self._index, self._line = scene, line, scene.passage.lines[line]
        self._attributes, self._criterion_of = attributes, criterion_of
        self.provisos: list[Proviso] = []

    def build(self, form: Form, proviso: Proviso | None = None) -> Logic:
        """`proviso` says whom the numbers in `form` are for."""
        match form:
            case Has():
                return self._has(form, proviso)
            case AtLeast(k, forms):
                children = tuple(self.build(inner, proviso) for inner in forms)
                if form.all or k == 1:
                    return _logic(op="true" if not forms else "and" if form.all else "or", children=children)
                return _logic(op="at_least", k=k, children=children)
            case Not(inner):
                return _logic(op="not", children=(self.build(inner, proviso),))
            case If():
                return self._conditional(form, proviso)
            case Unsure(inner):
                # Its numbers are still said of their entities, though nothing is tested.
                self.build(inner, proviso)
                return _logic(op="text", reason="unclear", span=self._whole())
            case Age():
                value, entity, span = self._attributes.age(form, proviso)
                return _logic(op="has", entity=entity.id if entity else None, value=value, span=self._source(span))
            case OfSex(sex):
                return _logic(op="sex", sex=sex, span=self._sex_word(sex))
            case Ask(words):
                return _logic(op="text", reason=self._reason(words), span=self._source(extent(words)))
            case Item():
                return _logic(op="criterion", criterion=self._criterion_of(form))

    def _source(self, span: Span) -> Span | None:
        return self._scene.source(span) if span[0] < span[1] else None

    def _whole(self) -> Span | None:
        return self._source((self._line.start, self._line.end))

    def _conditional(self, form: If, outer: Proviso | None) -> Logic:
        test = self.build(form.test)
        tested = list(test.leaves())
        spans = [span for leaf in tested for span in (leaf.span, *leaf.qualifiers) if span] or [self._whole() or (0, 0)]
        sexes = {leaf.sex for leaf in tested if leaf.sex}
        proviso = Proviso(
            start=min(start for start, _ in spans),
            end=max(end for _, end in spans),
            sex=sexes.pop() if len(sexes) == 1 and test.op != "not" else None,
            entities=tuple(dict.fromkeys(leaf.entity for leaf in tested if leaf.entity)),
        )
        if form.otherwise == TRUE:
            self.provisos.append(proviso)
        then = self.build(
            form.then, None if form == self._scene.forms[self._index] and form.otherwise == TRUE else proviso
        )
        otherwise = () if form.otherwise == TRUE else (self.build(form.otherwise, outer),)
        return _logic(op="if", children=(test, then, *otherwise))

    def _has(self, leaf: Has, proviso: Proviso | None) -> Logic:
        entity = self._scene.entity_of(leaf)
        washout = self._attributes.time(leaf, proviso)
        restricting = [*self._beyond(leaf.name, entity.spans), *(span for phrase in leaf.only for span in phrase)]
        return _logic(
            op="has" if washout is None else "recent",
            entity=entity.id,
            value=self._attributes.value(leaf, proviso),
            duration=washout,
            span=self._source(extent(leaf.name)),
            qualifiers=tuple(map(self._scene.source, sorted(restricting))),
        )

    def _beyond(self, name: Phrase, entity: Phrase) -> Iterator[Span]:
        """The words of a name that its entity leaves out. They restrict the entity as any qualifier does."""
        words = self._scene.passage.words
        for span in name if name != entity else ():
            run: list[int] = []
            for at in (*range(*words.within(*span)), None):
                if at is not None and not any(
                    start < words.ends[at] and words.starts[at] < end for start, end in entity
                ):
                    run += [at] if run or words.folded[at].isalnum() else []
                elif run:
                    yield words.span(run[0], run[-1] + 1)
                    run = []

    def _sex_word(self, sex: str) -> Span | None:
        words = self._scene.passage.words
        found = (at for at in range(self._line.first, self._line.stop) if SEXES.get(words.folded[at]) == sex)
        return None if (at := next(found, None)) is None else self._source(words.span(at, at + 1))

    def _reason(self, words: Phrase) -> Reason:
        things = self._scene.things_in(extent(words))
        if any(thing.subject != "candidate" for thing in things):
            return "other_subject"
        return "planned" if any(thing.planned for thing in things) else "mentioned" if ids(things) else "no_entity"
