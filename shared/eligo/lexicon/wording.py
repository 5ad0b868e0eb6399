"""The key under which two wordings of one term meet, in the table of things and in an OMOP vocabulary.

Each word is spelt by `words.form_of`. Keys are stored, so a change needs a new `omop.vocabulary.FORMAT_VERSION`.
"""

import re
import unicodedata
from collections.abc import Sequence

from eligo.lexicon.words import form_of

MAX_TERM_LENGTH = 160

# A sign that ends a word is a result ("HER2+", "ER-"); one inside a word is a hyphen.
_TOKEN = re.compile(r"\d+(?:\.\d+)+|[^\W_]+|(?<=[^\W_])[+-](?![^\W_]| (?:and|or) )|[<>%]")
_POSSESSIVE = re.compile(r"['’]s\b")
_SILENT = frozenset({"of", "the", "nos"})
# With one of these, word order carries meaning: "left to right shunt", "migraine without aura".
_ORDERED = frozenset({"to", "without", "with", "non", "not", "no", "in", "on", "by", "from", "after", "before", "anti"})
_SAME = {
    "+": "positive", "-": "negative", "i": "1", "ii": "2", "iii": "3", "iv": "4", "α": "alpha", "β": "beta",
    "γ": "gamma", "leucocyte": "leukocyte", "transplantation": "transplant",
}  # fmt: skip
# Words that say that something was measured, and not what.
MEASURED = frozenset({"level", "count", "concentration", "value", "measurement", "test", "score", "absolute", "result"})


def tokens(text: str) -> list[str]:
    """The words of a term as they are written, but for case and accents."""
    if not text.isascii():
        text = "".join(sign for sign in unicodedata.normalize("NFKD", text) if not unicodedata.combining(sign))
    return [word for word in _TOKEN.findall(_POSSESSIVE.sub("", text.casefold())) if word not in _SILENT]


def words(text: str) -> list[str]:
    """The words of a term in order, without case, accents, plurals or British spellings."""
    return [_SAME.get(form, form) for form in map(form_of, tokens(text))]


def key(text: str, domain: str | None = None) -> str:
    """Equal for "carcinoma of the breast" and "Breast carcinomas", and for "platelet count" and "platelets"."""
    found = words(text)
    return joined([word for word in found if word not in MEASURED] if domain == "Measurement" else found)


def joined(found: Sequence[str]) -> str:
    is_free = _ORDERED.isdisjoint(found) and sum(word[0].isdigit() for word in found) < 2
    return " ".join(sorted(found) if is_free else found)


def is_abbreviation(text: str) -> bool:
    """A short word in capitals, which means something else in lower case: ALL, AIDS, NSAIDs."""
    return 1 < len(text) <= 6 and " " not in text and text.removesuffix("s").isupper()
