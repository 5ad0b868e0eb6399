"""Forms for results that were stored before there were any, made from their logic trees."""

from eligo.documents.document import Document
from eligo.documents.logic import Logic
from eligo.documents.quantities import Attribute, Value
from eligo.documents.span import Span
from eligo.meaning.families import Family
from eligo.meaning.forms.binding import YEARS
from eligo.meaning.forms.types import (
    TRUE,
    Age,
    Ask,
    AtLeast,
    Form,
    Has,
    If,
    Item,
    Not,
    OfSex,
    Phrase,
    Range,
    Unsure,
    all_of,
    leaves,
)
from eligo.meaning.passage import Passage


def form_from_logic(document: Document, family: Family, passage: Passage, line: int) -> Form:
    """An item that is part of a tree which does not name it was applied to nobody, and stays so."""
    index = family.criteria[line]
    logic = document.criteria[index].logic
    form = _Lifting(document, family, passage, line).form(logic) if logic else TRUE
    items = enumerate((document.criteria[family.criteria[at]] for at in passage.items(line)), 1)
    named = set(leaves(form))
    held = [Item(number) for number, item in items if item.part_of == index and Item(number) not in named]
    return all_of([form, Unsure(all_of(held))]) if held else form


class _Lifting:
    def __init__(self, document: Document, family: Family, passage: Passage, line: int) -> None:
        self._document, self._family, self._passage, self._line = document, family, passage, line
        self._index = family.criteria[line]
        self._criterion = document.criteria[self._index]

    def form(self, node: Logic) -> Form:
        children = tuple(map(self.form, node.children))
        match node.op:
            case "and" | "or" | "at_least" | "true":
                return AtLeast(
                    {"or": 1, "at_least": min(node.k or 1, len(children))}.get(node.op, len(children)), children
                )
            case "not":
                return Not(children[0])
            case "if":
                return If(*children)
            case "sex" if node.sex:
                return OfSex(node.sex)
            case "criterion" if node.criterion is not None:
                return self._item(node.criterion)
        return self._leaf(node)

    def _item(self, index: int) -> Form:
        items = [self._family.criteria[line] for line in self._passage.items(self._line)]
        if index in items:
            return Item(items.index(index) + 1)
        return Item(sum(c.parent is None for c in self._document.criteria[self._index + 1 : index + 1]), nested=False)

    def _phrase(self, *spans: Span) -> Phrase:
        """Without whatever lies outside the passage, as a heading does."""
        criteria = [self._document.criteria[index] for index in self._family.criteria]
        lines = ((span, at) for span in spans for at, c in enumerate(criteria) if c.start <= span[0] < c.end)
        words = (self._passage.words.within(*self._family.from_source(span, line)) for span, line in lines)
        return tuple(self._passage.words.span(first, stop) for first, stop in words if first < stop)

    def _leaf(self, node: Logic) -> Form:
        criterion = self._criterion
        value = None if node.value is None else criterion.values[node.value]
        if node.op == "has" and value and value.kind == "age":
            return Age(_range(value, YEARS.get(value.unit or "a", 1)))
        entity = next((entity for entity in self._document.entities if entity.id == node.entity), None)
        if node.op == "text" or entity is None or not (name := self._phrase(*entity.spans)):
            words = self._phrase(node.span or (criterion.start, criterion.end))
            return TRUE if not words else Unsure(Ask(words)) if node.reason == "unclear" else Ask(words)
        windows = [window for window in criterion.windows if entity.id in window.entities]
        days = [window.days for window in windows if window.direction != "after"]
        days += [criterion.durations[node.duration].low or 0] if node.duration is not None else []
        said: list[Attribute] = [window for window in windows if window.direction == "after"]
        said += (duration for duration in criterion.durations if duration.kind != "washout")
        said += (*criterion.counts, *criterion.doses, *criterion.results)
        only = [(attribute.start, attribute.end) for attribute in said if entity.id in attribute.entities]
        tagged = {r.target for r in self._document.relations if (r.type, r.source) == ("Has_qualifier", entity.id)}
        beside = (e for e in self._document.entities if e.end <= entity.start or e.start >= entity.end)
        only += ((qualifier.start, qualifier.end) for qualifier in beside if qualifier.id in tagged)
        exemptions = (x for index in self._family.criteria for x in self._document.criteria[index].exemptions)
        return Has(
            name,
            _range(value) if value else None,
            min(days, default=None) or None,
            only=tuple(filter(None, map(self._phrase, only))),
            but=tuple(filter(None, (self._phrase((x.start, x.end)) for x in exemptions if entity.id in x.of))),
        )


def _range(value: Value, factor: float = 1) -> Range:
    low, high = (None if end is None else float(f"{end * factor:.12g}") for end in (value.low, value.high))
    return Range(low, high, value.low_inclusive, value.high_inclusive, value.relative_to)
