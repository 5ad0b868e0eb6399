"""Warnings where the text's age or sex is not what the registry's own fields say."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence

from eligo.documents.criterion import Criterion
from eligo.documents.logic import Logic
from eligo.documents.quantities import Value
from eligo.meaning.vocabulary.cues import SEXES
from eligo.meaning.words import split_words

_YEARS = {"a": 1.0, "mo": 1 / 12, "wk": 7 / 365.25, "d": 1 / 365.25, "h": 1 / 8766, "min": 1 / 525960}
_UNIT_NAMES = {"year": "a", "month": "mo", "week": "wk", "day": "d", "hour": "h", "minute": "min"}
_REGISTRY_AGE = re.compile(r"\s*(\d{1,6}(?:\.\d{1,6})?)\s*(year|month|week|day|hour|minute)?s?\s*", re.IGNORECASE)
_ANY_SEX = frozenset({"female", "male"})

# An age in years, how far the registry's may rightly lie from it, and the value that states it.
_Bound = tuple[float, float, Value]


def is_conflict(warning: str) -> bool:
    """It is one of this module's warnings, from an earlier reading."""
    return warning.startswith("The text") and ", but the registry's " in warning


def find_conflicts(criteria: Sequence[Criterion], registry: Mapping[str, str | bool]) -> Iterator[str]:
    tests = list(_necessary(criteria))
    for field, upper in (("minimum_age", False), ("maximum_age", True)):
        listed = registry_years(registry.get(field))
        bounds = [bound for c, tree in tests if (bound := _bound(tree, c, upper=upper, passing=True))]
        if listed is not None and bounds and not any(_agrees(listed, bound, upper=upper) for bound in bounds):
            years, _, value = bounds[0]
            yield (
                f"The text's {field.replace('_', ' ')} is {years:.3g} years (characters {value.start} to {value.end}), "
                f"but the registry's is {registry[field]}."
            )
    both_sexes = any(map(_names_both_sexes, criteria))
    yield from _sex_conflict(tests, str(registry.get("sex", "")), both_sexes=both_sexes)


def _names_both_sexes(criterion: Criterion) -> bool:
    """As "men or women" does. A rule for each ("men and women must use contraception") says nothing of who joins."""
    if criterion.section != "inclusion" or criterion.applies_to or (criterion.logic and criterion.logic.op == "text"):
        return False
    sexes = [SEXES.get(word) for word in split_words(criterion.text)]
    return any({"female", "male"} <= set(sexes[at : at + 5]) for at, sex in enumerate(sexes) if sex)


def _necessary(criteria: Sequence[Criterion]) -> Iterator[tuple[Criterion, Logic]]:
    """The trees that every candidate of some arm must pass."""
    pending = [criterion for criterion in reversed(criteria) if criterion.part_of is None]
    while pending:
        criterion = pending.pop()
        if criterion.logic:
            yield criterion, criterion.logic
            parts = criterion.logic.children if criterion.logic.op == "and" else (criterion.logic,)
            pending += [criteria[part.criterion] for part in reversed(parts) if part.criterion is not None]


def registry_years(listed: str | bool | None) -> float | None:
    match = _REGISTRY_AGE.fullmatch(listed) if isinstance(listed, str) and len(listed) < 40 else None
    return float(match[1]) * _YEARS[_UNIT_NAMES[(match[2] or "year").lower()]] if match else None


def _agrees(listed: float, bound: _Bound, *, upper: bool) -> bool:
    """Registries enter "over 18" as 18 or as 19, and "under 65" as 65 or as 64."""
    years, slack, _ = bound
    inward = years - listed if upper else listed - years
    return math.isclose(listed, years, rel_tol=0.02 if years < 3 else 1e-6) or 0 <= inward <= slack + 1e-6


def _bound(tree: Logic, criterion: Criterion, *, upper: bool, passing: bool) -> _Bound | None:
    """The age beyond which `tree` cannot come out as `passing`."""
    if tree.op == "not":
        return _bound(tree.children[0], criterion, upper=upper, passing=not passing)
    if tree.op in ("and", "or"):
        bounds = [_bound(child, criterion, upper=upper, passing=passing) for child in tree.children]
        stated = [bound for bound in bounds if bound]
        each = (tree.op == "and") == passing
        if not stated or not (each or len(stated) == len(bounds)):
            return None
        return (min if each == upper else max)(stated, key=lambda bound: bound[0])
    value = criterion.values[tree.value] if tree.op == "has" and tree.value is not None else None
    if value is None or value.kind != "age" or value.unit not in _YEARS:
        return None
    if not passing and value.low is not None and value.high is not None:
        return None
    end, inclusive = (value.high, value.high_inclusive) if upper == passing else (value.low, value.low_inclusive)
    unit = _YEARS[value.unit]
    return None if end is None else (end * unit, 0.0 if inclusive == passing else unit, value)


def _sexes(tree: Logic, *, passing: bool) -> frozenset[str]:
    """The sexes for which `tree` can come out as `passing`."""
    if tree.op == "sex" and tree.sex:
        return frozenset({tree.sex}) if passing else _ANY_SEX - {tree.sex}
    if tree.op == "not":
        return _sexes(tree.children[0], passing=not passing)
    if tree.op not in ("and", "or"):
        return _ANY_SEX
    found = [_sexes(child, passing=passing) for child in tree.children]
    return _ANY_SEX.intersection(*found) if (tree.op == "and") == passing else frozenset().union(*found)


def _sex_conflict(tests: Sequence[tuple[Criterion, Logic]], listed: str, *, both_sexes: bool) -> Iterator[str]:
    registered = listed.strip().lower()
    if registered not in ("all", "both", "female", "male"):
        return
    limits = [(sexes, criterion) for criterion, tree in tests if len(sexes := _sexes(tree, passing=True)) == 1]
    stated = {sex for sexes, _ in limits for sex in sexes}
    if len(stated) == 1 and not both_sexes and registered not in stated:
        criterion = limits[0][1]
        yield (
            f"The text admits only {stated.pop()} candidates (characters {criterion.start} to {criterion.end}), "
            f"but the registry's sex is {listed}."
        )
    elif both_sexes and not stated and registered in _ANY_SEX:
        yield f"The text admits both sexes, but the registry's sex is {listed}."
