"""A measurement's number in another unit, and a scale's levels."""

import math
from collections.abc import Iterator

from eligo.lexicon.things.thing import Thing
from eligo.lexicon.units import Unit, read_unit

# The IFCC's master equation for HbA1c: mmol/mol = 10.929 × (% − 2.15).
_HBA1C, _IFCC_SLOPE, _IFCC_ZERO = "ELIGO:hba1c", 10.929, 2.15
_ROMAN = {"I": 1, "II": 2, "III": 3, "IV": 4, "V": 5, "VI": 6}
_DIGITS_KEPT = 12


def convert(number: float, unit: str, target: str, thing: Thing | None = None) -> float | None:
    """None where the UCUM codes cannot be converted. With the thing, mass, moles and equivalents can be."""
    if unit == target:
        return number
    if thing and thing.id == _HBA1C and {unit, target} == {"%", "mmol/mol"}:
        return _rounded(_IFCC_SLOPE * (number - _IFCC_ZERO) if unit == "%" else number / _IFCC_SLOPE + _IFCC_ZERO)
    source, wanted = read_unit(unit), read_unit(target)
    if source is None or wanted is None:
        return None
    if source.kind != wanted.kind and thing:
        pairs = ((one, other) for one in _in_moles(source, thing) for other in _in_moles(wanted, thing))
        source, wanted = next((pair for pair in pairs if pair[0].kind == pair[1].kind), (source, wanted))
    if source.kind != wanted.kind:
        return None
    return _rounded((number * source.size + source.zero - wanted.zero) / wanted.size)


def is_credible(number: float, unit: str, thing: Thing) -> bool:
    """False for a slip such as "albumin 2.5 mg/dL", which nobody's blood could be near."""
    usual = convert(number, unit, thing.units[0], thing) if thing.credible else None
    return usual is None or thing.credible[0] <= usual <= thing.credible[1]


def level(thing: Thing, written: str) -> int | None:
    """The number that criteria give a level of this scale: 3 for NYHA "III" or "3", 2 for Child-Pugh "B"."""
    numbers = {name: _number(name) for name in thing.levels}
    written = written.strip().upper().removesuffix(".0")
    if written in numbers:
        return numbers[written]
    is_lettered = "A" in numbers  # A Child-Pugh of 3 could be a score.
    number = _ROMAN.get(written, int(written) if written.isdecimal() and len(written) < 4 else None)
    return number if number in numbers.values() and not is_lettered else None


def _number(name: str) -> int:
    return int(name) if name.isdecimal() else _ROMAN.get(name, ord(name[0]) - ord("A") + 1)


def _in_moles(unit: Unit, thing: Thing) -> Iterator[Unit]:
    """The unit, and the same in moles. In a ratio such as mg/g, the molar mass is of what stands below."""
    yield unit
    is_ratio = any("/g" in code for code in thing.units)
    per_mole = {"g": thing.molar_mass, "eq": thing.charge}
    for base, amount in per_mole.items():
        if amount and is_ratio and unit.below == ((base, 1),):
            yield Unit(unit.above, (("mol", 1),), unit.size * amount)
        elif amount and not is_ratio and unit.above == ((base, 1),):
            yield Unit((("mol", 1),), unit.below, unit.size / amount)


def _rounded(number: float) -> float:
    """Without the last digits' noise, so that 90 g/L is 9 g/dL and meets a limit of 9."""
    return float(f"{number:.{_DIGITS_KEPT}g}") if math.isfinite(number) else number
