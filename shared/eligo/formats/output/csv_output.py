"""Results as a table, with a row for each criterion or for each entity.

A document that has none still gets a row, which shows its status.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from typing import get_args

from eligo.documents.cleaning import clean_text
from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.documents.entity import Entity, Role
from eligo.documents.phrasing import FROM_NOW, MAIN_TYPES
from eligo.documents.quantities import Attribute, Bounded, Count, Dose, Duration, Result, Value, Window
from eligo.documents.rules import Rules
from eligo.documents.scope import Proviso
from eligo.formats.tables import write_csv

_Row = Mapping[str, object]
# For each document, the positions of the criteria to write. None: all.
Chosen = Iterable[Container[int]] | None

_QUANTITIES = ("values", "windows", "durations", "counts", "doses", "results")
_OUTCOME = ("status", "error", "warnings")
_CRITERION_COLUMNS = (
    *("id", "criterion", "section", "text", "categories", "parent", "part_of", "arm", "headings", "applies_to"),
    *get_args(Role),
    *("negated", *_QUANTITIES, "start", "end", *_OUTCOME),
    *("number", "rule", "confidence", "check", "form", "reader"),
)
_ENTITY_COLUMNS = (
    *("id", "entity", "type", "text", "negated", "role", "subject", "planned", *_QUANTITIES, "semantic_type"),
    *("concepts", "score", "criterion", "section", "arm", "criterion_text", "start", "end", "spans", *_OUTCOME),
    *("criterion_number", "qualified", "confidence", "check"),
)


def write_criteria(documents: Iterable[Document], chosen: Chosen = None) -> Iterator[bytes]:
    return _table(_CRITERION_COLUMNS, _criterion_rows, documents, chosen)


def write_entities(documents: Iterable[Document], chosen: Chosen = None) -> Iterator[bytes]:
    return _table(_ENTITY_COLUMNS, _entity_rows, documents, chosen)


def chosen_rows(
    documents: Iterable[Document], rows_of: Callable[[Document], Iterator[_Row]], chosen: Chosen
) -> Iterator[tuple[Document, list[_Row]]]:
    """A row's `criterion` is its criterion's position."""
    for document, wanted in zip(documents, repeat(None) if chosen is None else chosen, strict=False):
        yield document, [row for row in rows_of(document) if wanted is None or row["criterion"] in wanted] or [{}]


def _table(
    columns: Sequence[str], rows_of: Callable[[Document], Iterator[_Row]], documents: Iterable[Document], chosen: Chosen
) -> Iterator[bytes]:
    def rows() -> Iterator[list[object]]:
        for document, own_rows in chosen_rows(documents, rows_of, chosen):
            for index, own in enumerate(own_rows):
                warnings = None if index else " ".join(document.warnings)
                row = {
                    "id": document.id,
                    "status": document.status,
                    "error": document.error,
                    "warnings": warnings,
                    **own,
                }
                yield [row.get(column) for column in columns]

    return write_csv(columns, rows())


def _criterion_rows(document: Document) -> Iterator[_Row]:
    names = {entity.id: _folded(entity.text) for entity in document.entities}
    things: defaultdict[int | None, list[Entity]] = defaultdict(list)
    for entity in document.entities:
        if entity.type in MAIN_TYPES:
            things[entity.criterion].append(entity)
    rules = Rules(document)
    for index, criterion in enumerate(document.criteria):
        quantities: defaultdict[str, list[str]] = defaultdict(list)
        for column, quantity in _quantities(criterion):
            owners = ", ".join(names[owner] for owner in _owners(quantity) if owner in names)
            label = owners or ("age" if isinstance(quantity, Value) and quantity.kind == "age" else "")
            quantities[column].append(f"{label}: " * bool(label) + _described(quantity, document.text))
        yield {
            "criterion": index,
            "section": criterion.section,
            "text": criterion.text,
            "categories": ";".join(category.id for category in criterion.categories),
            "parent": criterion.parent,
            "part_of": criterion.part_of,
            "arm": criterion.arm,
            "headings": " > ".join(criterion.headings),
            "applies_to": "; ".join(_words(proviso, document.text) for proviso in criterion.applies_to),
            **{role: "; ".join(_named(e, rules) for e in things[index] if e.role == role) for role in get_args(Role)},
            "negated": "; ".join(_named(entity, rules) for entity in things[index] if entity.negated),
            **{column: "; ".join(described) for column, described in quantities.items()},
            "start": criterion.start,
            "end": criterion.end,
            "number": index + 1,
            "rule": str(rules.of(criterion)),
            "confidence": criterion.confidence,
            "check": criterion.doubtful,
            "form": criterion.form,
            "reader": criterion.reader,
        }


def _entity_rows(document: Document) -> Iterator[_Row]:
    quantities: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for column, quantity in (found for criterion in document.criteria for found in _quantities(criterion)):
        for owner in _owners(quantity):
            quantities[owner, column].append(_described(quantity, document.text))
    rules = Rules(document)
    for entity in document.entities:
        criterion = None if entity.criterion is None else document.criteria[entity.criterion]
        yield {
            "entity": entity.id,
            "type": entity.type,
            "text": _folded(entity.text),
            "negated": entity.negated,
            "role": entity.role,
            "subject": entity.subject,
            "planned": entity.planned,
            **{column: "; ".join(quantities.get((entity.id, column), ())) for column in _QUANTITIES},
            "semantic_type": entity.semantic_type,
            "concepts": "; ".join(f"{concept.id} {concept.name}" for concept in entity.matched_concepts),
            "score": entity.score,
            "criterion": entity.criterion,
            "section": criterion and criterion.section,
            "arm": criterion and criterion.arm,
            "criterion_text": criterion and criterion.text,
            "start": entity.start,
            "end": entity.end,
            # As brat writes them. A spreadsheet would turn "3-12" into a date.
            "spans": ";".join(f"{start} {end}" for start, end in entity.spans),
            "criterion_number": None if entity.criterion is None else entity.criterion + 1,
            "qualified": rules.qualified(entity),
            "confidence": criterion and criterion.confidence,
            "check": criterion and criterion.doubtful,
        }


def _quantities(criterion: Criterion) -> Iterator[tuple[str, Attribute]]:
    return ((column, quantity) for column in _QUANTITIES for quantity in getattr(criterion, column))


def _owners(quantity: Attribute) -> Sequence[str]:
    return quantity.entities or ([quantity.entity] if quantity.entity else [])


def _folded(text: str) -> str:
    return clean_text(text).strip()


def _words(proviso: Proviso, text: str) -> str:
    return _folded(text[proviso.start : proviso.end])


def _named(entity: Entity, rules: Rules) -> str:
    """An entity's words, with what would make them mislead if left out."""
    notes = [entity.subject] * (entity.subject != "candidate") + ["planned"] * entity.planned
    return rules.qualified(entity) + (f" ({', '.join(notes)})" if notes else "")


def _described(quantity: Attribute, text: str) -> str:
    """A quantity in a few words, such as ">= 7 and < 10 %" or "within 180 days before screening"."""
    words: list[str | None] = []
    match quantity:
        case Value(levels=levels) if levels:
            words = [quantity.scale, " or ".join(levels)]
        case Value():
            words = [
                quantity.scale,
                _bounds(quantity),
                quantity.relative_to and f"x {quantity.relative_to}",
                quantity.unit,
            ]
        case Window(reference=None):
            words = [f"within {FROM_NOW[quantity.direction]} {_number(quantity.days)} days"]
        case Window():
            words = [f"within {_number(quantity.days)} days", quantity.direction, _reference(quantity, text)]
        case Duration():
            words = [quantity.kind, _bounds(quantity), "days", quantity.direction, _reference(quantity, text)]
        case Count():
            words = [
                _bounds(quantity),
                quantity.of,
                f"per {_number(quantity.per_days)} days" if quantity.per_days else None,
            ]
        case Dose():
            words = [_bounds(quantity), quantity.unit]
        case Result():
            words = [quantity.outcome]
    if isinstance(quantity, Value | Window | Duration) and quantity.applies_to:
        words.append(f"({_words(quantity.applies_to, text)})")
    return " ".join(filter(None, words))


def _reference(quantity: Window | Duration, text: str) -> str | None:
    if quantity.reference == "other" and quantity.reference_span:
        return _folded(text[slice(*quantity.reference_span)])
    return quantity.reference


def _bounds(bounded: Bounded) -> str:
    if bounded.low is not None and bounded.low == bounded.high:
        return f"exactly {_number(bounded.low)}"
    ends = ((">", bounded.low, bounded.low_inclusive), ("<", bounded.high, bounded.high_inclusive))
    return " and ".join(f"{sign}{'=' * bool(closed)} {_number(end)}" for sign, end, closed in ends if end is not None)


def _number(number: float) -> str:
    return f"{number:.12g}"
