"""A cohort as ATLAS (circe) JSON. circepy ignores a misspelt key, so each is spelt once, here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from eligo.cohort.choices import CohortChoices
from eligo.cohort.nodes import (
    TABLES,
    AgeRange,
    Columns,
    ConceptSet,
    Group,
    Node,
    NotNode,
    NumberRange,
    Records,
    Trait,
    all_of,
)
from eligo.lexicon.omop.vocabulary import OmopConcept

Json = dict[str, Any]

# circe adds up a power of two for each rule passed, and several databases do so in doubles, which hold 53 bits.
MOST_RULES = 50
# The widths of ATLAS's columns, which some databases count in bytes. It fails to generate a cohort that passes them.
_NAME_BYTES, _DESCRIPTION_BYTES = 255, 1000
_AT_MOST, _AT_LEAST = 1, 2


@dataclass(frozen=True, slots=True)
class InclusionRule:
    name: str
    description: str
    passes: Node


@dataclass(frozen=True, slots=True)
class SetMember:
    id: int
    name: str
    is_class: bool
    with_descendants: bool


def definition(rules: Sequence[InclusionRule], choices: CohortChoices, index: ConceptSet | None) -> Json:
    if len(rules) > MOST_RULES:
        rest = rules[MOST_RULES - 1 :]
        names, passes = "\n".join(rule.name for rule in rest), all_of(rule.passes for rule in rest)
        rules = [*rules[: MOST_RULES - 1], InclusionRule(f"The last {len(rest)} rules", names, passes)]
    writer = _Writer()
    primary = {TABLES[index.domain if index else "Visit"]: writer.index_event(choices, index)}
    inclusion = [
        {
            "name": _fitted(rule.name, _NAME_BYTES),
            "description": _fitted(rule.description, _DESCRIPTION_BYTES),
            "expression": writer.group(rule.passes),
        }
        for rule in rules
    ]
    return {
        "cdmVersionRange": ">=5.0.0",
        "ConceptSets": [_concept_set(number, concepts) for concepts, number in writer.sets.items()],
        "PrimaryCriteria": {
            "CriteriaList": [primary],
            "ObservationWindow": {"PriorDays": choices.prior_observation, "PostDays": 0},
            "PrimaryCriteriaLimit": {"Type": {"first": "First", "last": "Last", "any": "All"}[choices.index_event]},
        },
        "QualifiedLimit": {"Type": "All"},
        "ExpressionLimit": {"Type": "First"},
        "InclusionRules": inclusion,
        "CensoringCriteria": [],
        "CollapseSettings": {"CollapseType": "ERA", "EraPad": 0},
        "CensorWindow": {},
    }


def concepts_in(part: Any, expression: Json) -> list[SetMember]:
    """Those of every concept set that a part of any ATLAS definition names."""
    named = set(_codesets(part))
    sets = (each for each in expression.get("ConceptSets") or () if each.get("id") in named)
    return [
        SetMember(
            int(concept["CONCEPT_ID"]),
            str(concept.get("CONCEPT_NAME") or "concept"),
            concept.get("STANDARD_CONCEPT") == "C",
            bool(item.get("includeDescendants")),
        )
        for each in sets
        for item in (each.get("expression") or {}).get("items") or ()
        if (concept := item.get("concept")) and concept.get("CONCEPT_ID")
    ]


def _codesets(part: Any) -> Iterator[int]:
    if isinstance(part, dict) and isinstance(part.get("CodesetId"), int):
        yield part["CodesetId"]
    for inner in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        yield from _codesets(inner)


class _Writer:
    """Numbers the concept sets as it meets them."""

    def __init__(self) -> None:
        self.sets: dict[ConceptSet, int] = {}

    def index_event(self, choices: CohortChoices, index: ConceptSet | None) -> Json:
        event = self._codeset(index) if index else {}
        if days := [str(day) for day in (choices.index_from, choices.index_to) if day]:
            op = "bt" if len(days) == 2 else "gte" if choices.index_from else "lte"
            event["OccurrenceStartDate"] = {"Op": op, **dict(zip(("Value", "Extent"), days, strict=False))}
        return event

    def group(self, node: Node) -> Json:
        members: Sequence[Node]
        match node:
            case Group(need, members) if need < len(members):
                kind: Json = {"Type": "ANY"} if need == 1 else {"Type": "AT_LEAST", "Count": need}
            case NotNode(inner) if not isinstance(inner, Records):
                kind, members = {"Type": "AT_MOST", "Count": 0}, [inner]
            case _:
                kind, members = {"Type": "ALL"}, node.members if isinstance(node, Group) else [node]
        group = {**kind, "CriteriaList": [], "DemographicCriteriaList": [], "Groups": []}
        for member in members:
            name, written = self._member(member)
            group[name].append(written)
        return group

    def _member(self, node: Node) -> tuple[str, Json]:
        match node:
            case Records():
                return "CriteriaList", self._records(node, _AT_LEAST, node.days)
            case NotNode(Records() as records):
                return "CriteriaList", self._records(records, _AT_MOST, records.days - 1)
            case AgeRange(low, high):
                ends = [end for end in (low, high) if end is not None]
                years = NumberRange("lte" if low is None else "gte" if high is None else "bt", *ends)
                return "DemographicCriteriaList", {"Age": _comparison(years)}
            case Trait(concepts):
                return "DemographicCriteriaList", {concepts.domain: list(map(_concept, concepts.concepts))}
        return "Groups", self.group(node)

    def _records(self, records: Records, bound: int, count: int) -> Json:
        period, distinct = records.period, {"IsDistinct": True, "CountColumn": "START_DATE"} if records.days > 1 else {}
        record = self._codeset(records.concepts) | self._columns(records.columns)
        written = {
            "Criteria": {TABLES[records.concepts.domain]: record},
            "StartWindow": _window(None if period.overlap else period.earliest, period.latest),
            # A history is often recorded with a date before the observation period began.
            "IgnoreObservationPeriod": True,
            "Occurrence": {"Type": bound, "Count": count, **distinct},
        }
        if period.overlap and period.earliest is not None:
            written["EndWindow"] = {**_window(period.earliest, 0), "End": {"Coeff": 1}, "UseEventEnd": True}
        return written

    def _codeset(self, concepts: ConceptSet) -> Json:
        return {"CodesetId": self.sets.setdefault(concepts, len(self.sets))}

    def _columns(self, columns: Columns) -> Json:
        written = {
            "ValueAsNumber": _comparison(columns.number),
            "Unit": list(map(_concept, columns.units)),
            "ValueAsConcept": list(map(_concept, columns.answers)),
            "RangeHighRatio": _comparison(columns.high_ratio),
            "RangeLowRatio": _comparison(columns.low_ratio),
            "RangeLow": _comparison(columns.low_limit),
            "CorrelatedCriteria": columns.beside and self.group(columns.beside),
        }
        return {key: value for key, value in written.items() if value}


def _comparison(comparison: NumberRange | None) -> Json | None:
    if comparison is None:
        return None
    extent = {} if comparison.extent is None else {"Extent": comparison.extent}
    return {"Op": comparison.op, "Value": comparison.value, **extent}


def _window(earliest: int | None, latest: int) -> Json:
    """Days before the index date; a negative number is after it."""
    start, end = ({"Days": abs(days), "Coeff": -1 if days >= 0 else 1} for days in (earliest or 0, latest))
    return {"Start": {"Coeff": -1} if earliest is None else start, "End": end, "UseEventEnd": False}


def _concept(source: OmopConcept) -> Json:
    return {
        "CONCEPT_ID": source.id,
        "CONCEPT_NAME": source.name,
        "STANDARD_CONCEPT": source.standard,
        "STANDARD_CONCEPT_CAPTION": "Standard" if source.standard == "S" else "Classification",
        "INVALID_REASON": "V",
        "INVALID_REASON_CAPTION": "Valid",
        "CONCEPT_CODE": source.code,
        "DOMAIN_ID": source.domain,
        "VOCABULARY_ID": source.vocabulary,
        "CONCEPT_CLASS_ID": source.concept_class,
    }


def _concept_set(number: int, concepts: ConceptSet) -> Json:
    items = [
        {"concept": _concept(member), "isExcluded": excluded, "includeMapped": False}
        | {"includeDescendants": member.id not in concepts.alone}
        for members, excluded in ((concepts.concepts, False), (concepts.excepted, True))
        for member in members
    ]
    return {"id": number, "name": _fitted(concepts.name, _NAME_BYTES), "expression": {"items": items}}


def _fitted(text: str, width: int) -> str:
    encoded = text.encode(errors="replace")
    return text if len(encoded) <= width else encoded[: width - len("…".encode())].decode(errors="ignore") + "…"
