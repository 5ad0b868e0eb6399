"""What circe can ask of a person, as types. `atlas.py` writes them as JSON."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from eligo.lexicon.omop.vocabulary import OmopConcept

Operator = Literal["lt", "lte", "gt", "gte", "eq", "bt", "!bt"]
# The domains whose concepts are those of records, each with circe's name for its table.
TABLES = {
    "Condition": "ConditionOccurrence",
    "Drug": "DrugExposure",
    "Procedure": "ProcedureOccurrence",
    "Measurement": "Measurement",
    "Observation": "Observation",
    "Device": "DeviceExposure",
    "Visit": "VisitOccurrence",
}


@dataclass(frozen=True, slots=True)
class ConceptSet:
    """Concepts of one domain less the `excepted` ones. Each has its descendants, unless its id is in `alone`."""

    concepts: tuple[OmopConcept, ...]
    excepted: tuple[OmopConcept, ...] = ()
    alone: tuple[int, ...] = ()

    @property
    def domain(self) -> str:
        return self.concepts[0].domain

    @property
    def name(self) -> str:
        def listed(concepts: Sequence[OmopConcept]) -> str:
            shown = " or ".join(f"{concept.name} [{concept.id}]" for concept in concepts[:2])
            return shown if len(concepts) <= 2 else f"{shown} or {len(concepts) - 2} more"

        return listed(self.concepts) + (f" except {listed(self.excepted)}" if self.excepted else "")


@dataclass(frozen=True, slots=True)
class Period:
    """From `earliest` days before the index date (None: ever) to `latest` days before it, both included.

    With `overlap`, a record that began earlier counts if it lasted into the period.
    """

    earliest: int | None
    latest: int = 0
    overlap: bool = False

    def __str__(self) -> str:
        if self.earliest is None:
            return f"{self.latest} or more days before index" if self.latest else "up to index"
        if self.latest:
            return f"{self.latest} to {self.earliest} days before index"
        return f"in the {self.earliest} days to index" if self.earliest else "on the index date"


@dataclass(frozen=True, slots=True)
class NumberRange:
    """Between `value` and `extent`, both ends are included."""

    op: Operator
    value: float
    extent: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Columns:
    """What a record must hold. The ratios are of its number to its limits of normal. `beside` is dated from it."""

    number: NumberRange | None = None
    units: tuple[OmopConcept, ...] = ()
    answers: tuple[OmopConcept, ...] = ()
    high_ratio: NumberRange | None = None
    low_ratio: NumberRange | None = None
    low_limit: NumberRange | None = None
    beside: "Node | None" = None


@dataclass(frozen=True, slots=True)
class Records:
    """The person has such a record in the period, on at least so many different `days`."""

    concepts: ConceptSet
    period: Period
    columns: Columns = Columns()
    days: int = 1


@dataclass(frozen=True, slots=True)
class AgeRange:
    """In whole years, both ends included. An open end is None."""

    low: int | None
    high: int | None


@dataclass(frozen=True, slots=True)
class Trait:
    """The person's gender, race or ethnicity is one of these."""

    concepts: ConceptSet


@dataclass(frozen=True, slots=True)
class NotNode:
    node: "Node"


@dataclass(frozen=True, slots=True)
class Group:
    """At least `need` of the members hold."""

    need: int
    members: tuple["Node", ...]


Node = Records | AgeRange | Trait | NotNode | Group


def negation(node: Node) -> Node:
    if isinstance(node, Group):
        return at_least(len(node.members) - node.need + 1, map(negation, node.members))
    return node.node if isinstance(node, NotNode) else NotNode(node)


def all_of(nodes: Iterable[Node]) -> Node:
    members = [m for n in nodes for m in (n.members if isinstance(n, Group) and n.need == len(n.members) else [n])]
    return members[0] if len(members) == 1 else Group(len(members), tuple(members))


def any_of(nodes: Iterable[Node]) -> Node:
    members = [m for n in nodes for m in (n.members if isinstance(n, Group) and n.need == 1 else [n])]
    return members[0] if len(members) == 1 else Group(1, tuple(members))


def at_least(need: int, nodes: Iterable[Node]) -> Node:
    members = tuple(nodes)
    return any_of(members) if need == 1 else all_of(members) if need == len(members) else Group(need, members)
