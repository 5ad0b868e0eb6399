"""One bound: a number with its comparison and unit."""

from eligo.meaning.quantities.amount import Amount
from eligo.meaning.quantities.numbers import is_digits, read_multiplier, read_number, starts_number
from eligo.meaning.quantities.signs import read_sign, signed_measure
from eligo.meaning.quantities.units import read_limit, read_unit
from eligo.meaning.vocabulary import numbers as known
from eligo.meaning.vocabulary.numbers import Comparison
from eligo.meaning.vocabulary.time import AGE_COMPARISONS, AGE_TAILS, AGE_WORDS, DIRECTIONS
from eligo.meaning.vocabulary.units import DAYS, DISTANCES, NAMED_PERIODS, PARTS
from eligo.meaning.words import Words

_ONE = frozenset({"a", "an", "the"})
_HIGHER = frozenset({"above", "over", "higher", "greater"})
_ODD_DAYS = frozenset("0123456")
_WEEKS = frozenset({"week", "weeks", "wk", "wks"})
_INSIDE = frozenset({"in", "within", "during", "over"})
_HOW_OFTEN = frozenset({"a", "per", "every", "each", "daily", "weekly", "monthly", "or", "/", "in"})
_OR_FEWER = (["or", "fewer"], ["or", "less"])
_NORMS = frozenset({"n", "norm", "norms", "normal"})


def read_bound(words: Words, first: int, *, expected: bool = False) -> Amount | None:
    """One number with its comparison and unit. It is `expected` as the second end of a range."""
    folded = words.folded
    comparison, index = known.COMPARISONS.match(folded, first)
    if index == first + 1 and folded[index] == "(" and folded[first - 1] == "or" and folded[first].isalpha():
        # The "greater" of "moderate or greater (4 points…)" is not this number's.
        return None
    if folded[first] == "not" and folded[first - 1] == "than":
        # As in "more often than not over the past year".
        return None
    amount = Amount(first, index)
    if comparison:
        index = _after_repeated_sign(folded, index)
        inner, after = known.COMPARISONS.match(folded, words.skip(index, known.FILLERS, 3))
        # "Between ≥ 18 and…" takes the inner comparison, and "at least the past 3 months" the outer.
        if inner and (comparison in ("between", "within", "past", "=") or inner == "past"):
            yields = comparison in ("between", "=") or (comparison == "within" and inner in ("between", "<", "past"))
            yields |= comparison == "past" and inner in (">", "≥")
            comparison, index = inner if yields else comparison, after
        index = index if comparison == "=" else _after_fillers(words, index)
        amount.aged = not (AGE_WORDS | AGE_COMPARISONS).isdisjoint(folded[first:index])
    sign = read_sign(words, index, expected=expected or comparison is not None)
    if sign is None:
        return None
    index += bool(sign) or (folded[index] == "-" and (expected or comparison is not None))
    number = _read_figure(words, index, amount, comparison)
    if number is None:
        return None
    if amount.unit == "%" and _read_margin(words, amount, number, comparison):
        return amount
    if comparison is None and amount.limit and not _HIGHER.isdisjoint(folded[index : amount.stop]):
        # As in "three times higher than normal".
        comparison = ">"
    amount.compare(comparison, 0 - number if sign < 0 else number)
    if amount.limit == "ULN" and comparison in ("<", "≥") and _plain_normal(words, index, amount.stop):
        amount.limit = "LLN"
    return amount


def _after_fillers(words: Words, index: int) -> int:
    """The "a" of "over a hundred" and "under a quarter" is part of the number."""
    stop = words.skip(index, known.FILLERS, 4)
    return stop - 1 if stop > index and read_number(words, stop - 1)[1] > stop else stop


def _after_repeated_sign(folded: list[str], index: int) -> int:
    """Pass over the bracket of "greater than (>) 3"."""
    if folded[index] not in ("(", "["):
        return index
    sign, stop = known.COMPARISONS.match(folded, index + 1)
    return stop + 1 if sign and folded[stop] in (")", "]") else index


def _plain_normal(words: Words, first: int, stop: int) -> bool:
    """Both "below normal" and "at least normal" mean the lower limit."""
    return not starts_number(words.folded[first]) and all(
        known.LIMITS.match(words.folded, index)[0] is None for index in range(first, stop)
    )


def _read_figure(words: Words, index: int, amount: Amount, comparison: Comparison | None) -> float | None:
    """Read the number at `index`, and give `amount` the unit or limit after it."""
    folded = words.folded
    number, stop = read_number(words, index)
    amount.spelled = folded[index].isalpha()
    if number is None:
        return _read_implied(words, index, amount, comparison)
    if number == 1 and folded[stop] == ":" and comparison and (dilution := read_number(words, stop + 1))[0]:
        # A titre of 1:80 is higher than one of 1:40.
        amount.unit, amount.stop = "{titer}", dilution[1]
        return dilution[0]
    number, stop = _add_odd_days(words, number, stop)
    if folded[stop] == "+" and number <= 5 and folded[stop + 1] in ("3", "4", "5"):
        # A Gleason score, perhaps with its sum.
        number, stop = number + int(folded[stop + 1]), stop + 2 + 2 * (folded[stop + 2] == "=")
    multiplier, stop = read_multiplier(words, stop)
    number = float(f"{number * multiplier:.12g}")
    amount.multiplier = known.MAGNITUDES.get(folded[stop - 1], multiplier)
    amount.limit, amount.stop = read_limit(words, stop, compared=comparison is not None and folded[stop] in _NORMS)
    if amount.limit is None:
        amount.unit, amount.stop = read_unit(words, stop)
    if amount.unit == "d" and words.written[stop] == "D" and ("." in folded[index] or signed_measure(words, index)):
        amount.unit = "[diop]"
    if amount.unit in DAYS:
        half, amount.stop = known.AND_A_HALF.match(folded, amount.stop)
        number += 0.5 if half else 0
    number = _add_smaller_unit(words, amount, number, comparison)
    if amount.unit == "m" and _means_months(words, amount, number, comparison):
        amount.unit = "mo"
    if amount.unit == "%" and comparison != "within":
        limit, after = read_limit(words, amount.stop, compared=folded[amount.stop] in ("above", "over"))
        if limit:
            number = number / 100 + ("above" in folded[amount.stop : after] or "over" in folded[amount.stop : after])
            amount.unit, amount.limit, amount.stop = None, limit, after
    return number


def _read_margin(words: Words, amount: Amount, percent: float, comparison: Comparison | None) -> bool:
    """Read "over 25% below LLN" as under 0.75 times it, and "within 10% of ULN" as up to 1.1 times it."""
    below, index = known.BELOW.match(words.folded, amount.stop)
    limit, stop = read_limit(words, index, compared=bool(below))
    if limit is None or not (below or comparison == "within"):
        return False
    if below and _plain_normal(words, index, stop):
        limit = "LLN"
    if not below and limit == "ULN":
        amount.compare("≤", round(1 + percent / 100, 9))
    else:
        # "No less than 15% below" is said of the value, and every other comparison of its distance from the limit.
        of_value = words.folded[amount.first] in ("no", "not") and comparison == "≥"
        side = "≥" if of_value or comparison == "within" else known.MIRRORED.get(comparison, "<")
        amount.compare(side, round(1 - percent / 100, 9))
    amount.unit, amount.limit, amount.stop = None, limit, stop
    return True


def _means_months(words: Words, amount: Amount, number: float, comparison: Comparison | None) -> bool:
    """The "m" of "a stroke within 6m" is no metre."""
    near = words.before(amount.first, 14) + words.folded[amount.first : amount.stop + 7]
    of_thing = words.folded[amount.stop] == "of" and comparison != "within" and words.folded[amount.stop + 1] != "age"
    whole = number.is_integer() and 1 < number <= 36
    return comparison is not None and whole and not of_thing and DISTANCES.isdisjoint(near)


def _add_odd_days(words: Words, weeks: float, index: int) -> tuple[float, int]:
    """Weeks of gestation are written "36 6/7" or "36+6"."""
    folded = words.folded
    at = index + (folded[index] == "+")
    if folded[at] not in _ODD_DAYS or not 4 < weeks < 45:
        return weeks, index
    stop = at + (3 if folded[at + 1 : at + 3] == ["/", "7"] else 1)
    in_weeks = weeks > 5 and words.glued(at) == words.glued(index) and not _WEEKS.isdisjoint(folded[stop : stop + 7])
    return (
        (round(weeks + int(folded[at]) / 7, 6), stop) if stop > at + 1 or (at > index and in_weeks) else (weeks, index)
    )


def _add_smaller_unit(words: Words, amount: Amount, number: float, comparison: Comparison | None) -> float:
    """As in "32 weeks and 6 days", "17 years 11 months" and "5 feet 4 inches"."""
    folded = words.folded
    at = amount.stop + (folded[amount.stop] in ("and", "+", ","))
    more, stop = read_number(words, at) if amount.unit else (None, at)
    unit, stop = read_unit(words, stop) if more is not None else (None, stop)
    parts = PARTS.get((amount.unit, unit))
    if more is None or parts is None or more >= parts:
        return number
    # The "and" of "over 18 years and 6 months on treatment" starts something else.
    ends = comparison != "between" and (not folded[stop].isalpha() or AGE_TAILS.match(folded, stop)[0])
    if not (at == amount.stop or ends or more in (0, parts - 1) or (amount.unit == "wk" and number >= 20)):
        return number
    amount.stop = stop
    return round(number + more / parts, 6)


def _read_implied(words: Words, index: int, amount: Amount, comparison: Comparison | None) -> float | None:
    """A number that is a word of another kind, or unsaid: "twice normal", "above ULN", "in the past year"."""
    folded = words.folded
    if folded[index] in known.TIMES_WORDS:
        amount.limit, amount.stop = read_limit(words, index + 1, compared=True)
        amount.counted = None if amount.limit else "times"
        if folded[index] == "once" and comparison is None and folded[index + 1] not in _HOW_OFTEN:
            # As in "once it has healed".
            return None
        return known.TIMES_WORDS[folded[index]]
    if comparison and folded[index : index + 2] == ["+", "+"]:
        # A dipstick's "++" is 2+.
        stop = words.skip(index, frozenset("+"), 4)
        amount.stop = stop + (folded[index - 1] == "(" and folded[stop] == ")")
        return float(stop - index)
    if folded[index] in known.MULTIPLES:
        amount.limit, amount.stop = read_limit(words, index + 1, compared=True)
        return known.MULTIPLES[folded[index]] if amount.limit else None
    if comparison in ("<", "≤", ">", "≥"):
        amount.limit, amount.stop = read_limit(words, index, compared=True)
        if amount.limit and folded[amount.stop] in ("x", "*") and (factor := read_number(words, amount.stop + 1))[0]:
            amount.stop = factor[1]
            return factor[0]
        if amount.limit:
            return 1.0
    return _read_one_period(words, index, amount, comparison) if comparison else None


def _read_one_period(words: Words, index: int, amount: Amount, comparison: Comparison) -> float | None:
    """As in "in the past year" and "within a fortnight"."""
    folded = words.folded
    unit, stop = read_unit(words, index)
    number = 1.0
    if folded[index] in NAMED_PERIODS:
        (number, unit), stop = NAMED_PERIODS[folded[index]], index + 1
    if unit not in DAYS or len(folded[index]) < 3 or folded[index].endswith("s") or is_digits(folded[stop]):
        return None
    if folded[index - 1] not in ("a", "an"):
        # "Prior to the day of surgery" and "the last day of treatment" are dates.
        dated = "to" in folded[amount.first : index] or (folded[stop] == "of" and folded[amount.first] not in _INSIDE)
        tied = comparison == "within" and (folded[index - 1] == "the" or DIRECTIONS.match(folded, stop)[0])
        if dated or not (comparison == "past" or tied):
            return None
    half, amount.stop = known.AND_A_HALF.match(folded, stop)
    amount.unit = unit
    return number + 0.5 if half else number


def read_period(words: Words, first: int) -> Amount | None:
    """As in "in the month before"."""
    folded = words.folded
    if folded[first] not in ("in", "during", "for") or folded[first + 1] != "the":
        return None
    unit, stop = read_unit(words, first + 2)
    if unit not in DAYS or folded[first + 2].endswith("s") or DIRECTIONS.match(folded, stop)[0] is None:
        return None
    amount = Amount(first, stop, unit=unit)
    amount.compare("≥" if folded[first] == "for" else "within", 1.0)
    amount.first += folded[first] == "for"
    return amount


def read_tail(words: Words, amount: Amount) -> None:
    """Take in "of age", "or older" and a unit that comes after those."""
    folded = words.folded
    _read_age_tail(words, amount)
    if amount.comparison == "within" and amount.unit is None and folded[amount.stop : amount.stop + 2] in _OR_FEWER:
        amount.unit, amount.stop = read_unit(words, amount.stop + 2)
    if amount.comparison in (None, "=", "between") or (amount.comparison == "≥" and amount.high is None):
        at = amount.stop + (folded[amount.stop] in (",", "("))
        comparison, stop = known.TRAILING_COMPARISONS.match(folded, at)
        ahead = max(stop, known.COMPARISONS.match(folded, stop - 1)[1])
        opens_another = folded[stop] in ("than", "/", "=") or starts_number(folded[words.skip(ahead, _ONE)])
        opens_another |= folded[stop - 1] in ("min", "max") and folded[stop].isalpha()
        if comparison and not opens_another and amount.low is not None:
            amount.compare(comparison, amount.low, amount.high)
            amount.aged |= folded[stop - 1] in AGE_COMPARISONS
            amount.stop = stop + (folded[at - 1] == "(" and folded[stop] == ")")
            if amount.unit is None and amount.limit is None:
                amount.limit, amount.stop = read_limit(words, amount.stop)
                amount.unit, amount.stop = read_unit(words, amount.stop)
            _read_age_tail(words, amount)


def _read_age_tail(words: Words, amount: Amount) -> None:
    if amount.unit is None or amount.unit in DAYS:
        aged, amount.stop = AGE_TAILS.match(words.folded, amount.stop)
        amount.aged |= bool(aged) or words.folded[amount.stop - 1] in ("yo", "yoa", "o")
