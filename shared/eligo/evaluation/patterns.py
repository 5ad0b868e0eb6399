"""The paper's disagreement patterns. To add one, write its rule and name it in a table at the end.

Patterns are not mutually exclusive. A rule is asked only about the kind of match that its entry names.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Generic, TypeVar

from eligo.evaluation.alignment import Match, MatchKind
from eligo.evaluation.characters import Characters, characters, overlap, size, text_of, touched, without
from eligo.evaluation.coordination import has_connective
from eligo.evaluation.gold import Gold
from eligo.evaluation.mentions import ScoredMention

REFERENCE_POINT_KEYWORDS = ("after", "before", "of", "from", "since", "past", "preceding", "pre", "post")
_KEYWORD = re.compile(rf"\b(?:{'|'.join(REFERENCE_POINT_KEYWORDS)})\b", re.IGNORECASE)


def extra_qualifier(match: Match, gold: Gold) -> bool:
    """Dropping the reference's qualifiers makes the prediction exact or partial."""
    return _fits_without(match, gold, "Qualifier")


def extra_value(match: Match, gold: Gold) -> bool:
    """Dropping the reference's values makes the prediction exact or partial."""
    return _fits_without(match, gold, "Value")


def extra_temporal(match: Match, gold: Gold) -> bool:
    """Dropping the reference's temporals makes the prediction exact or partial."""
    return _fits_without(match, gold, "Temporal")


def _fits_without(match: Match, gold: Gold, attribute_type: str) -> bool:
    start, end = match.prediction.spans[0][0], match.prediction.spans[-1][1]
    attributes = [each.spans for each in gold.attributes(match.reference, attribute_type)]
    dropped = characters(spans[index] for spans in attributes for index in touched(spans, start, end))
    rest = without(match.prediction.spans, dropped)

    def has_words(spans: Characters) -> bool:
        return bool(text_of(spans, gold.text).strip())

    was_wider = has_words(without(match.prediction.spans, match.reference.spans))
    return was_wider and has_words(rest) and not has_words(without(rest, match.reference.spans))


def extra_logic(match: Match, gold: Gold) -> bool:
    """The prediction is extra to several references and holds a conjunction, a comma or a slash."""
    references = gold.references_in(match.prediction)
    return len({each.spans for each in references}) > 1 and has_connective(match.prediction, references, gold.text)


def logic_group(match: Match, gold: Gold) -> str:
    """In an ellipsis the references share a piece of text, which leaves one of them discontinuous."""
    group = {each.spans for each in gold.references_in(match.prediction)}
    shares_text = sum(map(size, group)) > size(characters(span for spans in group for span in spans))
    return "coordination_ellipsis" if shares_text and any(len(spans) > 1 for spans in group) else "simple_group"


def extra_parenthesis(match: Match, gold: Gold) -> bool:
    """The prediction holds a parenthesis."""
    return any(mark in match.prediction.text for mark in "()")


def parenthesis_scenario(match: Match, gold: Gold) -> str:
    marks = "".join(mark for mark in match.prediction.text if mark in "()")
    return {"()": "acronym", "(": "opening", ")": "closing"}.get(marks, "several")


def missing_nested(reference: ScoredMention, gold: Gold) -> bool:
    """The missing reference overlaps another reference, which did get a prediction."""
    return overlap(reference.spans, gold.aligned_characters)


def nesting(reference: ScoredMention, gold: Gold) -> str:
    return "multi_labelled" if reference.spans in gold.aligned_spans else "nested"


def partial_reference_point(match: Match, gold: Gold) -> bool:
    """The reference is a temporal, and a keyword of a reference point is in the part left out."""
    return match.reference.is_a("Temporal") and bool(omitted_keyword(match, gold))


def omitted_keyword(match: Match, gold: Gold) -> str:
    """The first of them. Words are read in the whole reference: a cut through "previous" leaves no "pre"."""
    words = (word for start, end in match.reference.spans for word in _KEYWORD.finditer(gold.text, start, end))
    return next((word[0].lower() for word in words if not touched(match.prediction.spans, *word.span())), "")


def condition_observation(match: Match, gold: Gold) -> bool:
    """One side says Condition and the other Observation."""
    return {match.reference.type.casefold(), match.prediction.type.casefold()} == {"condition", "observation"}


def direction(match: Match, gold: Gold) -> str:
    return "condition_as_observation" if match.reference.is_a("Condition") else "observation_as_condition"


# What a rule is about: a match, or a reference that has none.
Subject = TypeVar("Subject", Match, ScoredMention)


@dataclass(frozen=True, slots=True)
class Pattern(Generic[Subject]):
    """`row` is its number in the paper's Table 1. `variant` names the sub-case of an instance."""

    row: int
    kind: MatchKind
    title: str
    rule: Callable[[Subject, Gold], bool]
    variant: Callable[[Subject, Gold], str] | None = None

    @property
    def id(self) -> str:
        return self.rule.__name__


MATCH_PATTERNS: tuple[Pattern[Match], ...] = (
    Pattern(1, MatchKind.EXTRA, "A qualifier taken into the entity", extra_qualifier),
    Pattern(1, MatchKind.EXTRA, "A value taken into the entity", extra_value),
    Pattern(1, MatchKind.EXTRA, "A temporal taken into the entity", extra_temporal),
    Pattern(2, MatchKind.EXTRA, "A coordination taken as one entity", extra_logic, logic_group),
    Pattern(3, MatchKind.EXTRA, "A parenthesis taken into the entity", extra_parenthesis, parenthesis_scenario),
    Pattern(5, MatchKind.PARTIAL, "A temporal's reference point left out", partial_reference_point, omitted_keyword),
    Pattern(6, MatchKind.EXACT, "Condition and Observation confused", condition_observation, direction),
)
MISSING_PATTERNS: tuple[Pattern[ScoredMention], ...] = (
    Pattern(4, MatchKind.MISSING, "A nested or multi-labelled entity missed", missing_nested, nesting),
)
PATTERNS: list[Pattern[Any]] = sorted([*MATCH_PATTERNS, *MISSING_PATTERNS], key=attrgetter("row"))
