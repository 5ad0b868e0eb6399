"""Lists written along one line: "(1) bleeding; (2) cirrhosis"."""

import re

from eligo.core.records import Record
from eligo.documents.splitting.markers import BULLETS, Marker, read_marker
from eligo.documents.splitting.words import DANGLING, MODIFIERS

_CANDIDATE = re.compile(
    rf"(?:(?<![^ :;；：,])|(?<=[a-z]\.))(?:[(（\[]?(?:[0-9]{{1,2}}|[a-zA-Z]|[ivx]{{2,5}})[.)）\]、]|[-*](?=[ A-Za-z]))"
    r"|(?<![^ ])[0-9]{1,2}(?:\.[0-9]{1,2}){1,4}\.? (?=[A-Z])"
    rf"|[{BULLETS}①-⑳]|(?<=[a-z).])-(?= [A-Z][a-z])"
)
# What every candidate ends with. This is far quicker to look for, and most text has none.
_HINT = re.compile(
    rf"""[.)）\]、*{BULLETS}①-⑳-](?=.)
    (?: (?<=[{BULLETS}①-⑳]) | (?<=[-*])(?:\ |(?<!\w.))
      | (?<![-*])(?!(?<=\.)[0-9]++(?![.]|\ [A-Z]))(?:(?<!\w\w.)|(?<=[0-9ivx]{{2}}.)) )""",
    re.VERBOSE,
)
_SEPARATED = re.compile(r"[:;,.；：。] ?(?:(?:and/or|and|or) )?$", re.IGNORECASE)
_AFTER_STOP = re.compile(r"\. ?- [A-Z]")
_PLAIN_BULLETS = ("-", "*", "·", "∙")


class InlineMarker(Record, frozen=True):
    start: int
    end: int
    marker: Marker


def may_hold_list(text: str) -> bool:
    return bool(_HINT.search(text))


def inline_list(text: str, masked: str, own: Marker | None) -> list[InlineMarker]:
    """The markers of the list in `text`, or none. `own` is the marker of the item that `text` is.

    An item stays whole unless it runs on into the next ones of its own list, or holds further bullets.
    """
    found = _candidates(text, masked) if may_hold_list(text) else []
    if not found:
        return []
    if own and own.number is not None:
        following = _sequence(text, found, Marker(own.style.lstrip("-*•"), own.number))
        if following and (len(following) > 1 or _is_separated(text, following[0])):
            return following
    first = next((item for item in found if item.marker.after(None).number == 1), None)
    if first and (not own or first.start == 0):
        first = InlineMarker(first.start, first.end, first.marker.after(None))
        items = [first, *_sequence(text, [item for item in found if item.start > first.start], first.marker)]
        if len(items) > 1 and (first.start == 0 or _is_separated(text, first) or _is_separated(text, items[1])):
            return items
    return _bullets(text, found)


def _candidates(text: str, masked: str) -> list[InlineMarker]:
    found = []
    for candidate in _CANDIDATE.finditer(text):
        start = candidate.start()
        if masked[start] == "_" or not (read := read_marker(text, start, len(text))) or read[1] == len(text):
            continue
        marker, end = read
        if marker.number is None or not (marker.doubtful or text[end] in ",.;)"):
            found.append(InlineMarker(start, end, marker))
    return found


def _sequence(text: str, found: list[InlineMarker], last: Marker) -> list[InlineMarker]:
    items = []
    for item in found:
        marker = item.marker.after(last)
        if marker.follows(last) and not _is_part_of_a_phrase(text, item):
            items.append(InlineMarker(item.start, item.end, marker))
            last = marker
    return items


def _is_part_of_a_phrase(text: str, item: InlineMarker) -> bool:
    """As the 2 is in "ECOG 0 to 2. Adults" and "grade 2. No fever"."""
    before = text[max(0, item.start - 16) : item.start].lower().split()[-2:]
    if not before or not item.marker.style.endswith("."):
        return False
    if before[-1] in ("and", "or"):
        return before[0][-1].isdigit()
    return before[-1] in DANGLING or before[-1] in MODIFIERS


def _is_separated(text: str, item: InlineMarker) -> bool:
    return bool(_SEPARATED.search(text, max(0, item.start - 10), item.start))


def _bullets(text: str, found: list[InlineMarker]) -> list[InlineMarker]:
    first = next((item for item in found if item.marker.number is None and _can_be_first(text, item)), None)
    if not first:
        return []
    style = first.marker.style
    items = [item for item in found if item.marker.style == style and item.start >= first.start]
    if style not in _PLAIN_BULLETS:
        return items
    # A dash is also a range, a minus and a pause.
    items = [item for item in items if item is first or not _is_between_numbers(text, item)]
    follows_stop = _AFTER_STOP.search(text, max(0, first.start - 2), first.end + 2)
    return items if len(items) > 1 or first.start == 0 or follows_stop else []


def _can_be_first(text: str, item: InlineMarker) -> bool:
    before = text[max(0, item.start - 2) : item.start].rstrip()
    if item.marker.style in _PLAIN_BULLETS:
        is_glued = text[item.start - 1].isalpha() and text.startswith("- ", item.start)
        # A star after a full stop begins a footnote.
        return not before or before.endswith(":") or is_glued or (before[-1] in ".;" and item.marker.style == "-")
    return not before[-1:].isdigit() or not text[item.end].isdigit()


def _is_between_numbers(text: str, item: InlineMarker) -> bool:
    return text[item.end].isdigit() and text[max(0, item.start - 2) : item.start].strip()[-1:].isdigit()
