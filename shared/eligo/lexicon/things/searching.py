"""The table's things whose spellings are most like some words, for a person to choose from."""

from difflib import SequenceMatcher

from eligo.lexicon import wording
from eligo.lexicon.things.spelling import spelt
from eligo.lexicon.things.table import table
from eligo.lexicon.things.thing import TYPES, Thing

_LEAST_RATIO = 0.75


def search(text: str, entity_type: str | None = None, limit: int = 10) -> list[Thing]:
    """What the words name, then things with words that begin so, then near spellings."""
    text = " ".join(text[: wording.MAX_TERM_LENGTH].casefold().split())
    matcher = SequenceMatcher(b=text)

    def likeness(spelling: str) -> float:
        matcher.set_seq1(spelling := spelling.strip('"').casefold())
        if all(f" {word}" in f" {spelling}" for word in text.split()):
            return 1 + len(text) / len(spelling)
        return matcher.ratio() if matcher.real_quick_ratio() >= _LEAST_RATIO <= matcher.quick_ratio() else 0

    fitting = (thing for thing in table().values() if text and thing.type in TYPES.get(entity_type, ()))
    scored = sorted(((max(map(likeness, thing.spellings)), thing) for thing in fitting), key=lambda pair: -pair[0])
    found = [spelt(text, entity_type), *(thing for score, thing in scored if score >= _LEAST_RATIO)]
    return [thing for thing in dict.fromkeys(found) if thing][:limit]
