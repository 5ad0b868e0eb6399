"""Giving each entity its standard concepts, best first."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from eligo.documents.cleaning import clean
from eligo.documents.document import Document
from eligo.documents.entity import Concept, Entity
from eligo.documents.span import Span
from eligo.lexicon import wording
from eligo.lexicon.omop import abbreviations
from eligo.lexicon.omop.naming import EXACT, ConceptNames, Concepts, allergen_in, concept_of, distinct, doubted, exact
from eligo.lexicon.omop.overrides import Accepted, ConceptOverrides, SiteSet, read_overrides
from eligo.lexicon.omop.qualifiers import Spans, coordinations, qualifiers_of, restrictions_of
from eligo.lexicon.omop.vocabulary import DOMAINS, Vocabulary
from eligo.lexicon.things.spelling import is_vague, spelt, widened
from eligo.lexicon.things.table import table

__all__ = ["EXACT", "Linker", "load_linker", "qualifiers_of", "text_of"]

BROADER_SCORE = 0.6
SUGGESTIONS = 5

_ABBREVIATION_IN_BRACKETS = re.compile(r" ?[(\[][\w/-]*[A-Z][\w/-]*[A-Z][\w/-]*[)\]]?")
_OMOP_ID = re.compile(r"[0-9]{1,18}")


class Linker:
    """Links entities to one vocabulary. A result depends on the document alone."""

    def __init__(self, vocabulary: Vocabulary, overrides: ConceptOverrides) -> None:
        self.vocabulary = vocabulary
        self._overrides = overrides
        self._names = ConceptNames(vocabulary)
        self.version = f"{vocabulary.version}+{overrides.digest}" if overrides.rows else vocabulary.version

    def link(self, document: Document) -> Document:
        """Replace every entity's concepts with this vocabulary's, so that no id of another is taken for one of them."""
        defined = abbreviations.defined_in(document.text) if document.entities else {}
        restrictions = restrictions_of(document)
        entities = tuple(
            replace(entity, concepts=self._concepts(document, entity, restrictions.get(entity.id, ()), defined))
            for entity in document.entities
        )
        return replace(document, entities=entities, versions={**document.versions, "vocabulary": self.version})

    def lookup(self, text: str, entity_type: str, defined: Mapping[str, str] | None = None) -> Concepts:
        """The concepts for just these words. `defined` holds the trial's abbreviations."""
        if entity_type not in DOMAINS or len(text) > wording.MAX_TERM_LENGTH:
            return ()
        if (chosen := self._overridden(text, entity_type, defined or {})) is not None:
            return tuple(concept_of(concept, "override", 1.0) for concept in chosen.included)
        bare, as_defined = _wordings(text, defined or {})
        if found := self._names.named(as_defined, entity_type):
            return found
        if as_defined != bare:
            # Alone, the abbreviation may mean something else in the vocabulary than in the trial.
            found = self._names.named(bare, entity_type)
            return found if " " in bare else tuple(map(doubted, found))
        return self._names.named(text, entity_type) if bare != text else ()

    def search(self, text: str, entity_type: str, limit: int = 10) -> Concepts:
        """For a person to choose from: what the words name, then what is most like them."""
        if entity_type not in DOMAINS:
            return ()
        similar = self._names.similar(text[: wording.MAX_TERM_LENGTH], entity_type, limit)
        return distinct((*self.lookup(text, entity_type), *similar))[:limit]

    def site_set(self, document: Document, entity: Entity, spans: Spans) -> SiteSet | None:
        """The site's set that gave an entity its concepts for these words, with what else the set says."""
        if "concepts" in entity.corrected:
            return None
        text, defined = text_of(document, spans), abbreviations.defined_in(document.text)
        sets = (self._overridden(words, entity.type, defined) for words in (text, *widened(text)))
        return next(filter(None, sets), None) if self._overrides.rows else None

    def _overridden(self, text: str, entity_type: str, defined: Mapping[str, str]) -> SiteSet | None:
        if not self._overrides.rows:
            return None
        bare, as_defined = _wordings(text, defined)
        for words in (text, bare, as_defined):
            if (chosen := self._overrides.get(words, entity_type)) is not None:
                return chosen
        return self._overrides.of_thing(as_defined, entity_type)

    def _concepts(
        self, document: Document, entity: Entity, restrictions: Sequence[Spans], defined: Mapping[str, str]
    ) -> Concepts:
        if "concepts" in entity.corrected:
            return distinct(
                replace(found, match="override", score=1.0, spans=entity.spans)
                for chosen in entity.concepts
                for found in self._as_chosen(chosen, entity.type)
            )
        if entity.type not in DOMAINS:
            return ()
        text = text_of(document, entity.spans)
        plain = self.lookup(text, entity.type, defined)
        terms = {
            spans: exact(self.lookup(text_of(document, spans), entity.type, defined))
            for spans in coordinations(document, entity, restrictions)
        }
        # A qualifier that leads to all of the entity's own best concepts is not taken in by them.
        own = _best_ids(exact(plain))
        coordinated = [
            replace(concept, spans=spans)
            for spans, found in terms.items()
            if not (own and own <= {concept.id for concept in found})
            for concept in found
        ]
        if self._overridden(text, entity.type, defined) is not None:
            coordinated = [found for found in coordinated if found.match == "override"]
        elif not exact(plain):
            suggested = () if coordinated else self._suggested(text, entity.type, defined)
            plain = (*self._broader(text, entity.type, defined), *plain, *suggested)
        coordinated.sort(key=lambda found: found.match != "override")
        # "Systemic steroids" is one of the classes of "steroids", which would not be whole without it.
        taken = {found.id for found in coordinated} - own
        rest = (replace(found, spans=entity.spans) for found in plain if found.id not in taken)
        return (*distinct(coordinated), *distinct(rest))

    def _as_chosen(self, chosen: Concept, entity_type: str) -> list[Concept]:
        """A concept that a person chose: one of OMOP's by its id, or one of another vocabulary by its name."""
        if _OMOP_ID.fullmatch(chosen.id):
            return [concept_of(concept, "override", 1.0) for concept in self.vocabulary.standard(int(chosen.id))]
        named = exact(self.lookup(chosen.name, entity_type))
        return [found for found in named if found.score == named[0].score or found.domain == "Measurement"]

    def _broader(self, text: str, entity_type: str, defined: Mapping[str, str]) -> Concepts:
        is_to_a_drug = spelt(allergen_in(text) or "", "Drug")
        wordings = [*widened(text), *(["drug allergy"] if is_to_a_drug else ())]
        # A wider test is another test, whose values say nothing of this one's.
        thing = next(filter(None, (spelt(words, entity_type) for words in (text, *wordings))), None)
        if thing and thing.type != "Measurement":
            wordings += [table()[parent].name for parent in thing.parents if table()[parent].type == thing.type]
        for words in wordings:
            if named := exact(self.lookup(words, entity_type, defined)):
                return tuple(replace(c, match="broader", score=round(c.score * BROADER_SCORE, 3)) for c in named)
        return ()

    def _suggested(self, text: str, entity_type: str, defined: Mapping[str, str]) -> Concepts:
        if is_vague(text) or len(text) > wording.MAX_TERM_LENGTH:
            return ()
        return self._names.similar(_wordings(text, defined)[1], entity_type, SUGGESTIONS)


def load_linker(path: Path, overrides: Path | None = None, accepted: Iterable[Accepted] = ()) -> Linker:
    """Open an imported vocabulary, with a site's file of overrides and the concepts that its people accepted."""
    vocabulary = Vocabulary(path)
    return Linker(vocabulary, read_overrides(overrides, vocabulary, accepted))


def text_of(document: Document, spans: Iterable[Span]) -> str:
    return " ".join(clean(document.text, start, end).text for start, end in spans).strip()


def _best_ids(concepts: Concepts) -> set[str]:
    return {concept.id for concept in concepts if concept.score == concepts[0].score}


def _wordings(text: str, defined: Mapping[str, str]) -> tuple[str, str]:
    """The text without an abbreviation in brackets, and that with the trial's abbreviations spelt out."""
    bare = _ABBREVIATION_IN_BRACKETS.sub("", text).strip() or text
    return bare, abbreviations.spell_out(bare, defined.get) if defined else bare
