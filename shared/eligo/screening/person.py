"""Age, sex and death: the facts that are brought to the day of screening, and the leaves that test them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache

from dateutil.relativedelta import relativedelta

from eligo.documents.phrasing import phrase_value
from eligo.documents.quantities import Value
from eligo.documents.scope import Sex
from eligo.meaning.vocabulary.cues import SEXES
from eligo.screening.facts import AGE, BIRTH, DEATH, SEX, Days, Fact, Finding, Interval
from eligo.screening.limits import compared
from eligo.screening.patients.cells import ucum

_MONTHS = {"a": 12, "mo": 1}
_DAYS = {"wk": 7, "d": 1, "h": 1 / 24, "min": 1 / 1440}
_SEXES: dict[str, Sex] = {**SEXES, "f": "female", "w": "female", "m": "male"}
# An older age stands for one that is not known, as 999 and 1 January 1900 do.
_OLDEST_MONTHS = 120 * 12
# From this age on only whole years matter, so that most patients share their age with others.
_GROWN = 21


def sex_of(facts: Sequence[Fact]) -> Sex | None:
    said = {_SEXES.get(fact.value.lower()) for fact in facts if fact.label == SEX}
    return said.pop() if len(said) == 1 else None


def age_of(facts: Sequence[Fact], on: date) -> tuple[str, Days] | None:
    """The age in words, and the days on which the patient may have been born. Facts that disagree widen those."""
    births = [born for born in _births(facts, on) if born.first <= on.toordinal()]
    if not births:
        return None
    firsts, lasts = zip(*births, strict=True)
    born = Days(max(firsts), min(lasts)) if max(firsts) <= min(lasts) else Days(min(firsts), max(lasts))
    years = completed(born, "a", on)
    if years.low >= _GROWN:
        born = _born(years, "a", on)
    unit, noun = (
        ("a", "years") if years.high >= 2 else ("mo", "months") if completed(born, "mo", on).high else ("d", "days")
    )
    low, high = completed(born, unit, on)
    return f"{low:g} {noun}" if low == high else f"{low:g} to {high:g} {noun}", born


def _births(facts: Sequence[Fact], on: date) -> Iterator[Days]:
    for fact in facts:
        if fact.label == BIRTH and fact.when and completed(fact.when, "mo", on).low < _OLDEST_MONTHS:
            yield fact.when
        elif fact.label == AGE and fact.number and (unit := ucum(fact.unit or "a")) in (*_MONTHS, *_DAYS):
            taken = fact.when or Days(on.toordinal(), on.toordinal())
            ends = [_born(fact.number, unit or "a", date.fromordinal(day or taken.last)) for day in taken]
            if fact.number.high >= 0 and fact.number.low * _MONTHS.get(unit or "", 1 / 30) < _OLDEST_MONTHS:
                yield Days(ends[0].first, ends[1].last)


@lru_cache(4096)
def _born(age: Interval, unit: str, on: date) -> Days:
    """Whoever is 54 may be a day short of 55, but an age with a fraction is exact."""

    def back(count: float) -> int:
        if unit in _DAYS:
            return on.toordinal() - math.ceil(min(max(count, 0) * _DAYS[unit], _OLDEST_MONTHS * 31))
        months, fraction = divmod(min(max(count, 0) * _MONTHS[unit], _OLDEST_MONTHS), 1)
        day: date = on - relativedelta(months=int(months))
        return day.toordinal() - round(fraction * 30)

    if age.low == age.high and age.low % 1:
        return Days(back(age.low), back(age.low))
    low, high = (min(max(end, 0), 10**6) for end in age)
    return Days(min(back(math.floor(high) + 1) + 1, back(math.ceil(low))), back(math.ceil(low)))


@lru_cache(2**16)
def completed(born: Days, unit: str, on: date) -> Interval:
    """The whole years, months, weeks or days that the patient has lived."""

    def count(day: int) -> int:
        birth = date.fromordinal(min(day, on.toordinal()))
        if unit in _DAYS:
            return math.floor((on - birth).days / _DAYS[unit])
        return ((on.year - birth.year) * 12 + on.month - birth.month - (on.day < birth.day)) // _MONTHS[unit]

    return Interval(count(born.last), count(born.first))


class AgeTest:
    """Ages are counted in whole units, so "18 to 65" takes whoever is not yet 66."""

    labels = (AGE,)

    def __init__(self, value: Value, on: date) -> None:
        value = replace(value, unit=value.unit or "a")
        self._question, self._on = f"Ask: age {phrase_value(value)}?", on
        if value.unit == "a" and any(end % 1 for end in (value.low, value.high) if end):
            low, high = (end and round(end * 12, 6) for end in (value.low, value.high))
            value = replace(value, low=low, high=high, unit="mo")
        self._value = value

    def decide(self, facts: Sequence[Fact]) -> Finding:
        unit = self._value.unit or "a"
        if not (facts and facts[0].when and unit in (*_MONTHS, "wk", "d")):
            return Finding(None, self._question)
        truth, words = compared(completed(facts[0].when, unit, self._on), self._value)
        because = f"Age {facts[0].value}, {words}."
        return Finding(truth, because if truth is not None else f"{self._question} {because}")


class SexTest:
    labels = (SEX,)

    def __init__(self, sex: Sex) -> None:
        self._sex = sex

    def decide(self, facts: Sequence[Fact]) -> Finding:
        if not facts:
            return Finding(None, f"Ask: {self._sex}?")
        return Finding(facts[0].value == self._sex, f"Sex: {facts[0].value}.")


class DeathTest:
    labels = (DEATH,)

    def decide(self, facts: Sequence[Fact]) -> Finding:
        death = next((fact for fact in facts if fact.answer), None)
        return Finding(True, f"Died{f' {death.when}' if death.when else ''}.") if death else Finding(False, "")
