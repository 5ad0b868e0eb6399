"""From one JSON object to its document."""

import re
from collections.abc import Mapping
from dataclasses import fields, replace

import msgspec

from eligo.core.errors import InputError
from eligo.documents.cleaning import clean_text
from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.formats.annotations.entities import read_entities
from eligo.formats.annotations.offset_checks import check_count, checked
from eligo.formats.names import (
    CRITERIA,
    OTHER_ID,
    TRIAL_ID,
    find_columns,
    is_one_criterion,
    speaks_of_an_id,
    trial_columns,
)
from eligo.formats.records.cutting import MOST_KEYS, TOO_MANY_KEYS, is_deeper
from eligo.formats.records.shapes import REGISTRIES, TOOLS, Json
from eligo.formats.refusals import FHIR
from eligo.formats.registries.clinicaltrials import Study, study_document
from eligo.formats.registries.fields import bulleted
from eligo.formats.registries.named_fields import document_of
from eligo.formats.source import NOT_UTF8, Record, SourceFile, failure, is_undecoded, text_too_long, too_deep

_Members = Mapping[str, msgspec.Raw]

_MEMBERS = msgspec.json.Decoder(dict[str, msgspec.Raw])
_STUDY = msgspec.json.Decoder(Study)
# Not strict, as a data frame may have written an offset as 6.0 or "6".
_DOCUMENT = msgspec.json.Decoder(Document, strict=False)
_FIELDS = {field.name for field in fields(Document)} - {"id", "text", "section"}
_OWN_KEYS = _FIELDS | {"id", "text", "section", "form"}
_ID_IN_WRECK = re.compile(r'"(?:id|nctId)"\s*:\s*"([^"\\]{1,200})"')
_SECTIONS = ("inclusion", "exclusion")


def read_record(record: str, place: str, number: int, source: SourceFile) -> Record:
    """`number` counts the file's records, and names one from an annotation tool that has no id."""
    id, text = guessed_id(record), ""
    try:
        members = _members(record, source)
        if "protocolSection" in members:
            return place, study_document(_STUDY.decode(record), place)
        if "resourceType" in members and bytes(members.get("text", b""))[:1] != b'"':
            raise InputError(f"the record is {FHIR}.")
        for keys, read_trial in REGISTRIES.items():
            if keys <= members.keys() and not _has_text(members, source):
                return place, read_trial(msgspec.json.decode(record), place)
        spare_id, remarks = None, []
        if rewritten := _from_a_tool(record, members):
            tools_id, remarks = rewritten.pop("spare_id", None), rewritten.pop("remarks")
            spare_id = str(_whole(tools_id) or source.numbered(number))
            members = _MEMBERS.decode(msgspec.json.encode(rewritten))
        document = _plain_document(members, spare_id, number, place, source)
        id, text = document.id, document.text
        if given := {key: value for key, value in members.items() if key in _FIELDS and bytes(value) != b"null"}:
            document = replace(document, warnings=(*document.warnings, *(f"{place}: {remark}" for remark in remarks)))
            document = _annotated(document, given, place, source)
        if bytes(members.get("form", b""))[:1] == b'"' and not document.criteria and text.strip():
            document = _with_form(document, msgspec.json.decode(members["form"]))
        return place, document
    except msgspec.ValidationError as error:
        return failure(place, f"{error}.", id=id, text=text)
    except msgspec.DecodeError as error:
        return failure(place, f"not valid JSON: {str(error).removeprefix('JSON is malformed: ')}.", id=id)
    except InputError as error:
        return failure(place, error, id=id, text=text)


def _with_form(document: Document, form: str) -> Document:
    """A record with a `form` is one criterion, however many sentences it has."""
    text = document.text
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    section = document.section or "unknown"
    criterion = Criterion(start=start, end=end, text=clean_text(text[start:end]), section=section, form=form or None)
    return replace(document, criteria=(criterion,))


def names_one_criterion(record: str, source: SourceFile) -> bool:
    """Whether a record that was read has its text under a key such as `criterion`."""
    return is_one_criterion(_keys(_members(record, source), source).get("text", ""))


def guessed_id(record: str) -> str | None:
    """The id of a record that may not parse."""
    found = _ID_IN_WRECK.search(record, 0, 300)
    return found[1] if found else None


def _members(record: str, source: SourceFile) -> _Members:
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


def _has_text(members: _Members, source: SourceFile) -> bool:
    return (source.reading.options.text_column or "text") in members


def _has_own_entities(members: _Members) -> bool:
    entities = bytes(members.get("entities", b"[]"))
    return b'"spans"' in entities or not entities.startswith(b"[") or not entities[1:-1].strip()


def _from_a_tool(record: str, members: _Members) -> Json | None:
    if (members.keys() <= _OWN_KEYS and _has_own_entities(members)) or b'"spans"' in bytes(
        members.get("entities", b"")
    ):
        return None
    check_count(
        sum(sum(map(bytes(value).count, (b"{", b"["))) for value in members.values() if bytes(value)[0] in b"[{")
    )
    whole: Json = msgspec.json.decode(record)
    rewrite = next((rewrite for recognizes, rewrite in TOOLS if recognizes(whole)), None)
    if rewrite is None and _has_own_entities(members):
        return None
    return {"remarks": [], **(rewrite or dict)({key: value for key, value in whole.items() if key != "remarks"})}


def _plain_document(members: _Members, spare_id: str | None, number: int, place: str, source: SourceFile) -> Document:
    """The id, the text and the registry's fields, which may go by the names of a table's columns."""
    options = source.reading.options
    keys = _keys(members, source)
    if "text" not in keys and not any(map(speaks_of_an_id, members)):
        # As in a table of two columns.
        spare_id = spare_id or f"{source.path.stem}-{number}"
    missing = {"text": keys.keys().isdisjoint(("text", *_SECTIONS)), "id": "id" not in keys and not spare_id}
    for field, chosen in (("text", options.text_column), ("id", options.id_column)):
        if missing[field] or (chosen and field not in keys):
            present = ", ".join(key[:40] for key in list(members)[:12]) or "none"
            raise InputError(
                f'the record has no "{chosen or field}" and is no ClinicalTrials.gov v2 study. '
                f"Its keys: {present}. Name the right one with --{field}-column."
            )
    values = {field: _value(members[key], key, listed=field in _SECTIONS) for field, key in keys.items()}
    id = values.pop("id", spare_id)
    for field in ("text", *_SECTIONS):
        if not isinstance(values.get(field), str | None):
            raise InputError(f'"{keys[field]}" must be a string.')
    if id is None or isinstance(id, bool) or not str(id).strip():
        raise InputError(f'"{keys["id"]}" must be a string that is not empty, or a number.')
    cells = {field: "" if value is None else str(value) for field, value in values.items()}
    return replace(document_of(str(id), cells, place), id=str(id))


def _keys(members: _Members, source: SourceFile) -> dict[str, str]:
    options = source.reading.options
    if not (options.id_column or options.text_column) and members.keys() - _FIELDS - {"section"} == {"id", "text"}:
        return {key: key for key in ("id", "text", "section") if key in members}
    wanted = {
        **trial_columns(options),
        "id": (options.id_column,) if options.id_column else ("id", *TRIAL_ID, *OTHER_ID),
        "text": (options.text_column,) if options.text_column else ("text", *CRITERIA),
    }
    # In Eligo's own shape `criteria` is a list, not the text.
    names = [key for key, value in members.items() if key == "text" or bytes(value)[:1] != b"["]
    keys = {field: names[index] for field, index in find_columns(names, wanted).items()}
    beside_the_text = ("kind", *_SECTIONS) if "text" in keys else ("kind",)
    keys = {
        field: key for field, key in keys.items() if field not in beside_the_text or bytes(members[key])[:1] == b'"'
    }
    if "text" in keys:
        return keys
    sections = find_columns(list(members), {section: wanted[section] for section in _SECTIONS})
    return keys | {section: list(members)[index] for section, index in sections.items()}


def _value(value: msgspec.Raw, key: str, *, listed: bool) -> str | float | None:
    """A section may be `listed`, with a string for each criterion."""
    if listed and bytes(value)[:1] == b"[":
        return bulleted(msgspec.json.decode(value, type=list[str]))
    if bytes(value)[:1] in b"[{":
        raise InputError(f'"{key}" must be a string, not a list or an object.')
    return _whole(msgspec.json.decode(value))


def _whole(scalar: str | float | None) -> str | float | None:
    """A data frame writes 12 as 12.0."""
    return int(scalar) if isinstance(scalar, float) and scalar.is_integer() else scalar


def _annotated(plain: Document, given: _Members, place: str, source: SourceFile) -> Document:
    if len(plain.text) > source.limits.document_characters:
        raise InputError(text_too_long(source.limits))
    check_count(sum(bytes(value).count(b"{") for value in given.values()))
    # A string under `criteria` was the text.
    lists = {key: value for key, value in given.items() if key != "criteria" or bytes(value)[:1] != b'"'}
    loose = None if _has_own_entities(lists) else lists.pop("entities")
    document = _DOCUMENT.decode(msgspec.json.encode({**lists, "id": plain.id, "text": plain.text}))
    if loose:
        placed = read_entities(msgspec.json.decode(loose), plain.text, place)
        document = replace(document, entities=placed.entities, warnings=document.warnings + placed.warnings)
    document = replace(
        document,
        section=plain.section,
        registry=plain.registry | document.registry,
        warnings=document.warnings + plain.warnings,
    )
    if document.status == "error" and not document.error:
        document = replace(document, error=f"{place}: the record's own status is error.")
    return checked(document, [place] * len(document.entities), place, source.reading.tally)
