"""AACT's dump, which writes a line end as ~, and with it takes away the space or line end that follows."""

import re

from eligo.documents.splitting.markers import read_marker

# It keeps the ~ of "18~65", "(~2 mg)" and Markdown's "\~". "~2. Age" is a list item.
_LINE_END = re.compile(r"(?P<meant>(?<=\\)~(?!~)|(?<=[\d( ])~(?=\d)(?!\d{1,3}[.)](?!\d)))|~")
_DEEPEST = 32
# Only the registry's old layout wraps its lines, and it indents them all by this much.
_WRAPPED_FROM = 8


def with_line_ends(cell: str) -> str:
    """A line that is one column short of an open list, or of an item's text, has lost a space. Others lost a line."""
    first, *rest = _LINE_END.sub(lambda tilde: tilde["meant"] or "\n", cell).split("\n")
    lines, open_lines = [first], [_columns(first)]
    # No line end follows another straight away in a text with carriage returns.
    lost_only_spaces = "\r" in cell
    for line in rest:
        indent = _columns(line)[0] if line.strip() else 0
        if indent and (not lines[-1].strip() or lost_only_spaces or indent == 1 or _is_short(line, open_lines)):
            line = f" {line}"
        elif indent:
            lines.append("")
        lines.append(line)
        if line.strip():
            own = _columns(line)
            open_lines = [*(outer for outer in open_lines[-_DEEPEST:] if outer[0] < own[0]), own]
    return "\n".join(lines)


def _columns(line: str) -> tuple[int, int]:
    """Where a line starts, and where its text does."""
    indent = len(line) - len(line.lstrip(" "))
    marker = read_marker(line, indent, len(line))
    return indent, marker[1] if marker else indent


def _is_short(line: str, open_lines: list[tuple[int, int]]) -> bool:
    indent, text = _columns(line)
    starts, texts = ({columns[part] for columns in open_lines} for part in (0, 1))
    if text == indent:
        above = open_lines[-1][1]
        # A text that was pasted from that layout keeps the indent of all its lines but the first.
        return indent + 1 == above >= _WRAPPED_FROM or indent >= above + _WRAPPED_FROM
    # Numbers may be aligned on their right.
    return indent + 1 in starts and indent not in starts and text not in texts
