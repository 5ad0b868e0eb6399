"""Finding amounts, and joining bounds into ranges."""

from dataclasses import replace

from eligo.meaning.quantities.amount import Amount
from eligo.meaning.quantities.bounds import read_bound, read_period, read_tail
from eligo.meaning.quantities.levels import read_levels
from eligo.meaning.quantities.numbers import SPELLED, is_digits, read_number, starts_number
from eligo.meaning.quantities.signs import read_sign
from eligo.meaning.quantities.units import read_unit
from eligo.meaning.vocabulary import numbers as known
from eligo.meaning.vocabulary.scales import ROMAN, SCALES
from eligo.meaning.vocabulary.time import AGE_WORDS
from eligo.meaning.vocabulary.units import DAYS
from eligo.meaning.words import Words

_LEVEL_STARTS = SCALES.first_words | {numeral + letter for numeral in ROMAN for letter in ("", "a", "b", "c")}
_STARTS = known.COMPARISONS.first_words | _LEVEL_STARTS | SPELLED | known.SIGNS.keys() | {"for", "."}
_RANGE_JOINS = frozenset({",", "and", "but", "or", "&", "/", "yet"})
_INCLUSIVE = frozenset({"inclusive", "including", "included"})
_KEYWORDS = AGE_WORDS | known.SCORING | {"than", "least", "over", "under", "within", "last", "past", "to", "and", "of"}


def find_amounts(words: Words) -> list[Amount]:
    amounts: list[Amount] = []
    stop = 0
    for index, word in enumerate(words.folded):
        if (word in _STARTS or is_digits(word)) and index >= stop and (found := _read_at(words, index)):
            amounts += found
            stop = found[-1].stop
    return amounts


def _read_at(words: Words, index: int) -> list[Amount]:
    word = words.folded[index]
    if word in known.SIGNS:
        return _read_range(words, index) if read_sign(words, index, expected=False) else []
    if word == ".":
        stops = words.glued(index) and words.folded[index - 1] not in ("(", "[", ":")
        point = not stops and words.glued(index + 1) and is_digits(words.folded[index + 1])
        return _read_range(words, index) if point else []
    if starts_number(word) or known.COMPARISONS.match(words.folded, index)[0]:
        return [] if in_name(words, index) else read_levels(words, index) or _read_range(words, index)
    period = read_period(words, index)
    return [period] if period else read_levels(words, index) if word in _LEVEL_STARTS else []


def in_name(words: Words, index: int) -> bool:
    """The number is part of "HbA1c", "COVID-19" or "1/2/2020"."""
    folded = words.folded
    if not is_digits(folded[index]) or not words.glued(index):
        return False
    before = index - 1
    if folded[before] in ("-", "/", ".", ":", "^") and words.glued(before):
        before -= 1
        if is_digits(folded[before]):
            return True
        if folded[index - 1] in (":", "."):
            return False
    return folded[before].isalpha() and folded[before] not in _KEYWORDS


def _read_range(words: Words, first: int) -> list[Amount]:
    amount = read_bound(words, first)
    if amount is None:
        return []
    if words.folded[amount.stop] == "/" and amount.limit is None and (halves := _read_slashed(words, amount)):
        return halves
    read_tail(words, amount)
    if amount.exact and amount.unit in DAYS and words.before(first, 2) in (["birth", "to"], ["birth", "and"]):
        amount.compare("≤", amount.number)
        amount.aged = True
    if any(join(words, amount) for join in (_join_chain, _join_denied, _join_range, _join_list)):
        read_tail(words, amount)
        after = amount.stop + (words.folded[amount.stop] in (",", "("))
        if words.folded[after] == "exclusive" and words.folded[after + 1] != "of" and amount.low and amount.high:
            amount.low_inclusive = amount.high_inclusive = False
    return [amount]


def _read_slashed(words: Words, amount: Amount) -> list[Amount]:
    """Read "160/100" as two pressures, "4/10" as a score with its maximum, and "20/40" as a fraction."""
    under, stop = read_number(words, amount.stop + 1)
    over = amount.number
    if under is None:
        second = read_bound(words, amount.stop + 1)
        under, stop = (second.number, second.stop) if second and second.comparison else (None, stop)
    if under is None or words.folded[stop] == "/":
        return []
    unit, stop = read_unit(words, stop)
    if 70 <= over <= 260 and 30 <= under < min(over, 160) and unit in (None, "mm[Hg]", "mm"):
        amount.stop, amount.unit, amount.component = stop, "mm[Hg]", "systolic"
        read_tail(words, amount)
        diastolic = replace(amount, component="diastolic", follows=amount)
        diastolic.compare(amount.comparison, under)
        return [amount, diastolic, *_pressure_range(words, amount, diastolic)]
    if over < under and amount.unit is None and (over.is_integer() or unit not in DAYS):
        amount.stop, amount.unit = stop, unit
        if (over == 20 and under > 30) or (over == 6 and under > 10):
            amount.compare(amount.comparison, round(over / under, 6))
    return []


def _pressure_range(words: Words, systolic: Amount, diastolic: Amount) -> list[Amount]:
    """Stretch both halves over "90/60 to 140/90"."""
    spanned, index = known.RANGE_SIGNS.match(words.folded, systolic.stop)
    if systolic.comparison == "between" and words.folded[index] == "and":
        spanned, index = True, index + 1
    over, slash = read_number(words, index)
    under, stop = read_number(words, slash + 1)
    if spanned and systolic.exact and over and under and words.folded[slash] == "/":
        systolic.high, diastolic.high = over, under
        systolic.stop = diastolic.stop = read_unit(words, stop)[1]
    return []


def _join_chain(words: Words, amount: Amount) -> bool:
    """As in "18 ≤ age ≤ 75"."""
    comparison, index = known.COMPARISONS.match(words.folded, amount.stop)
    if amount.comparison or comparison not in known.MIRRORED or words.folded[amount.stop].isalpha():
        return False
    if not words.folded[index].isalpha():
        return False
    for at in range(index + 1, min(index + 9, len(words))):
        if words.folded[at] in ("<", "≤", ">", "≥", "=") and (second := read_bound(words, at)):
            lower = replace(amount)
            lower.compare(known.MIRRORED[comparison], amount.number)
            if not _merge(lower, second, into=amount):
                return False
            amount.comparison = "between"
            amount.aged |= not AGE_WORDS.isdisjoint(words.folded[index:at])
            return True
    return False


def _join_denied(words: Words, amount: Amount) -> bool:
    """The negation of "not below 18 or above 30" is for both ends."""
    folded = words.folded
    if folded[amount.first] not in ("no", "not", "neither") or folded[amount.stop] not in ("or", "nor"):
        return False
    second = read_bound(words, amount.stop + 1)
    if second is None or second.comparison not in ("<", ">"):
        return False
    read_tail(words, second)
    if folded[amount.stop] == "or" and folded[second.stop] in ("in", "for", "if", "with"):
        # As in "not under 18 or over 21 in Singapore".
        return False
    second.compare("≥" if second.comparison == "<" else "≤", second.number)
    return _merge(replace(amount), second, into=amount)


def _find_other_end(words: Words, amount: Amount) -> tuple[bool, int, int]:
    """Whether the words after `amount` span a range or only join two bounds, and where they start and stop."""
    folded = words.folded
    end = amount.stop
    if folded[end] == "(" and folded[end + 1] in _INCLUSIVE and folded[end + 2] == ")":
        end += 3
    spanned, index = known.RANGE_SIGNS.match(folded, end)
    if folded[end:index] == ["-", "-"] and (amount.number < 0 or (words.glued(index) and not words.glued(index - 1))):
        # The second dash of "-6 - -1" is a sign.
        index -= 1
    if not spanned:
        index = words.skip(end, _RANGE_JOINS, 3)
        spanned = "between" in folded[max(0, amount.first - 3) : end] and folded[index - 1] in ("and", "&")
        # "= 20 and = 40" has lost half of each sign, and "20 < 40 years" its "to".
        spanned |= amount.comparison == "=" and folded[end : index + 1] == ["and", "="]
        spanned |= amount.comparison is None and amount.exact and not amount.unit and _is_upper_end(words, amount)
        # As in "within 1 or 2 days".
        spanned |= amount.comparison in ("within", "past") and amount.unit is None and folded[end:index] == ["or"]
    return bool(spanned), end, index


def _is_upper_end(words: Words, amount: Amount) -> bool:
    return words.folded[amount.stop] in ("<", "≤") and not AGE_WORDS.isdisjoint(words.before(amount.first, 2))


def _join_range(words: Words, amount: Amount) -> bool:
    folded = words.folded
    spanned, end, index = _find_other_end(words, amount)
    if folded[index] in AGE_WORDS or (folded[index] == folded[amount.first - 1] and folded[index].isalpha()):
        index += 1
    second = read_bound(words, index, expected=spanned) if index < len(words) else None
    if (
        second is None
        or second.comparison in ("within", "past")
        or (folded[second.stop] == "/" and is_digits(folded[second.stop + 1]))
    ):
        return False
    read_tail(words, second)
    if not spanned and _counts_something(words, second):
        return False
    if spanned and amount.comparison == "≥" and folded[amount.first].isalpha() and second.exact and _is_wait(second):
        # "At least 4-6 weeks" sets no upper end.
        amount.unit, amount.stop = amount.unit or second.unit, second.stop
        return True
    return _join_ends(words, amount, second, folded[end:index], spanned=spanned)


def _join_ends(words: Words, amount: Amount, second: Amount, gap: list[str], *, spanned: bool) -> bool:
    folded = words.folded
    if spanned and amount.comparison == "within" and second.exact and not _is_period(words, amount, second):
        # "Within 18-30" has two ends, and "within 2-3 months" only one.
        amount.compare("between", amount.number)
    first = replace(amount)
    plain = first.exact and second.exact
    # "Between" may be missing or misspelt in "18 and 65 years old".
    aged = second.aged or folded[amount.first - 1] in AGE_WORDS
    spanned = spanned or (plain and aged and gap == ["and"] and second.number > first.number + 2)
    downward = second.number < 0 or (first.unit is None and first.comparison == "between")
    downward |= folded[amount.first - 1] == "of" and gap == ["to"] and second.unit not in DAYS
    if spanned and folded[amount.stop - 1] == folded[second.stop - 1] == "+":
        # As in "2+ to 4+".
        second.compare("≤", second.number)
    if spanned and plain and second.number < first.number and downward:
        first, second = replace(second, comparison=None), replace(first, stop=second.stop, limit=second.limit)
    if spanned:
        if amount.comparison in ("within", "past", "<", "≤") and second.exact:
            first.low, first.low_inclusive = amount.high, True
            joined = _merge(_open_above(first), _open_below(second), into=amount)
            if joined:
                amount.compare(first.comparison, amount.number)
            return joined
        first, second = _open_above(first), _open_below(second)
    return _merge(first, second, into=amount)


def _counts_something(words: Words, bound: Amount) -> bool:
    """The second bound of "under 65 and at least one risk factor" is on another thing."""
    following = words.folded[bound.stop]
    bare = not (bound.unit or bound.limit or bound.aged) and bound.high is None and bound.number <= 10
    return bare and following.isalpha() and following not in known.FUNCTION_WORDS


def _is_period(words: Words, first: Amount, second: Amount) -> bool:
    aged = first.aged or second.aged or not AGE_WORDS.isdisjoint(words.before(first.first, 3))
    return second.unit in DAYS and not aged


def _is_wait(amount: Amount) -> bool:
    return amount.unit in ("h", "d", "wk", "mo") and not amount.aged


def _open_above(amount: Amount) -> Amount:
    return replace(amount, high=None, high_inclusive=None) if amount.exact else amount


def _open_below(amount: Amount) -> Amount:
    return replace(amount, low=None, low_inclusive=None) if amount.exact else amount


def _merge(first: Amount, second: Amount, *, into: Amount) -> bool:
    """Make one range of a lower and an upper bound on one thing."""
    lower, upper = (first, second) if first.high is None else (second, first)
    if lower.low is None or upper.high is None or lower.high is not None or upper.low is not None:
        return False
    low, unit = lower.low, second.unit or first.unit
    if lower.unit in DAYS and upper.unit in DAYS:
        # A month is 30 days, but twelve of them are a year.
        days = {**DAYS, "mo": DAYS["a"] / 12} if "a" in (lower.unit, upper.unit) else DAYS
        low, unit = round(low * days[lower.unit or ""] / days[upper.unit or ""], 9), upper.unit
    elif _differ(first, second):
        return False
    elif lower is first and first.unit is None and first.multiplier == 1 and low * second.multiplier < upper.high:
        # In "1.5-4 x 10^9" the multiplier is for both.
        low *= second.multiplier
    if low >= upper.high:
        return False
    into.low, into.low_inclusive = low, lower.low_inclusive
    into.high, into.high_inclusive = upper.high, upper.high_inclusive
    into.unit, into.limit, into.stop = unit, second.limit, second.stop
    into.aged |= second.aged
    return True


def _differ(first: Amount, second: Amount) -> bool:
    """The two are not in one unit. The first may leave its unit to the second."""
    if first.limit:
        return first.limit != second.limit
    return bool(first.unit and (second.limit or second.unit not in (None, first.unit)))


def _join_list(words: Words, amount: Amount) -> bool:
    """Read "2, 3 or 4" as the range from 2 to 4."""
    joined = False
    while amount.unit is None and amount.comparison in (None, "=") and amount.number < 12:
        index = words.skip(amount.stop, _RANGE_JOINS - {"/"}, 3)
        second = read_bound(words, index) if index > amount.stop and starts_number(words.folded[index]) else None
        if second is None or second.number != amount.number + 1:
            break
        amount.high, amount.unit, amount.stop, joined = second.high, second.unit, second.stop, True
    return joined
