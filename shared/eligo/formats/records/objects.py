"""Reading JSON and JSONL, whose records are documents of Eligo's own shape or the registry's v2 studies."""

import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace

import msgspec

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.formats.annotations.mentions import check_count, checked
from eligo.formats.names import CRITERIA, OTHER_ID, REGISTRY_COLUMNS, TRIAL_ID, find_columns
from eligo.formats.records.cutting import LIST_KEYS, MOST_KEYS, TOO_MANY_KEYS, JsonCutter, is_deeper
from eligo.formats.registries.clinicaltrials import Study, study_document, trial_document
from eligo.formats.source import (
    BOM,
    NOT_UTF8,
    Record,
    Source,
    as_text,
    bounded_lines,
    failure,
    is_undecoded,
    record_too_long,
    text_too_long,
    too_deep,
)

_Members = Mapping[str, msgspec.Raw]

_MEMBERS = msgspec.json.Decoder(dict[str, msgspec.Raw])
_STUDY = msgspec.json.Decoder(Study)
# Not strict, as a data frame may have written an offset as 6.0 or "6".
_DOCUMENT = msgspec.json.Decoder(Document, strict=False)
_FIELDS = {field.name for field in fields(Document)} - {"id", "text"}
_LISTING = re.compile(r'\s*(?:\[\s*\{|\{(?:\s*"\w+"\s*:[^,\[{]*,){0,3}\s*"(?:' + "|".join(LIST_KEYS) + r')"\s*:\s*\[)')
_ID_IN_WRECK = re.compile(r'"(?:id|nctId)"\s*:\s*"([^"\\]{1,200})"')


def read_json(source: Source) -> Iterator[Record]:
    with as_text(source.stream) as text:
        for line, record in JsonCutter(text, source):
            yield _record(record, source.place(line), source)


def read_json_lines(source: Source) -> Iterator[Record]:
    limit = source.limits.record_characters
    with as_text(source.stream) as text:
        for number, line in enumerate(bounded_lines(text, limit), 1):
            # Files that were joined with `cat` have a byte-order mark wherever one of them began.
            record = line.removeprefix(BOM).strip()
            if len(line) > limit:
                yield failure(source.place(number), record_too_long(source.limits), id=_guessed_id(record))
            elif _LISTING.match(record):
                yield from _listed(record, number, source)
            elif record:
                yield _record(record.removesuffix(","), source.place(number), source)


def _listed(line: str, number: int, source: Source) -> Iterator[Record]:
    """The records of a line that holds a whole array or page."""
    place = source.place(number)
    try:
        for _, record in JsonCutter(io.StringIO(line), source, number):
            yield _record(record, place, source)
    except InputError as error:
        yield failure(place, str(error).removeprefix(f"{place}: "))


def _record(record: str, place: str, source: Source) -> Record:
    id, text = _guessed_id(record), ""
    try:
        members = _members(record, source)
        if "protocolSection" in members:
            return place, study_document(_STUDY.decode(record), place)
        document = _plain_document(members, place, source)
        id, text = document.id, document.text
        if given := {key: value for key, value in members.items() if key in _FIELDS and bytes(value) != b"null"}:
            document = _annotated(document, given, place, source)
        return place, document
    except msgspec.ValidationError as error:
        return failure(place, f"{error}.", id=id, text=text)
    except msgspec.DecodeError as error:
        return failure(place, f"not valid JSON: {str(error).removeprefix('JSON is malformed: ')}.", id=id)
    except InputError as error:
        return failure(place, error, id=id, text=text)


def _guessed_id(record: str) -> str | None:
    """The id of a record that may not parse."""
    found = _ID_IN_WRECK.search(record, 0, 300)
    return found[1] if found else None


def _members(record: str, source: Source) -> _Members:
    if is_undecoded(record):
        raise InputError(NOT_UTF8)
    if not record.startswith("{"):
        raise InputError(f'expected an object such as {{"id": …, "text": …}}, found {record[:40]!r}.')
    if is_deeper(record, source.limits.nesting):
        raise InputError(too_deep(source.limits))
    members = _MEMBERS.decode(record)
    if len(members) > MOST_KEYS:
        raise InputError(TOO_MANY_KEYS)
    return members


def _plain_document(members: _Members, place: str, source: Source) -> Document:
    """The id, the text and the registry's fields, which may go by the names of a table's columns."""
    options = source.reading.options
    if not (options.id_column or options.text_column) and members.keys() - _FIELDS == {"id", "text"}:
        keys = {"id": "id", "text": "text"}
    else:
        # In Eligo's own shape `criteria` is a list, not the text.
        names = [key for key, value in members.items() if key == "text" or bytes(value)[:1] != b"["]
        wanted = {
            "id": (options.id_column,) if options.id_column else ("id", *TRIAL_ID, *OTHER_ID),
            "text": (options.text_column,) if options.text_column else ("text", *CRITERIA),
            **REGISTRY_COLUMNS,
        }
        keys = {field: names[index] for field, index in find_columns(names, wanted).items()}
    for field, chosen in (("text", options.text_column), ("id", options.id_column)):
        if field not in keys:
            present = ", ".join(key[:40] for key in list(members)[:12]) or "none"
            raise InputError(
                f'the record has no "{chosen or field}" and is no ClinicalTrials.gov v2 study. '
                f"Its keys: {present}. Name the right one with --{field}-column."
            )
    values = {field: _scalar(members[key], key) for field, key in keys.items()}
    id, text = values.pop("id"), values.pop("text")
    if not isinstance(text, str | None):
        raise InputError(f'"{keys["text"]}" must be a string.')
    if id is None or isinstance(id, bool) or not str(id).strip():
        raise InputError(f'"{keys["id"]}" must be a string that is not empty, or a number.')
    document = trial_document("", text or "", {field: str(value) for field, value in values.items()}, place)
    return replace(document, id=str(id))


def _scalar(value: msgspec.Raw, key: str) -> str | float | None:
    if bytes(value)[:1] in b"[{":
        raise InputError(f'"{key}" must be a string, not a list or an object.')
    scalar: str | float | None = msgspec.json.decode(value)
    return int(scalar) if isinstance(scalar, float) and scalar.is_integer() else scalar


def _annotated(plain: Document, given: _Members, place: str, source: Source) -> Document:
    if len(plain.text) > source.limits.document_characters:
        raise InputError(text_too_long(source.limits))
    check_count(sum(bytes(value).count(b"{") for value in given.values()))
    # A string under `criteria` was the text.
    lists = {key: value for key, value in given.items() if key != "criteria" or bytes(value)[:1] != b'"'}
    document = _DOCUMENT.decode(msgspec.json.encode({**lists, "id": plain.id, "text": plain.text}))
    document = replace(
        document, registry=plain.registry | document.registry, warnings=document.warnings + plain.warnings
    )
    if document.status == "error" and not document.error:
        document = replace(document, error=f"{place}: the record's own status is error.")
    return checked(document, [place] * len(document.entities), place, source.reading.tally)
