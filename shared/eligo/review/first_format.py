"""The first release's corrections, as the forms that they meant.

That release stored only changes to entities, and then read the text again. Here the stored reading is changed as that
would have changed it. Where that cannot be told, the words are left to a person. Offsets are the passage's.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from eligo.categories.builtin import NONE
from eligo.documents.criterion import CategoryScore
from eligo.documents.document import Document
from eligo.documents.entity import Entity, Role
from eligo.documents.splitting.nesting import is_lead_in
from eligo.meaning.families import families_of
from eligo.meaning.fields.naming import DESCRIBING, overlap
from eligo.meaning.fields.scene import extent
from eligo.meaning.forms.printing import print_form
from eligo.meaning.forms.types import (
    TRUE,
    Age,
    Ask,
    Form,
    Has,
    Item,
    Leaf,
    OfSex,
    Phrase,
    Unsure,
    all_of,
    leaves,
    negation,
    rewrite,
)
from eligo.meaning.interpreting import Meaning, meaning_of
from eligo.meaning.phrases import word_set
from eligo.review.corrections import Correction, Corrections, EntityCorrection
from eligo.review.entity_edits import emptied, named_by, placed, with_roles_on, without

_OPPOSITE: Mapping[Role, Role] = {"required": "forbidden", "forbidden": "required"}
_PARTING = word_set(", ; : . ( ) / and or with without that which who")


@dataclass(frozen=True, slots=True, kw_only=True)
class FirstFormat:
    """`categories` by the criterion's index, and `entities` by id."""

    categories: dict[int, tuple[CategoryScore, ...]] = field(default_factory=dict)
    entities: dict[str, EntityCorrection] = field(default_factory=dict)

    def corrections(self, document: Document, author: str, at: float) -> Corrections:
        """None is accepted, since those pages showed no rule. They knew only who last changed the trial, and when."""
        changed = [entity for entity in document.entities if entity.id in self.entities]
        forms = dict(self._forms(document, {*self.categories, *(entity.criterion for entity in changed)}))
        found = (
            Correction(
                start=criterion.start,
                end=criterion.end,
                form=forms.get(index),
                categories=self.categories.get(index),
                entities=tuple(
                    replace(self.entities[e.id], id=e.id, spans=e.spans) for e in changed if e.criterion == index
                ),
                author=author,
                at=at,
            )
            for index, criterion in enumerate(document.criteria)
        )
        return Corrections(criteria=tuple(own for own in found if own.changed))

    def _forms(self, document: Document, touched: set[int | None]) -> Iterator[tuple[int, str]]:
        """Those that change, by the criterion's index."""
        for family in (family for family in families_of(document) if touched.intersection(family.criteria)):
            meaning = meaning_of(document, family)
            forms = list(meaning.forms)
            for line, index in enumerate(family.criteria):
                if index in touched:
                    entities = (placed(entity, meaning) for entity in document.entities if entity.criterion == index)
                    forms = _Line(meaning, line, [e for e in entities if e.spans], self.entities).corrected(forms)
                if [category.id for category in self.categories.get(index, ())[:1]] == [NONE]:
                    forms[line] = emptied(forms[line])
            for line, index in enumerate(family.criteria):
                if forms[line] != meaning.forms[line]:
                    yield index, print_form(forms[line], meaning.passage, line)


class _Line:
    def __init__(
        self, meaning: Meaning, line: int, entities: Sequence[Entity], changes: Mapping[str, EntityCorrection]
    ) -> None:
        self._passage, self._line = meaning.passage, line
        self._changes = {entity: changes.get(entity.id, EntityCorrection()) for entity in entities}
        self._removed = [entity for entity in entities if self._changes[entity].removed]
        now = {e: self._changes[e].type or e.type for e in entities if e not in self._removed}
        self._things = [e for e, kind in now.items() if kind not in DESCRIBING and e.type not in DESCRIBING]
        self._no_things = [e for e, kind in now.items() if kind in DESCRIBING and e.type not in DESCRIBING]
        self._new_things = [replace(e, type=k) for e, k in now.items() if k not in DESCRIBING and e.type in DESCRIBING]

    def corrected(self, forms: Sequence[Form]) -> list[Form]:
        form = forms[self._line]
        if self._removed or self._no_things:
            things = [leaf for leaf in leaves(form) if isinstance(leaf, Has) and not self._is_gone(leaf)]
            form = rewrite(form, lambda leaf: self._left(leaf, things))
        for entity in self._new_things:
            form = self._with_thing(form, entity)
        return self._with_roles([*forms[: self._line], form, *forms[self._line + 1 :]])

    def _is_gone(self, leaf: Has) -> bool:
        gone = (*self._removed, *self._no_things)
        return named_by(leaf, (*self._things, *gone)) in gone

    def _left(self, leaf: Leaf, things: Sequence[Has]) -> Form | None:
        """Windows stayed, since they were read from the words. A thing without its limit is not any amount of it."""
        if isinstance(leaf, Has) and self._is_gone(leaf):
            is_aside = not leaf.value and any(self._is_one_phrase(leaf.name, thing.name) for thing in things)
            return None if is_aside else Ask(leaf.name)
        left = without(leaf, self._removed, self._things, self._passage)
        if not isinstance(leaf, Has):
            return left
        return (
            replace(left, within=leaf.within) if isinstance(left, Has) and left.value == leaf.value else Ask(leaf.name)
        )

    def _is_one_phrase(self, one: Phrase, other: Phrase) -> bool:
        """As "cirrhosis on liver biopsy" is, and "diabetes with neuropathy" is not."""
        first, stop = self._passage.words.within(*extent(tuple(sorted((*one, *other)))))
        return not overlap(one, other) and _PARTING.isdisjoint(self._passage.words.folded[first:stop])

    def _with_thing(self, form: Form, entity: Entity) -> Form:
        """It took the place of words that had no entity, or held together with the thing that it stood before."""
        words, tests = self._passage.words, leaves(form)
        had = [leaf for leaf in tests if isinstance(leaf, Has)]
        asked = [leaf for leaf in tests if isinstance(leaf, Ask) and overlap(leaf.words, entity.spans)]
        beside = [leaf for leaf in had if words.within(*leaf.name[0])[0] == words.within(*entity.spans[-1])[1]]
        windows = {leaf.within for leaf in beside or had} or {None}
        is_hedged = entity.planned or any(overlap(x.words, thing.spans) for x in asked for thing in self._things)
        if is_hedged or entity.type in ("Measurement", "Person") or len(windows) > 1 or len(asked or beside) != 1:
            return form if isinstance(form, Unsure) or form == TRUE else Unsure(form)
        thing = Has(entity.spans, within=windows.pop())

        def changed(leaf: Leaf) -> Form:
            if not asked and leaf in beside and isinstance(leaf, Has):
                return all_of([thing, replace(leaf, only=tuple(p for p in leaf.only if not overlap(p, entity.spans)))])
            return thing if leaf in asked else leaf

        return rewrite(form, changed)

    def _with_roles(self, forms: list[Form]) -> list[Form]:
        given = {e: role for e in self._things if (role := self._changes[e].role) and role != e.role}
        turns, form = {(entity.role, role) for entity, role in given.items()}, forms[self._line]
        if len(turns) == 1 and self._speak_for_the_line(given, form):
            [(old, new)] = turns
            if old in _OPPOSITE and new == "allowed":
                lines = zip(self._passage.lines, forms, strict=True)
                return [TRUE if self._line in line.path else own for line, own in lines]
            if new == _OPPOSITE.get(old) and not any(isinstance(leaf, OfSex) for leaf in leaves(form)):
                return [negation(own) if line == self._line else own for line, own in enumerate(forms)]
        return with_roles_on(self._line, forms, given)

    def _speak_for_the_line(self, given: Collection[Entity], form: Form) -> bool:
        """A role that all the things of a sentence were given was the sentence's, with its examples and its items."""
        passage, line, tests = self._passage, self._passage.lines[self._line], leaves(form)
        had = [leaf for leaf in tests if isinstance(leaf, Has)]
        named = {named_by(leaf, self._things) for leaf in had} or {e for e in self._things if e.role in _OPPOSITE}
        heads = {e for e in named if e is None or passage.brackets[passage.words.within(*e.spans[0])[0]] < 0}
        return (
            bool(heads)
            and heads.issubset(given)
            and form != TRUE
            and len(set(passage.sentences[line.first : line.stop])) == 1
            and not any(isinstance(leaf, Age) for leaf in tests)
            and (is_lead_in(passage.text[line.start : line.end]) or not any(isinstance(x, Item) for x in tests))
        )
