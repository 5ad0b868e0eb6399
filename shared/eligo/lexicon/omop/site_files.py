"""The files in which a site already says what its words stand for, told apart by what they hold."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

import msgspec

from eligo.core.errors import InputError
from eligo.core.limits import DEFAULT_LIMITS
from eligo.formats.tables import TableRow, read_table
from eligo.lexicon.download import damage_reported, members

_TITLE = "The concept overrides"
_OWN_TEXT = ("text", "mention", "term", "phrase", "entity")
_COLUMNS = {
    "text": (*_OWN_TEXT, "sourceName", "source_code_description", "concept set name", "name"),
    "concept": ("concept_id", "concept", "concept_ids", "target_concept_id"),
    "type": ("type", "entity_type"),
    "domain": ("domain", "domain_id", "target_domain_id"),
    "name": ("concept_name", "target_concept_name"),
    "vocabulary": ("vocabulary", "vocabulary_id", "target_vocabulary_id"),
    "usagi": ("sourceName", "source_code_description"),
    "status": ("mappingStatus",),
    "equivalence": ("equivalence",),
    "mapping": ("mappingType",),
    "invalid": ("invalid_reason",),
    "exclude": ("exclude", "isExcluded"),
    "descendants": ("descendants", "includeDescendants"),
}
# ATLAS's export also lists what each set resolves to.
_RESOLVED = frozenset({"includedconcepts.csv", "mappedconcepts.csv"})
_MOST_BYTES = 64 * 2**20
# "[PL 123] Asthma", "COPY OF: Asthma (2)"
_LABELS = re.compile(r"\[[^\[\]]*\]|^\s*copy of:?|\(\d+\)\s*$", re.IGNORECASE)
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": False}


@dataclass(frozen=True, slots=True, kw_only=True)
class SiteConcept:
    """One concept of a concept set, or of a term that was mapped in Usagi. `name` is the set's or the term's."""

    place: str
    name: str
    concept: str
    concept_name: str = ""
    domain: str = ""
    vocabulary: str = ""
    excluded: bool = False
    descendants: bool = True


class _Concept(msgspec.Struct, rename="upper"):
    concept_id: int
    concept_name: str | None = None
    domain_id: str | None = None
    vocabulary_id: str | None = None


class _Item(msgspec.Struct, rename="camel"):
    concept: _Concept
    is_excluded: bool | None = False
    include_descendants: bool | None = False


def read_site_file(path: Path) -> Iterator[TableRow | SiteConcept]:
    """The rows of a table of overrides, and the members of anything else. A zip may hold several files."""
    with ExitStack() as archives, damage_reported(_TITLE):
        files = list(members(_TITLE, path, archives, DEFAULT_LIMITS))
        if any(name.endswith("/[Content_Types].xml") for name, _, _ in files):  # A workbook is a zip too.
            yield from _from_table(archives.enter_context(path.open("rb")), _TITLE)
            return
        if sum(size for _, size, _ in files) > _MOST_BYTES:
            raise InputError(f"{_TITLE} are over the limit of {_MOST_BYTES:,} bytes.")
        for name, _, opener in files:
            file = PurePosixPath(path.name if name == _TITLE else name)
            with opener() as stream:
                content = stream.read()
            if re.match(rb"(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{", content):
                yield from _from_json(content, name, file.stem if file.suffix.lower() == ".json" else "")
            elif file.name.lower() not in _RESOLVED:
                yield from _from_table(BytesIO(content), name)


def _from_table(stream: BinaryIO, name: str) -> Iterator[TableRow | SiteConcept]:
    mapped: list[TableRow] = []
    for row in read_table(stream, name, _COLUMNS, ("text", "concept")):
        if "usagi" in row.cells:
            mapped.append(row)
        elif "exclude" in row.cells or "descendants" in row.cells:
            yield _member(row, _set_name(row.cells["text"]), _flag(row, "exclude"), _flag(row, "descendants", True))
        else:
            yield row
    if mapped:
        yield from _from_usagi(mapped, name)


def _from_usagi(rows: list[TableRow], name: str) -> Iterator[SiteConcept]:
    """Only approved mappings to an equal concept count. A term that needs a value beside its concept has none."""
    with_value = {row.cells["text"] for row in rows if "VALUE" in row.cells.get("mapping", "").upper()}
    usable = [
        row
        for row in rows
        if row.cells.get("status", "APPROVED").upper() == "APPROVED"
        and row.cells.get("equivalence", "").upper() in ("", "EQUAL", "EQUIVALENT", "UNREVIEWED")
        and row.cells.get("mapping", "").upper() in ("", "MAPS_TO", "EVENT")
        and row.cells.get("invalid", "").upper() not in ("D", "U")
        and row.cells["text"] not in with_value
        and row.cells["text"]
        and row.cells["concept"]
    ]
    if not usable:
        raise InputError(f"{name}: holds no approved mapping to an equal concept. Approve them in Usagi first.")
    return (_member(row, row.cells["text"]) for row in usable)


def _member(row: TableRow, name: str, excluded: bool = False, descendants: bool = True) -> SiteConcept:
    return SiteConcept(
        place=row.place,
        name=name,
        concept=row.cells["concept"],
        concept_name=row.cells.get("name", ""),
        domain=row.cells.get("domain", ""),
        vocabulary=row.cells.get("vocabulary", ""),
        excluded=excluded,
        descendants=descendants,
    )


def _flag(row: TableRow, column: str, default: bool = False) -> bool:
    if column not in row.cells:
        return default
    if (flag := _FLAGS.get(row.cells[column].lower())) is None:
        raise InputError(f"{row.place}: {column} is {row.cells[column][:40]!r}, and must be TRUE or FALSE.")
    return flag


def _from_json(content: bytes, place: str, file_name: str) -> Iterator[SiteConcept]:
    try:
        sets = [(name, msgspec.convert(items, list[_Item])) for name, items in _sets(_decoded(content), file_name)]
    except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{place}: is not ATLAS's JSON: {error}") from None
    if not sets:
        raise InputError(f"{place}: holds no concept set.")
    for name, items in sets:
        if not _set_name(name):
            raise InputError(f'{place}: a concept set has no name. Add "name", or zip it in a file of that name.')
        for item in items:
            yield SiteConcept(
                place=f"{place}, {name[:60]!r}",
                name=_set_name(name),
                concept=str(item.concept.concept_id),
                concept_name=item.concept.concept_name or "",
                domain=item.concept.domain_id or "",
                vocabulary=item.concept.vocabulary_id or "",
                excluded=bool(item.is_excluded),
                descendants=bool(item.include_descendants),
            )


def _decoded(content: bytes) -> Any:
    return msgspec.json.decode(content.decode("utf-8-sig"))


def _sets(part: Any, name: str) -> Iterator[tuple[str, Any]]:
    """The name and items of a set, of each in a list, or of each in a cohort definition."""
    if isinstance(part, list):
        yield from (found for each in part for found in _sets(each, ""))
    elif isinstance(part, dict):
        name = str(part.get("name") or name)
        if "items" in part:
            yield name, part["items"]
        inner = part.get("ConceptSets", part.get("expression"))
        # WebAPI hands a definition's expression out as a string of JSON.
        yield from _sets(msgspec.json.decode(inner) if isinstance(inner, str) else inner, name)


def _set_name(name: str) -> str:
    return " ".join(_LABELS.sub(" ", name).replace("_", " ").split())
