"""A row for each test of the logic, turned to what a candidate must meet, with its numbers as numbers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from eligo.documents.demands import Demand, demands_of, passing
from eligo.documents.document import Document
from eligo.documents.quantities import Value
from eligo.formats.output.csv_output import Chosen, chosen_rows
from eligo.formats.tables import write_csv

_BOUNDS = ("low", "high", "low_inclusive", "high_inclusive", "unit", "relative_to", "scale", "component")
_COLUMNS = (
    *("id", "number", "test", "section", "arm", "kind", "must", "words", "concept", "concept_id", "match", "type"),
    *_BOUNDS,
    *("levels", "outcome", "days", "necessary", "only_for", "qualifiers", "exceptions", "confidence", "check"),
    *("text", "status", "error"),
)


def write(documents: Iterable[Document], chosen: Chosen = None) -> Iterator[bytes]:
    return write_csv(*rules_table(documents, chosen))


def rules_table(
    documents: Iterable[Document], chosen: Chosen = None
) -> tuple[Sequence[str], Iterator[Sequence[object]]]:
    """A document that has no test still gets a row, which shows its status."""
    rows = (
        {"id": document.id, "status": document.status, "error": document.error, **row}
        for document, own_rows in chosen_rows(documents, _rows, chosen)
        for row in own_rows
    )
    return _COLUMNS, ([row.get(column) for column in _COLUMNS] for row in rows)


def _rows(document: Document) -> Iterator[Mapping[str, object]]:
    for number, demand in enumerate(demands_of(document), start=1):
        criterion = document.criteria[demand.criterion]
        row: dict[str, object] = {
            "number": demand.criterion + 1,
            "test": number,
            "criterion": demand.criterion,
            "section": criterion.section,
            "text": criterion.text,
        }
        row |= _cells(demand)
        if demand.value is None or demand.kind == "unclear":
            yield row
            continue
        sides = passing(demand.value, wanted=demand.wanted)
        turned = {"must": "meet" if demand.wanted or demand.kind == "age" else "meet if any"}
        yield from (
            row | turned | _bounds(side) | {"necessary": demand.necessary and len(sides) == 1} for side in sides
        )


def _cells(demand: Demand) -> dict[str, object]:
    concept = next(iter(demand.entity.matched_concepts), None) if demand.entity else None
    return {
        "arm": demand.arm,
        "kind": demand.kind,
        "must": "check" if demand.kind == "unclear" else "have" if demand.wanted else "lack",
        "words": demand.words,
        "concept": concept.name if concept else demand.kind if demand.kind in ("age", "sex") else None,
        "concept_id": concept and concept.id,
        "match": concept and concept.match,
        "type": demand.entity and demand.entity.type,
        "outcome": demand.outcome,
        "days": _plain(demand.days),
        "necessary": demand.necessary,
        "only_for": "; ".join(demand.only_for),
        "qualifiers": "; ".join(demand.qualifiers),
        "exceptions": "; ".join(demand.exceptions),
        "confidence": demand.confidence,
        "check": demand.doubtful,
    }


def _bounds(value: Value) -> dict[str, object]:
    cells: dict[str, object] = {name: getattr(value, name) for name in _BOUNDS}
    return cells | {"low": _plain(value.low), "high": _plain(value.high), "levels": "; ".join(value.levels)}


def _plain(number: float | None) -> float | None:
    return int(number) if number is not None and number == round(number, 0) and abs(number) < 1e15 else number
