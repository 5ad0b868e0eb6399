"""Units as UCUM writes them: what kind of quantity each measures, and how large it is."""

import re
from collections import Counter
from functools import lru_cache

from eligo.core.records import Record

_PREFIXES = {"": 1, "k": 1e3, "d": 1e-1, "c": 1e-2, "m": 1e-3, "u": 1e-6, "n": 1e-9, "p": 1e-12, "f": 1e-15}
_DAY = 86400
# Each unit's size in the base units after it. Laboratories write U and IU for each other.
_METRIC: dict[str, tuple[float, dict[str, int]]] = {
    "g": (1, {"g": 1}), "m": (1, {"m": 1}), "s": (1, {"s": 1}), "L": (1e-3, {"m": 3}), "l": (1e-3, {"m": 3}),
    "mol": (1, {"mol": 1}), "eq": (1, {"eq": 1}), "Eq": (1, {"eq": 1}), "osm": (1, {"osm": 1}), "Pa": (1, {"Pa": 1}),
    "U": (1, {"U": 1}), "[U]": (1, {"U": 1}), "IU": (1, {"U": 1}), "[IU]": (1, {"U": 1}), "[iU]": (1, {"U": 1}),
    "kat": (6e7, {"U": 1}), "Gy": (1, {"Gy": 1}), "cal": (1, {"cal": 1}),
}  # fmt: skip
_UNITS = {
    **{prefix + unit: (by * size, of) for unit, (size, of) in _METRIC.items() for prefix, by in _PREFIXES.items()},
    "min": (60, {"s": 1}), "h": (3600, {"s": 1}), "d": (_DAY, {"s": 1}), "wk": (7 * _DAY, {"s": 1}),
    "mo": (30.4375 * _DAY, {"s": 1}), "a": (365.25 * _DAY, {"s": 1}), "{24_h}": (_DAY, {"s": 1}),
    "[lb_av]": (453.59237, {"g": 1}), "[lb_us]": (453.59237, {"g": 1}), "[oz_av]": (28.349523125, {"g": 1}),
    "[in_i]": (0.0254, {"m": 1}), "[in_us]": (0.0254, {"m": 1}), "[ft_i]": (0.3048, {"m": 1}),
    "mm[Hg]": (133.322, {"Pa": 1}), "cm[H2O]": (98.0665, {"Pa": 1}), "%": (1, {"%": 1}),
    "Cel": (1, {"Cel": 1}), "[degF]": (5 / 9, {"Cel": 1}),
}  # fmt: skip
_ZEROS = {"[degF]": -160 / 9}
# Protocols and laboratories alike write mL/min for a filtration rate that is scaled to body surface.
_BODY_SURFACE = re.compile(r"/(?:\{1\.73_?m2\}|\(173\.10\*-2\.m2\)|1\.73\.?m2)$")
_POWER_OF_TEN = re.compile(r"10[*^](-?\d{1,2})")
_POWER = re.compile(r"(.+?)([23]?)")
_COUNTED = re.compile(r"\{(?:cells?|cellls|copies|beats|breaths|count)\}|1|")


class Unit(Record, frozen=True):
    """A number in this unit is `number * size + zero` in the base units, whose powers are `above` and `below`.

    The two are not cancelled, so that mg/g and mmol/mol are different kinds of quantity.
    """

    above: tuple[tuple[str, int], ...]
    below: tuple[tuple[str, int], ...]
    size: float
    zero: float = 0

    @property
    def kind(self) -> tuple[object, object]:
        return self.above, self.below


@lru_cache(1024)
def read_unit(code: str) -> Unit | None:
    """None for a code with a part that is not known. Athena's spellings of UCUM are read too."""
    sides: tuple[Counter[str], Counter[str]] = (Counter(), Counter())
    size = 1.0
    for position, part in enumerate(_BODY_SURFACE.sub("", code).split("/")):
        for factor in part.split("."):
            if (known := _factor(factor)) is None:
                return None
            size = size / known[0] if position else size * known[0]
            sides[position > 0].update(known[1])
    above, below = (tuple(sorted(side.items())) for side in sides)
    return Unit(above, below, size, _ZEROS.get(code, 0)) if above or below else None


def _factor(written: str) -> tuple[float, dict[str, int]] | None:
    if _COUNTED.fullmatch(written):
        return 1, {}
    if ten := _POWER_OF_TEN.fullmatch(written):
        return 10.0 ** int(ten[1]), {}
    parts = _POWER.fullmatch(written)
    if not parts or parts[1] not in _UNITS:
        return None
    (size, bases), power = _UNITS[parts[1]], int(parts[2] or 1)
    return size**power, {base: exponent * power for base, exponent in bases.items()}
