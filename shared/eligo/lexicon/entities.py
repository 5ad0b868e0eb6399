"""A semantic type, and the lexicon's concepts, for each entity that the tagger found."""

from collections.abc import Sequence
from functools import lru_cache

from eligo.core.frozen import maker, revised
from eligo.documents.criterion import Term
from eligo.documents.entity import Concept, Entity, revised_entity
from eligo.lexicon.dictionary import Dictionary, as_written
from eligo.lexicon.index import Sense
from eligo.lexicon.matching import TermMatch
from eligo.lexicon.preference_rules import RULES, EntityRule
from eligo.lexicon.things.spelling import is_vague, spelt, widened
from eligo.lexicon.things.thing import VOCABULARY
from eligo.lexicon.words import form_of, key_of, written_words

_MOST_CONCEPTS = 3
_BROADER_SCORE = 0.6
_make_concept = maker(Concept)

Inside = Sequence[tuple[Term, TermMatch]]


def describe_entities(mentioned: Sequence[tuple[Entity, str, Inside]], dictionary: Dictionary) -> list[Entity]:
    """Each comes with its criterion's text, and with those of its terms that lie inside the entity."""
    looked_up = []
    for entity, text, found in mentioned:
        rule, mention = _rule_for(entity.type), " ".join([text[start:end] for start, end in entity.spans])
        looked_up.append((mention, _senses(mention, rule, found, dictionary)) if rule.concepts else None)
    described = []
    for (entity, _, _), own in zip(mentioned, looked_up, strict=True):
        if own:
            mention, (senses, score, in_context) = own
            type_id, concepts = _meaning(mention, entity.type, tuple(senses), score, in_context, dictionary.is_bundled)
        else:
            type_id, concepts = _rule_for(entity.type).default, ()
        described.append(revised_entity(entity, semantic_type=type_id, concepts=entity.concepts or concepts))
    return described


def _rule_for(entity_type: str) -> EntityRule:
    return RULES.entities.get(entity_type.lower()) or RULES.entities["*"]


@lru_cache(10_000)
def _meaning(
    mention: str, entity_type: str, senses: tuple[Sense, ...], score: float, in_context: str, is_bundled: bool
) -> tuple[str | None, tuple[Concept, ...]]:
    rule = _rule_for(entity_type)
    types = [in_context, *(type_id for sense in senses for type_id in sense.types)]
    semantic_type = next((type_id for type_id in types if type_id in rule.types), rule.default)
    concepts = list({sense.concept: _concept(sense, score) for sense in senses if sense.concept and score}.values())
    if is_bundled:
        concepts = _with_thing(mention, entity_type, concepts)
    return semantic_type, tuple(concepts[:_MOST_CONCEPTS])


def _with_thing(mention: str, entity_type: str, concepts: list[Concept]) -> list[Concept]:
    """The table's thing first, then the open vocabularies' ids for that same thing. Their other senses are dropped."""
    is_whole = bool(concepts) and concepts[0].score == 1
    if (own := _thing(mention, entity_type)) and not (is_whole and own.match == "broader"):
        others = (concept for concept in concepts if concept.vocabulary != VOCABULARY)
        same = (c for c in others if (thing := spelt(c.name, entity_type)) and thing.id == own.id)
        return [own, *(revised(concept, score=own.score) for concept in same)]
    # The words around a vague one are what the mention is about: "metastatic disease" is not Disease.
    return [concept for concept in concepts if not is_vague(concept.name)]


def _thing(mention: str, entity_type: str) -> Concept | None:
    for words in (mention, *widened(mention)):
        if thing := spelt(words, entity_type):
            match = "broader" if words != mention else "name" if key_of(words) == key_of(thing.name) else "synonym"
            score = round(min(len(words) / len(mention), _BROADER_SCORE), 3) if match == "broader" else 1.0
            return _make_concept(
                id=thing.id, name=thing.name, vocabulary=VOCABULARY, domain=thing.type, score=score, match=match
            )
    return None


def _senses(mention: str, rule: EntityRule, found: Inside, dictionary: Dictionary) -> tuple[list[Sense], float, str]:
    """The senses that suit the entity's type, a score for their concepts, and the type that the context gave."""

    def suitable(senses: Sequence[Sense]) -> list[Sense]:
        return [s for s in senses if not rule.concepts.isdisjoint(s.types) and s.name not in RULES.generic_words]

    if len(found) == 1:
        term, match = found[0]
        if term.end - term.start == len(mention) and (senses := suitable(match.senses)):
            return senses, match.similarity, term.semantic_type

    words = written_words(mention)
    forms = list(map(form_of, words))
    telling = [word for word, form in zip(words, forms, strict=True) if form not in RULES.generic_words]
    for kept in (words, telling) if telling != words else (words,):
        if senses := suitable(as_written(dictionary.senses_of(list(map(form_of, kept))), "".join(kept))):
            return senses, 1.0, ""
    near, similarity = dictionary.near(" ".join(forms))
    if senses := suitable(near):
        return senses, similarity, ""

    # The longest term inside names something broader, unless a word turns it round: "non-cardiac surgery".
    negating = RULES.negating_words.intersection(forms)
    for term, match in sorted(found, key=lambda pair: (pair[0].start - pair[0].end, -pair[0].start)):
        if senses := suitable(match.senses):
            is_turned = negating and not negating.issubset(key_of(senses[0].name).split())
            share = match.similarity * (term.end - term.start) / len(mention)
            return senses, 0.0 if is_turned else share, term.semantic_type
    return [], 0.0, ""


def _concept(sense: Sense, score: float) -> Concept:
    vocabulary, _, _code = sense.concept.rpartition(":")
    return _make_concept(id=sense.concept, name=sense.name, vocabulary=vocabulary or "UMLS", score=round(score, 3))
