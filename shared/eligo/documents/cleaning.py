"""Text as a reader sees it, with the way back to the offsets of the untouched text."""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from html.entities import html5

from eligo.core.records import Record
from eligo.core.regexes import regex
from eligo.documents.span import Span

# Word stores a character of the Symbol font at U+F000 plus its code in that font, where no other font has a glyph.
_SYMBOL_CODES = {
    **{ord(sign): sign for sign in "!#%&()+,-./0123456789:;<=>?[]_{|}~"},
    **dict(zip(b"abcdefghiklmnopqrstuwxyzDFGLPQSW", "αβχδεφγηικλµνοπθρστυωξψζΔΦΓΛΠΘΣΩ", strict=True)),
    **dict(zip(b"\xa2\xa3\xa5\xac\xad\xae\xaf\xb0\xb1\xb2\xb3\xb4\xb7\xb8", "′≤∞←↑→↓°±″≥×•÷", strict=True)),
    **dict(zip(b"\xb9\xbb\xd2\xd3\xd4\xd7\xe2\xe3\xe4", "≠≈®©™⋅®©™", strict=True)),
    # Wingdings shares the range. These are Word's stock bullets.
    **dict.fromkeys(b"\xa7\xa8\xd8\xfc\x76", "•"),
}
_SYMBOL_FONT = {chr(0xF000 + code): sign for code, sign in _SYMBOL_CODES.items()}
# Not HTML, but typed into the registry as if they were.
_INVENTED_ENTITIES = {"gte": "≥", "lte": "≤"}

# What a terminal takes for a colour, or for "erase the line".
_COLOUR = r"\x1b\[[0-9;:]{0,30}[mK]"

#: One character of white space, visible or not, in any of its spellings.
BLANK = rf"(?:{_COLOUR}|[\s\u200b\ufeff\uf020]|\\?&(?:amp;){{0,8}}(?:nbsp|ensp|emsp|thinsp|\#160|\#x[aA]0);)"

_NOISE = regex(
    rf"""
      (?P<space>(?![\u200b\ufeff\x1b]|\ \w){BLANK}++)
    | (?P<invisible>(?:[\u200b\ufeff\xad]|{_COLOUR})++)
    # Each edit of a record can escape its ampersands once more.
    | \\?&(?:amp;){{0,8}}(?P<entity>[A-Za-z][A-Za-z0-9]{{1,30}}|\#[0-9]{{1,7}}|\#[xX][0-9A-Fa-f]{{1,6}});
    | \\(?P<escaped>[!-/:-@\[-`{{-~])
    | (?P<symbol>[\uf021-\uf0ff])
    # Symbol's ≥ and ≤ with the font lost, where a cube or a sum of money would make no sense.
    | (?=[³£]) (?<![\w)\]/^]) (?<![cm/]m\s) (?<![<>≤≥]\s) (?<!than\s) (?<!over\s) (?<!\b(?:of|to)\s)
      (?P<lost_font> ³(?=\s*+[0-9]) | £(?=\s++[0-9]{{1,2}}(?![0-9k]|,[0-9])|\s*+[0-9.]{{1,4}}\s++(?:x|times)\b) )
    """,
    re.VERBOSE,
)
_SPACING = regex(r"(?P<space>\s(?:\s++|(?<! )))")
_MAY_NEED_MORE_THAN_FOLDING = regex(r"[\\&³£\x1b\xad\u200b\ufeff\uf020-\uf0ff]")


class CleanText(Record, frozen=True):
    """Character `i` of `text` stands for the source's characters from `starts[i]` to `ends[i]`."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    def to_source(self, start: int, end: int) -> Span:
        """The source's offsets for a non-empty stretch of `text`."""
        return self.starts[start], self.ends[end - 1]

    def from_source(self, start: int, end: int) -> Span:
        """The stretch of `text` that the source's offsets touch."""
        if isinstance(same := self.starts, range) and same.start <= start < end <= same.stop:
            return start - same.start, end - same.start
        return bisect_right(self.ends, start), bisect_left(self.starts, end)


def clean(source: str, start: int, end: int) -> CleanText:
    """Undo escapes, entities, colour codes and Symbol-font signs, and fold white space, in `source[start:end]`."""
    raw = source[start:end]
    needs_more = _MAY_NEED_MORE_THAN_FOLDING.search(raw)
    if not needs_more and raw.isprintable() and "  " not in raw:
        return CleanText(raw, range(start, end), range(start + 1, end + 1))

    starts: list[int] = []
    ends: list[int] = []
    pieces: list[str] = []

    def keep(begin: int, stop: int) -> None:
        pieces.append(raw[begin:stop])
        starts.extend(range(start + begin, start + stop))
        ends.extend(range(start + begin + 1, start + stop + 1))

    position = 0
    for noise in (_NOISE if needs_more else _SPACING).finditer(raw):
        meant = _meant(noise)
        if meant != noise[0]:
            keep(position, noise.start())
            pieces.append(meant)
            starts.extend([start + noise.start()] * len(meant))
            ends.extend([start + noise.end()] * len(meant))
            position = noise.end()
    keep(position, len(raw))
    return CleanText("".join(pieces), starts, ends)


def clean_text(raw: str) -> str:
    """The text that `clean` gives, for callers that need no offsets."""
    if raw and not _MAY_NEED_MORE_THAN_FOLDING.search(raw) and not raw[0].isspace() and not raw[-1].isspace():
        return " ".join(raw.split())
    return _NOISE.sub(_meant, raw)


def _meant(noise: re.Match[str]) -> str:
    match noise.lastgroup:
        case "space":
            return " "
        case "invisible":
            return ""
        case "entity":
            return _entity(noise["entity"])
        case "escaped":
            return noise["escaped"]
        case "symbol":
            return _SYMBOL_FONT.get(noise[0], noise[0])
        case _:
            return "≥" if noise[0] == "³" else "≤"


def _entity(name: str) -> str:
    written = f"&{name};"
    if name.startswith("#"):
        sign = html.unescape(written)
    else:
        sign = html5.get(f"{name};") or _INVENTED_ENTITIES.get(name, written)
    return " " if sign.isspace() else _SYMBOL_FONT.get(sign, sign) or written
