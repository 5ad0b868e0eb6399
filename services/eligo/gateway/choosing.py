"""What a correction may name, on the pages and in the API: categories, entity types and concepts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path

from eligo.categories.builtin import GROUP_OF, NONE
from eligo.core.cache import generation
from eligo.core.errors import InputError
from eligo.documents.cleaning import clean_text
from eligo.documents.criterion import CategoryScore
from eligo.documents.document import Document
from eligo.documents.entity import Concept, Entity
from eligo.documents.phrasing import MAIN_TYPES
from eligo.gateway.backend import caller, database
from eligo.jobs.contract import Resource
from eligo.lexicon import things
from eligo.lexicon.omop.linking import Linker, load_linker
from eligo.lexicon.omop.overrides import Accepted, named_concepts
from eligo.meaning.fields.naming import DESCRIBING
from eligo.store.accepted_concepts import accept_concepts
from eligo.store.catalog import list_resources
from eligo.store.copies import cached_copy
from eligo.store.jobs import resources_of
from eligo.store.paging import Paging
from eligo.store.trial_cohorts import cohort_of


def vocabularies() -> list[Resource]:
    """The caller's OMOP vocabularies, newest first."""
    return list(filter(_is_omop, list_resources(database(), caller(), "lexicon", Paging(limit=100)).items))


class EditorChoices:
    """For the trial at a position of an annotate job. `original` is the model's output."""

    def __init__(self, job_id: str, position: int, original: Document) -> None:
        self._job_id, self._position, self._original = job_id, position, original
        self._resources = resources_of(database(), job_id)

    @cached_property
    def groups(self) -> Mapping[str, str | None]:
        """Each category with its group: those of the job's category model, or the built-in ones."""
        cards = [model.card for model in self._resources if model.card.get("task") == "categories"]
        known = {name: card["groups"].get(name) for card in cards for name in card["categories"]} or dict(GROUP_OF)
        used = {each.id: each.group for criterion in self._original.criteria for each in criterion.categories}
        return {**known, **used, NONE: None}

    @cached_property
    def types(self) -> list[str]:
        return list(dict.fromkeys([*MAIN_TYPES, *sorted(DESCRIBING), *(e.type for e in self._original.entities)]))

    @cached_property
    def vocabulary(self) -> Resource | None:
        """That of the trial's cohort, else the job's, else the newest."""
        cohort, known = cohort_of(database(), self._job_id, self._position), vocabularies()
        of_cohort = (each for each in known if cohort and each.id == cohort.vocabulary)
        return next(iter([*of_cohort, *filter(_is_omop, self._resources), *known]), None)

    def categories(self, names: Sequence[str]) -> tuple[CategoryScore, ...]:
        if unknown := [name for name in names if name not in self.groups]:
            raise InputError(f"{unknown[0][:40]!r} is no category. They are: {', '.join(self.groups)}.")
        chosen = [NONE] if names[0] == NONE else [name for name in dict.fromkeys(names) if name != NONE]
        return tuple(CategoryScore(id=name, group=self.groups[name]) for name in chosen)

    def entity_type(self, name: str) -> str:
        if name not in self.types:
            raise InputError(f"{name[:40]!r} is no entity type. They are: {', '.join(self.types)}.")
        return name

    def search(self, words: str, entity_type: str) -> Sequence[Concept]:
        if self.vocabulary:
            return self._linker(self.vocabulary).search(words, entity_type)
        return [_concept(thing) for thing in things.search(words, entity_type)]

    def concepts(self, concept_id: str, entity: Entity | None = None) -> tuple[Concept, ...]:
        """One that was offered for the entity, or the standard ones for an id of the vocabulary."""
        before = (e for e in self._original.entities if entity and e.id == entity.id)
        offered = (concept for own in (entity, *before) if own for concept in own.concepts)
        if found := [concept for concept in offered if concept.id == concept_id][:1]:
            return (replace(found[0], score=1.0, match="override"),)
        if self.vocabulary and concept_id.isdecimal():
            known = named_concepts(concept_id, self._linker(self.vocabulary).vocabulary, self.vocabulary.name)
            return tuple(
                Concept(id=str(c.id), name=c.name, vocabulary=c.vocabulary, domain=c.domain, match="override")
                for c in known
            )
        if thing := things.get(concept_id):
            return (_concept(thing),)
        hint = "" if self.vocabulary else " An OMOP concept needs an imported vocabulary."
        raise InputError(f"There is no concept {concept_id[:40]!r}.{hint}")

    def remember(self, entity: Entity) -> None:
        """Later jobs with this vocabulary give the entity's words its concept, or none if it has none."""
        linked = [concept for concept in entity.concepts if concept.match != "suggested"]
        linked = linked if "concepts" in entity.corrected else linked[:1]
        if not self.vocabulary or not all(concept.id.isdecimal() for concept in linked):
            raise InputError(f"Choose a concept of an OMOP vocabulary for “{entity.text}” to keep it for later trials.")
        choice = Accepted(clean_text(entity.text), entity.type, tuple(int(concept.id) for concept in linked))
        accept_concepts(database(), caller(), self.vocabulary.id, choice)

    def _linker(self, vocabulary: Resource) -> Linker:
        return _linker(cached_copy(database(), vocabulary.artifact), generation())


@lru_cache(2)
def _linker(path: Path, _generation: int) -> Linker:
    return load_linker(path)


def _is_omop(resource: Resource) -> bool:
    return resource.card.get("source") == "omop"


def _concept(thing: things.Thing) -> Concept:
    return Concept(id=thing.id, name=thing.name, vocabulary=thing.id.partition(":")[0], match="override")
