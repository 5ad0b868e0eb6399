"""What trials talk about: a table of things, and around it the diseases, drugs and procedures of MeSH and Mondo."""

from eligo.lexicon.things.finding import Named, find, find_code, get, thing_of
from eligo.lexicon.things.kinds import ancestors, is_kind_of, kinds_of
from eligo.lexicon.things.measuring import convert, is_credible, level
from eligo.lexicon.things.searching import search
from eligo.lexicon.things.spelling import is_vague
from eligo.lexicon.things.thing import Thing

__all__ = [
    "Named",
    "Thing",
    "ancestors",
    "convert",
    "find",
    "find_code",
    "get",
    "is_credible",
    "is_kind_of",
    "is_vague",
    "kinds_of",
    "level",
    "search",
    "thing_of",
]
