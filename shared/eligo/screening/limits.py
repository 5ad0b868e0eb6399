"""Whether one recorded value meets a criterion's limit, level or result."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from eligo.documents.phrasing import phrase_number, phrase_unit, phrase_value
from eligo.documents.quantities import Bounded, Outcome, Value
from eligo.lexicon.things import Thing, convert, is_credible
from eligo.meaning.vocabulary.scales import ROMAN
from eligo.screening.facts import Fact, Finding, Interval
from eligo.screening.patients.cells import ucum

_LEVEL = re.compile(r"(?:(?:stage|grade|class|nyha|ecog|child-pugh) )*(?:(iv|vi?|i{1,3}|\d) ?([a-c]\d?)?|([a-d]))")
_FLAGS = {"normal": "normal", "abnormal": "abnormal", "high": "high", "elevated": "high", "low": "low"}
_IS = {True: "is", False: "is not", None: "may or may not be"}
_SIGNS = {(True, True): "at least", (True, False): "above", (False, True): "at most", (False, False): "below"}


class Level(NamedTuple):
    """Stage IIIB is 3 and "b". Class B has no number."""

    number: int | None
    letters: str


def read_level(written: str) -> Level | None:
    if not (match := _LEVEL.fullmatch(written.lower().removesuffix(".0"))):
        return None
    return Level(ROMAN.get(match[1]) or int(match[1]), match[2] or "") if match[1] else Level(None, match[3])


def compared(number: Interval, value: Value) -> Finding:
    """The number is in the value's unit. The words say where it lies: "below 9 g/dL"."""
    truth = number.meets(value)
    if truth is None:
        return Finding(None, f"which may or may not be {phrase_value(value)}")
    ends = {True: (value.low, value.low_inclusive is not False), False: (value.high, value.high_inclusive is not False)}
    sides = [(is_low, end, inclusive) for is_low, (end, inclusive) in ends.items() if end is not None]
    if not truth:
        is_low = number.meets(replace(value, high=None, high_inclusive=None)) is False
        sides = [(not is_low, end, not inclusive) for side, end, inclusive in sides if side == is_low]
    words = " and ".join(f"{_SIGNS[is_low, inclusive]} {phrase_number(end)}" for is_low, end, inclusive in sides)
    return Finding(truth, f"{words} {phrase_unit(value)}".rstrip())


class ScreeningLimit:
    """`values` are one limit in each of the units that the criterion gives it in. `outcomes` must hold too."""

    def __init__(self, values: Sequence[Value], outcomes: Sequence[Outcome], thing: Thing | None) -> None:
        self._values, self._outcomes, self._thing = values, outcomes, thing
        self._known: dict[object, Finding] = {}

    def met_by(self, fact: Fact) -> Finding:
        """The words follow the fact's own."""
        key = fact.value, fact.number, fact.unit, fact.low, fact.high, fact.answer
        if (finding := self._known.get(key)) is None:
            findings = [_of_outcome(fact, outcome) for outcome in self._outcomes]
            findings += [self._of_value(fact)] if self._values else []
            # "Positive or abnormal" and "positive and above 5" look alike here, so all must agree.
            agree = all(each.truth == findings[0].truth for each in findings)
            finding = self._known[key] = findings[-1] if agree else Finding(None, "which settles only a part")
        return finding

    def _of_value(self, fact: Fact) -> Finding:
        unit = ucum(fact.unit)
        value = next((value for value in self._values if value.unit == unit), self._values[0])
        level = None if fact.unit else read_level(fact.value)
        if value.levels:
            return _of_levels(level, value)
        number = Interval(level.number, level.number) if level and level.number and not value.unit else fact.number
        if number is None or (value.low is None and value.high is None):
            return Finding(None, f"which cannot be compared with {phrase_value(value) or 'the limit'}")
        if value.relative_to:
            return _of_multiple(fact, number, value)
        if unit is None:
            return Finding(None, "whose unit is not known")
        return self._in_units(number, unit, value)

    def _in_units(self, number: Interval, unit: str, value: Value) -> Finding:
        """Where a unit is missing, every unit in which the number is credible must give the same answer."""
        ends = [end for end in (value.low, value.high) if end]
        own = self._units(unit, [end for end in number if math.isfinite(end)])
        stated = self._units("" if value.unit in (None, "{score}") else value.unit or "", ends)
        if not (own and stated):
            return Finding(None, "which is not credible" if stated else f"but {phrase_value(value)} is not credible")
        is_alike = own == stated and not (unit or value.unit)
        findings = set()
        for one, other in zip(own, stated, strict=True) if is_alike else ((a, b) for a in own for b in stated):
            low, high = (convert(end, one, other, self._thing) for end in number)
            if low is None or high is None:
                why = "has no unit" if other and not one else f"cannot be converted to {other or 'a bare number'}"
                return Finding(None, f"which {why}")
            findings.add(compared(Interval(low, high), value))
        if len({finding.truth for finding in findings}) > 1:
            return Finding(None, "but the limit has no unit" if unit else "which has no unit")
        return min(findings, key=lambda finding: finding.because)

    def _units(self, unit: str, numbers: Sequence[float]) -> list[str]:
        thing = self._thing
        possible = (thing.units if thing and not unit else None) or (unit,)
        return [u for u in possible if not (thing and u) or all(is_credible(n, u, thing) for n in numbers)]


def _of_multiple(fact: Fact, number: Interval, value: Value) -> Finding:
    """Laboratories differ, so no limit of normal is assumed."""
    is_multiple = fact.unit.upper().endswith(value.relative_to or "")
    normal = 1 if is_multiple else fact.high if value.relative_to == "ULN" else fact.low
    if not normal or normal < 0:
        return Finding(None, f"with no {'upper' if value.relative_to == 'ULN' else 'lower'} limit of normal")
    truth, words = compared(Interval(*(float(f"{end / normal:.12g}") for end in number)), value)
    return Finding(truth, words if is_multiple else f"{words} (of {phrase_number(normal)})")


def _of_levels(level: Level | None, value: Value) -> Finding:
    """Stage IVA is a stage IV, but a stage III may or may not be a IIIC."""
    admitted = list(map(read_level, value.levels))
    words = phrase_value(value)
    if level is None or not all(other and (other.number is None) == (level.number is None) for other in admitted):
        return Finding(None, f"which cannot be compared with {words}")
    letters = [other.letters for other in admitted if other and other.number == level.number]
    is_vague = any(own.startswith(level.letters) for own in letters)
    truth = True if any(level.letters.startswith(own) for own in letters) else None if is_vague else False
    return Finding(truth, f"which {_IS[truth]} {words}")


def _of_outcome(fact: Fact, outcome: Outcome) -> Finding:
    truth = None
    if outcome in ("positive", "negative"):
        truth = None if fact.answer is None or not fact.value else fact.answer == (outcome == "positive")
    elif flag := _FLAGS.get(fact.value.lower()):
        is_vague = flag == "abnormal" and outcome in ("high", "low")
        truth = None if is_vague else flag == outcome or (outcome == "abnormal" and flag != "normal")
    elif fact.number:
        high = None if fact.high is None else fact.number.meets(Bounded(low=fact.high, low_inclusive=False))
        low = None if fact.low is None else fact.number.meets(Bounded(high=fact.low, high_inclusive=False))
        abnormal = True if high or low else None if None in (high, low) else False
        by_outcome = {
            "high": high,
            "low": low,
            "abnormal": abnormal,
            "normal": None if abnormal is None else not abnormal,
        }
        truth = by_outcome.get(outcome)
    return Finding(truth, f"which {_IS[truth]} {outcome}")
