"""A document as a piece of HTML that needs no style sheet or script, for notebooks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise

from eligo.documents.cleaning import clean
from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.documents.phrasing import MAIN_TYPES, confidence_figure
from eligo.documents.rules import Rules

# Each role has a sign as well as a colour, and the colours suit dark themes too.
_ROLES = {
    "required": ("✓", "#2e9e6b"),
    "forbidden": ("✕", "#e0524a"),
    "allowed": ("○", "#4a8fdd"),
    "unclear": ("?", "#c98a1b"),
}
_CELL = '<td style="text-align:left;vertical-align:top">'


def draw(document: Document) -> str:
    """The classes keep Jupyter from taking the text between two dollar signs for mathematics."""
    parts = [f"<b>{escape(document.id)}</b>"]
    parts += (f"<p>⚠ {escape(message)}</p>" for message in (document.error, *document.warnings) if message)
    if document.criteria:
        parts.append(" · ".join(["", *(_underlined(f"{sign} {role}", role) for role, (sign, _) in _ROLES.items())]))
        heads = "".join(
            f'<th style="text-align:left">{name}</th>' for name in ("", "Section", "Criterion", "Must meet")
        )
        parts.append(f"<table><thead><tr>{heads}</tr></thead><tbody>{''.join(_rows(document))}</tbody></table>")
    else:
        parts.append(f'<p style="white-space:pre-wrap">{escape(document.text)}</p>')
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _rows(document: Document) -> Iterator[str]:
    rules, things = Rules(document), defaultdict[int | None, list[Entity]](list)
    for entity in document.entities:
        things[entity.criterion] += [entity] if entity.type in MAIN_TYPES else []
    for index, criterion in enumerate(document.criteria):
        rule = "<br>".join("&emsp;" * depth + escape(words) for depth, words in rules.of(criterion).lines())
        if criterion.doubtful:
            figure = "unknown" if criterion.confidence is None else confidence_figure(criterion.confidence)
            rule += f"<br><b>{_underlined(f'Check this: confidence {figure}', 'unclear')}</b>"
        words = "↳ " * (criterion.parent is not None) + _marked(document.text, criterion, things[index])
        section = escape(" · ".join(filter(None, (criterion.section, criterion.arm))))
        yield f"<tr>{''.join(f'{_CELL}{cell}</td>' for cell in (index + 1, section, words, rule))}</tr>"


def _marked(source: str, criterion: Criterion, entities: Sequence[Entity]) -> str:
    """Where entities overlap, the shortest shows."""
    cleaned = clean(source, criterion.start, criterion.end)
    parts = [(*cleaned.from_source(*span), entity) for entity in entities for span in entity.spans]
    parts.sort(key=lambda part: part[1] - part[0])
    pieces = []
    for start, end in pairwise(sorted({0, len(cleaned.text), *(edge for part in parts for edge in part[:2])})):
        words = escape(cleaned.text[start:end])
        if over := next((part for part in parts if part[0] <= start < part[1]), None):
            entity = over[2]
            sign = f"<sup>{_ROLES[entity.role][0]}</sup>" if end == over[1] else ""
            words = f'<span title="{escape(entity.type)}, {entity.role}">{_underlined(words, entity.role)}{sign}</span>'
        pieces.append(words)
    return "".join(pieces)


def _underlined(html: str, role: str) -> str:
    return f'<span style="border-bottom:2px solid {_ROLES[role][1]}">{html}</span>'
