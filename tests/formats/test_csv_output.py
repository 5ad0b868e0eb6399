import csv
import io

import pytest

from eligo.documents.criterion import CategoryScore, Criterion
from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.documents.quantities import Count, Dose, Duration, Result, Value, Window
from eligo.documents.scope import Proviso
from eligo.formats.writing import WRITERS

TEXT = "=HbA1c ≥ 7, no stroke in women"


def rows(format_name, *documents):
    return list(csv.DictReader(io.StringIO(b"".join(WRITERS[format_name].write(documents)).decode("utf-8-sig"))))


def annotated(**fields):
    criterion = Criterion(start=0, end=len(TEXT), text=TEXT, section="inclusion", **fields)
    entities = (
        Entity(id="T1", type="Measurement", spans=((1, 6),), text="HbA1c", criterion=0, role="required"),
        Entity(
            id="T2", type="Condition", spans=((15, 21),), text="stroke", criterion=0, role="forbidden", negated=True
        ),
    )
    return Document(id="@a", text=TEXT, criteria=(criterion,), entities=entities)


def test_a_row_for_each_criterion():
    categories = (CategoryScore(id="lab"), CategoryScore(id="disease"))
    (row,) = rows("csv", annotated(categories=categories, values=(Value(entity="T1", low=7, low_inclusive=True),)))
    assert {column: cell for column, cell in row.items() if cell} == {
        "id": "'@a",
        "criterion": "0",
        "section": "inclusion",
        "text": f"'{TEXT}",
        "categories": "lab;disease",
        "required": "HbA1c",
        "forbidden": "stroke",
        "negated": "stroke",
        "values": "HbA1c: >= 7",
        "start": "0",
        "end": "30",
        "status": "ok",
        "number": "1",
        "check": "false",
    }


def test_a_row_for_each_entity():
    found = rows("entities-csv", annotated(windows=(Window(entity="T2", days=180, reference="screening"),)))
    assert [(row["text"], row["negated"], row["role"], row["windows"], row["spans"]) for row in found] == [
        ("HbA1c", "false", "required", "", "1 6"),
        ("stroke", "true", "forbidden", "within 180 days before screening", "15 21"),
    ]


@pytest.mark.parametrize(
    ("column", "quantity", "cell"),
    [
        ("values", Value(low=0, high=2, low_inclusive=False, high_inclusive=True, unit="%"), "> 0 and <= 2 %"),
        ("values", Value(high=2.5, high_inclusive=False, relative_to="ULN"), "< 2.5 x ULN"),
        ("values", Value(kind="age", low=18, low_inclusive=True, unit="a"), "age: >= 18 a"),
        ("values", Value(low=3, high=4, scale="stage", levels=("IIIC", "IV")), "stage IIIC or IV"),
        ("values", Value(low=1.5e9, applies_to=Proviso(start=22, end=30)), "> 1500000000 (in women)"),
        ("windows", Window(days=7), "within the last 7 days"),
        (
            "windows",
            Window(days=7, direction="after", reference="other", reference_span=(15, 21)),
            "within 7 days after stroke",
        ),
        ("durations", Duration(kind="washout", low=28, low_inclusive=True), "washout >= 28 days"),
        ("counts", Count(low=2, high=2, of="attacks", per_days=30), "exactly 2 attacks per 30 days"),
        ("doses", Dose(high=10, high_inclusive=True, unit="mg"), "<= 10 mg"),
        ("results", Result(outcome="negative"), "negative"),
    ],
)
def test_quantities_in_words(column, quantity, cell):
    assert rows("csv", annotated(**{column: (quantity,)}))[0][column] == cell


@pytest.mark.parametrize("format_name", ["csv", "entities-csv"])
def test_a_document_with_nothing_still_gets_a_row(format_name):
    documents = Document(id="a", text="", status="empty"), Document(id="b", text="", status="error", error="Why.")
    assert [(r["id"], r["status"], r["error"]) for r in rows(format_name, *documents)] == [
        ("a", "empty", ""),
        ("b", "error", "Why."),
    ]
