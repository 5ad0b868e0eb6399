"""The little of a trial that is counted. Its words are not looked up yet, so it can be stored."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from eligo.core.errors import InputError
from eligo.core.frozen import revised
from eligo.core.records import Record
from eligo.documents.cleaning import clean_text
from eligo.documents.demands import Demand, demands_of
from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.documents.logic import Logic
from eligo.documents.phrasing import MAIN_TYPES
from eligo.meaning.conflicts import registry_years
from eligo.meaning.families import families_of
from eligo.meaning.forms.types import AtLeast, Form, Unsure
from eligo.meaning.interpreting import interpret, meaning_of

# Raise it when a profile's fields or their meaning change: stored ones of another version are not used.
VERSION = 1
_LONGEST_TEXT = 300


class Profile(Record, frozen=True, kw_only=True):
    """`position` is the trial's in its input, from 0. `ages` are the registry's least and greatest, in years.

    `allowances` are the things that a criterion permits or excepts. `categories` has each criterion's main one,
    and `texts` its start.
    """

    id: str
    position: int
    ages: tuple[float | None, float | None]
    demands: tuple[Demand, ...]
    allowances: tuple[Demand, ...]
    categories: tuple[str | None, ...]
    texts: tuple[str, ...]


def profiles_of(documents: Iterable[Document]) -> Iterator[Profile]:
    """A document that is empty or failed has none."""
    return (profile_of(document, at) for at, document in enumerate(documents) if document.status == "ok")


def profile_of(document: Document, position: int = 0) -> Profile:
    document = _with_guesses(document)
    demands = (_negated_once(demand, document) for demand in demands_of(document))
    return Profile(
        id=document.id,
        position=position,
        ages=(
            registry_years(document.registry.get("minimum_age")),
            registry_years(document.registry.get("maximum_age")),
        ),
        demands=tuple(replace(demand, entity=demand.entity and _bare(demand.entity)) for demand in demands),
        allowances=tuple(_allowances(document)),
        categories=tuple(c.categories[0].id if c.categories else None for c in document.criteria),
        texts=tuple(c.text[:_LONGEST_TEXT] + "…" * (len(c.text) > _LONGEST_TEXT) for c in document.criteria),
    )


def measured(profile: Profile) -> Profile:
    """Only what its limits need, which is a small part."""
    demands = tuple(demand for demand in profile.demands if demand.value)
    quoted = {demand.criterion for demand in demands}
    texts = tuple(text if index in quoted else "" for index, text in enumerate(profile.texts))
    return replace(profile, demands=demands, allowances=(), categories=(), texts=texts)


def _with_guesses(document: Document) -> Document:
    """An unsure reading is applied to no patient, but it is counted, as doubtful."""
    unsure = {
        at for at, c in enumerate(document.criteria) if c.form and c.logic and any(map(_is_unclear, c.logic.leaves()))
    }
    if not unsure:
        return document
    criteria = tuple(revised(c, confidence=0) if at in unsure else c for at, c in enumerate(document.criteria))
    try:
        meanings = (
            meaning_of(document, family) for family in families_of(document) if unsure.intersection(family.criteria)
        )
        guessed = [replace(meaning, forms=list(map(_guess, meaning.forms))) for meaning in meanings]
        return interpret(revised(document, criteria=criteria), guessed, printing=False)
    except InputError:  # The logic stands by itself if its form was edited by hand.
        return document


def _is_unclear(leaf: Logic) -> bool:
    return leaf.reason == "unclear"


def _guess(form: Form) -> Form:
    if isinstance(form, AtLeast):
        return replace(form, forms=tuple(map(_guess, form.forms)))
    return form.form if isinstance(form, Unsure) else form


def _negated_once(demand: Demand, document: Document) -> Demand:
    """A reader may take the word of a negative result for the test's sign too, which turns the criterion round."""
    criterion = document.criteria[demand.criterion]
    barred = criterion.section == "inclusion" and criterion.reader != "person" and not demand.wanted
    if not (barred and demand.outcome == "negative" and demand.necessary and demand.entity):
        return demand
    cue = demand.entity.negation_cue
    has_own_cue = cue and not any(result.start < cue[1] and cue[0] < result.end for result in criterion.results)
    return demand if has_own_cue else replace(demand, wanted=True, confidence=0)


def _allowances(document: Document) -> Iterator[Demand]:
    """What a washout bars, or an "if" tests for, has the role "allowed" too. Those are leaves."""
    leaves = {leaf.entity for c in document.criteria if c.logic for leaf in c.logic.leaves()}
    for entity in document.entities:
        own = entity.type in MAIN_TYPES and entity.subject == "candidate" and entity.id not in leaves
        if own and entity.role == "allowed" and entity.criterion is not None and _is_said(entity, document):
            confidence, words = document.criteria[entity.criterion].confidence, clean_text(entity.text)
            yield Demand(
                criterion=entity.criterion, kind="has", words=words, entity=_bare(entity), confidence=confidence
            )


def _is_said(entity: Entity, document: Document) -> bool:
    """What a person's rule leaves out bars nobody, but that alone does not mean that the trial allows it."""
    criterion = document.criteria[entity.criterion or 0]
    excepted = any(each.start <= entity.start < each.end for each in criterion.exemptions)
    return criterion.reader != "person" or excepted or entity.role_cue is not None or "role" in entity.corrected


def _bare(entity: Entity) -> Entity:
    """Only what says which thing it is, so that equal mentions are looked up once."""
    chosen = "concepts" in entity.corrected
    concepts = (revised(concept, spans=()) for concept in entity.matched_concepts[: None if chosen else 1])
    return Entity(
        type=entity.type,
        spans=(),
        text=clean_text(entity.text),
        concepts=tuple(concepts),
        corrected=("concepts",) * chosen,
    )
