"""Finding the words that a form quotes. Where they stand more than once, the rest of the form says which are meant."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice

from eligo.core.errors import InputError
from eligo.core.records import Record
from eligo.documents.span import Span
from eligo.meaning.forms.binding import distance, time_amounts, value_amounts
from eligo.meaning.forms.types import Has, Phrase, Range
from eligo.meaning.passage import Passage
from eligo.meaning.words import fold

GAP = "…"
# What speaks against one place of a name, in characters of distance from the words that are said of it.
_ON_ANOTHER_LINE, _INSIDE_ANOTHER_QUOTE, _TAKEN, _OUT_OF_ORDER, _OTHER_CASE, _FAR = 1000, 300, 45, 25, 8, 200
_MOST_PLACES = 200


class Quote(Record, frozen=True):
    """`number` picks one of the words' places, counting from 1."""

    words: str
    number: int | None = None


def quoted(text: str, phrase: Phrase) -> str:
    return f" {GAP} ".join([text[start:end] for start, end in phrase]).replace("\n", " ")


class Finder:
    """Finds the quotes of one form in their order. `line` is the criterion that the form is of, if it is of one."""

    def __init__(self, passage: Passage, line: int | None = None, all_quotes: Iterable[str] = ()) -> None:
        self._passage = passage
        self._text, self._folded = passage.text, fold(passage.text).replace("\n", " ")
        self._own = (0, len(passage.text)) if line is None else (passage.lines[line].start, passage.lines[line].end)
        self._known: dict[str, list[Phrase]] = {}
        self._quotes = all_quotes
        self._taken: set[Phrase] = set()
        self._cursor = self._own[0]

    def places(self, words: str) -> list[Phrase]:
        """Wherever they stand as whole words, in any letter case. After a gap come the nearest that fit."""
        if words not in self._known:
            parts = [part for part in words.split(GAP) if part.strip()] or [words]
            first, *rest = [fold(" ".join(part.split())) for part in parts]
            found = []
            for span in islice(self._spans(first, 0), _MOST_PLACES):
                phrase = [span]
                for part in rest:
                    phrase += islice(self._spans(part, phrase[-1][1]), 1)
                if len(phrase) > len(rest):
                    found.append(tuple(phrase))
            self._known[words] = found
        return self._known[words]

    def is_repeated(self, words: str) -> bool:
        """Most quotes are soon seen to stand once, even as a part of a word."""
        plain = fold(" ".join(words.split()))
        once = GAP not in words and self._folded.find(plain) == self._folded.rfind(plain)
        return not once and len(self.places(words)) > 1

    def _spans(self, part: str, start: int) -> Iterator[Span]:
        text = self._folded
        while part and (start := text.find(part, start)) >= 0:
            end = start + len(part)
            if not (_in_a_word(text, start) or _in_a_word(text, end)):
                yield start, end
            start += 1

    def _choices(self, quote: Quote) -> list[Phrase]:
        found = self.places(quote.words)
        if not found:
            raise InputError(f"The form quotes {quote.words!r}, which the criterion does not say in whole words.")
        if quote.number is not None and not 1 <= quote.number <= len(found):
            raise InputError(f"The criterion has {quote.words!r} {len(found)} times, so there is no {quote.number}.")
        return found if quote.number is None else [found[quote.number - 1]]

    def name(self, quote: Quote, parts: Mapping[str, Sequence[Quote]], amounts: Sequence[Sequence[Span]]) -> Phrase:
        """The place of a leaf's name, given its other quotes and the places where each of its numbers may stand."""
        choices = self._choices(quote)
        if len(choices) > 1:
            around = [[_whole(p) for p in self._choices(part)] for some in parts.values() for part in some]
            around += [list(spans) for spans in amounts if spans]
            choices = [min(choices, key=lambda name: self._cost(quote, name, around))]
        self._taken.add(choices[0])
        self._cursor = choices[0][0][0]
        return choices[0]

    def has(self, quote: Quote, value: Range | None, within: float | None, parts: Mapping[str, Sequence[Quote]]) -> Has:
        """`parts` has the quotes of some of `PHRASE_FIELDS`."""
        passage = self._passage
        numbers = value_amounts(passage, value) if value else (), time_amounts(passage, within) if within else ()
        name = self.name(quote, parts, [[passage.span(amount) for amount in some] for some in numbers])
        found = {field: tuple(self._beside(part, name) for part in some) for field, some in parts.items()}
        return Has(name, value, within, **found)

    def _beside(self, quote: Quote, name: Phrase) -> Phrase:
        """The place nearest to a name that is no part of it."""

        def cost(phrase: Phrase) -> float:
            inside = any(start <= phrase[0][0] < end for start, end in name)
            return distance(name, _whole(phrase)) + _INSIDE_ANOTHER_QUOTE * (inside or self._inside_longer(phrase))

        choices = self._choices(quote)
        return min(choices, key=cost) if len(choices) > 1 else choices[0]

    def _cost(self, quote: Quote, name: Phrase, around: Sequence[Sequence[Span]]) -> float:
        start, end = _whole(name)
        return (
            sum(min(_FAR, *(distance(name, span) for span in spans)) for spans in around)
            + _ON_ANOTHER_LINE * (not self._own[0] <= start < self._own[1])
            + _INSIDE_ANOTHER_QUOTE * self._inside_longer(name)
            + _TAKEN * (name in self._taken)
            + _OUT_OF_ORDER * (start < self._cursor)
            + _OTHER_CASE * (quoted(self._text, name) != quote.words)
            + (end - start) / 4
        )

    def _inside_longer(self, phrase: Phrase) -> bool:
        start, end = _whole(phrase)
        return any(a <= start and end <= b and b - a > end - start for a, b in self._sure)

    @cached_property
    def _sure(self) -> list[Span]:
        """Where the quotes stand that have only one place."""
        return [span for words in self._quotes if len(found := self.places(words)) == 1 for span in found[0]]


def _in_a_word(text: str, edge: int) -> bool:
    return 0 < edge < len(text) and text[edge - 1 : edge + 1].isalpha()


def _whole(phrase: Phrase) -> Span:
    return phrase[0][0], phrase[-1][1]
