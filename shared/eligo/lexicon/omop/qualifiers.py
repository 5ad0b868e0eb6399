"""The words around an entity with which it may make one pre-coordinated term."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice, pairwise, product

from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.documents.span import Span
from eligo.lexicon.things.spelling import NARROWING, widened

Spans = tuple[Span, ...]

_NARROWING_BEFORE = re.compile(rf"(?<![\w/-])(?<!non )(?<!not )({NARROWING})\s+$", re.IGNORECASE)
_DENIED = re.compile(r"\b(?:non|not)[\s-]*$", re.IGNORECASE)
_BETWEEN_ALTERNATIVES = re.compile(r",?\s+(?:and/)?or\s+|\s*[,/]\s*|(?<=\w)[\s-]to[\s-]", re.IGNORECASE)
_MOST_COMBINATIONS = 12


def qualifiers_of(document: Document) -> dict[str, list[Entity]]:
    """The qualifiers that the tagger gave each entity, by its id."""
    by_id = {entity.id: entity for entity in document.entities}
    qualifiers = defaultdict(list)
    for relation in document.relations:
        if relation.type == "Has_qualifier" and relation.target in by_id:
            qualifiers[relation.source].append(by_id[relation.target])
    return qualifiers


def restrictions_of(document: Document) -> dict[str, list[Spans]]:
    """What restricts each entity, by its id: the qualifiers of its logic's leaves, then the tagger's."""
    found: dict[str, list[Spans]] = defaultdict(list)
    for criterion in document.criteria:
        for leaf in criterion.logic.leaves() if criterion.logic else ():
            found[leaf.entity or ""] += [(span,) for span in leaf.qualifiers]
    for entity, qualifiers in qualifiers_of(document).items():
        found[entity] += [each.spans for each in qualifiers if not _overlaps((each.start, each.end), found[entity])]
    return found


def coordinations(document: Document, entity: Entity, restrictions: Sequence[Spans]) -> list[Spans]:
    """The entity with all of its restrictions, then with each. Alternatives ("moderate or severe") go one by one."""
    text = document.text
    outside = [
        spans
        for spans in dict.fromkeys(restrictions)
        if not _overlaps((entity.start, entity.end), [spans])
        and not _DENIED.search(text, max(0, spans[0][0] - 12), spans[0][0])
    ]
    floor = 0 if entity.criterion is None else document.criteria[entity.criterion].start
    before = _NARROWING_BEFORE.search(text, max(floor, entity.start - 40), entity.start)
    if before and not _overlaps(before.span(1), restrictions):
        outside.append((before.span(1),))
    choices = [_alternatives(text, spans) for spans in outside]
    together = islice(product(*choices), _MOST_COMBINATIONS) if len(choices) > 1 else ()
    joined = [*(sum(parts, ()) for parts in together), *(spans for each in choices for spans in each)]
    return [tuple(sorted({*spans, *entity.spans})) for spans in joined]


def _alternatives(text: str, spans: Spans) -> list[Spans]:
    """The whole, which may be a term as it stands, and then each part, or what is left without its narrowing words."""
    (start, end), *more = spans
    if more:
        return [spans]
    if not (cuts := [cut.span() for cut in _BETWEEN_ALTERNATIVES.finditer(text, start, end)]):
        return [spans, *(((end - len(rest), end),) for rest in widened(text[start:end]))]
    parts = [(left[1], right[0]) for left, right in pairwise([(start, start), *cuts, (end, end)])]
    return [spans, *((part,) for part in parts if part[0] < part[1])]


def _overlaps(span: Span, others: Sequence[Spans]) -> bool:
    return any(start < span[1] and span[0] < end for spans in others for start, end in spans)
