"""Entities from the tags of tokens, in IOB1, BIO, BIOES or BILOU."""

import re
from dataclasses import dataclass, field

from eligo.core.regexes import regex

TAG = regex(r"O|(?P<prefix>[BIESLU])(?:[-_](?P<type>.+))?", re.IGNORECASE)
#: In the remark on them. Its first group is their number.
BEGUN_INSIDE = regex(r": an I- tag that continues nothing begins ([0-9]+) of ")
_UNTYPED = "Entity"


@dataclass(slots=True)
class TaggedText:
    """Tokens are joined by a space, and sentences by a line end."""

    pieces: list[str] = field(default_factory=list)
    length: int = 0
    mentions: list[tuple[str, int, int]] = field(default_factory=list)
    begun_inside: int = 0
    inside: bool = False
    gap: str = ""

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    @property
    def remarks(self) -> list[str]:
        remark = (
            f"an I- tag that continues nothing begins {self.begun_inside} of the {len(self.mentions)} entities. "
            "That is usual in IOB1, and a slip in BIO."
        )
        return [remark] if self.begun_inside else []

    def end_sentence(self) -> None:
        self.inside = False
        self.gap = "\n" if self.pieces else ""

    def add(self, token: str, tag: re.Match[str]) -> None:
        """As in conlleval, an inside tag that continues nothing begins an entity."""
        start = self.length + len(self.gap)
        self.pieces.append(self.gap + token)
        self.length, self.gap = start + len(token), " "
        prefix, type = (tag["prefix"] or "O").upper(), tag["type"] or _UNTYPED
        if prefix in "IEL" and self.inside and self.mentions[-1][0] == type:
            self.mentions[-1] = type, self.mentions[-1][1], self.length
        elif prefix != "O":
            self.mentions.append((type, start, self.length))
            self.begun_inside += prefix == "I"
        self.inside = prefix in "BI"
