"""Telling the conjunctions, commas and slashes that join entities from those inside a unit or a formula."""

import re
from collections.abc import Iterable

from eligo.evaluation.characters import characters, touched
from eligo.evaluation.mentions import ScoredMention

# What stands under the slash of a unit. Single letters count in one case only: "hepatitis B/D" is two diseases.
_DENOMINATORS = (
    "(?-i:[dghms])", "[dmuµμnf]?l", "lit(?:er|re)s?", "cc", "[cm]m", "cumm", "(?-i:m)[23²³]", "[kmuµμ]g", "mcg",
    "[muµμ]?mol", "hpf", "secs?", "seconds?", "mins?", "minutes?", "hrs?", "hours?", "days?", "wks?", "weeks?",
    "months?", "yrs?", "years?", "dose",
)  # fmt: skip
_COMPARATIVES = (
    "equal", "more", "less", "greater", "fewer", "higher", "lower", "older", "younger", "longer", "shorter", "above",
    "below", "over", "under",
)  # fmt: skip

_CONNECTIVE = re.compile(r"(?<=\s)(?:and|n?or|&)(?=\s)|,(?=\s)|/", re.IGNORECASE)
_NOT_JOINING = re.compile(
    rf"""
      /\s?(?:{"|".join(_DENOMINATORS)})(?![^\W\d])      # mg/dL, kg/m2
    | (?:(?<=\d)|(?<=\d\s))/\s?\d                       # 140/90
    | /\s?(?:1[.,]73|24\s?h|100\s?(?:g|[dm]l)\b)        # mL/min/1.73, g/24 h
    | /\s?[\w-]{{1,20}}\sratio\b                        # albumin/creatinine ratio
    | or\s(?:{"|".join(_COMPARATIVES)})\b               # 18 or older, less than or equal to
    """,
    re.IGNORECASE | re.VERBOSE,
)


def has_connective(prediction: ScoredMention, references: Iterable[ScoredMention], text: str) -> bool:
    """Whether the prediction holds a word or sign that could join the references in it."""
    # What the gold keeps inside one value ("between 18 and 65") or measurement ("FEV1/FVC") is part of a formula.
    formulas = characters(span for each in references if each.is_a("Measurement", "Value") for span in each.spans)
    return any(
        not _NOT_JOINING.match(text, found.start()) and not touched(formulas, *found.span())
        for start, end in prediction.spans
        for found in _CONNECTIVE.finditer(text, start, end)
    )
