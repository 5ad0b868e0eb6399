"""The model's document with people's corrections made, and all that follows from them."""

from collections.abc import Sequence, Set
from dataclasses import replace
from itertools import count

from eligo.documents.cleaning import clean_text
from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.documents.entity import Concept, Entity
from eligo.formats.annotations.offset_checks import mention_text
from eligo.lexicon.things.spelling import spelt
from eligo.lexicon.things.thing import VOCABULARY
from eligo.meaning.families import families_of
from eligo.meaning.fields.naming import DESCRIBING
from eligo.meaning.forms.printing import print_form
from eligo.meaning.forms.types import Form, Item, leaves, rewrite
from eligo.meaning.interpreting import Meaning, interpret, meaning_of
from eligo.review.corrections import Correction, Corrections, EntityCorrection
from eligo.review.cutting import index_at, laid_out


def corrected(original: Document, corrections: Corrections) -> Document:
    if not corrections:
        return original
    document = laid_out(_with_forms(original, corrections.criteria), [own.span for own in corrections.criteria])
    by_index = {index_at(document, own.start): own for own in corrections.criteria}
    document = _with_entities(document, [change for own in corrections.criteria for change in own.entities])
    document = replace(document, criteria=_criteria(document.criteria, by_index))
    # A tree from before there were forms lacks its qualifiers, so the one that is accepted is the form's.
    formless = not all(criterion.form for criterion in original.criteria)
    changed = {index for index, own in by_index.items() if own.form or own.entities or (formless and own.accepted)}
    silent = {index for index, own in by_index.items() if own.form == "True"}
    changed |= {whole for index in silent if (whole := document.criteria[index].part_of) is not None}
    families = [family for family in families_of(document) if not changed.isdisjoint(family.criteria)]
    if not families:
        return document
    meanings = [_without_items(document, meaning_of(document, family), silent) for family in families]
    document, models = interpret(document, meanings), {(entity.id, entity.spans) for entity in original.entities}
    linked = "vocabulary" in document.versions
    entities = tuple(e if (e.id, e.spans) in models else _recognized(e, linked=linked) for e in document.entities)
    return document if entities == document.entities else interpret(replace(document, entities=entities), meanings)


def _without_items(document: Document, meaning: Meaning, silent: Set[int]) -> Meaning:
    """An item made to ask nothing leaves its list. As one of several ways to pass, it would admit everybody."""
    if not silent:
        return meaning
    criteria, passage = meaning.family.criteria, meaning.passage
    after = [at for at, criterion in enumerate(document.criteria) if criterion.parent is None and at > criteria[0]]

    def left(line: int, form: Form) -> Form:
        nested = (Item(n) for n, at in enumerate(passage.items(line), 1) if criteria[at] in silent)
        gone = {*nested, *(Item(n, nested=False) for n, at in enumerate(after, 1) if at in silent)}
        return form if gone.isdisjoint(leaves(form)) else rewrite(form, lambda leaf: None if leaf in gone else leaf)

    return replace(meaning, forms=[left(line, form) for line, form in enumerate(meaning.forms)])


def _recognized(entity: Entity, *, linked: bool) -> Entity:
    """A new entity gets its type and concept from the table of things, unless a person or a vocabulary is to say."""
    untyped = entity.type == "Observation" and "type" not in entity.corrected
    thing = spelt(clean_text(entity.text), None if untyped else entity.type)
    if thing is None or entity.type in DESCRIBING or entity.concepts or "concepts" in entity.corrected:
        return entity
    concept = Concept(id=thing.id, name=thing.name, vocabulary=VOCABULARY, domain=thing.type, match="synonym")
    return replace(entity, type=thing.type if untyped else entity.type, concepts=() if linked else (concept,))


def _with_forms(document: Document, corrections: Sequence[Correction]) -> Document:
    """A result stored before there were forms gets them wherever it was reviewed."""
    if all(criterion.form for criterion in document.criteria):
        return document
    criteria = list(document.criteria)
    for family in families_of(document):
        start, end = criteria[family.criteria[0]].start, criteria[family.criteria[-1]].end
        if any(own.start < end and start < own.end for own in corrections):
            meaning = meaning_of(document, family)
            for line, index in enumerate(family.criteria):
                form = print_form(meaning.forms[line], meaning.passage, line)
                criteria[index] = replace(criteria[index], form=form, reader=criteria[index].reader or "bundled")
    return replace(document, criteria=tuple(criteria))


def _criteria(before: Sequence[Criterion], corrections: dict[int, Correction]) -> tuple[Criterion, ...]:
    criteria = list(before)
    for index, own in corrections.items():
        old = criteria[index]
        criteria[index] = replace(
            old,
            form=own.form or old.form,
            categories=own.categories or old.categories,
            confidence=1.0 if own.accepted else 0.0 if own.form and old.confidence else old.confidence,
            reader="person" if own.form and own.accepted else old.reader,
        )
    # A criterion's confidence takes in its items, so it is no higher than that of one which is still to be checked.
    for item in reversed(criteria.copy()):
        above = item.parent
        while above is not None and item.confidence is not None:
            if above in corrections and item.confidence < (criteria[above].confidence or 0):
                criteria[above] = replace(criteria[above], confidence=item.confidence)
            above = criteria[above].parent
    return tuple(criteria)


def _with_entities(document: Document, changes: Sequence[EntityCorrection]) -> Document:
    if not changes:
        return document
    by_id, taken = {change.id: change for change in changes}, {entity.id for entity in document.entities}
    ids = (name for number in count(len(taken) + 1) if (name := f"T{number}") not in taken)
    pairs = [(entity, by_id.get(entity.id)) for entity in document.entities]
    pairs += ((Entity(id=next(ids), type="Observation", spans=()), change) for change in changes if not change.id)
    removed = {change.id for change in changes if change.removed}
    return replace(
        document,
        entities=tuple(_entity(document, e, change) if change else e for e, change in pairs if e.id not in removed),
        relations=tuple(r for r in document.relations if r.source not in removed and r.target not in removed),
    )


def _entity(document: Document, entity: Entity, change: EntityCorrection) -> Entity:
    given = {"type": change.type, "role": change.role, "concepts": change.concepts}
    fields = {name: value for name, value in given.items() if value is not None}
    if change.spans != entity.spans:
        fields["spans"] = change.spans  # type: ignore[assignment]
        text, criterion = mention_text(document.text, change.spans), index_at(document, change.spans[0][0])
        entity = replace(entity, text=text, criterion=criterion, score=None, semantic_type=None, concepts=())
    return replace(entity, **fields, corrected=tuple(dict.fromkeys([*entity.corrected, *fields])))  # type: ignore[arg-type]
