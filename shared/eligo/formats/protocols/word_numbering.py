"""The styles and automatic numbers of Word's paragraphs, which the file holds only as rules (ECMA-376, 17.7, 17.9)."""

import re
from dataclasses import dataclass
from typing import Any

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_LEVELS = 9
_MOST_BASE_STYLES = 20
_TWIPS_IN_A_POINT = 20
_POINTS_FOR_A_LEVEL = 18
_ROMAN = (("c", 100), ("xc", 90), ("l", 50), ("xl", 40), ("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))

Element = Any


@dataclass(frozen=True, slots=True, kw_only=True)
class Look:
    marker: str
    indent: float
    level: int | None
    is_contents: bool
    is_hidden: bool


def setting(holders: list[Element], path: str, attribute: str = "val") -> str | None:
    """The attribute at a path, in the first of these elements that has it."""
    for holder in holders:
        found = None if holder is None else holder.find("/".join(W + step for step in path.split("/")))
        if found is not None and (value := found.get(W + attribute, "1" if attribute == "val" else None)) is not None:
            return str(value)
    return None


def is_on(holders: list[Element], path: str) -> bool:
    return setting(holders, path) in ("1", "true", "on")


def _whole(value: str | None, default: int = 0) -> int:
    return int(value) if value and re.fullmatch(r"-?[0-9]{1,6}", value) else default


class Looks:
    """Counts as it goes, so it is given each paragraph once and in order."""

    def __init__(self, styles: Element, numbering: Element | None) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in styles.iter(f"{W}style")}
        parts = [] if numbering is None else list(numbering)
        self._lists = {part.get(f"{W}numId"): part for part in parts if part.tag == f"{W}num"}
        self._kinds = {part.get(f"{W}abstractNumId"): part for part in parts if part.tag == f"{W}abstractNum"}
        self._named_kinds = {setting([kind], "styleLink"): kind for kind in self._kinds.values()}
        # Lists of one kind share their counts, but for one that restarts.
        self._counts: dict[str, list[int | None]] = {}
        self._begun: set[tuple[str, int]] = set()

    def styles(self, name: str | None) -> list[Element]:
        """A style and those that it is based on."""
        chain: list[Element] = []
        while name in self._styles and len(chain) < _MOST_BASE_STYLES:
            chain.append(self._styles[name])
            name = setting(chain[-1:], "basedOn")
        return chain

    def of(self, paragraph: Element) -> Look:
        styles = self.styles(setting([paragraph], "pPr/pStyle"))
        own = [paragraph, *styles]
        list_id = setting(own, "pPr/numPr/numId") or ""
        depth = min(max(_whole(setting(own, "pPr/numPr/ilvl")), 0), _LEVELS - 1)
        rules = self._rules(list_id, depth)
        placing = [paragraph, *rules, *styles]
        left = setting(placing, "pPr/ind", "left") or setting(placing, "pPr/ind", "start")
        hanging = _whole(setting(placing, "pPr/ind", "hanging"))
        level = _whole(setting(own, "pPr/outlineLvl"), _LEVELS)
        return Look(
            marker=self._marker(list_id, depth) if rules else "",
            indent=(_whole(left) - hanging) / _TWIPS_IN_A_POINT if left else depth * _POINTS_FOR_A_LEVEL * bool(rules),
            level=level if level < _LEVELS else None,
            is_contents=(setting(styles, "name") or "").lower().startswith("toc "),
            is_hidden=is_on(styles, "rPr/vanish"),
        )

    def _kind(self, list_id: str) -> Element | None:
        kind = self._kinds.get(setting([self._lists.get(list_id)], "abstractNumId"))
        link = setting([kind], "numStyleLink")
        return self._named_kinds.get(link) if link else kind

    def _override(self, list_id: str, depth: int) -> Element | None:
        return self._lists[list_id].find(f'{W}lvlOverride[@{W}ilvl="{depth}"]')

    def _rules(self, list_id: str, depth: int) -> list[Element]:
        if (kind := self._kind(list_id)) is None:
            return []
        holders = (holder for holder in (self._override(list_id, depth), kind) if holder is not None)
        return [rule for holder in holders for rule in holder.findall(f'{W}lvl[@{W}ilvl="{depth}"]')[:1]]

    def _marker(self, list_id: str, depth: int) -> str:
        counts = self._counts.setdefault(setting([self._lists[list_id]], "abstractNumId") or "", [None] * _LEVELS)
        restart = (
            None if (list_id, depth) in self._begun else setting([self._override(list_id, depth)], "startOverride")
        )
        self._begun.add((list_id, depth))
        last = counts[depth]
        counts[depth] = _whole(restart) if restart else self._start(list_id, depth) if last is None else last + 1
        counts[depth + 1 :] = [None] * (_LEVELS - depth - 1)
        rules = self._rules(list_id, depth)
        if setting(rules, "numFmt") == "bullet":
            return "•"

        def written(field: re.Match[str]) -> str:
            outer = int(field[1]) - 1
            count = counts[outer]
            style = None if is_on(rules, "isLgl") else setting(self._rules(list_id, outer), "numFmt")
            return _numeral(self._start(list_id, outer) if count is None else count, style or "decimal")

        return re.sub("%([1-9])", written, (setting(rules, "lvlText") or "")[:60]).strip()

    def _start(self, list_id: str, depth: int) -> int:
        return _whole(setting(self._rules(list_id, depth), "start"), 1)


def _numeral(count: int, style: str) -> str:
    if style == "none":
        return ""
    if style.endswith("Letter") and 0 < count < 400:
        written = chr(ord("a") + (count - 1) % 26) * ((count - 1) // 26 + 1)
    elif style.endswith("Roman") and 0 < count < 400:
        written = ""
        for letters, worth in _ROMAN:
            times, count = divmod(count, worth)
            written += letters * times
    else:
        return f"{count:02}" if style == "decimalZero" else str(count)
    return written.upper() if style.startswith("upper") else written
