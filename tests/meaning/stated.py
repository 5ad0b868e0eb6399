"""Documents whose forms are stated, so that these tests do not depend on a model's weights.

`[stroke]` is an entity that the tagger found, a Condition unless a letter gives its type: `[aspirin:D]`.
"""

import re
from dataclasses import dataclass, replace

from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.documents.splitting import split
from eligo.meaning.context import in_context
from eligo.meaning.families import families_of
from eligo.meaning.interpreting import interpret, meanings_of
from eligo.meaning.passage import read_passage

TYPES = {
    "C": "Condition", "D": "Drug", "M": "Measurement", "O": "Observation", "P": "Procedure", "V": "Device",
    "Q": "Qualifier", "N": "Person",
}  # fmt: skip
MARK = re.compile(r"\[([^\]\[]+?)(?::([A-Z]))?\]")


@dataclass
class Stated:
    document: Document

    @property
    def criterion(self):
        return self.document.criteria[0]

    @property
    def roles(self):
        return {entity.text: entity.role for entity in self.document.entities}

    def words(self, span):
        return self.document.text[span[0] : span[1]]

    def quote(self, part):
        return self.document.text[part.start : part.end]

    def names(self, ids):
        return [entity.text for entity in self.document.entities if entity.id in ids]

    def tree(self, index=0):
        """The criterion's logic on one line."""
        return self._show(self.document.criteria[index], self.document.criteria[index].logic)

    def _show(self, criterion, node):
        name = "".join(self.names([node.entity])) + "".join(f" +{self.words(span)}" for span in node.qualifiers)
        if node.op == "has" and node.value is not None:
            value = criterion.values[node.value]
            return f"{'age' if value.kind == 'age' else name} {interval(value)}"
        leaves = {"has": name, "sex": node.sex, "criterion": f"#{node.criterion}", "true": "true"}
        if node.op in leaves:
            return leaves[node.op]
        if node.op == "recent":
            return f"{name} in {criterion.durations[node.duration].low:g} d"
        if node.op == "text":
            return f"<{node.reason}>"
        return f"{node.op}{node.k or ''}({', '.join(self._show(criterion, child) for child in node.children)})"


def interval(bounded):
    low, high = ("" if end is None else f"{end:g}" for end in (bounded.low, bounded.high))
    return f"{'[' if bounded.low_inclusive else '('}{low},{high}{']' if bounded.high_inclusive else ')'}"


def tagged(marked, *forms, registry=None):
    """Split, with its entities and a form for each criterion, but with nothing worked out from them."""
    text, found, position = "", [], 0
    for mark in MARK.finditer(marked):
        text += marked[position : mark.start()]
        found.append((mark, (len(text), len(text) + len(mark[1]))))
        text, position = text + mark[1], mark.end()
    text += marked[position:]
    criteria = split(text)
    if forms:
        criteria = tuple(replace(criterion, form=form) for criterion, form in zip(criteria, forms, strict=True))
    entities = tuple(
        Entity(
            id=f"T{number}",
            type=TYPES[mark[2] or "C"],
            spans=(span,),
            text=mark[1],
            criterion=next(index for index, c in enumerate(criteria) if c.start <= span[0] < c.end),
        )
        for number, (mark, span) in enumerate(found, 1)
    )
    return Document(id="trial", text=text, criteria=criteria, entities=entities, registry=registry or {})


def stated(marked, *forms, registry=None):
    document = tagged(marked, *forms, registry=registry)
    return Stated(interpret(document, in_context(document, meanings_of(document))))


def inclusion(marked, *forms):
    return stated(f"Inclusion Criteria:\n\n* {marked}", *forms)


def exclusion(marked, *forms):
    return stated(f"Exclusion Criteria:\n\n* {marked}", *forms)


def passage_of(text, section="inclusion"):
    (family,) = families_of(tagged(f"{section.capitalize()} Criteria:\n\n* {text}"))
    return read_passage(family.outline)
