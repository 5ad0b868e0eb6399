"""A lexicon as a file: gzipped UTF-8 text, which holds nothing that could run.

The first line is `eligo-lexicon`, a tab and the format version. Each other line is one concept, with tabs between
its id, its semantic types (joined by commas), its name and each of its synonyms.
"""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from eligo.core.errors import InputError
from eligo.core.records import Record
from eligo.lexicon.semantic_types import DATA

BUNDLED_FILE = DATA / "open-lexicon.tsv.gz"
FORMAT_VERSION = 1
_MAGIC = "eligo-lexicon"


class StoredConcept(Record, frozen=True):
    """A concept. The first of `terms` is its name. An id is `VOCABULARY:code`, or a bare UMLS CUI."""

    id: str
    types: tuple[str, ...]
    terms: tuple[str, ...]


def write_entries(entries: Iterable[StoredConcept], path: Path) -> tuple[int, int]:
    """Return how many concepts and terms were written. The same entries give the same bytes."""
    concepts = terms = 0
    with path.open("wb") as file, gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed:
        packed.write(f"{_MAGIC}\t{FORMAT_VERSION}\n".encode())
        for entry in entries:
            cells = [entry.id, ",".join(entry.types), *(" ".join(term.split()) for term in entry.terms)]
            packed.write("\t".join(cells).encode() + b"\n")
            concepts += 1
            terms += len(entry.terms)
    return concepts, terms


def read_entries(path: Path) -> Iterator[StoredConcept]:
    try:
        with gzip.open(path, "rt", encoding="utf-8", newline="\n") as lines:
            _check_header(lines.readline(100))
            for line in lines:
                concept, types, *terms = line.rstrip("\n").split("\t")
                yield StoredConcept(concept, tuple(types.split(",")), tuple(terms))
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError) as error:
        raise InputError(
            "This is not a lexicon of semantic types, or it is damaged. Import MRCONSO and MRSTY to make one. "
            "An OMOP vocabulary is named with --vocabulary, not --lexicon."
        ) from error


def _check_header(line: str) -> None:
    magic, version = line.split("\t")
    if magic != _MAGIC:
        raise ValueError(magic)
    if int(version) > FORMAT_VERSION:
        raise InputError(
            f"This lexicon has format {int(version)}, and this Eligo reads up to {FORMAT_VERSION}. Upgrade Eligo."
        )
