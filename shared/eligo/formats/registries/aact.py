"""AACT's dump, which writes a line end as ~, and with it takes away the space or line end that follows."""

import re

from eligo.documents.splitting.markers import read_marker

# It keeps the ~ of "18~65", "(~2 mg)" and Markdown's "\~". "~2. Age" is a list item.
_LINE_END = re.compile(r"(?P<meant>(?<=\\)~(?!~)|(?<=[\d( ])~(?=\d)(?!\d{1,3}[.)](?!\d)))|~")


def with_line_ends(cell: str) -> str:
    """A line that is one column short of an open list, or of an item's text, has lost a space. Others lost a line."""
    first, *rest = _LINE_END.sub(lambda tilde: tilde["meant"] or "\n", cell).split("\n")
    lines, columns = [first], _columns(first, set())
    for line in rest:
        indent = len(line) - len(line.lstrip(" "))
        if indent and (not lines[-1] or indent == 1 or (indent + 1 in columns and indent not in columns)):
            line = f" {line}"
        elif indent:
            lines.append("")
        lines.append(line)
        columns = _columns(line, columns) if line.strip() else columns
    return "\n".join(lines)


def _columns(line: str, before: set[int]) -> set[int]:
    indent = len(line) - len(line.lstrip(" "))
    marker = read_marker(line, indent, len(line))
    return {column for column in before if column < indent} | {indent, marker[1] if marker else indent}
