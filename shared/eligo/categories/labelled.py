"""Reading labelled criteria: a table or JSON with a record for each criterion, or Eligo's own annotated documents."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from eligo.categories.builtin import NONE
from eligo.categories.examples import Example, examples_of
from eligo.categories.schemes.scheme import BUILTIN, category_id
from eligo.core.errors import InputError
from eligo.core.limits import DEFAULT_LIMITS, Limits
from eligo.documents.document import Document
from eligo.documents.splitting import split
from eligo.formats.annotations.offset_checks import checked
from eligo.formats.archives.containers import gunzipped
from eligo.formats.names import CRITERIA, TRIAL_ID, Columns, find_columns
from eligo.formats.options import ReadOptions
from eligo.formats.records.cutting import JsonCutter
from eligo.formats.source import NOT_UTF8, InputState, SourceFile, as_text, head, is_undecoded
from eligo.formats.tables import read_table

_LABELS = ("categories", "category", "labels", "label", "classes", "class")
# A plain `id` comes last, since it often numbers the rows.
_TRIALS = (*TRIAL_ID, "trial", "study", "protocol", "document id", "document", "id")
_JSON = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{")
_GZIP = b"\x1f\x8b"


def read_labelled(
    files: Iterable[tuple[str, Path]],
    options: ReadOptions,
    label_column: str | None = None,
    *,
    limits: Limits = DEFAULT_LIMITS,
) -> Iterator[Example]:
    """One whose text or label is empty comes as it is. One that names no trial has an empty `trial`."""
    columns = {
        "text": (options.text_column,) if options.text_column else ("text", "criterion", *CRITERIA, "sentence"),
        "labels": (label_column,) if label_column else _LABELS,
        "trial": (options.id_column,) if options.id_column else _TRIALS,
    }
    required = ("text", "labels", "trial") if options.id_column else ("text", "labels")
    for name, path in files:
        with path.open("rb") as stream:
            given = SourceFile(stream=stream, name=name, reading=InputState(options, limits))
            with gunzipped(given) if head(stream).startswith(_GZIP) else nullcontext(given) as source:
                if _JSON.match(head(source.stream)):
                    yield from _from_json(source, columns, required)
                else:
                    for row in read_table(source.stream, name, columns, required, limits=limits):
                        yield _example(row.cells, row.place, limits)


def labelled_in(documents: Iterable[Document]) -> Iterator[Example]:
    for document in documents:
        yield from (replace(example, terms=()) for example in examples_of(document))


def with_one_spelling(examples: Iterable[Example]) -> list[Example]:
    """Labels that differ only in case, spacing or punctuation become their commonest spelling.

    If all are ids or names of the paper's categories, they become its ids.
    """
    examples = list(examples)
    counts = Counter(label for example in examples for label in example.categories)
    commonest = {category_id(label): label for label, _ in reversed(counts.most_common())} | {NONE: NONE}
    papers = {key: found.id for key in commonest if (found := BUILTIN.find(key))} | {NONE: NONE}
    spelling = papers if len(papers) == len(commonest) else commonest
    spelt = {label: spelling[category_id(label)] for label in counts}
    return [
        replace(each, categories=tuple(dict.fromkeys(map(spelt.__getitem__, each.categories)))) for each in examples
    ]


def _from_json(source: SourceFile, columns: Columns, required: Iterable[str]) -> Iterator[Example]:
    with as_text(source.stream) as text:
        for line, record in JsonCutter(text, source):
            place = source.place(line)
            if is_undecoded(record):
                raise InputError(f"{place}: {NOT_UTF8}")
            try:
                members = msgspec.json.decode(record, type=dict[str, Any])
                if isinstance(members.get("criteria"), list):
                    yield from labelled_in([_document(members, place)])
                else:
                    yield _example(_cells(members, columns, required, place), place, source.limits)
            except (msgspec.DecodeError, RecursionError) as error:
                raise InputError(f"{place}: {error}.") from None


def _document(members: Mapping[str, Any], place: str) -> Document:
    document = msgspec.convert({"id": place, **members}, Document)
    try:
        return checked(document, [place] * len(document.entities), place)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _cells(members: Mapping[str, Any], columns: Columns, required: Iterable[str], place: str) -> dict[str, str]:
    values = list(members.values())
    found = {field: values[index] for field, index in find_columns(list(members), columns).items()}
    if missing := next((field for field in required if field not in found), None):
        raise InputError(
            f"{place}: the record has no {columns[missing][0]!r}. Its keys: {', '.join(list(members)[:12])[:300]}. "
            "Training needs labelled criteria: to learn from trials, annotate or cluster them first."
        )
    if isinstance(labels := found["labels"], list):
        named = (label.get("id") if isinstance(label, dict) else label for label in labels)
        found["labels"] = ";".join(map(_text_of, named))
    return {field: _text_of(value) for field, value in found.items()}


def _text_of(value: object) -> str:
    if isinstance(value, list | dict):
        raise msgspec.ValidationError("expected a string, not a list or an object")
    return "" if value is None else str(value)


def _example(cells: Mapping[str, str], place: str, limits: Limits) -> Example:
    if len(cells["text"]) > limits.document_characters:
        raise InputError(f"{place}: the text is longer than {limits.document_characters:,} characters.")
    # The model will be shown criteria as annotation cleans them: no bullet, no escapes, spaces folded.
    folded = " ".join(cells["text"].split())
    text = " ".join(criterion.text for criterion in split(folded, "lines")) or folded
    return Example(trial=cells.get("trial", "").strip(), text=text, categories=_labels(cells["labels"]))


def _labels(cell: str) -> tuple[str, ...]:
    """`;` and `|` part labels. A comma does so only between the paper's, since a name may hold one."""
    labels = re.split(r"[;|\n]", cell)
    if len(labels) == 1 and "," in cell and all(map(BUILTIN.find, cell.split(","))):
        labels = cell.split(",")
    return tuple(" ".join(label.split()) for label in labels if category_id(label))
