"""A threshold in every unit that a laboratory may have recorded the same test in."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from eligo.lexicon.omop.vocabulary import OmopConcept
from eligo.lexicon.things import Thing, convert
from eligo.lexicon.units import read_unit

# OMOP's concepts for the units that laboratories use, by UCUM code. 9117 and 44777588 are retired, but CDMs hold them.
_CONCEPTS = {
    "g/dL": 8713, "g/L": 8636, "mg/mL": 8861, "mg/dL": 8840, "mg/L": 8751, "ug/mL": 8859, "ug/dL": 8837, "ug/L": 8748,
    "ng/mL": 8842, "ng/dL": 8817, "ng/L": 8725, "pg/mL": 8845,
    "mmol/L": 8753, "umol/L": 8749, "nmol/L": 8736, "pmol/L": 8729, "10*-3.eq/L": 9557,
    "/L": 9254, "/mL": 9257, "/uL": 8647, "/mm3": 8785, "{cells}/uL": 8784, "{cells}/mm3": 8888, "10*6/L": 9442,
    "10*3/uL": 8848, "10*9/L": 9444, "10*3/mm3": 8961, "10*9.{cellls}/L": 44777588, "10*6/uL": 8815, "10*12/L": 8734,
    "[U]/mL": 8763, "[iU]/mL": 8985, "[U]/L": 8645, "[iU]/L": 8923, "10*-3.[iU]/mL": 9550, "10*-3.[iU]/L": 9040,
    "10*-6.[iU]/mL": 9093, "10*-3.[U]/L": 44777578,
    "mL/min": 8795, "mL/min/(173.10*-2.m2)": 720870, "mL/min/1.73.m2": 9117,
    "kg": 9529, "[lb_us]": 8739, "g": 8504, "m": 9546, "cm": 8582, "mm": 8588, "[in_us]": 9330, "[in_i]": 9327,
    "s": 8555, "ms": 9593, "%": 8554, "mmol/mol": 9579, "mm[Hg]": 8876, "kg/m2": 9531, "Cel": 586323, "[degF]": 9289,
}  # fmt: skip
# A unit is one that laboratories use for a test if the threshold is a number between these in it.
_SMALLEST, _LARGEST, _LARGEST_COUNT = 0.1, 1e3, 2e6


@dataclass(frozen=True, slots=True)
class Scale:
    """A number in the criterion's unit is `number * factor + offset` in each of `units`, which are of one `kind`."""

    units: tuple[OmopConcept, ...]
    kind: str
    factor: float = 1
    offset: float = 0


class Units:
    def __init__(self, known: Sequence[OmopConcept]) -> None:
        self._by_code: dict[str, list[OmopConcept]] = defaultdict(list)
        for unit in known:
            self._by_code[unit.code].append(unit)

    def scales(self, unit: str, threshold: float, thing: Thing | None) -> list[Scale]:
        """The criterion's own unit first. Empty if OMOP has no such unit. `thing` is what is measured, if known."""
        codes = defaultdict(list)
        for code in dict.fromkeys([*_CONCEPTS, *([unit] if unit in self._by_code else ())]):
            offset, one = (convert(number, unit, code, thing) for number in (0, 1))
            if offset is not None and one is not None:
                codes[_kind(code), float(f"{one - offset:.10g}"), offset].append(code)
        own = codes.pop((_kind(unit), 1, 0), None)
        if own is None:
            return []
        largest = _LARGEST_COUNT if _kind(unit) == _kind("/L") else _LARGEST
        others = [
            Scale(self._concepts(same), kind, factor, offset)
            for (kind, factor, offset), same in codes.items()
            if _SMALLEST <= abs(threshold) * factor <= largest
        ]
        return [Scale(self._concepts(own), _kind(unit)), *others]

    def _concepts(self, codes: Sequence[str]) -> tuple[OmopConcept, ...]:
        return tuple(
            unit
            for code in codes
            for unit in self._by_code.get(code)
            or [OmopConcept(_CONCEPTS[code], code, "Unit", "UCUM", "Unit", "S", code)]
        )


def _kind(code: str) -> str:
    unit = read_unit(code)
    return str(unit.kind) if unit else code
