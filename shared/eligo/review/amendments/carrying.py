"""Reviews of an old version, moved to the criteria of a new one that have not changed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.documents.span import Span
from eligo.meaning.forms.printing import print_form
from eligo.meaning.forms.types import PHRASE_FIELDS, Ask, Form, Has, Item, Leaf, Phrase, leaves, phrases, rewrite
from eligo.review.amendments.pairing import unchanged
from eligo.review.amendments.versions import Version
from eligo.review.corrections import Correction, Corrections, Edit, EntityCorrection
from eligo.review.cutting import index_at
from eligo.review.reviewing import Review


def carried(old: Review, new: Review) -> Review:
    """Each review keeps its author and time. What people have done to the new version stays as it is."""
    theirs = {own.span for own in new.corrections.criteria}
    cut = _with_cuts(old, new)
    moving = _Moving(Version(old), Version(cut))
    state = {own.span: own for own in cut.corrections.criteria}
    for own in old.corrections.criteria:
        if moving.holds(index := index_at(old.document, own.start)):
            target = cut.correction(moving.pairs[index])
            if target.span not in theirs:
                entities = tuple(moving.entities(own, old, new))
                form = moving.form(index, always=own.form is not None) if own.accepted or own.form else None
                state[target.span] = replace(own, start=target.start, end=target.end, form=form, entities=entities)
    kept = (state[span] for span in sorted(state) if state[span].changed or state[span].accepted)
    return Review(new.original, Corrections(criteria=tuple(kept))).revised()


def as_reviewed(document: Document, author: str) -> Review:
    """A file keeps no history, but says which criteria people accepted and which forms they wrote."""
    accepted = (
        Correction(
            start=c.start, end=c.end, form=c.form if c.reader == "person" else None, accepted=True, author=author
        )
        for c in document.criteria
        if c.confidence == 1
    )
    return Review(document, Corrections(criteria=tuple(accepted)))


def count_carried(old: Review, new: Review) -> int:
    made = {(own.author, own.at) for own in old.corrections.criteria}
    return sum((own.author, own.at) in made for own in new.corrections.criteria)


def _with_cuts(old: Review, new: Review) -> Review:
    """Criteria are split and joined as they were, unless people are at work on them or on their list."""
    starts, model_starts = ({c.start for c in document.criteria} for document in (old.document, old.original))
    if starts == model_starts:
        return new
    moving = _Moving(Version(Review(old.original)), Version(Review(new.original)))
    touched = {index_at(new.original, at) for own in new.corrections.criteria for at in (own.start, own.end - 1)}
    for offset in (*sorted(starts - model_starts), *sorted(model_starts - starts)):
        index, join = index_at(old.original, offset), offset in model_starts
        places = [moving.pairs.get(at, -2) for at in range(index - join, index + 1)]
        if min(places) < 0 or places[-1] - places[0] != join:
            continue
        if all(touched.isdisjoint(moving.new.families[place].criteria) for place in places):
            at, made = moving.span((offset, offset + 1))[0], old.correction(index_at(old.document, offset))
            edit = Edit(criterion=index_at(new.document, at) - join, join=join, split=None if join else at)
            with suppress(InputError):
                new = new.revised(edit, author=made.author, at=made.at)
    return new


class _Moving:
    """Unchanged criteria have the same words, so a place in one version is that of the same word in the other."""

    def __init__(self, old: Version, new: Version) -> None:
        self.old, self.new = old, new
        self.pairs = unchanged(old, new)

    def holds(self, index: int) -> bool:
        """The criterion, its lead-ins, all that it takes in and all that it quotes are as they were."""
        old, new, pairs = self.old, self.new, self.pairs
        if index not in pairs or [pairs.get(at) for at in old.ancestors(index)] != list(new.ancestors(pairs[index])):
            return False
        meaning, line = old.meaning(index)
        named = [old.target(index, leaf) for leaf in leaves(meaning.forms[line]) if isinstance(leaf, Item)]
        spans = (span for leaf in leaves(meaning.forms[line]) for _, phrase in phrases(leaf) for span in phrase)
        quoted = {meaning.family.criteria[meaning.passage.line_at(at)] for a, b in spans for at in (a, b - 1)}
        below = {pairs.get(at) for at in old.below(index)}
        return (
            None not in below
            and new.below(pairs[index]) <= set(pairs.values())
            and all(pairs.get(at) in new.families[pairs[index]].criteria for at in quoted)
            and all(pairs[at] > pairs[index] and self._is_placed_alike(at) for at in named)
        )

    def _is_placed_alike(self, index: int) -> bool:
        parent = self.old.criteria[index].parent
        return self.new.criteria[self.pairs[index]].parent == (None if parent is None else self.pairs.get(parent, -1))

    def span(self, span: Span) -> Span:
        """In the documents' offsets."""
        first, last = (index_at(self.old.document, at) for at in (span[0], span[1] - 1))
        opening = bisect_right(self.old.words[first], span[0], key=lambda word: word.end)
        closing = bisect_left(self.old.words[last], span[1], key=lambda word: word.start) - 1
        words = self.new.words[self.pairs[first]]
        return words[min(opening, len(words) - 1)].start, self.new.words[self.pairs[last]][max(closing, 0)].end

    def form(self, index: int, *, always: bool) -> str | None:
        """An accepted form has to be written only if the new version was read otherwise."""
        (before, line), (after, new_line) = self.old.meaning(index), self.new.meaning(self.pairs[index])

        def in_passage(span: Span) -> Span:
            lines = (after.family.criteria.index(index_at(self.new.document, at)) for at in (span[0], span[1] - 1))
            start, end = (after.family.from_source(span, own) for own in lines)
            return start[0], end[1]

        def moved(phrase: Phrase) -> Phrase:
            return tuple(in_passage(self.span(before.family.to_source(span))) for span in phrase)

        def placed(leaf: Leaf) -> Form:
            if isinstance(leaf, Has):
                fields = {field: tuple(map(moved, getattr(leaf, field))) for field in PHRASE_FIELDS}
                return replace(leaf, name=moved(leaf.name), **fields)  # type: ignore[arg-type]
            if isinstance(leaf, Item):
                return self.new.item(self.pairs[index], self.pairs[self.old.target(index, leaf)])
            return Ask(moved(leaf.words)) if isinstance(leaf, Ask) else leaf

        form = rewrite(before.forms[line], placed)
        as_read = form == rewrite(after.forms[new_line], lambda leaf: leaf)
        return None if as_read and not always else print_form(form, after.passage, new_line)

    def entities(self, own: Correction, old: Review, new: Review) -> Iterator[EntityCorrection]:
        """A change to one of the model's entities goes to the one that has its words now."""
        for change in own.entities:
            was = next((entity for entity in old.original.entities if entity.id == change.id), None)
            spans = tuple(map(self.span, was.spans if was else change.spans))
            found = [entity for entity in new.original.entities if entity.spans == spans]
            now = min(found, key=lambda entity: was is None or entity.type != was.type, default=None)
            if now or not change.removed:
                kind = change.type or (was.type if was else None)
                own_spans = tuple(map(self.span, change.spans))
                yield replace(
                    change, id=now.id if now else "", spans=own_spans, type=None if now and now.type == kind else kind
                )
