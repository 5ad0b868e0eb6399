"""Which of an entity's concepts go into its concept set, and how far that set is from the leaf's words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from eligo.cohort.account import Note
from eligo.cohort.nodes import TABLES, ConceptSet
from eligo.cohort.trial import Doubt, NotComputableError, Sought, TrialIndex, is_in
from eligo.documents.entity import Concept, Entity
from eligo.documents.scope import Exemption
from eligo.documents.span import Span
from eligo.lexicon.omop.linking import EXACT, Linker
from eligo.lexicon.omop.vocabulary import DOMAINS, OmopConcept, Vocabulary
from eligo.lexicon.things import find, is_kind_of, kinds_of, thing_of
from eligo.meaning.qualifiers import is_unreal, listed_items, lists_alternatives, restricting_words


@dataclass(slots=True)
class Coding:
    """`spans` are the words that the concepts stand for. Whoever has a record of one of the `waivers` passes."""

    concepts: ConceptSet
    spans: tuple[Span, ...]
    doubts: list[Doubt]
    waivers: list[ConceptSet] = field(default_factory=list)


def coding(trial: TrialIndex, sought: Sought, wanted: bool, linker: Linker) -> Coding:
    """An exception that only names kinds takes them out. Any other lets off whoever has what it names."""
    chosen, doubts = _qualified(trial, sought, wanted)
    vocabulary, domain = linker.vocabulary, chosen[0].domain
    coded = Coding(_resolved(chosen, vocabulary), chosen[0].spans, doubts)
    if any(concept.match == "ingredient" for concept in chosen):
        doubts.append(Doubt("fewer", f"of {trial.quote(*coded.spans)}, only the common ingredients are looked for"))
    if chosen[0].match == "override" and (site := linker.site_set(trial.document, sought.entity, coded.spans)):
        coded.concepts = replace(coded.concepts, excepted=site.excluded, alone=site.alone)
        if any(concept.domain != domain for concept in site.included):
            doubts.append(Doubt("fewer", f"of the set “{site.name}”, only the domain {domain} is searched"))
    for exemption in (*trial.exemptions[sought.entity.id], *(() if wanted else _allowances(trial, sought.entity))):
        quoted, named = trial.quote((exemption.start, exemption.end)), _named_by(trial, exemption)
        kinds = bool(named) and not sought.value and all(concepts[0].domain == domain for concepts in named)
        if kinds and (exemption.plain or not exemption.of) and all(concepts[0].match in EXACT for concepts in named):
            excepted = _resolved([concept for concepts in named for concept in concepts], vocabulary).concepts
            coded.concepts = replace(coded.concepts, excepted=coded.concepts.excepted + excepted)
        elif named and all(concepts[0].domain in TABLES for concepts in named):
            coded.waivers += [_resolved(concepts, vocabulary) for concepts in named]
            doubts.append(Doubt("more" if wanted else "fewer", f"for {quoted}, any record of what it names is enough"))
        else:
            doubts.append(Doubt("other" if wanted else "more", f"the exception {quoted} is not applied"))
    return coded


def standing_in(trial: TrialIndex, sought: Sought, wanted: bool, linker: Linker) -> tuple[Sought, list[Note]]:
    """Where the entity's own concepts will not do: those of its scale, of other words for it, or of its kinds."""
    entity, value, notes, quoted = sought.entity, sought.value, [], trial.quote(*sought.entity.spans)

    def exact(words: str, kind: str = entity.type) -> list[Concept]:
        found = [replace(c, spans=entity.spans) for c in linker.lookup(words, kind) if c.match in EXACT]
        return found and [replace(concept, score=1.0) for concept in _best(found)]

    if "concepts" in entity.corrected:
        return sought, []
    if value and value.component:  # Each half of "160/100" is a value of its own measurement.
        found = exact(f"{value.component} blood pressure", "Measurement")
    elif not wanted and entity.type == "Condition" and value and (scale := find(value.scale or "")) and scale.levels:
        found = exact(scale.name, "Measurement") or list(entity.concepts)
    elif any(concept.match in EXACT for concept in entity.concepts):
        return sought, []
    else:
        same, like = trial.other_words.get(sought.leaf.span, ([], []))
        found = next(filter(None, map(exact, same)), [])
        named = thing_of(entity)
        kinds = [kind.name for kind in kinds_of(named.thing)] if named and named.exact else []
        if not (found or wanted or value) and (found := [c for words in (*kinds, *like) for c in exact(words)]):
            notes.append(Note("left_out", f"of {quoted}, only examples are looked for", "widens"))
            if not kinds:
                notes.append(Note("unsure", f"the examples bar whether or not they are {quoted}", "narrows"))
        found = found or list(entity.concepts)
    return replace(sought, entity=replace(entity, concepts=tuple(found))), notes


def own_disease(trial: TrialIndex, entity: Entity) -> Iterator[Doubt]:
    """In a cancer trial "prior malignancy" means another one, but its concept takes in the trial's own."""
    spared = [trial.entities[e] for x in trial.exemptions[entity.id] for e in x.entities if e in trial.entities]
    for own in trial.diagnoses:
        if _takes_in(entity, own) and not any(_takes_in(exception, own) for exception in spared):
            yield Doubt(
                "more", f"{trial.quote(*entity.spans)} would take in {trial.quote(*own.spans)}, which is required"
            )
            return


def _takes_in(general: Entity, other: Entity) -> bool:
    """Whether one entity is known to be a kind of another. Only the CDM has the hierarchy that would settle it."""
    wide, narrow = thing_of(general), thing_of(other)
    is_kind = wide and narrow and wide.exact and is_kind_of(narrow.thing, wide.thing)
    same = any(
        ours.id == theirs.id for ours in general.concepts[:1] for theirs in other.concepts if theirs.match in EXACT
    )
    return general.spans != other.spans and bool(is_kind or same)


def _resolved(concepts: Sequence[Concept], vocabulary: Vocabulary) -> ConceptSet:
    """A site's own concept is not in the vocabulary."""
    local = (OmopConcept(int(c.id), c.name, c.domain or "", c.vocabulary) for c in concepts)
    return ConceptSet(tuple(dict.fromkeys(next(iter(vocabulary.standard(own.id)), own) for own in local)))


def _best(concepts: Sequence[Concept]) -> list[Concept]:
    """The first and its equals; of a measurement, every code, since a laboratory may use any of them."""
    first = concepts[0]
    return [
        concept
        for concept in concepts
        if concept.domain == first.domain and (concept.score == first.score or first.domain == "Measurement")
    ]


def _nearest(trial: TrialIndex, entity: Entity, words: Sequence[Span]) -> tuple[list[Concept], list[Span]]:
    """The concepts for the entity with most of these words and with no others, and the words that they leave out."""
    found: list[tuple[list[Concept], list[Span]]] = []
    for spans, group in groupby((c for c in entity.concepts if c.match in EXACT), lambda concept: concept.spans):
        said = (word for span in spans for word in restricting_words(trial.document.text, span))
        if all(word in words or is_in(word, entity.spans) for word in said):
            found.append((_best(list(group)), [word for word in words if not is_in(word, spans)]))
    if not found and (broader := [concept for concept in entity.concepts if concept.match == "broader"]):
        return _best(broader), list(words)
    return min(found, key=lambda pair: len(pair[1]), default=([], list(words)))


def _qualified(trial: TrialIndex, sought: Sought, wanted: bool) -> tuple[list[Concept], list[Doubt]]:
    entity, text, quoted = sought.entity, trial.document.text, trial.quote(*sought.entity.spans)
    words = [word for own in sought.unmet.values() for word in own]
    chosen, left = _nearest(trial, entity, words)
    either = next((own for span, own in sought.unmet.items() if lists_alternatives(text, span)), [])
    if either and set(either) & set(left):
        shared = [word for word in words if word not in either]
        each = {word: _nearest(trial, entity, [word, *shared]) for word in either}
        exact = {word: concepts for word, (concepts, lacking) in each.items() if not lacking}
        exact = {word: own for word, own in exact.items() if own[0].domain == next(iter(exact.values()))[0].domain}
        missing = [word for word in either if word not in exact]
        if exact and not (missing and wanted):
            doubts = [Doubt("fewer", f"{trial.quote(word, *entity.spans)} has no concept") for word in missing]
            return [concept for concepts in exact.values() for concept in concepts], doubts
        chosen, left = _nearest(trial, entity, shared)
        left += either
    if not chosen:
        nearest = "; ".join(f"{concept.name} [{concept.id}], {concept.match}" for concept in entity.concepts[:3])
        raise NotComputableError(f"{quoted} has no concept{nearest and f' (nearest: {nearest})'}")
    broader = chosen[0].match not in EXACT
    doubts = [Doubt("more", f"{quoted} has only the broader concept {chosen[0].name}")] if broader else []
    for span in (span for span, own in sought.unmet.items() if set(own) & set(left)):
        why = f"the concept for {quoted} does not say {trial.quote(span)}"
        doubts.append(Doubt("other" if is_unreal(text, span) else "more", why))
    return chosen, doubts


def _allowances(trial: TrialIndex, entity: Entity) -> Iterator[Exemption]:
    """Elsewhere in a trial that bars cancer, "basal cell carcinoma is allowed" is an exception to that."""
    for allowance in trial.exemptions[None]:
        allowed = (trial.entities[name] for name in allowance.entities if name in trial.entities)
        if any(other.type == entity.type != "Measurement" and _takes_in(entity, other) for other in allowed):
            yield allowance


def _named_by(trial: TrialIndex, exemption: Exemption) -> list[list[Concept]]:
    """Concepts of which everyone who is excepted has one, if there are such."""
    entities = [trial.entities[name] for name in exemption.entities if name in trial.entities]
    entities = [entity for entity in entities if entity.type in DOMAINS]
    items = [] if exemption.plain else listed_items(trial.document.text, (exemption.start, exemption.end))
    named = [_nearest(trial, entity, [])[0] for entity in entities]
    whole = all(any(entity.start < end and start < entity.end for entity in entities) for start, end in items)
    whole &= all(concepts and concepts[0].match != "ingredient" for concepts in named)
    return named if whole and not any(entity.negated for entity in entities) else []
