"""Protocols: which entities are scored, in what shape, and under which names."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from eligo.documents.document import Document
from eligo.evaluation.characters import Characters, characters, overlap, text_of
from eligo.evaluation.mentions import Key, ScoredMention, in_order
from eligo.evaluation.options import EvaluationOptions, ProtocolName

OMOP_TYPES = ("Condition", "Person", "Drug", "Measurement", "Observation", "Procedure", "Value", "Temporal")
CHIA_TYPES = (*OMOP_TYPES, "Qualifier", "Device", "Reference_point", "Negation", "Multiplier", "Mood", "Visit")

# Chia's labels that are no entities. With the first group its annotators set a stretch aside, mostly unannotated.
SET_ASIDE = frozenset(
    {
        "competing_trial", "informed_consent", "non-query-able", "non-representable", "post-eligibility",
        "pregnancy_considerations",
    }
)  # fmt: skip
MARKS = SET_ASIDE | {
    "c-requires_causality", "context_error", "grammar_error", "intoxication_considerations", "line", "not_a_criteria",
    "parsing_error", "scope", "subjective_judgement", "undefined_semantics",
}  # fmt: skip


@dataclass(frozen=True, slots=True, kw_only=True)
class Protocol:
    """With no `types`, any type is scored. `aliases` are keyed in lower case."""

    description: str
    types: tuple[str, ...] = ()
    aliases: dict[str, str] = field(default_factory=dict)
    flat: bool = False


PROTOCOLS: dict[ProtocolName, Protocol] = {
    "all": Protocol(description="every type, nested and discontinuous entities as annotated"),
    "omop8": Protocol(
        description="the eight OMOP types, Demographic as Person", types=OMOP_TYPES, aliases={"demographic": "Person"}
    ),
    "chia15": Protocol(description="Chia's 15 entity types", types=CHIA_TYPES, aliases={"demographic": "Person"}),
    "flat": Protocol(description="fragments split, the longest kept where entities overlap", flat=True),
}


@dataclass(frozen=True, slots=True)
class ScoredRelation:
    """A relation between two entities, each known by its key."""

    type: str
    source: Key
    target: Key


@dataclass(frozen=True, slots=True, kw_only=True)
class Annotations:
    """One side of a document. `mentions` holds every entity, and `scored` what the protocol made of them."""

    text: str
    mentions: list[ScoredMention]
    scored: list[ScoredMention]
    links: frozenset[ScoredRelation]


class Lens:
    """Shows documents as the options ask. A type is the same in any letter case, and keeps the gold's spelling."""

    def __init__(self, options: EvaluationOptions, sides: Iterable[Sequence[Document]]) -> None:
        self._protocol = PROTOCOLS[options.protocol]
        self._ignore_set_aside = options.ignore_set_aside
        self._renamed = {old.casefold(): new for old, new in options.label_map.items()}
        self._spellings = {name.casefold(): name for name in self._protocol.types}
        self._names: dict[str, str] = {}
        for documents in sides:
            entity_types = {entity.type for document in documents for entity in document.entities}
            relation_types = {relation.type for document in documents for relation in document.relations}
            for label in (*sorted(entity_types), *sorted(relation_types)):
                self.name(label)
        self._chosen = {self.spelled(name) for name in options.types}

    def name(self, label: str) -> str:
        """What the report calls a file's type."""
        if label not in self._names:
            name = self.spelled(self._renamed.get(label.casefold(), label))
            self._names[label] = self._spellings[name.casefold()] = name
        return self._names[label]

    def spelled(self, name: str) -> str:
        """The report's spelling of a type that needs no renaming."""
        name = self._protocol.aliases.get(name.casefold(), name)
        return self._spellings.get(name.casefold(), name)

    @property
    def unused_renamings(self) -> list[str]:
        """The old names in the label mapping that no document uses, in lower case."""
        return sorted(self._renamed.keys() - {label.casefold() for label in self._names})

    def scores(self, name: str) -> bool:
        if self._chosen and name not in self._chosen:
            return False
        if self._protocol.types:
            return name in self._protocol.types
        # A mark often spans a whole line, and in a flat view it would swallow the entities under it.
        if self._protocol.flat:
            return name.casefold() not in MARKS
        return not (self._ignore_set_aside and name.casefold() in SET_ASIDE)

    def gold(self, document: Document) -> Annotations:
        return self._annotations(document, ignored=())

    def predicted(self, document: Document, gold: Annotations) -> Annotations:
        return self._annotations(document, ignored=set_aside(gold.mentions) if self._ignore_set_aside else ())

    def _annotations(self, document: Document, ignored: Characters) -> Annotations:
        mentions = []
        for entity in document.entities:
            if spans := characters(entity.spans):
                name, text = self.name(entity.type), text_of(spans, document.text)
                mentions.append(ScoredMention(id=entity.id, type=name, spans=spans, text=text, origin=(spans, name)))
        mentions = in_order(mentions)
        keys = {mention.id: mention.key for mention in mentions}
        links = frozenset(
            ScoredRelation(self.name(relation.type), keys[relation.source], keys[relation.target])
            for relation in document.relations
            if relation.source in keys and relation.target in keys
        )
        scored = [each for each in mentions if self.scores(each.type) and not overlap(each.spans, ignored)]
        if self._protocol.flat:
            scored = flatten(scored, document.text)
        return Annotations(text=document.text, mentions=mentions, scored=scored, links=links)


def set_aside(mentions: Sequence[ScoredMention]) -> Characters:
    """The stretches marked as set aside, but for those in which an entity was annotated all the same."""
    annotated = characters(span for each in mentions if each.type.casefold() not in MARKS for span in each.spans)
    marks = (each for each in mentions if each.type.casefold() in SET_ASIDE)
    return characters(span for mark in marks if not overlap(mark.spans, annotated) for span in mark.spans)


def flatten(mentions: Iterable[ScoredMention], text: str) -> list[ScoredMention]:
    """Split discontinuous mentions, and of those that overlap keep the longest, then the earliest."""
    fragments = [(start, end, mention) for mention in mentions for start, end in mention.spans]
    fragments.sort(key=lambda fragment: (fragment[0] - fragment[1], fragment[0], fragment[2].type))
    taken = bytearray(len(text))
    kept = []
    for start, end, mention in fragments:
        # What was kept is no shorter than this fragment, so it cannot lie inside and miss both ends.
        if not taken[start] and not taken[end - 1]:
            taken[start:end] = b"\1" * (end - start)
            kept.append(replace(mention, spans=((start, end),), text=text[start:end]))
    return in_order(kept)
