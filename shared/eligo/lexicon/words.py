"""Text as words in the form in which the lexicon compares them.

Indexes on disk hold these forms: after a change here, raise `index.INDEX_VERSION`.
"""

import re
import unicodedata
from functools import lru_cache

from eligo.core.records import Record

# Letters and digits part ("HER2" is "HER-2"). Hyphens and possessives only separate. Any other mark is a word.
_WORD = re.compile(
    r"""(?<=\w)['’´][sS]\b
      | ( [^\W\d_]+(?:[\u0300-\u036f]+[^\W\d_]*)* | \d+(?:[.,]\d+)*
        | [^\w\s'’´\-\u2010-\u2015\u00ad\x00-\x1f\ud800-\udfff] )""",
    re.VERBOSE,
)
_BRITISH = (
    (re.compile(r"(?<=.)ae(?=..)|oe(?=[dsa]...|a$|ic$|t[ua]|li)"), "e"),
    (re.compile(r"(?<=...)our(?=$|al$)"), "or"),
    (re.compile(r"(?<=...[iy])s(?=ation$|ed$|ing$|e$)"), "z"),
    (re.compile(r"(?<=..[tb])re$"), "er"),
    (re.compile(r"sulph"), "sulf"),
)
_MAY_BE_BRITISH = re.compile(r"[ao]e|our|[iy]s[aei]|[tb]re$|sulph")
_PLURALS = (
    (re.compile(r"(?<=..)ies$"), "y"),
    (re.compile(r"(?:(?<=ss)|(?<=[^a]ch)|(?<=sh)|(?<=x)|(?<=virus)|(?<=fetus))es$"), ""),
    (re.compile(r"(?:(?<=gno)|(?<=mbo)|(?<=eno)|(?<=cho)|(?<=asta)|(?<=the)|(?<=aly))ses$"), "sis"),
    (re.compile(r"(?<=..[^siu])s$"), ""),
)
_NOT_PLURALS = frozenset({"arms", "biologics", "does", "lives", "means", "mets", "minors", "news", "rights", "signs"})
_LONGEST_WORD = 60
_LONGEST_ABBREVIATION = 5


class Word(Record, frozen=True):
    start: int
    end: int
    form: str


def split_words(text: str) -> list[Word]:
    return [
        Word(found.start(), found.end(), _form_of(word) if len(word) <= _LONGEST_WORD else form_of(word))
        for found in _WORD.finditer(text)
        if (word := found[1])
    ]


def written_words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text) if word]


def key_of(term: str) -> str:
    """What all spellings of a term have in common."""
    return " ".join([form_of(word) for word in _WORD.findall(term) if word])


def form_of(word: str) -> str:
    """A word in lower case, without accents, in the singular and in American spelling."""
    return _form_of(word) if len(word) <= _LONGEST_WORD else word.lower()


@lru_cache(maxsize=50_000)
def _form_of(word: str) -> str:
    if not word.isalpha() and len(word) == 1:
        return word  # Taken apart, "≠" would be "=".
    if not word.isascii():
        word = "".join(char for char in unicodedata.normalize("NFKD", word) if char.isalnum()) or word
    form = word.lower()
    if form.endswith("s") and form not in _NOT_PLURALS:
        for plural, singular in _PLURALS:
            form, changed = plural.subn(singular, form)
            if changed:
                break
    if len(form) > 4 and _MAY_BE_BRITISH.search(form):
        for british, american in _BRITISH:
            form = british.sub(american, form)
    return form


def capitals_of(term: str) -> str:
    """The letters that text must show, as they stand, to mean a short abbreviation. Empty for any other term."""
    if " " in term or term[1:].islower():
        return ""
    letters = letters_of(term)
    if len(letters) > 3 and term.istitle():  # "X-Ray"
        return ""
    return letters if len(letters) <= _LONGEST_ABBREVIATION and letters != letters.lower() else ""


def letters_of(term: str) -> str:
    """The letters alone, without the plural's ending in "NSAIDs"."""
    return "".join(filter(str.isalpha, term)).removesuffix("s")
