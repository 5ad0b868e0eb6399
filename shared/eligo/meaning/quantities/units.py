"""The unit or limit of normal after a number."""

from eligo.documents.quantities import Limit
from eligo.meaning.vocabulary import numbers as known
from eligo.meaning.vocabulary import units
from eligo.meaning.words import Words

_PER = ("/", "per", "\\")
_BODY_SURFACE = ("1.73", "1,73", "1.732")


def _read_simple_unit(words: Words, index: int) -> tuple[str | None, int]:
    folded = words.folded
    unit, stop = units.UNITS.match(folded, index)
    start, rest = folded[index], folded[index + 1]
    parted = (unit is None or len(start) == 1) and (len(rest) > 1 or rest in ("l", "g"))
    if parted and start + rest in units.UNITS.first_words and start and rest not in known.FUNCTION_WORDS:
        # A stray space, as in "y rs" and "µ L".
        mended = units.UNITS.match([start + rest, ""], 0)[0]
        unit, stop = (mended, index + 2) if mended and stop < index + 2 else (unit, stop)
    if unit == "mm" and words.written[index] == "mM":
        return "mmol/L", stop
    if unit == "um" and words.written[index][-1] == "M":
        return "umol/L", stop
    if unit in units.LENGTHS:
        at = stop + (folded[stop] in ("^", "(", "*"))
        if folded[at] in ("2", "3") and (at > stop or words.glued(at) or folded[index - 1] in _PER):
            return f"{unit}{folded[at]}", at + 1 + (folded[stop] == "(" and folded[at + 1] == ")")
    if unit and folded[stop] == "(" and folded[stop + 2] == ")":
        repeated = folded[stop + 1] == "s" or units.UNITS.match(folded, stop + 1)[0] == unit
        stop += 3 * repeated
    return unit, stop


def _read_divisor(words: Words, index: int) -> tuple[str | None, int]:
    word = words.folded[index]
    if word in _BODY_SURFACE:
        return "{1.73_m2}", _read_simple_unit(words, index + 1)[1]
    if word in ("24", "100"):
        unit, stop = _read_simple_unit(words, index + 1)
        divisor = {("24", "h"): "{24_h}", ("100", "mL"): "100.mL"}.get((word, unit or ""))
        return (divisor, stop) if divisor else (None, index)
    return _read_simple_unit(words, index)


def read_unit(words: Words, index: int) -> tuple[str | None, int]:
    """The UCUM code of the unit at `index`, and the index after it."""
    folded = words.folded
    at = index + (folded[index] == "-" and units.UNITS.match(folded, index + 1)[0] is not None)
    unit, stop = _read_simple_unit(words, at)
    if unit in ("mg", "g") and folded[stop] == "%":
        return f"{unit}/dL", stop + 1
    if unit is None:
        per_minute = folded[at] == "times" and folded[at + 2] in ("min", "minute")
        unit, stop = "", at + 1 if per_minute else units.UNITLESS.match(folded, at)[1]
    for _ in range(3):
        slash = stop + (folded[stop] == "." and folded[stop + 1] == "/")
        divisor, after = _read_divisor(words, slash + 1) if folded[slash] in _PER else (None, stop)
        if divisor is None and unit:
            divisor, after = units.PER_PERIOD.match(folded, stop)
        if divisor is None and unit == "mL/min":
            # The body surface often has no stroke before it.
            surface = stop + (folded[stop] in ("*", "x", "·", "."))
            divisor, after = _read_divisor(words, surface) if folded[surface] in _BODY_SURFACE else (None, stop)
        if divisor is None:
            break
        unit, stop = f"{unit}/{divisor}", after
    if not unit:
        return None, index
    unit = units.SAME_UNIT.get(unit, unit)
    if "/" in unit and folded[stop] in ("(", "[") and folded[stop + 2] == "/":
        # As in "milligrams per deciliter (mg/dL)".
        closing = next((at for at in range(stop + 4, stop + 10) if folded[at] in (")", "]")), None)
        stop = closing + 1 if closing and units.UNITS.match(folded, stop + 1)[0] else stop
    return unit, stop


def read_limit(words: Words, index: int, *, compared: bool = False) -> tuple[Limit | None, int]:
    """The limit of normal at `index`: "x ULN", "times the upper limit of normal (ULN)".

    Plain "normal" is the upper limit after "times", or where it is `compared` with directly.
    """
    folded = words.folded
    at = index + (folded[index] == "-")
    times = folded[at] in known.TIMES
    at = words.skip(at + times, known.BEFORE_LIMIT)
    limit, stop = known.LIMITS.match(folded, at)
    if limit is None and times:
        limit, stop = _read_later_limit(folded, at)
    if limit is None:
        normal, stop = known.NORMAL.match(folded, at)
        if not (normal and (times or compared)):
            return None, index
        limit = "ULN"
    stop = known.LIMIT_TAILS.match(folded, stop)[1]
    if folded[stop] in ("(", "[") and known.LIMITS.match(folded, stop + 1)[0] and folded[stop + 2] in (")", "]"):
        stop += 3
    return limit, stop + (folded[at - 1] == "(" and folded[stop] == ")")


def _read_later_limit(folded: list[str], index: int) -> tuple[Limit | None, int]:
    """Any few words may say whose limit it is: "x the treating centre's ULN"."""
    for at in range(index, index + 4):
        if folded[at] in known.FUNCTION_WORDS or not (folded[at].isalpha() or folded[at] in ("/", "-", "'")):
            break
        if (found := known.LIMITS.match(folded, at + 1))[0]:
            return found
    return None, index
