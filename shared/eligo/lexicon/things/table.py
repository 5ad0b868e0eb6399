"""Reading the table of things. `data/things/README.md` describes its layout."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

from eligo.lexicon.prepared import prepared
from eligo.lexicon.semantic_types import DATA
from eligo.lexicon.things.thing import VOCABULARY, Thing

FOLDER = DATA / "things"
_INDENT = 2
_PROPERTIES: Mapping[str, Callable[[str], object]] = {
    "specimen": str,
    "units": lambda cell: tuple(cell.split()),
    "levels": lambda cell: tuple(cell.split()),
    "credible": lambda cell: tuple(map(float, cell.split())),
    "molar mass": float,
    "charge": float,
    "passing": lambda cell: cell == "yes",
}


@cache
def table() -> Mapping[str, Thing]:
    """Every thing by its id."""
    return prepared("things", _read_table, dict[str, Thing])


def _read_table() -> dict[str, Thing]:
    files = sorted(FOLDER.glob("*.txt"))
    return {thing.id: thing for file in files for thing in read_things(file.read_text(encoding="utf-8"))}


@cache
def version() -> str:
    files = sorted([*FOLDER.glob("*.txt"), *FOLDER.glob("*.toml")])
    return f"things-{hashlib.sha256(b''.join(file.read_bytes() for file in files)).hexdigest()[:12]}"


def id_of(name: str) -> str:
    words = re.findall(r"[a-z0-9]+", name.lower().replace("'", ""))
    return f"{VOCABULARY}:{'-'.join(words)}"


def read_things(text: str) -> Iterator[Thing]:
    entity_type = ""
    above: list[str] = []
    for line in filter(None, text.splitlines()):
        if line.startswith("["):
            entity_type = line.strip("[]")
            continue
        name, *cells = line.strip().split(" | ")
        del above[(len(line) - len(line.lstrip())) // _INDENT :]
        marked: dict[str, list[str]] = defaultdict(list)
        properties: dict[str, Any] = {}
        for cell in cells:
            label, _, value = cell.partition(": ")
            if value:
                properties[label.replace(" ", "_")] = _PROPERTIES[label](value)
            elif cell[0] in "=<#":
                marked[cell[0]].append(cell[1:])
            else:
                marked[""].append(cell)
        yield Thing(
            id=id_of(name),
            name=name,
            type=entity_type,
            parents=(*above[-1:], *map(id_of, marked["<"])),
            spellings=(name, *marked[""]),
            standard_names=tuple(marked["="]),
            codes=tuple(" ".join(marked["#"]).split()),
            **properties,
        )
        above.append(id_of(name))
