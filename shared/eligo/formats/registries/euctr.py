"""The EU Clinical Trials Register's download of full records, with one for each trial in each country."""

import re
from collections.abc import Iterator

from eligo.formats.registries.fields import ages_of_bands, joined_sections, trial_document
from eligo.formats.source import (
    NOT_UTF8,
    Record,
    SourceFile,
    as_text,
    bounded_lines,
    failure,
    is_undecoded,
    text_too_long,
)

_OPENING = re.compile(r"EudraCT Number: *([0-9]{4}-[0-9]{6}-[0-9]{2})")
_FIELD = re.compile(r"(?P<code>[A-Z](?:\.[0-9]{1,2})+) +[A-Z][^:]*:? *(?P<value>.*)", re.DOTALL)
_BANDS = {0: "F.1.1", 18: "F.1.2", 65: "F.1.3"}
_WANTED = ("E.3", "E.4", *_BANDS.values(), "F.2.1", "F.2.2", "F.3.1")


def looks_like_euctr(text: str) -> bool:
    lines = text.splitlines()
    return any(map(_OPENING.match, lines[:12])) and any(line.startswith("A. Protocol Information") for line in lines)


def read_euctr(source: SourceFile) -> Iterator[Record]:
    """The countries' records of a trial follow each other, and the first that has criteria is read."""
    last = None
    for line, id, fields in _records(source):
        if last and last[1] != id:
            yield _record(*last, source)
            last = None
        if not last or "E.3" not in last[2]:
            last = line, id, fields
    if last:
        yield _record(*last, source)


def _records(source: SourceFile) -> Iterator[tuple[int, str, dict[str, str]]]:
    start, id, fields, code = 0, "", dict[str, str](), ""
    with as_text(source.stream) as text:
        for number, line in enumerate(bounded_lines(text, source.limits.record_characters), 1):
            if opening := _OPENING.match(line):
                if id:
                    yield start, id, fields
                start, id, fields, code = number, opening[1], {}, ""
            # Criteria may be numbered "E.1" or "I.1" too.
            elif (field := _FIELD.match(line)) and (code not in ("E.3", "E.4") or _ends_criteria(line)):
                # A translation follows the English under the same code.
                code = "" if field["code"] in fields else field["code"]
                if code in _WANTED:
                    fields[code] = field["value"]
            elif code in ("E.3", "E.4") and len(fields[code]) <= source.limits.document_characters:
                fields[code] += line
    if id:
        yield start, id, fields


def _ends_criteria(line: str) -> bool:
    return bool(re.match(r"E\.[34] Principal|E\.5(?:\.1)? (?:Primary )?[Ee]nd point|E\.6 Scope|F\.1 Age", line))


def _record(line: int, id: str, fields: dict[str, str], source: SourceFile) -> Record:
    place = source.place(line)
    text = joined_sections(fields.get("E.3", "").strip(), fields.get("E.4", "").strip())
    if is_undecoded(text):
        return failure(place, NOT_UTF8, id=id)
    if len(text) > source.limits.document_characters:
        return failure(place, text_too_long(source.limits), id=id)
    said = {code: value.strip().lower() for code, value in fields.items()}
    registry = ages_of_bands([first for first, code in _BANDS.items() if said.get(code) == "yes"])
    sexes = [sex for sex, code in (("female", "F.2.1"), ("male", "F.2.2")) if said.get(code) == "yes"]
    volunteers = said.get("F.3.1") if said.get("F.3.1") in ("yes", "no") else None
    document = trial_document(id, text, {**registry, "sex": " ".join(sexes), "healthy_volunteers": volunteers}, place)
    return place, document
