"""What a brat file says beyond entities and plain relations, kept so that it can be written again."""

from dataclasses import dataclass, field

from eligo.documents.span import Span

Argument = tuple[str, str]
"""A role and the id of the entity or event that fills it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class BratLink:
    """An `R` line as it was written, or with the id `*` and no roles, an n-ary line."""

    id: str
    type: str
    arguments: tuple[Argument, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class BratEvent:
    id: str
    type: str
    trigger: str
    arguments: tuple[Argument, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Remark:
    """An attribute (`A`, `M`), a normalization (`N`) or a note (`#`) on an entity, event or relation."""

    id: str
    type: str
    target: str
    value: str | None = None
    text: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Standoff:
    """Its ids are those of the document's entities: drop it when they are replaced.

    `fragment_order` holds the spans of each entity whose fragments were not written in the text's order.
    """

    links: tuple[BratLink, ...] = ()
    events: tuple[BratEvent, ...] = ()
    remarks: tuple[Remark, ...] = ()
    fragment_order: dict[str, tuple[Span, ...]] = field(default_factory=dict)
