"""The diseases, drugs and procedures of MeSH and Mondo. Read on first use: annotating never needs them.

`open-links.tsv.gz` has a line for each: its id, its type, the table's thing that it is (if any), its parents and its
ICD-10-CM codes. Names are in the open lexicon.
"""

import gzip
import sys
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from eligo.lexicon import wording
from eligo.lexicon.semantic_types import DATA
from eligo.lexicon.stored import BUNDLED_FILE, read_entries
from eligo.lexicon.things.table import table
from eligo.lexicon.things.thing import Thing

LINKS_FILE = DATA / "open-links.tsv.gz"
# Before a parent's id: the link is looser than "is a", so it never leads to a thing of the table.
LOOSE = "~"


class Links(NamedTuple):
    type: str
    same: str
    parents: tuple[str, ...]
    codes: tuple[str, ...]


@cache
def links() -> Mapping[str, Links]:
    with gzip.open(LINKS_FILE, "rt", encoding="utf-8") as lines:
        rows = (line.rstrip("\n").split("\t") for line in lines)
        return {
            concept: Links(sys.intern(kind), same, tuple(map(sys.intern, parents.split())), tuple(codes.split()))
            for concept, kind, same, parents, codes in rows
        }


def open_thing(concept: str) -> Thing | None:
    """The table's thing, where the concept is one of those."""
    if (linked := links().get(concept)) is None:
        return None
    if linked.same:
        return table()[linked.same]
    if concept not in _names():
        return None
    parents = tuple(parent.removeprefix(LOOSE) for parent in linked.parents)
    return Thing(id=concept, name=_names()[concept], type=linked.type, parents=parents, codes=linked.codes)


def open_named(text: str) -> Thing | None:
    return open_thing(_concepts().get(wording.key(text), ""))


@cache
def _names() -> Mapping[str, str]:
    return {entry.id: entry.terms[0] for entry in read_entries(BUNDLED_FILE) if entry.id in links()}


@cache
def _concepts() -> Mapping[str, str]:
    """Concepts by the keys of their terms. A name comes before another's synonym."""
    concepts = {wording.key(name): concept for concept, name in reversed([*_names().items()])}
    for entry in read_entries(BUNDLED_FILE):
        for term in entry.terms[1:] if entry.id in links() else ():
            if not wording.is_abbreviation(term):
                concepts.setdefault(wording.key(term), entry.id)
    return concepts
