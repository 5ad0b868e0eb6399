"""The words of criteria that the open vocabularies lack, or know in another sense. Small enough to stay in memory."""

from pathlib import Path

from msgspec import field

from eligo.core.records import Record
from eligo.lexicon.index import Sense
from eligo.lexicon.semantic_types import DATA
from eligo.lexicon.things.thing import VOCABULARY
from eligo.lexicon.words import capitals_of, key_of

SUPPLEMENT_FILE = DATA / "supplement.tsv"


class Supplement(Record, frozen=True):
    """Senses by key, the keys that a longer term begins with, and the type that a word's ending gives away."""

    senses: dict[str, tuple[Sense, ...]] = field(default_factory=dict)
    beginnings: set[str] = field(default_factory=set)
    endings: dict[str, str] = field(default_factory=dict)


def read_supplement(path: Path) -> Supplement:
    """The file's first lines describe its layout."""
    supplement = Supplement()
    for line in path.read_text(encoding="utf-8").splitlines():
        if not line or line.startswith("#"):
            continue
        listed, *terms = line.split("\t")
        if terms[0].startswith("-"):
            supplement.endings.update({ending[1:]: listed for ending in terms})
            continue
        types = () if listed == "-" else tuple(listed.split(","))
        concept = f"{VOCABULARY}:{'-'.join(terms[0].lower().split())}"
        for term in terms:
            key = key_of(term)
            sense = Sense(concept, terms[0], types, capitals_of(term))
            supplement.senses[key] = (*supplement.senses.get(key, ()), sense)
            while key := key.rpartition(" ")[0]:
                supplement.beginnings.add(key)
    return supplement
