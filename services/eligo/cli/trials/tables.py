"""Annotated documents for a person at a terminal."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console, Group
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from eligo.cli.showing.terminal import printable
from eligo.documents.cleaning import clean
from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.documents.phrasing import MAIN_TYPES, confidence_figure
from eligo.documents.rules import Rule, Rules

_DEEPEST = 8
_SECTION_STYLES = {"inclusion": "green", "exclusion": "red", "unknown": "yellow"}
_ROLE_STYLES = {"required": "green", "forbidden": "red", "allowed": "cyan", "unclear": "yellow"}


def print_documents(documents: Iterable[Document], console: Console) -> None:
    for document in documents:
        note = {"ok": "", "empty": "  no criteria", "error": f"  error: {document.error}"}[document.status]
        console.print(Text.assemble((printable(document.id), "bold"), (printable(note), "yellow")))
        for warning in document.warnings:
            console.print(Text(printable(f"warning: {warning}"), "yellow"))
        if document.criteria:
            console.print(_table(document))


def _table(document: Document) -> Table:
    table = Table(box=box.SIMPLE_HEAD, expand=True, pad_edge=False, leading=1)
    table.add_column("", justify="right", no_wrap=True, style="dim")
    table.add_column("Criterion", ratio=1, overflow="fold")
    table.add_column("To pass", ratio=1, overflow="fold")
    table.add_column("Confidence", no_wrap=True)
    rules = Rules(document)
    entities: dict[int | None, list[Entity]] = defaultdict(list)
    for entity in document.entities:
        entities[entity.criterion].append(entity)
    depths: list[int] = []
    for index, criterion in enumerate(document.criteria):
        depths.append(0 if criterion.parent is None else depths[criterion.parent] + 1)
        main = [entity for entity in entities[index] if entity.type in MAIN_TYPES] or entities[index]
        if not index or criterion.section != document.criteria[index - 1].section:
            table.add_row("", Text(criterion.section, f"bold {_SECTION_STYLES[criterion.section]}"))
        wording = Text("↳ " * depths[-1], "dim") + _wording(document, criterion, main)
        categories = Text(printable(", ".join(category.id for category in criterion.categories)), "dim magenta")
        table.add_row(
            str(index + 1), Text("\n").join([wording, categories]), _rule(rules.of(criterion)), _confidence(criterion)
        )
    return table


def _wording(document: Document, criterion: Criterion, entities: Sequence[Entity]) -> Text:
    source = clean(document.text, criterion.start, criterion.end)
    wording = Text(printable(source.text))
    for entity in entities:
        for span in entity.spans:
            wording.stylize(f"bold {_ROLE_STYLES[entity.role]}", *source.from_source(*span))
    context = [part for part in (criterion.arm, *criterion.headings[1:][-1:]) if part]
    return Text(printable("".join(f"[{part}] " for part in context)), "dim") + wording if context else wording


def _rule(rule: Rule) -> Group:
    """A line that wraps keeps its indent, which says what it belongs to."""
    return Group(*(Padding.indent(Text(printable(words)), 2 * min(depth, _DEEPEST)) for depth, words in rule.lines()))


def _confidence(criterion: Criterion) -> Text:
    figure = "" if criterion.confidence is None else confidence_figure(criterion.confidence)
    return Text(f"{figure}\ncheck", "bold yellow") if criterion.doubtful else Text(figure)
