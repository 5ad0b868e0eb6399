"""The numbers that one trial lets in, for each measure, written in one way."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from eligo.comparing.profiles import Profile
from eligo.comparing.topics import AGE, Topic, measure_of
from eligo.documents.demands import Demand, passing
from eligo.documents.phrasing import phrase_bounds, phrase_number, phrase_unit, phrase_value
from eligo.documents.quantities import Value
from eligo.lexicon.things import Thing, convert, is_credible, level

# The level of each scale that means death. "ECOG 3 or 4" is barred without a word on it.
_DEATH = {"ELIGO:ecog-performance-status": 5, "ELIGO:modified-rankin-scale": 6, "ELIGO:ctcae-grade": 5}
# A conversion that leaves more digits than these is rounded to three, or to the decimals that laboratories report:
# 58 mmol/mol is 7.5%, not 7.457%.
_EXACT_DIGITS = 6
# A molar mass times a round number has few digits, and none of them was meant.
_EXACT_DIGITS_BY_MASS = 4
_DECIMALS: Mapping[tuple[str | None, str | None], int] = {("ELIGO:hba1c", "%"): 1, ("ELIGO:hba1c", "mmol/mol"): 0}
_UCUM_MARKS = re.compile(r"[][{}_]")


@dataclass(frozen=True, slots=True, kw_only=True)
class TrialLimit:
    """`bounds` has only numbers and a unit, so equal limits are equal. `criteria` are indexes; the registry has none.

    A `conditional` limit is for some candidates only, or is one of several ways to pass.
    """

    measure: Topic
    bounds: Value
    criteria: tuple[int, ...] = ()
    words: str
    conditional: bool = False
    doubtful: bool = False


def limits_of(profile: Profile) -> list[TrialLimit]:
    """What the same people must all meet is one limit: "≥ 7" and a barred "> 10" are 7 to 10."""
    together: dict[object, list[TrialLimit]] = defaultdict(list)
    for at, demand in enumerate(profile.demands):
        found = limits_in(demand)
        for side, limit in enumerate(found):
            scope = (demand.only_for, demand.arm) if demand.necessary and len(found) == 1 else (at, side)
            together[limit.measure.id, limit.bounds.unit, limit.bounds.relative_to, scope].append(limit)
    return _with_registry([limit for group in together.values() for limit in _joined(group)], profile.ages)


def limits_in(demand: Demand) -> list[TrialLimit]:
    """An age that only says whom something else is asked of ("women under 51 need a test") is no limit."""
    measure = measure_of(demand)
    if measure is None or demand.value is None or (measure == AGE and (demand.only_for or not demand.necessary)):
        return []
    thing = measure.thing
    usual = "a" if measure == AGE else thing.units[0] if thing and thing.units else None
    value = next((each for each in demand.restated if each.unit == usual != demand.value.unit), demand.value)
    bounds = _in_usual_unit(_bare(value), usual, thing)
    sides = [side for each in passing(bounds, wanted=demand.wanted) if (side := _on_scale(each, thing))]
    said = f"{'' if demand.wanted else 'not '}{demand.words} {phrase_value(demand.value)}"
    return [
        TrialLimit(
            measure=measure,
            bounds=side,
            criteria=(demand.criterion,),
            words=said + phrase_scope(demand),
            conditional=not demand.for_everyone or len(sides) > 1,
            doubtful=demand.doubtful or not _is_credible(bounds, thing),
        )
        for side in sides
    ]


def in_unit(bounds: Value, unit: str, thing: Thing | None) -> Value:
    """Unchanged where they cannot be converted, or where their unit must be a slip."""
    if bounds.unit is None or convert(1, bounds.unit, unit, thing) is None or not _is_credible(bounds, thing):
        return bounds
    low, high = (None if end is None else convert(end, bounds.unit, unit, thing) for end in (bounds.low, bounds.high))
    return replace(bounds, low=low, high=high, unit=unit)


def rounded(bounds: Value, thing: Thing | None) -> Value:
    """Without the digits that a conversion made up. It comes last, so that converting twice loses nothing."""
    digits = _EXACT_DIGITS_BY_MASS if thing and thing.molar_mass else _EXACT_DIGITS
    decimals = _DECIMALS.get((thing.id if thing else None, bounds.unit))

    def tidy(end: float | None) -> float | None:
        if end is None:
            return None
        if math.isclose(short := float(f"{end:.{digits}g}"), end, rel_tol=1e-10) and decimals != 0:
            return short
        return float(f"{end:.3g}") if decimals is None else round(end, decimals)

    return replace(bounds, low=tidy(bounds.low), high=tidy(bounds.high))


def ends_of(bounds: Value) -> Iterator[Value]:
    if bounds.low is not None:
        yield replace(bounds, high=None, high_inclusive=None)
    if bounds.high is not None:
        yield replace(bounds, low=None, low_inclusive=None)


def phrase_limit(bounds: Value, thing: Thing | None) -> str:
    """A scale's levels go by their names, as in "≤ II", and a unit is written as people do."""
    names = {phrase_number(number): name for number, name in _levels(thing).items()}
    unit = _UCUM_MARKS.sub("", phrase_unit(bounds)).replace("10*", "× 10^")
    return " ".join([*(names.get(word, word) for word in phrase_bounds(bounds).split()), unit]).rstrip()


def phrase_scope(demand: Demand) -> str:
    """Whom it is for, to follow its words. Empty if it is for everyone."""
    cases = [*(f"if {case}" for case in demand.only_for), *([] if demand.necessary else ["or else another test"])]
    return "".join(f", {case}" for case in cases) + (f" ({demand.arm})" if demand.arm else "")


def _bare(value: Value) -> Value:
    return Value(
        low=value.low,
        high=value.high,
        low_inclusive=value.low_inclusive,
        high_inclusive=value.high_inclusive,
        unit=None if value.relative_to else value.unit,
        relative_to=value.relative_to,
    )


def _is_credible(bounds: Value, thing: Thing | None) -> bool:
    if thing is None or bounds.unit is None:
        return True
    return all(is_credible(end, bounds.unit, thing) for end in (bounds.low, bounds.high) if end)


def _in_usual_unit(bounds: Value, usual: str | None, thing: Thing | None) -> Value:
    """A number without a unit gets the only one in which it could be meant."""
    if usual is None or bounds.unit or bounds.relative_to:
        return in_unit(bounds, usual, thing) if usual else bounds
    # "100 × 10^9", with its "/L" left out, arrives as one large number.
    units = (*thing.units, *(["/L"] if usual == "10*9/L" and thing.credible else [])) if thing else (usual,)
    guesses = (replace(bounds, unit=unit) for unit in units)
    meant = {in_unit(guess, usual, thing) for guess in guesses if _is_credible(guess, thing)}
    return meant.pop() if len(meant) == 1 else bounds


def _levels(thing: Thing | None) -> dict[int, str]:
    numbered = ((level(thing, name), name) for name in thing.levels) if thing else ()
    return {
        number: name for number, name in numbered if thing and number is not None and number != _DEATH.get(thing.id)
    }


def _on_scale(bounds: Value, thing: Thing | None) -> Value | None:
    """ "0 or 1", "< 2" and "≤ 1" are one limit. None if it lets in nobody, or everybody."""
    levels = sorted(_levels(thing))
    ends = [end for end in (bounds.low, bounds.high) if end is not None]
    # A number that is well off the scale is a score, as a Child-Pugh of 7 is.
    if not levels or not all(levels[0] <= end <= levels[-1] + 1 for end in ends):
        return bounds if ends else None
    inside = [number for number in levels if _admits(bounds, number)]
    if len(inside) in (0, len(levels)):
        return None
    low, high = (None if inside[at] == levels[at] else float(inside[at]) for at in (0, -1))
    return replace(
        bounds, low=low, high=high, low_inclusive=low is not None or None, high_inclusive=high is not None or None
    )


def _lowest(bounds: Value) -> tuple[float, bool]:
    """Greater for a stricter lower end."""
    return (-math.inf, False) if bounds.low is None else (bounds.low, not bounds.low_inclusive)


def _highest(bounds: Value) -> tuple[float, bool]:
    """Less for a stricter upper end."""
    return (math.inf, True) if bounds.high is None else (bounds.high, bool(bounds.high_inclusive))


def _admits(bounds: Value, number: float) -> bool:
    return _lowest(bounds) <= (number, False) and (number, True) <= _highest(bounds)


def _both(one: TrialLimit, other: TrialLimit) -> TrialLimit:
    """The result is doubtful only if a doubtful reading decides one of its ends."""
    lower = max((one, other), key=lambda limit: (_lowest(limit.bounds), not limit.doubtful))
    upper = min((one, other), key=lambda limit: (_highest(limit.bounds), limit.doubtful))
    bounds = replace(lower.bounds, high=upper.bounds.high, high_inclusive=upper.bounds.high_inclusive)
    deciding = list(dict.fromkeys(each for each, end in ((lower, bounds.low), (upper, bounds.high)) if end is not None))
    return replace(
        one,
        bounds=bounds,
        criteria=tuple(sorted({index for limit in deciding for index in limit.criteria})),
        words="; ".join(limit.words for limit in deciding),
        doubtful=any(limit.doubtful for limit in deciding),
    )


def _is_empty(bounds: Value) -> bool:
    return _lowest(bounds) >= _highest(bounds)


def _joined(limits: Sequence[TrialLimit]) -> list[TrialLimit]:
    """A doubtful reading never replaces an end of a trusted one. Limits that nobody could meet together stay apart."""
    by_trust = ([limit for limit in limits if limit.doubtful == doubtful] for doubtful in (False, True))
    parts = [reduce(_both, some) for some in by_trust if some]
    if any(_is_empty(part.bounds) for part in parts):
        return [replace(limit, doubtful=True) for limit in limits]
    whole, ends = reduce(_both, parts), [end.low is None for part in parts for end in ends_of(part.bounds)]
    agreed = len(set(ends)) == len(ends) or whole.bounds == parts[0].bounds
    return [whole] if agreed and not _is_empty(whole.bounds) else parts


def _with_registry(limits: list[TrialLimit], ages: tuple[float | None, float | None]) -> list[TrialLimit]:
    """The registry gives each end of the ages that the text leaves open, or of which its reading is doubtful."""
    listed = [
        TrialLimit(measure=AGE, bounds=end, words=f"the registry's {phrase_value(rounded(end, None))}")
        for end in ends_of(Value(low=ages[0], high=ages[1], low_inclusive=True, high_inclusive=True, unit="a"))
    ]
    if not listed:
        return limits
    read = [limit for limit in limits if limit.measure == AGE and not limit.conditional]
    trusted = [limit for limit in read if not limit.doubtful]
    ends = [replace(limit, bounds=end) for limit in (*trusted, *listed, *read) for end in ends_of(limit.bounds)]
    first = list({limit.bounds.low is None: limit for limit in reversed(ends)}.values())
    if len(first) == 2 and first[0].words == first[1].words:
        first = trusted[:1]
    whole = reduce(_both, first)
    return [
        *(limit for limit in limits if limit not in read),
        reduce(_both, listed) if _is_empty(whole.bounds) else whole,
    ]
