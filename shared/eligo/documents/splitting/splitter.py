"""From a trial's text to its criteria."""

from typing import Literal

from eligo.core.errors import InputError
from eligo.core.frozen import revised
from eligo.core.limits import DEFAULT_LIMITS
from eligo.documents.cleaning import clean_text
from eligo.documents.criterion import Criterion, Section
from eligo.documents.splitting import cues
from eligo.documents.splitting.arms import Arm, own_arm, settle, worded_arm
from eligo.documents.splitting.blocks import open_block, read_lines
from eligo.documents.splitting.excerpting import excerpt
from eligo.documents.splitting.headings import LONGEST_HEADING, may_name_section, read_section, stated_section
from eligo.documents.splitting.nesting import Nesting, is_deeper, is_lead_in
from eligo.documents.splitting.outline import HeadingOutline
from eligo.documents.splitting.pieces import Piece, read_pieces
from eligo.documents.splitting.placing import mark_headings

_LONGEST_PLACEHOLDER = 400


def split(
    text: str,
    mode: Literal["auto", "lines"] = "auto",
    *,
    section: Section = "unknown",
    max_criteria: int = DEFAULT_LIMITS.criteria,
    max_depth: int = DEFAULT_LIMITS.list_depth,
) -> tuple[Criterion, ...]:
    """The criteria of `text`, in order, with offsets into it. A placeholder such as "Please contact site" has none.

    With `mode="lines"` each non-blank line is one criterion. `section` holds until a heading names another.
    Text past either limit raises InputError.
    """
    if mode == "lines":
        return _by_lines(text, section, max_criteria)
    if mode != "auto":
        raise InputError(f"Unknown way to split: {mode!r}. Use 'auto' or 'lines'.")
    pieces = _pieces(excerpt(text).text, max_criteria)
    mark_headings(pieces)
    if _is_placeholder(pieces):
        return ()
    criteria = _criteria(pieces, section, max_depth)
    _check_count(len(criteria), max_criteria)
    return criteria


def _check_count(count: int, max_criteria: int) -> None:
    if count > max_criteria:
        raise InputError(
            f"The text holds more than {max_criteria:,} criteria. "
            "Give each trial as its own document, or raise ELIGO_MAX_CRITERIA."
        )


def _by_lines(text: str, section: Section, max_criteria: int) -> tuple[Criterion, ...]:
    lines = read_lines(text)
    _check_count(len(lines), max_criteria)
    criteria = []
    headings: tuple[str, ...] = ()
    for line in lines:
        block = open_block(text, line)
        start, end = (block.start, block.end) if block.start < block.end else (line.start, line.end)
        words = clean_text(text[start:end])
        if may_name_section(words):
            label, colon, _ = words.partition(":")
            if heading := read_section(label + colon, in_item=block.marker is not None):
                section, headings = heading.section or "unknown", (heading.label,)
        criteria.append(Criterion(start=start, end=end, text=words, section=section, headings=headings))
    return tuple(criteria)


def _pieces(text: str, max_criteria: int) -> list[Piece]:
    """The pieces, with each lone "OR" or "AND" joined to the end of the criterion before it."""
    pieces: list[Piece] = []
    joined = False
    for piece in read_pieces(text):
        last = pieces[-1] if pieces else None
        joined = not joined and bool(cues.CONNECTIVE.fullmatch(piece.text))
        if joined and last and not last.heading and not is_lead_in(last.text):
            last.end, last.text = piece.end, clean_text(text[last.start : piece.end])
        else:
            pieces.append(piece)
        # Stop early on a text far past the limit, leaving room for headings over every criterion.
        _check_count(len(pieces) // 4, max_criteria)
    return pieces


def _is_placeholder(pieces: list[Piece]) -> bool:
    texts = [piece.text for piece in pieces if not piece.heading]
    return sum(map(len, texts)) <= _LONGEST_PLACEHOLDER and all(cues.PLACEHOLDER.fullmatch(text) for text in texts)


def _criteria(pieces: list[Piece], given: Section, max_depth: int) -> tuple[Criterion, ...]:
    outline, nesting = HeadingOutline(given), Nesting()
    criteria: list[Criterion] = []
    arms: list[Arm | None] = []
    in_doubt = False
    for piece, following in zip(pieces, [*pieces[1:], None], strict=True):
        if piece.heading:
            outline.enter(piece.heading, piece, following)
            nesting.reset()
            in_doubt = False
            continue
        outline.place(piece, following)
        _lift_out_of_item(piece, following)
        parent = nesting.parent_of(piece, len(criteria))
        if nesting.depth + outline.depth > max_depth:
            raise InputError(
                f"The text has lists nested more than {max_depth} deep. "
                "Check its indentation, or raise ELIGO_MAX_LIST_DEPTH."
            )
        section = "unknown" if in_doubt else outline.section
        if parent is not None:
            section = criteria[parent].section
        elif named := _named_section(piece):
            # Nothing shows whether "Exclusion criteria include fever." speaks for the text after it.
            section, in_doubt = named, in_doubt or (named != outline.section and not piece.marker)
        elif not outline.labels and given == "unknown" and (verdict := _own_verdict(piece)):
            section = verdict
        else:
            section = _introduced_section(piece, section)
        own = Arm(name) if (name := own_arm(piece.text)) else None if outline.arm else worded_arm(piece.text)
        arms.append(own or (outline.arm if parent is None else arms[parent]))
        criteria.append(
            Criterion(
                start=piece.start,
                end=piece.end,
                text=piece.text,
                section=section,
                headings=outline.labels,
                parent=parent,
            )
        )
    names = settle(arm for arm in arms if arm)
    if not names:
        return tuple(criteria)
    return tuple(revised(c, arm=names[arm]) if arm in names else c for c, arm in zip(criteria, arms, strict=True))


def _lift_out_of_item(piece: Piece, following: Piece | None) -> None:
    """The registry indents any line between two items as part of the first, even one that introduces the second."""
    if following and following.marker and not piece.marker and is_deeper(piece, following) and is_lead_in(piece.text):
        piece.indent, piece.column, piece.marker = following.indent, following.column, following.marker


def _named_section(piece: Piece) -> Section | None:
    if "sion" in piece.text[:40].lower() and (named := cues.NAMES_OWN_SECTION.match(piece.text)):
        return "exclusion" if named["exclusion"] else "inclusion"
    return None


def _own_verdict(piece: Piece) -> Section | None:
    """Where no heading speaks for it, "Smokers are excluded." speaks for itself."""
    if not (found := cues.GIVES_VERDICT.search(piece.text)):
        return None
    is_mixed = cues.NEGATION.search(piece.text) or cues.TURNS_ROUND.search(piece.text)
    return stated_section(piece.text) or ("inclusion" if found["admits"] and not is_mixed else None)


def _introduced_section(piece: Piece, under: Section) -> Section:
    """A paragraph that introduces a list can open a section in passing: "Women are not eligible for MRI if:"."""
    if piece.marker and not cues.EXCLUDES_IF.match(piece.text):
        return under
    if piece.inline or len(piece.text) > LONGEST_HEADING or not is_lead_in(piece.text):
        return under
    if under == "exclusion" and cues.SPARES.search(piece.text):
        return "unknown"
    stated = stated_section(piece.text)
    if stated == "exclusion" and cues.SHUTS_OUT.search(piece.text):
        return stated
    return stated if stated == "inclusion" and under == "unknown" else under
