"""The 127 types of the UMLS Semantic Network, the three that criteria need besides, and a criterion's type vector."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from eligo.core.records import Record
from eligo.documents.criterion import Term

DATA = Path(__file__).with_name("data")

NUMERAL = "Numeral"
SYMBOL = "Symbol"
UNIT = "Unit"


class SemanticType(Record, frozen=True):
    id: str
    tree_number: str
    group: str
    name: str


def _read_network() -> dict[str, SemanticType]:
    _header, *lines = (DATA / "semantic_types.tsv").read_text(encoding="utf-8").splitlines()
    network = [SemanticType(*line.split("\t")) for line in lines]
    added = [SemanticType(name, name, "QUAN", name) for name in (NUMERAL, SYMBOL, UNIT)]
    return {semantic_type.id: semantic_type for semantic_type in network + added}


SEMANTIC_TYPES: Mapping[str, SemanticType] = _read_network()


def name_of(type_id: str) -> str:
    """A type's name, or its id if the Semantic Network no longer has it."""
    return SEMANTIC_TYPES[type_id].name if type_id in SEMANTIC_TYPES else type_id


def is_a(type_id: str, ancestor: str) -> bool:
    """Whether a type is `ancestor` or stands below it in the Semantic Network."""
    if type_id not in SEMANTIC_TYPES or ancestor not in SEMANTIC_TYPES:
        return type_id == ancestor
    below, above = SEMANTIC_TYPES[type_id].tree_number, SEMANTIC_TYPES[ancestor].tree_number
    # The two roots are "A" and "B", and their children "A1", "B2": no dot follows the letter.
    return f"{below}.".startswith(above if len(above) == 1 else f"{above}.")


def frequencies(terms: Iterable[Term]) -> dict[str, float]:
    """Each semantic type's share of the terms. The shares add up to 1; without terms there are none."""
    types = [term.semantic_type for term in terms]
    return {type_id: types.count(type_id) / len(types) for type_id in sorted(set(types))}
