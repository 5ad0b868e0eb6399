"""What is a kind of what.

Between the table's things only the table speaks, since MeSH's trees are looser than "is a": they have prediabetes
under diabetes. MeSH and Mondo place the things that the table lacks.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from eligo.lexicon.things.ontologies import LOOSE, links
from eligo.lexicon.things.table import table
from eligo.lexicon.things.thing import Thing


def is_kind_of(thing: Thing, other: Thing) -> bool:
    """Whether whoever has `thing` has `other`: it is the same, a narrower thing, or an ingredient of that class."""
    if thing.id in table() and other.id in table():
        return other.id in _in_table(thing.id)
    return other.id in ancestors(thing)


def ancestors(thing: Thing) -> frozenset[str]:
    """The ids of the thing and of everything that it is a kind of."""
    return _ancestors(thing.id)


@cache
def kinds_of(thing: Thing) -> tuple[Thing, ...]:
    """The table's things below this one, at any depth: a class's ingredients are those with none of their own."""
    return tuple(kind for kind in table().values() if kind != thing and is_kind_of(kind, thing))


@cache
def _in_table(thing: str) -> frozenset[str]:
    return frozenset({thing}).union(*map(_in_table, table()[thing].parents))


@cache
def _ancestors(thing: str) -> frozenset[str]:
    """Ways up through MeSH and Mondo end at the table, which takes over. Ways that may not enter it go last."""
    found: set[str] = set()
    waiting = [(thing, True)]
    while waiting:
        concept, may_enter = waiting.pop()
        if concept.startswith(LOOSE):
            waiting.insert(0, (concept.removeprefix(LOOSE), False))
        elif concept in table():
            if may_enter and concept not in found:
                found |= (own := _in_table(concept))
                waiting[:0] = [(parent, False) for each in own for parent in _open_parents().get(each, ())]
        elif concept not in found:
            found.add(concept)
            waiting += [(parent, may_enter) for parent in links()[concept].parents]
    return frozenset(found)


@cache
def _open_parents() -> Mapping[str, list[str]]:
    parents: dict[str, list[str]] = defaultdict(list)
    for linked in links().values():
        if linked.same:
            parents[linked.same] += linked.parents
    return parents
