"""What a rule may ask about the gold around a disagreement."""

from collections import defaultdict
from functools import cached_property

from eligo.documents.span import Span
from eligo.evaluation.alignment import Alignment, MatchKind
from eligo.evaluation.characters import Characters, characters, contains
from eligo.evaluation.mentions import Key, ScoredMention, overlapping
from eligo.evaluation.protocols import Annotations

# The relation that gives an entity an attribute, by the attribute's type.
ATTRIBUTE_RELATIONS = {"Qualifier": "has_qualifier", "Value": "has_value", "Temporal": "has_temporal"}
# Without relations: how many attributes in a row still belong to an entity, and how much white space may part them.
_LONGEST_RUN = 5
_WIDEST_GAP = 80


class Gold:
    """A document's whole gold, the types that are not scored included, and how it was aligned."""

    def __init__(self, annotations: Annotations, alignment: Alignment) -> None:
        self.text = annotations.text
        self._annotations = annotations
        self._alignment = alignment

    def attributes(self, reference: ScoredMention, attribute_type: str) -> list[ScoredMention]:
        """A reference's qualifiers, values or temporals: by the relations, or by adjacency where there are none."""
        if not self._annotations.links:
            return self._adjacent(reference, attribute_type)
        holders = [reference, *self._scopes.get(reference, ())]
        relation = ATTRIBUTE_RELATIONS[attribute_type]
        return [target for holder in holders for target in self._targets.get((holder.origin, relation), ())]

    def references_in(self, prediction: ScoredMention) -> list[ScoredMention]:
        """The scored references that a prediction of an `extra` match strictly contains."""
        return [
            reference
            for reference in self._under_extra[prediction]
            if reference.spans != prediction.spans and contains(prediction.spans, reference.spans)
        ]

    @cached_property
    def aligned_characters(self) -> Characters:
        """The characters of all the references that got a prediction."""
        return characters(span for spans in self.aligned_spans for span in spans)

    @cached_property
    def aligned_spans(self) -> set[Characters]:
        return {match.reference.spans for match in self._alignment.matches}

    @cached_property
    def _under_extra(self) -> dict[ScoredMention, list[ScoredMention]]:
        predictions = [match.prediction for match in self._alignment.matches if match.kind is MatchKind.EXTRA]
        found = overlapping([prediction.spans for prediction in predictions], self._annotations.scored)
        return dict(zip(predictions, found, strict=True))

    @cached_property
    def _targets(self) -> dict[tuple[Key | None, str], list[ScoredMention]]:
        by_key = {mention.key: mention for mention in self._annotations.mentions}
        targets: dict[tuple[Key | None, str], list[ScoredMention]] = defaultdict(list)
        for link in self._annotations.links:
            targets[link.source, link.type.casefold()].append(by_key[link.target])
        return targets

    @cached_property
    def _scopes(self) -> dict[ScoredMention, list[ScoredMention]]:
        """Chia's release with scope hangs an attribute of several entities on a Scope around them."""
        scopes = [mention for mention in self._annotations.mentions if mention.is_a("Scope")]
        if not scopes:
            return {}
        references = self._annotations.scored
        around = overlapping([reference.spans for reference in references], scopes)
        return {
            reference: [scope for scope in found if contains(scope.spans, reference.spans)]
            for reference, found in zip(references, around, strict=True)
        }

    def _adjacent(self, reference: ScoredMention, attribute_type: str) -> list[ScoredMention]:
        if reference.is_a(attribute_type):
            return []
        found: dict[ScoredMention, None] = {}
        edge = [reference]
        for _ in range(_LONGEST_RUN):
            beside = (each for mention in edge[:_LONGEST_RUN] for each in self._neighbours[mention])
            edge = list(dict.fromkeys(each for each in beside if each.is_a(attribute_type) and each not in found))
            found.update(dict.fromkeys(edge))
        return list(found)

    @cached_property
    def _neighbours(self) -> dict[ScoredMention, list[ScoredMention]]:
        """For each reference and attribute, the attributes that nothing but white space parts from it."""
        attributes = [mention for mention in self._annotations.mentions if mention.is_a(*ATTRIBUTE_RELATIONS)]
        mentions = list(dict.fromkeys([*self._annotations.scored, *attributes]))
        reaches = [characters(map(self._reach, mention.spans)) for mention in mentions]
        return dict(zip(mentions, overlapping(reaches, attributes), strict=True))

    def _reach(self, span: Span) -> Span:
        """The span, widened to the nearest character on each side that is not white space."""
        start, end = span
        before = self.text[max(0, start - _WIDEST_GAP) : start]
        after = self.text[end : end + _WIDEST_GAP]
        return start - (len(before) - len(before.rstrip())) - 1, end + (len(after) - len(after.lstrip())) + 1
