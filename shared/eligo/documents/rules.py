"""A criterion's logic in plain words, for tables and pages."""

from collections import defaultdict
from collections.abc import Iterator

from eligo.core.records import Record
from eligo.documents.cleaning import clean_text
from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.documents.logic import Logic
from eligo.documents.phrasing import phrase_number, phrase_value, phrase_window
from eligo.documents.quantities import Window
from eligo.documents.span import Span

_LONGEST_QUOTE = 80
_GROUPS = {"and": ("all of", "not all of"), "or": ("any of", "none of")}


class Rule(Record, frozen=True):
    """A line of words, and the rules that are indented under it."""

    words: str
    parts: tuple["Rule", ...] = ()

    def lines(self, depth: int = 0) -> Iterator[tuple[int, str]]:
        yield depth, self.words + ":" * bool(self.parts)
        for part in self.parts:
            yield from part.lines(depth + 1)

    def __str__(self) -> str:
        return f"{self.words} ({'; '.join(map(str, self.parts))})" if self.parts else self.words


class Rules:
    """Words a document's criteria. They are numbered from 1, as people read them."""

    def __init__(self, document: Document) -> None:
        self._text = document.text
        self._entities = {entity.id: entity for entity in document.entities}
        self._excepted: dict[str, list[Span]] = defaultdict(list)
        self._qualifiers: dict[str | None, set[Span]] = defaultdict(set)
        for criterion in document.criteria:
            for exemption in criterion.exemptions:
                cued = exemption.cue[0] == exemption.start and exemption.cue[1] < exemption.end
                for entity in exemption.of:
                    self._excepted[entity].append((exemption.cue[1] if cued else exemption.start, exemption.end))
            for leaf in criterion.logic.leaves() if criterion.logic else ():
                self._qualifiers[leaf.entity].update(leaf.qualifiers)

    def of(self, criterion: Criterion) -> Rule:
        """What a candidate must meet."""
        return self._rule(criterion, criterion.logic) if criterion.logic else Rule("")

    def qualified(self, entity: Entity, qualifiers: tuple[Span, ...] | None = None) -> str:
        """An entity's words with those that restrict it, in the text's order: "uncontrolled hypertension"."""
        parts: list[Span] = []
        restricting = self._qualifiers.get(entity.id, ()) if qualifiers is None else qualifiers
        for start, end in sorted({*entity.spans, *restricting}):
            joins = bool(parts) and (start <= parts[-1][1] or not self._text[parts[-1][1] : start].strip())
            parts[len(parts) - joins :] = [(parts[-1][0], max(end, parts[-1][1])) if joins else (start, end)]
        return " ".join(map(self._quote, parts))

    def _quote(self, span: Span) -> str:
        return clean_text(self._text[span[0] : span[1]]).strip()

    def _rule(self, criterion: Criterion, node: Logic, *, negated: bool = False) -> Rule:
        if node.op == "not":
            return self._rule(criterion, node.children[0], negated=not negated)
        parts = tuple(self._rule(criterion, child) for child in node.children)
        if node.op in _GROUPS:
            return Rule(_GROUPS[node.op][negated], parts)
        if node.op == "at_least":
            return Rule(f"{'fewer than' if negated else 'at least'} {node.k} of", parts)
        if node.op == "if":
            branches = [Rule(words, (part,)) for words, part in zip(("if", "then", "otherwise"), parts, strict=False)]
            short = tuple(Rule(f"{b.words} {b.parts[0].words}", b.parts[0].parts) for b in branches)
            return Rule("not so" if negated else "depending", short)
        words = self._leaf(criterion, node)
        if node.op == "text":
            return Rule(f"{'check this' if node.reason == 'unclear' else 'ask'}: {'not ' * negated}“{words}”")
        return Rule(f"not {words}" if negated else words)

    def _leaf(self, criterion: Criterion, node: Logic) -> str:
        if node.op == "text":
            said = self._quote(node.span) if node.span else criterion.text
            return said if len(said) <= _LONGEST_QUOTE else f"{said[:_LONGEST_QUOTE].rstrip()}…"
        if node.op not in ("has", "recent"):
            return node.sex or ("nothing is asked" if node.criterion is None else f"criterion {node.criterion + 1}")
        entity = self._entities.get(node.entity or "")
        value = None if node.value is None else criterion.values[node.value]
        words = ["age" if value and value.kind == "age" else self.qualified(entity) if entity else "a value"]
        words += [phrase_value(value)] if value else []
        if node.duration is not None:
            words.append(f"in the last {phrase_number(criterion.durations[node.duration].low or 0)} days")
        if entity:
            words += self._times(criterion, node, entity)
            words += (f"(except {self._quote(span)})" for span in self._excepted.get(entity.id, ()))
        return " ".join(words)

    def _times(self, criterion: Criterion, node: Logic, entity: Entity) -> Iterator[str]:
        """What is said of the entity beyond its qualifiers, which are quoted already."""
        said = (*criterion.windows, *criterion.durations, *criterion.counts, *criterion.doses, *criterion.results)
        washout = None if node.duration is None else criterion.durations[node.duration]
        value = None if node.value is None else criterion.values[node.value]
        quoted = [*node.qualifiers, *entity.spans, *([(value.start, value.end)] if value else [])]
        for attribute in said:
            typed = (attribute.start, attribute.end) == node.span
            unquoted = typed or not any(start < attribute.end and attribute.start < end for start, end in quoted)
            if entity.id in attribute.entities and attribute is not washout and unquoted:
                yield (
                    phrase_window(attribute)
                    if isinstance(attribute, Window)
                    else self._quote((attribute.start, attribute.end))
                )
