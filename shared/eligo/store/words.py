"""The words that a search matches. They are cut and folded here, so that both databases and the highlighting agree."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from eligo.core.errors import InputError
from eligo.core.records import Record

# A number, a word, or a sign that changes a criterion's meaning. "10mg" is two words, "3xULN" three, and "HbA1c" one.
_WORD = re.compile(r"\d+(?:[.,]\d+)*|x(?=[A-Z]{2})|[^\W\d_](?:[^\W_]|[\u0300-\u036f])*|[<>]=?|[%+≤≥]")
_TERM = re.compile(r'["“”„]([^"“”„]*)["“”„]?(\*?)|([^\s"“”„]+)')
_SIGNS = {"<=": "≤", ">=": "≥"}
_LONGEST_WORD = 100
_MOST_WORDS = 200


class Phrase(Record, frozen=True):
    """Words that follow one another. With `prefix`, the last need only begin a word."""

    words: tuple[str, ...]
    prefix: bool = False

    def stands_at(self, words: Sequence[str], start: int) -> bool:
        *first, last = self.words
        found = words[start : start + len(self.words)]
        if len(found) < len(self.words) or found[:-1] != first:
            return False
        return found[-1].startswith(last) if self.prefix else found[-1] == last


def words_of(text: str) -> list[str]:
    """In lower case and without accents. A change here needs a migration that indexes the criteria again."""
    return [_folded(word) for word in _WORD.findall(text)]


def phrases_of(query: str) -> list[Phrase]:
    """What is in quotes is one phrase, and so is "AST/ALT". A `*` at the end stands for the rest of a word."""
    terms = (quoted + star + plain for quoted, star, plain in _TERM.findall(query))
    phrases = [Phrase(tuple(words), term.endswith("*")) for term in terms if (words := words_of(term))]
    if sum(len(phrase.words) for phrase in phrases) > _MOST_WORDS:
        raise InputError(f"A search can have {_MOST_WORDS} words at most.")
    return phrases


def highlighted(text: str, query: str) -> Iterator[tuple[str, bool]]:
    """The text in pieces, each with whether it is something that the query asks for."""
    spans, words, phrases = [found.span() for found in _WORD.finditer(text)], words_of(text), phrases_of(query)
    done = 0
    for at, (start, _) in enumerate(spans):
        end = max((spans[at + len(each.words) - 1][1] for each in phrases if each.stands_at(words, at)), default=0)
        if end > done:
            yield text[done:start], False
            yield text[max(start, done) : end], True
            done = end
    yield text[done:], False


def _folded(word: str) -> str:
    if not word.isascii() and word not in "≤≥":
        parted = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", word).casefold())
        word = "".join(sign for sign in parted if sign.isalnum() or sign in ".,") or word
    return _SIGNS.get(word) or word.lower()[:_LONGEST_WORD]
