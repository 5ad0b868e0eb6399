"""A threshold in every unit that a laboratory may have recorded the same test in."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from eligo.lexicon.omop.vocabulary import OmopConcept

# By kind of quantity: a unit's size, and the OMOP concept of each UCUM code of that size.
_SIZES: dict[str, dict[float, dict[str, int]]] = {
    "mass/volume": {
        10: {"g/dL": 8713}, 1: {"g/L": 8636, "mg/mL": 8861}, 1e-2: {"mg/dL": 8840},
        1e-3: {"mg/L": 8751, "ug/mL": 8859}, 1e-5: {"ug/dL": 8837}, 1e-6: {"ug/L": 8748, "ng/mL": 8842},
        1e-8: {"ng/dL": 8817}, 1e-9: {"ng/L": 8725, "pg/mL": 8845},
    },
    "moles/volume": {1e-3: {"mmol/L": 8753}, 1e-6: {"umol/L": 8749}, 1e-9: {"nmol/L": 8736}, 1e-12: {"pmol/L": 8729}},
    "charge/volume": {1e-3: {"10*-3.eq/L": 9557}},
    "number/volume": {
        1: {"/L": 9254}, 1e3: {"/mL": 9257},
        1e6: {"/uL": 8647, "/mm3": 8785, "{cells}/uL": 8784, "{cells}/mm3": 8888, "10*6/L": 9442},
        1e9: {"10*3/uL": 8848, "10*9/L": 9444, "10*3/mm3": 8961}, 1e12: {"10*6/uL": 8815, "10*12/L": 8734},
    },
    "activity/volume": {
        1e3: {"[U]/mL": 8763, "[iU]/mL": 8985}, 1: {"[U]/L": 8645, "[iU]/L": 8923, "10*-3.[iU]/mL": 9550},
        1e-3: {"10*-3.[iU]/L": 9040, "10*-6.[iU]/mL": 9093, "10*-3.[U]/L": 44777578},
    },
    # Protocols and laboratories alike write mL/min for a filtration rate that is scaled to body surface.
    "clearance": {1: {"mL/min": 8795, "mL/min/(173.10*-2.m2)": 720870}},
    "weight": {1: {"kg": 9529}, 0.45359237: {"[lb_us]": 8739}, 1e-3: {"g": 8504}},
    "length": {1: {"m": 9546}, 1e-2: {"cm": 8582}, 1e-3: {"mm": 8588}, 0.0254: {"[in_us]": 9330, "[in_i]": 9327}},
    "time": {1: {"s": 8555}, 1e-3: {"ms": 9593}},
    "percent": {1: {"%": 8554}},
    "mmol/mol": {1: {"mmol/mol": 9579}},
    "pressure": {1: {"mm[Hg]": 8876}},
    "mass/area": {1: {"kg/m2": 9531}},
}  # fmt: skip
_KIND_AND_SIZE = {code: (kind, size) for kind, sizes in _SIZES.items() for size in sizes for code in sizes[size]}
_ATHENA_SPELLINGS = (
    (r"\[IU\]", "[iU]"), (r"(?<![\[iI])U\b", "[U]"), (r"^m(?=\[i?U\]|eq)", "10*-3."), (r"^u(?=\[i?U\]|eq)", "10*-6."),
    (r"\{1\.73_m2\}", "(173.10*-2.m2)"), (r"\[lb_av\]", "[lb_us]"), (r"^\{beats\}", ""),
)  # fmt: skip
# Grams in a mole, by how a test's name begins. Haemoglobin is reported by the monomer.
_MOLAR_MASS = {
    "creatinine": 113.12, "glucose": 180.16, "fasting glucose": 180.16, "bilirubin": 584.66, "cholesterol": 386.65,
    "triglyceride": 885.7, "calcium": 40.078, "urate": 168.11, "hemoglobin [": 16114.5, "testosterone": 288.42,
}  # fmt: skip
_ONE_SCALE = re.compile(
    r"\b(?:score|scale|status|index|ratio|INR|pH|BMI|stage|grade|class|rating|fraction|pressure|rate|A1c|saturation)\b",
    re.IGNORECASE,
)
_ONE_CHARGE = ("sodium", "potassium", "chloride", "bicarbonate")
# The IFCC's master equation for HbA1c: mmol/mol = 10.929 × (% − 2.15).
_IFCC_SLOPE, _IFCC_ZERO = 10.929, 2.15
# A unit is one that laboratories use for a test if the threshold is a number between these in it.
_SMALLEST, _LARGEST, _LARGEST_COUNT = 0.1, 1e3, 2e6
# Protocols have slips such as "albumin ≥ 2.5 mg/dL". A threshold outside these, in g/L or in cells a litre, is one.
_CREDIBLE = {
    "mass/volume": {"hemoglobin [": (30, 250), "albumin": (5, 80), "creatinine": (1e-3, 0.3), "bilirubin": (1e-3, 0.6)},
    "number/volume": {"platelet": (1e9, 3e12), "neutrophil": (1e7, 1e11), "leukocyte": (1e8, 1e12)},
}


@dataclass(frozen=True, slots=True)
class Scale:
    """A number in the criterion's unit is `number * factor + offset` in each of `units`."""

    units: tuple[OmopConcept, ...]
    kind: str
    factor: float = 1
    offset: float = 0


class Units:
    def __init__(self, known: Sequence[OmopConcept]) -> None:
        self._by_code: dict[str, list[OmopConcept]] = defaultdict(list)
        for unit in known:
            self._by_code[unit.code].append(unit)

    def scales(self, unit: str, threshold: float, test: str) -> list[Scale]:
        """The criterion's own unit first. Empty if OMOP has no such unit. `test` is the name of what is measured."""
        unit = _in_athena(unit)
        if unit not in _KIND_AND_SIZE:
            return [Scale(tuple(self._by_code[unit]), unit)] if self._by_code.get(unit) else []
        kind, size = _KIND_AND_SIZE[unit]
        own = Scale(self._concepts(_SIZES[kind][size]), kind)
        largest = _LARGEST_COUNT if kind == "number/volume" else _LARGEST
        others = [
            Scale(self._concepts(codes), other, size * factor / other_size, offset)
            for other, factor, offset in _bridges(kind, test.lower())
            for other_size, codes in _SIZES[other].items()
            if (other, other_size) != (kind, size)
        ]
        return [own, *(scale for scale in others if _SMALLEST <= abs(threshold) * scale.factor <= largest)]

    def _concepts(self, codes: dict[str, int]) -> tuple[OmopConcept, ...]:
        return tuple(
            unit
            for code, concept_id in codes.items()
            for unit in self._by_code.get(code) or [OmopConcept(concept_id, code, "Unit", "UCUM", "Unit", "S", code)]
        )


def needs_unit(test: str) -> bool:
    """False for what has no unit, or only one in use."""
    return not _ONE_SCALE.search(test)


def is_credible(unit: str, threshold: float, test: str) -> bool:
    """False for a threshold that nobody's blood could be near."""
    test = test.lower()
    if not (known := _KIND_AND_SIZE.get(_in_athena(unit))) or not re.search("blood|serum|plasma", test):
        return True
    return all(
        low <= threshold * known[1] * factor <= high
        for kind, factor, _ in _bridges(known[0], test)
        for name, (low, high) in _CREDIBLE.get(kind, {}).items()
        if test.startswith(name)
    )


def _in_athena(unit: str) -> str:
    for written, athena in _ATHENA_SPELLINGS:
        unit = re.sub(written, athena, unit)
    return unit


def _bridges(kind: str, test: str) -> Iterator[tuple[str, float, float]]:
    """The kinds of quantity that one of `kind` converts to for this test, each with a factor and an offset."""
    yield kind, 1, 0
    pairs = [("moles/volume", "mass/volume", mass, 0.0) for name, mass in _MOLAR_MASS.items() if test.startswith(name)]
    if test.startswith(_ONE_CHARGE):
        pairs.append(("moles/volume", "charge/volume", 1, 0))
    if "a1c" in test:
        pairs.append(("mmol/mol", "percent", 1 / _IFCC_SLOPE, _IFCC_ZERO))
    for source, target, factor, offset in pairs:
        if kind == source:
            yield target, factor, offset
        elif kind == target:
            yield source, 1 / factor, -offset / factor
