"""A criterion as a list of words. The grammar works on their indexes, and turns these into offsets last."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from eligo.documents.cleaning import clean
from eligo.documents.span import Span

_WORD = re.compile(r"[0-9]+(?:[.,][0-9]+)*|[^\W\d_½¼¾⅓⅔]+|\S")

_DIGITS = ["⁰₀０", "¹₁１", "²₂２", "³₃３", "⁴４", "⁵５", "⁶６", "⁷７", "⁸８", "⁹９"]
# One character for one, so that offsets hold. "İ" is the only letter whose lower case is longer.
_LOOKALIKES = {
    "≤": "≦⩽≯", "≥": "≧⩾≮", "<": "＜˂‹", ">": "＞˃›", "=": "＝", "+": "＋",
    "-": "‐‑‒–—−－", "~": "～〜", "*": "×✕＊⋅∙",
    "x": "хХ",
    "(": "（", ")": "）", ",": "，、", ";": "；;", ":": "：", ".": "。．", "%": "％", "/": "／⁄", "'": "’´`",
    "u": "µμ", "°": "º˚", "i": "İ",
    **{str(digit): forms for digit, forms in enumerate(_DIGITS)},
}  # fmt: skip
_PLAIN = {form: plain for plain, forms in _LOOKALIKES.items() for form in forms}
_LOOKALIKE = re.compile(f"[{re.escape(''.join(_PLAIN))}]")

_PADDING = [""] * 12


def fold(text: str) -> str:
    return (text if text.isascii() else _LOOKALIKE.sub(lambda found: _PLAIN[found[0]], text)).lower()


def split_words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


@dataclass(slots=True)
class Words:
    """Words, numbers and single signs, folded to lower case, with their offsets in the document.

    `folded` and `written` are padded with empty strings, so a rule may look a few words past either end.
    """

    folded: list[str]
    written: list[str]
    starts: list[int]
    ends: list[int]

    @classmethod
    def of(cls, source: str, start: int, end: int, known: str | None = None) -> "Words":
        """The words of `source[start:end]`. `known` is its clean text, if that is at hand."""
        cleaned = None if known == source[start:end] else clean(source, start, end)
        text = source[start:end] if cleaned is None else cleaned.text
        folded = fold(text)
        spans = [match.span() for match in _WORD.finditer(folded)]
        return cls(
            [folded[a:b] for a, b in spans] + _PADDING,
            [text[a:b] for a, b in spans] + _PADDING,
            [start + a for a, _ in spans] if cleaned is None else [cleaned.starts[a] for a, _ in spans],
            [start + b for _, b in spans] if cleaned is None else [cleaned.ends[b - 1] for _, b in spans],
        )

    @classmethod
    def joined(cls, parts: Sequence["Words"]) -> "Words":
        return cls(
            [word for part in parts for word in part.folded[: len(part)]] + _PADDING,
            [word for part in parts for word in part.written[: len(part)]] + _PADDING,
            [start for part in parts for start in part.starts],
            [end for part in parts for end in part.ends],
        )

    def __len__(self) -> int:
        return len(self.starts)

    def span(self, first: int, stop: int) -> Span:
        return self.starts[first], self.ends[stop - 1]

    def within(self, start: int, end: int) -> tuple[int, int]:
        """The words that the document's offsets touch."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def glued(self, index: int) -> bool:
        """No space stands between this word and the one before."""
        return 0 < index < len(self.starts) and self.ends[index - 1] == self.starts[index]

    def before(self, index: int, count: int) -> list[str]:
        return self.folded[max(0, index - count) : index]

    def skip(self, index: int, skipped: frozenset[str], limit: int = 6) -> int:
        """The first word from `index` on that is not one of `skipped`."""
        stop = index + limit
        while index < stop and self.folded[index] in skipped:
            index += 1
        return index

    def previous(self, index: int, skipped: frozenset[str], limit: int = 6) -> str:
        """The last word before `index` that is not one of `skipped`."""
        return next((word for word in reversed(self.before(index, limit)) if word not in skipped), "")
