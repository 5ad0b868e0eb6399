"""Lines that are headings or criteria depending on what stands around them."""

import re

from eligo.documents.splitting import cues
from eligo.documents.splitting.arms import WORD, Arm, names_a_part, own_arm, read_arm
from eligo.documents.splitting.groups import mark_groups
from eligo.documents.splitting.headings import (
    LONGEST_HEADING,
    Heading,
    Kind,
    has_colon,
    label_of,
    read_statement,
    read_status,
    read_subheading,
)
from eligo.documents.splitting.markers import Marker
from eligo.documents.splitting.nesting import is_deeper, is_lead_in
from eligo.documents.splitting.pieces import Piece
from eligo.documents.splitting.words import PEOPLE, SOME_PEOPLE

_LONGEST_BARE_LABEL = 70
_ABOVE_ALL_LINES = 14
_NUMBER = re.compile(r"\b[0-9]")


def mark_headings(pieces: list[Piece]) -> None:
    """Give `heading` to the pieces that are one. It goes backwards, since what follows a line decides."""
    for index in range(len(pieces) - 2, -1, -1):
        piece, following = pieces[index], pieces[index + 1]
        if piece.heading or len(piece.text) > LONGEST_HEADING:
            continue
        is_plain_item = piece.marker and piece.text[-1] not in ":：" and following.indent <= piece.indent
        if is_plain_item and not following.heading:
            continue
        before = pieces[index - 1] if index else None
        if _opens_inclusion(following) and not piece.inline and (name := _next_arm(piece, following)):
            piece.heading = Heading(label_of(piece.text), Kind.ARM, arm=Arm(name))
        elif piece.level:
            piece.heading = _of_subheading(piece, before, following)
        elif piece.marker:
            piece.heading = _of_item(piece, before, following)
        elif has_colon(piece.text) or is_lead_in(piece.text):
            piece.heading = _of_announcement(piece, before, following)
        elif len(piece.text) <= _LONGEST_BARE_LABEL and piece.text[-1] not in ".;,":
            piece.heading = _of_bare_label(piece, before, following)
    _mark_further_arms(pieces)
    mark_groups(pieces)
    for piece in pieces:
        if piece.level and not piece.heading:  # It is a criterion, and the parent of all that stands under it.
            piece.marker, piece.indent = Marker("#" * piece.level), 2 * piece.level - _ABOVE_ALL_LINES
            piece.column = piece.indent


def _mark_further_arms(pieces: list[Piece]) -> None:
    """After "Donors:" or "For all participants:", a label of the same form names the next arm."""
    last: Heading | None = None
    for piece in pieces[:-1]:
        if last and last.kind is Kind.ARM and not piece.heading and not piece.marker and has_colon(piece.text):
            label = label_of(piece.text)
            if not piece.inline and _is_like(label, last.label) and (arm := read_arm(label)):
                piece.heading = Heading(label, Kind.ARM, arm=Arm(arm.name))
        last = piece.heading or last


def _is_like(label: str, arm_label: str) -> bool:
    words, arm_words = WORD.findall(label.lower()), WORD.findall(arm_label.lower())
    if not words or len(words) > 12 or cues.ANNOUNCES_LIST.search(label):
        return False
    if words[0] == arm_words[0] == "for":
        return not PEOPLE.isdisjoint(words[:3]) and not {"female", "male"}.intersection(words)
    return len(words) <= 3 and (words[-1] in PEOPLE or (len(words) == len(arm_words) == 1 and words[0].endswith("s")))


def _opens_section(piece: Piece | None) -> bool:
    return piece is not None and piece.heading is not None and piece.heading.kind is Kind.SECTION


def _opens_arm(piece: Piece) -> bool:
    return piece.heading is not None and piece.heading.kind is Kind.ARM


def _opens_inclusion(piece: Piece) -> bool:
    """Whether the piece is the heading that an arm's own criteria would begin with."""
    heading = piece.heading
    if not heading or heading.kind is not Kind.SECTION or heading.section != "inclusion":
        return False
    return not cues.CANCER_SECTION.fullmatch(heading.label)


def _next_arm(piece: Piece, inclusion: Piece) -> str | None:
    """ "Group B: vaccinated adults" titles the inclusion section after it, unless that names an arm itself."""
    return None if inclusion.heading and inclusion.heading.arm else own_arm(piece.text)


def _of_item(piece: Piece, before: Piece | None, following: Piece) -> Heading | None:
    """A list item that ends in a colon is the parent of its sub-items, unless it says nothing of its own."""
    colon = has_colon(piece.text)
    if not colon and not is_deeper(following, piece) and not _opens_inclusion(following):
        return None
    if colon and (status := read_status(piece.text)):
        return status
    heading = read_subheading(piece.text)
    if heading and heading.kind is Kind.ARM and (colon or names_a_part(piece.text)):
        is_nested = before is not None and not before.heading and before.marker and is_deeper(piece, before)
        return None if is_nested or (before and is_lead_in(before.text) and not before.heading) else heading
    if not colon or is_deeper(following, piece) or not (statement := read_statement(piece.text)):
        return None
    if statement.section == "exclusion":
        return statement if cues.SHUTS_OUT.search(piece.text) and _opens_section(before) else None
    is_first = before is None or _opens_section(before)
    return statement if is_first and not cues.ANY_OF.search(piece.text) else None


def _of_announcement(piece: Piece, before: Piece | None, following: Piece) -> Heading | None:
    heading = read_status(piece.text) or read_subheading(piece.text) or read_statement(piece.text)
    if heading and heading.kind is Kind.STATEMENT:
        # Run-on text does not show where the list ends, which a parent can leave open and a heading cannot.
        if following.block == piece.block and not following.marker and not _opens_section(before):
            return None
        under_exclusion = before is not None and before.heading is not None and before.heading.section == "exclusion"
        is_logic = cues.ANY_OF.search(piece.text) and heading.section != "exclusion" and not under_exclusion
        return None if is_logic else heading
    if heading:
        is_bare_note = heading.kind in (Kind.NOTE, Kind.TOPIC) and piece.inline and not _opens_section(before)
        return None if is_bare_note and following.block == piece.block else heading
    label = label_of(piece.text)
    if len(WORD.findall(label)) > 8 or cues.NEGATION.search(label) or cues.ANNOUNCES_LIST.search(label):
        return None
    if _opens_inclusion(following):
        return Heading(label, Kind.ARM, arm=Arm(label, certain=False))
    return None


def _of_subheading(piece: Piece, before: Piece | None, following: Piece) -> Heading | None:
    """Markdown's is a topic, unless nothing stands under it, it states a rule, or it says whom its items are for."""
    if 0 < following.level <= piece.level or (_opens_section(following) and not _opens_inclusion(following)):
        return None
    if heading := _of_announcement(piece, before, following):
        return heading
    label = label_of(piece.text)
    words = WORD.findall(label.lower())
    rules = (cues.NEGATION, cues.CONDITION, cues.ANY_OF, cues.ANNOUNCES_LIST, cues.STATES_CRITERION, _NUMBER)
    is_for_some = words[:1] == ["for"] or not SOME_PEOPLE.isdisjoint(words)
    if is_for_some or len(label) > _LONGEST_BARE_LABEL or any(rule.search(label) for rule in rules):
        return None
    return Heading(label, Kind.TOPIC)


def _of_bare_label(piece: Piece, before: Piece | None, following: Piece) -> Heading | None:
    """Without a colon, "Healthy volunteers" is a heading over a list and a criterion anywhere else."""
    if following.block == piece.block:
        return None
    if not piece.inline and not following.heading and cues.OPENS_EXCLUSIONS.fullmatch(piece.text):
        return read_status(piece.text) or read_statement(piece.text)
    over_list = following.marker is not None and not _opens_section(following)
    over_inclusion = _opens_inclusion(following)
    if not (over_list or over_inclusion or (names_a_part(piece.text) and not _opens_arm(following))):
        return None
    heading = read_subheading(piece.text)
    if heading and heading.kind is Kind.ARM:
        if _opens_section(following) and not over_inclusion:
            return None
        return heading if not piece.inline or _opens_section(before) else None
    if not over_list:
        return None
    if piece.inline:
        return read_statement(piece.text) if _opens_section(before) and not cues.ANY_OF.search(piece.text) else None
    if " " not in piece.text and (status := read_status(piece.text)):
        return status
    return heading or (None if cues.ANY_OF.search(piece.text) else read_statement(piece.text))
