"""Bullets and numbers at the start of a list item."""

import re
from functools import cache

from eligo.core.records import Record

BULLETS = "•●○◦▪▫■□◆◇♦‣⁃∙·➢➤►▶✓✔❖＊\uf0b7\uf0a7\uf0a8\uf0d8\uf0fc\uf076"

_ROMAN_DIGITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = {"x" * (value // 10) + _ROMAN_DIGITS[value % 10]: value for value in range(1, 40)}

_MARKER = re.compile(
    rf"""(?:
      (?P<bullet>[{BULLETS}] | --?>(?=\s+[A-Za-z]) | (?:\\?[-*–—]){{1,4}}+(?=\s|$|[^\W\d]|[(\["])
        | [o°.](?=\s+[A-Z]) | o(?=\t) | \.(?=[A-Z][a-z]) )
    | (?P<sign>\\?[-–](?=[\d<>≤≥\\]) | \\?\*(?=[\d<>≤≥]) | [o+§°.](?=\s) )
    | (?P<circled>[①-⑳])
    | (?P<outline>[0-9]{{1,2}}(?:\.[0-9]{{1,2}}){{1,4}}) (?P<outline_end>\\?[.)])? (?=\s)
    | (?P<coded>[IE]C?)(?P<serial>[0-9]{{1,2}})[.:)](?=\s|$)
    | (?P<open>[(（]|\\?\[)? (?P<label>[0-9]{{1,3}}|[a-zA-Z]|[ivx]{{2,6}}|[IVX]{{2,6}})
      (?P<close>\\?(?:\.\)|\.-|[)）\]、]|\.(?![0-9])) | (?<=[0-9])\ [.)](?=\s*[A-Z]))
    | (?P<bare>[0-9]{{1,2}}) (?:\s?[-–:/](?=\s|[^\W\d]) | (?=\s+[A-Z]))
    )\s*""",
    re.VERBOSE,
)
# One "#" is as often a bullet, or the word "number".
SUBHEADING = re.compile(r"(#{2,6}) +(?=[^\s#])")
_CAPITALISED = re.compile(r"[A-Z][a-z]{2}")
_DASHED_NUMBER = re.compile(r"[0-9]+ ?- +[A-Z][a-z]")
# A letter that shortens a word: "e.g.", "i.v.", "E. coli".
_INITIAL = re.compile(r"[a-zA-Z]\.(?:[a-zA-Z]\.|[a-z]\b)|[A-Z]\.\s*[a-z]")


class Marker(Record, frozen=True):
    """`style` is shared by the items of one list: "-", "1.", "(a)". Bullets have no `number`.

    A `doubtful` marker could be text ("-2.5 SD", "1.5 mg", "E. coli") and counts only beside another of its list.
    """

    style: str
    number: int | None = None
    doubtful: bool = False
    #: The value of "i", "v" or "x" if it turns out to be a Roman numeral.
    roman: int | None = None

    def follows(self, other: "Marker") -> bool:
        return other.number is not None and self.style == other.style and self.number == other.number + 1

    def after(self, letter: "Marker | None") -> "Marker":
        """Settle whether this is a letter or a Roman numeral, given the last item that had a letter."""
        if self.roman is None or (letter and self.follows(letter)):
            return self
        return Marker(self.style.replace("a", "i").replace("A", "I"), self.roman, self.doubtful)

    @property
    def is_letter(self) -> bool:
        return "a" in self.style or "A" in self.style


def read_marker(text: str, start: int, end: int) -> tuple[Marker, int] | None:
    """The marker at `start`, and where the item's own text begins."""
    found = _MARKER.match(text, start, end)
    if not found:
        return None
    marker = _interpret(found)
    return (marker, found.end()) if marker else None


def _interpret(found: re.Match[str]) -> Marker | None:
    if glyph := found["bullet"] or found["sign"]:
        return _bullet(glyph, not found["bullet"])
    if found["circled"]:
        return Marker("①", ord(found["circled"]) - ord("①") + 1)
    if found["outline"]:
        parts = found["outline"].split(".")
        certain = found["outline_end"] or len(parts) > 2 or _CAPITALISED.match(found.string, found.end())
        return Marker(".".join("1" * len(parts)), int(parts[-1]), doubtful=not certain)
    if found["bare"]:
        return Marker("1", int(found["bare"]), doubtful=not _DASHED_NUMBER.match(found.string, found.start()))
    if found["coded"]:
        return Marker(f"{found['coded']}1.", int(found["serial"]))
    return _enumerator(found)


@cache
def _bullet(glyph: str, doubtful: bool) -> Marker:
    return Marker(glyph.replace("\\", "").replace("–", "-"), doubtful=doubtful)


def _enumerator(found: re.Match[str]) -> Marker | None:
    label = found["label"]
    dotted = found["close"].endswith(".")
    if found["open"] and dotted:
        return None
    shape = "({})" if found["open"] else "{}." if dotted else "{})"
    if label.isdigit():
        return Marker(shape.format("1"), int(label))
    if len(label) > 1:
        value = _ROMAN.get(label.lower())
        is_word = label.isupper() and dotted and found.string[found.end() : found.end() + 1].islower()  # "IV. drugs"
        return Marker(shape.format("i" if label.islower() else "I"), value, doubtful=is_word) if value else None
    return Marker(
        shape.format("a" if label.islower() else "A"),
        ord(label.lower()) - ord("a") + 1,
        doubtful=bool(_INITIAL.match(found.string, found.start())),
        roman=_ROMAN.get(label.lower()),
    )
