"""Splitting and joining criteria: the document's new outline, and the forms that carry over to it."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from eligo.core.errors import InputError
from eligo.documents.cleaning import clean_text
from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.documents.logic import Logic
from eligo.documents.span import Span
from eligo.lexicon.semantic_types import frequencies
from eligo.meaning.families import Family, families_of
from eligo.meaning.forms.binding import age_amounts
from eligo.meaning.forms.printing import print_form
from eligo.meaning.forms.types import (
    PHRASE_FIELDS,
    Age,
    Ask,
    AtLeast,
    Form,
    Has,
    Item,
    Leaf,
    OfSex,
    Phrase,
    all_of,
    any_of,
    leaves,
    phrases,
    rewrite,
)
from eligo.meaning.interpreting import meanings_of
from eligo.meaning.passage import read_passage
from eligo.meaning.vocabulary.cues import SEXES
from eligo.review.outline import sure


def index_at(document: Document, offset: int) -> int:
    """The last criterion that begins at or before a place."""
    return max(bisect_right(document.criteria, offset, key=lambda criterion: criterion.start) - 1, 0)


def halves(original: Document, criterion: Criterion, at: int) -> list[Span]:
    """Criteria that were joined come apart where the model had parted them."""
    text, before = original.text, original.criteria[index_at(original, at - 1)]
    first, second = text[criterion.start : min(at, before.end)].rstrip(), text[at : criterion.end].lstrip()
    if not (criterion.start < at < criterion.end and clean_text(first).strip() and clean_text(second).strip()):
        raise InputError("Split a criterion before one of its words, but not before the first.")
    if text[at - 1 : at + 1].isalnum():
        raise InputError("A criterion cannot be split inside a word.")
    return [(criterion.start, criterion.start + len(first)), (criterion.end - len(second), criterion.end)]


def joined(document: Document, index: int) -> list[Span]:
    one, *rest = document.criteria[index : index + 2]
    if not rest or (one.section, one.arm, one.headings) != (rest[0].section, rest[0].arm, rest[0].headings):
        raise InputError(f"Criterion {index + 1} is the last under its heading, so there is none to join it with.")
    return [(one.start, rest[0].end)]


def laid_out(document: Document, spans: Iterable[Span]) -> Document:
    """The document with a criterion at each of `spans`, in place of any others that they touch."""
    known = {(criterion.start, criterion.end): criterion for criterion in document.criteria}
    if not (new := [span for span in spans if span not in known]):
        return document
    kept = [span for span in known if not any(start < span[1] and span[0] < end for start, end in new)]
    cut = replace(document, criteria=tuple(known.get(s) or _piece(document, s) for s in sorted(kept + new)))

    def renumbered(logic: Logic) -> Logic:
        named = None if logic.criterion is None else index_at(cut, document.criteria[logic.criterion].start)
        return replace(logic, criterion=named, children=tuple(map(renumbered, logic.children)))

    def placed(index: int, criterion: Criterion) -> Criterion:
        above = criterion.parent
        while above is not None and index_at(cut, document.criteria[above].end - 1) >= index:
            above = document.criteria[above].parent
        whole = None if criterion.part_of is None else index_at(cut, document.criteria[criterion.part_of].end - 1)
        return replace(
            criterion,
            parent=None if above is None else index_at(cut, document.criteria[above].end - 1),
            part_of=None if whole == index else whole,
            logic=criterion.logic and renumbered(criterion.logic),
        )

    homes = ((entity, index_at(cut, entity.start)) for entity in document.entities)
    entities = tuple(replace(entity, criterion=at) for entity, at in homes if entity.end <= cut.criteria[at].end)
    ids = {entity.id for entity in entities}
    return replace(
        document,
        criteria=tuple(placed(index, criterion) for index, criterion in enumerate(cut.criteria)),
        entities=entities,
        relations=tuple(r for r in document.relations if r.source in ids and r.target in ids),
    )


def _piece(document: Document, span: Span) -> Criterion:
    start, end = span
    within = document.criteria[index_at(document, start) : index_at(document, end - 1) + 1]
    terms = tuple(term for criterion in within for term in criterion.terms if start <= term.start and term.end <= end)
    return replace(
        within[0],
        start=start,
        end=end,
        text=clean_text(document.text[start:end]),
        terms=terms,
        type_frequencies=frequencies(terms),
        form="True",
        logic=None,
    )


def carried_forms(document: Document, cut: Document) -> Iterator[tuple[Span, str]]:
    """The form of each criterion of `cut` that is new, or that has to be written anew since its items are others."""
    carrying = _Carrying(document, cut)
    for family in families_of(cut):
        passage = read_passage(family.outline)
        for line, index in enumerate(family.criteria):
            form = print_form(carrying.form(family, index), passage, line)
            if form != carrying.written.get(span := (cut.criteria[index].start, cut.criteria[index].end)):
                yield span, form


class _Carrying:
    """Holds the old forms with the document's offsets, and with the document's indexes as their items' numbers."""

    def __init__(self, document: Document, cut: Document) -> None:
        self._old, self._cut = document, cut
        self._forms: dict[int, Form] = {}
        self._homes: dict[tuple[int, Leaf], int] = {}
        self.written: dict[Span, str] = {}
        for meaning in meanings_of(document):
            family, passage = meaning.family, meaning.passage
            for line, index in enumerate(family.criteria):
                own, form = document.criteria[index], meaning.forms[line]
                self.written[own.start, own.end] = print_form(rewrite(form, lambda leaf: leaf), passage, line)
                self._forms[index] = rewrite(form, lambda leaf: self._in_source(leaf, family, index))  # noqa: B023
                for leaf in leaves(form):
                    found = [passage.span(a) for a in age_amounts(passage, leaf.years)] if isinstance(leaf, Age) else []
                    if isinstance(leaf, OfSex):
                        words = passage.words
                        found = [words.span(n, n + 1) for n in range(len(words)) if SEXES.get(words.folded[n])]
                    if found:
                        self._homes[index, leaf] = family.to_source(found[0])[0]

    def _in_source(self, leaf: Leaf, family: Family, index: int) -> Form | None:
        if isinstance(leaf, Item):
            return Item(_reachable(self._old, index, nested=leaf.nested)[leaf.number - 1])
        return _moved(leaf, lambda phrase: tuple(map(family.to_source, phrase)))

    def form(self, family: Family, index: int) -> Form:
        own = self._cut.criteria[index]
        parts = range(index_at(self._old, own.start), index_at(self._old, own.end - 1) + 1)
        named = {leaf.number for part in parts for leaf in leaves(self._forms[part]) if isinstance(leaf, Item)}
        forms = (self._part(part, family, index, parts) for part in parts if part not in named)
        return any_of(forms) if all(self._is_alternative(part) for part in parts) else all_of(forms)

    def _is_alternative(self, index: int) -> bool:
        """The criterion that takes this one in asks for it or for another."""
        whole = self._old.criteria[index].part_of
        form = None if whole is None else sure(self._forms[whole])
        return isinstance(form, AtLeast) and not form.all and Item(index) in form.forms

    def _part(self, part: int, family: Family, index: int, parts: Sequence[int]) -> Form:
        own, old = self._cut.criteria[index], self._old.criteria[part]

        def carried(leaf: Leaf) -> Form | None:
            if isinstance(leaf, Item) and leaf.number in parts:
                return self._part(leaf.number, family, index, parts)
            if isinstance(leaf, Item):
                return self._item(leaf, index) if own.end >= old.end else None
            if isinstance(leaf, Ask) and old.start <= leaf.words[0][0] < old.end:
                return _moved(leaf, lambda phrase: self._in_passage(phrase, family, only=index))
            starts = (phrase[-1][0] for _, phrase in phrases(leaf))
            home = next((at for at in (*starts, self._homes.get((part, leaf), -1)) if old.start <= at < old.end), None)
            here = index_at(self._cut, old.start if home is None else home) == index
            return _moved(leaf, lambda phrase: self._in_passage(phrase, family)) if here else None

        return rewrite(self._forms[part], carried)

    def _item(self, item: Item, index: int) -> Form | None:
        """The halves of an item stand beside each other as the other items do."""
        old = self._old.criteria[item.number]
        found = [
            Item(number, nested)
            for nested in (True, False)
            for number, other in enumerate(_reachable(self._cut, index, nested=nested), start=1)
            if old.start <= self._cut.criteria[other].start < old.end
        ]
        return (any_of if self._is_alternative(item.number) else all_of)(found) if found else None

    def _in_passage(self, phrase: Phrase, family: Family, only: int | None = None) -> Phrase:
        """Without the words that now stand in another family, or in any criterion but `only`."""
        lines = [(line, self._cut.criteria[at]) for line, at in enumerate(family.criteria) if only in (None, at)]
        inside = (((max(start, own.start), min(end, own.end)), line) for start, end in phrase for line, own in lines)
        return tuple(family.from_source(span, line) for span, line in inside if span[0] < span[1])


def _reachable(document: Document, index: int, *, nested: bool) -> list[int]:
    """The criteria that a form can name as `item(…)`, or else as `following(…)`."""
    if not nested and document.criteria[index].parent is not None:
        return []
    parent = index if nested else None
    return [at for at in range(index + 1, len(document.criteria)) if document.criteria[at].parent == parent]


def _moved(leaf: Leaf, move: Callable[[Phrase], Phrase]) -> Leaf | None:
    if isinstance(leaf, Ask):
        return Ask(words) if (words := move(leaf.words)) else None
    if isinstance(leaf, Has):
        fields = {field: tuple(filter(None, map(move, getattr(leaf, field)))) for field in PHRASE_FIELDS}
        return replace(leaf, name=name, **fields) if (name := move(leaf.name)) else None  # type: ignore[arg-type]
    return leaf
