"""Criteria as the pages show them."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass

from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.documents.phrasing import phrased_attributes
from eligo.documents.rules import Rule, Rules
from eligo.gateway.pages.highlighting import UnbrokenText, lay_out


@dataclass(frozen=True, slots=True, kw_only=True)
class ShownCriterion:
    """`details` are the phrases said of each entity, and under None of no entity."""

    index: int
    criterion: Criterion
    parent: Criterion | None
    depth: int
    pieces: list[UnbrokenText]
    rule: Rule
    entities: list[Entity]
    details: dict[str | None, list[str]]


def lines_of(document: Document, *, only: Container[int] | None = None) -> list[ShownCriterion]:
    entities: dict[int | None, list[Entity]] = defaultdict(list)
    for entity in document.entities:
        entities[entity.criterion].append(entity)
    rules, depths, lines = Rules(document), list[int](), []
    for index, criterion in enumerate(document.criteria):
        depths.append(0 if criterion.parent is None else depths[criterion.parent] + 1)
        if only is not None and index not in only:
            continue
        details: dict[str | None, list[str]] = defaultdict(list)
        for attribute, phrase in phrased_attributes(criterion):
            for owner in attribute.entities or [None]:
                details[owner].append(phrase)
        lines.append(
            ShownCriterion(
                index=index,
                criterion=criterion,
                parent=None if criterion.parent is None else document.criteria[criterion.parent],
                depth=depths[index],
                pieces=lay_out(document.text, criterion, entities[index]),
                rule=rules.of(criterion),
                entities=entities[index],
                details=details,
            )
        )
    return lines
