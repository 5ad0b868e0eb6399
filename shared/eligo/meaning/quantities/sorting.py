"""Telling what each amount is an amount of."""

from itertools import pairwise

from eligo.meaning.quantities.ages import is_age, sort_age
from eligo.meaning.quantities.amount import DURATIONS, VALUES, Amount, Sort
from eligo.meaning.quantities.bounds import read_bound
from eligo.meaning.quantities.numbers import is_digits, starts_number
from eligo.meaning.quantities.ranges import find_amounts
from eligo.meaning.quantities.references import tie_at
from eligo.meaning.quantities.signs import is_tolerance
from eligo.meaning.quantities.timing import lead, sort_time
from eligo.meaning.quantities.unread import whole_amounts
from eligo.meaning.vocabulary import numbers as known
from eligo.meaning.vocabulary import units
from eligo.meaning.vocabulary.time import AGE_COMPARISONS
from eligo.meaning.words import Words

_OPENING = frozenset({"(", "["})
_ALTERNATIVE = frozenset({"(", "[", "or", "and", ",", "/", ";", "i", ".", "e", "ie", "=", "approximately", "~"})
_BOTH_SIDES = frozenset({"or", "and", "to", "until", "through"})
_FOR_WHOM = frozenset({"for", "in", "if", "with", "without", "on", "by", "when", "(", "systolic", "diastolic"})
_PERIODS = {"min": "minutes", "h": "hours", "d": "days", "wk": "weeks", "mo": "months"}
_NOT_PLURAL = ("ss", "us", "is", "ics", "cells", "scores", "diabetes", "subjects", "patients")
_LONGEST_GAP = 7


def read_amounts(words: Words, topic: frozenset[str] = frozenset()) -> list[Amount]:
    """The amounts in `words`, each with its sort. `topic` holds the words of the nearest heading."""
    kept: list[Amount] = []
    half_lives: Amount | None = None
    for amount in whole_amounts(words, find_amounts(words)):
        previous = kept[-1] if kept else None
        if amount.unit == "{half_lives}":
            half_lives = amount
            continue
        if _is_conversion(words, amount) or _is_whole_scale(words, amount, previous):
            continue
        if previous and _repeats_end(words, amount, previous):
            _include_end(previous, amount.number)
            continue
        _borrow_period(words, amount)
        _read_distant_comparison(words, amount)
        _orient(words, amount)
        if half_lives and amount.first == half_lives.stop + 1 and amount.comparison is None:
            # "Within 5 half-lives or 30 days".
            amount.compare(half_lives.comparison, amount.number)
        if amount.sort == "nothing" and not (previous and _continues(words, previous, amount)):
            amount.sort = _sort(words, amount, topic)
        if amount.sort == "nothing":
            continue
        if previous and previous.reference_stop > amount.first >= previous.reference_first:
            previous.reference_stop = amount.first
        kept.append(amount)
    _share_units(words, kept)
    return kept


def _continues(words: Words, previous: Amount, amount: Amount) -> bool:
    """Read `amount` as the one before is read: "> 750/mm3 (0.75 x 10^9/L)", "4 weeks (6 weeks for mitomycin)"."""
    gap = words.folded[previous.stop : amount.first]
    timed = amount.unit in units.DAYS
    if timed and previous.sort in DURATIONS | {"window"}:
        return _continues_time(words, previous, amount, gap)
    if amount.component == "diastolic":
        amount.sort = "measurement" if amount.follows is previous else "nothing"
        if amount.exact and not previous.exact:
            amount.compare(previous.comparison, amount.number)
        return True
    if previous.sort not in VALUES | {"dose"} or len(gap) > _LONGEST_GAP or timed != (previous.unit in units.DAYS):
        return False
    adjacent = bool(gap) and _ALTERNATIVE.issuperset(gap) and gap != ["."]
    for_whom = bool(gap) and gap[0] in _FOR_WHOM and gap[-1] in _ALTERNATIVE
    if for_whom and gap[0] in ("for", "in") and words.folded[amount.stop] == gap[0] and not previous.component:
        # The second number of "1.5 mg/dL for men and 1.4 for women" leaves out the unit.
        amount.unit, amount.limit = amount.unit or previous.unit, amount.limit or previous.limit
    for_whom &= amount.unit == previous.unit
    if previous.sort == "level" or not (adjacent or for_whom) or not (amount.unit or amount.limit or for_whom):
        return False
    if amount.comparison is None and amount.exact and not previous.exact:
        amount.compare(previous.comparison, amount.number)
    same_side = (amount.low is None, amount.high is None) == (previous.low is None, previous.high is None)
    other_unit = (
        amount.unit and previous.unit and amount.unit != previous.unit and "%" not in (amount.unit, previous.unit)
    )
    if adjacent and same_side and other_unit and (gap[0] in _OPENING or gap[0] in ("or", "/")):
        amount.restates = previous.restates or previous
    elif other_unit:
        return False
    amount.follows, amount.sort = previous, previous.sort
    return True


def _continues_time(words: Words, previous: Amount, amount: Amount, gap: list[str]) -> bool:
    bracketed = not _OPENING.isdisjoint(gap[-2:]) and len(gap) < 14
    shared_out = gap == ["and"] and "respectively" in words.folded[amount.stop : amount.stop + 8]
    alternative = shared_out or gap == ["or"] or (gap[-1:] == ["or"] and amount.first == previous.reference_stop + 1)
    alternative |= gap[:-1] in (["prior", "to"], ["prior"], ["before"]) and gap[-1] in _BOTH_SIDES
    alternative |= len(gap) < 10 and gap[:1] == ["for"] and gap[-1] in _ALTERNATIVE
    alternative |= len(gap) < 12 and gap[:2] == ["(", "for"] and gap[-2:] in ([")", "or"], [")", "and"])
    unsaid = amount.comparison is None and amount.exact and (bracketed or alternative)
    for_some = gap[-1:] == ["("] and amount.comparison == previous.comparison and words.folded[amount.stop] == "for"
    if not (unsaid or for_some or (gap == ["("] and previous.sort == "window" and amount.low is None)):
        return False
    sort_time(words, amount, frozenset())
    amount.compare(previous.comparison, amount.number)
    amount.sort, amount.follows = previous.sort, previous
    amount.direction = amount.direction or previous.direction
    amount.reference = amount.reference or previous.reference
    return True


def _share_units(words: Words, amounts: list[Amount]) -> None:
    """In "< 300 or > 1000 ng/dL" the unit is for both."""
    for amount, following in pairwise(amounts):
        if words.folded[amount.stop : following.first] not in (["or"], ["and"], [",", "or"], ["and", "/", "or"]):
            continue
        if following.unit == "%" and amount.unit not in (None, "%") and words.folded[following.first - 1] == "and":
            # As in "a rate over 30 and over 50% of the lung".
            continue
        if amount.sort == "measurement" and following.sort in ("measurement", "age"):
            following.follows = following.follows or amount
            if amount.unit is None and amount.limit is None:
                amount.unit, amount.limit, amount.sort = following.unit, following.limit, following.sort
        elif amount.sort == "age" and following.sort == "measurement" and not (following.unit or following.limit):
            following.unit, following.sort, following.follows = amount.unit, "age", amount


def _sort(words: Words, amount: Amount, topic: frozenset[str]) -> Sort:
    folded = words.folded
    halved = folded[amount.stop - 1] == "half" and not amount.unit and amount.number < 1
    if halved or is_tolerance(words, amount.first) or (amount.unit in units.DAYS and (amount.low or amount.number) < 0):
        return "nothing"
    if amount.limit or amount.component:
        return "measurement"
    named = folded[amount.first - 1] in known.NAMING and amount.comparison is None
    if amount.unit in units.DAYS:
        if is_age(words, amount, topic):
            return sort_age(words, amount)
        return "nothing" if named and len(folded[amount.stop - 1]) == 1 else sort_time(words, amount, topic)
    if amount.comparison == "past" or _has_lost_its_unit(words, amount):
        return "nothing"
    if amount.unit:
        return _sort_with_unit(words, amount, named=named)
    glued = words.glued(amount.stop) and folded[amount.stop].isalpha()
    if named or _is_date(words, amount) or (glued and amount.comparison is None):
        return "nothing"
    if is_age(words, amount, topic) and amount.number <= 130:
        return sort_age(words, amount)
    return _sort_bare(words, amount)


def _has_lost_its_unit(words: Words, amount: Amount) -> bool:
    """As in "within 30 of the first dose"."""
    tied = tie_at(words.folded, amount.stop)[0]
    return bool(tied) and amount.comparison == "within" and amount.low is None and amount.unit is None


def _borrow_period(words: Words, amount: Amount) -> None:
    """Both numbers of "within 4 and 2 weeks, respectively" are weeks."""
    if amount.unit is None and amount.limit is None and words.folded[amount.stop] in ("and", "or"):
        second = read_bound(words, amount.stop + 1)
        if second and second.unit in units.DAYS and "respectively" in words.folded[second.stop : second.stop + 8]:
            amount.unit = second.unit


def _read_distant_comparison(words: Words, amount: Amount) -> None:
    """As in "a minimum stay of 7 days" and "maximum weight: 120 kg"."""
    if amount.comparison is None and amount.exact:
        reach = 7 if words.folded[amount.first - 1] == "of" else 3 if amount.unit else 0
        word = next((word for word in reversed(lead(words, amount.first, reach)) if word in known.EXTREMES), None)
        if word and (reach == 7 or word.endswith("um")):
            amount.compare(known.EXTREMES[word], amount.number)
        elif not amount.levels and words.folded[amount.first - 1] not in known.NAMING:
            _read_late_comparison(words, amount)


def _read_late_comparison(words: Words, amount: Amount) -> None:
    """As in "18 years at screening or older", and after a misspelt unit."""
    folded = words.folded
    for at in range(amount.stop, amount.stop + 5):
        if folded[at] in ("or", "and"):
            comparison, stop = known.TRAILING_COMPARISONS.match(folded, at)
            ends = not folded[stop].isalnum() or folded[stop] in known.FUNCTION_WORDS - {"to", "the", "a", "an"}
            ends &= folded[stop - 1].isalpha() and folded[stop - 1] != "better"
            if comparison and ends and not starts_number(folded[stop + 1]):
                amount.compare(comparison, amount.number)
                amount.aged |= folded[stop - 1] in AGE_COMPARISONS
            return
        if starts_number(folded[at]) or not (folded[at].isalpha() or folded[at] in ("/", "-")):
            return


def _orient(words: Words, amount: Amount) -> None:
    """A Karnofsky score "worse than 70" is below 70."""
    said = words.folded[amount.first : amount.stop]
    measures = known.HIGH_IS_GOOD if "worse" in said else known.LOW_IS_GOOD if "better" in said else None
    if measures is None or amount.sort != "nothing" or (amount.low is None) == (amount.high is None):
        return
    near = lead(words, amount.first, 10) + words.folded[amount.stop : amount.stop + 1]
    # Acuity in logMAR rises as sight worsens.
    rising = measures is known.HIGH_IS_GOOD and "logmar" in near + said
    if amount.comparison in known.MIRRORED and not measures.isdisjoint(near) and not rising:
        amount.compare(known.MIRRORED[amount.comparison], amount.number)


def _is_whole_scale(words: Words, amount: Amount, previous: Amount | None) -> bool:
    """The range is only that of the scale: "≥ 4 on a 0-10 scale", "≥ 40 mm (0-100 mm)"."""
    if amount.sort != "nothing" or amount.low not in (0, 1) or amount.high is None or amount.high < 4:
        return False
    folded = words.folded
    named = not known.SCALE_NOUNS.isdisjoint(folded[amount.stop : amount.stop + 4]) and folded[amount.stop] != "on"
    if previous is None or previous.sort != "measurement" or amount.first - previous.stop > 14:
        return named and folded[amount.first - 1] in ("a", "on", "the")
    inside = amount.low <= (previous.low or previous.number) <= amount.high
    said = not known.SCALE_NOUNS.isdisjoint(words.before(amount.first, 3)) or folded[amount.first - 1] == "("
    return inside and (named or said) and not {"or", "and", ";"} & set(folded[previous.stop : amount.first])


def _repeats_end(words: Words, amount: Amount, previous: Amount) -> bool:
    """As in "18 to 80 years (including 18 and 80 years)"."""
    if not amount.exact or amount.number not in (previous.low, previous.high):
        return False
    return amount.first - previous.stop < 8 and "including" in words.folded[previous.stop : amount.first]


def _include_end(amount: Amount, end: float) -> None:
    if end == amount.low:
        amount.low_inclusive = True
    if end == amount.high:
        amount.high_inclusive = True


def _is_conversion(words: Words, amount: Amount) -> bool:
    """Either side of "1 mmHg = 0.133 kPa", or the number of "0 = no pain"."""
    folded = words.folded
    right_side = amount.unit is not None and folded[amount.first] == "=" and folded[amount.first - 2] == "1"
    return amount.exact and (folded[amount.stop] == "=" or right_side)


def _is_date(words: Words, amount: Amount) -> bool:
    year = all(end is None or 1900 <= end <= 2100 for end in (amount.low, amount.high))
    dated = amount.comparison in (None, "between") or words.folded[amount.first + 1] in ("earlier", "later")
    return words.folded[amount.stop] in known.MONTHS or (year and dated)


def _sort_with_unit(words: Words, amount: Amount, *, named: bool) -> Sort:
    top, *divisors = (amount.unit or "").split("/")
    before = lead(words, amount.first, 10)
    plain = amount.comparison is None and amount.exact
    last = words.folded[amount.stop - 1]
    # The letter of "type 2 A" is no unit.
    if plain and len(last) == 1 and last.isalpha() and not divisors and (named or top not in ("g", "L", "m")):
        return "nothing"
    if (top in units.DAYS or not top) and divisors and divisors[-1] in ("d", "wk", "mo", "a"):
        # "3 days a week" and "4/day" are frequencies.
        amount.counted, amount.per_days = _PERIODS.get(top), units.DAYS[divisors[-1]]
        return "count"
    if top in units.DOSED and units.DOSED_PER.issuperset(divisors):
        near = before + words.folded[amount.stop : amount.stop + 4]
        if units.NOT_DOSED.isdisjoint(near) or {"kg", "m2"} & set(divisors):
            return "dose"
    if plain and words.previous(amount.first, frozenset({"a", "an", "the"})) in ("on", "at", "in", "by", "per", "or"):
        return "nothing"
    following = words.folded[amount.stop]
    if plain and (last == "point" or (following.isalpha() and following not in known.FUNCTION_WORDS)):
        # As in "a 7-point scale" and "360 mL of beer".
        return "nothing"
    if amount.unit == "mm3" and amount.number >= 50 and not {"volume", "tumor", "lesion"} & set(before):
        amount.unit = "/uL"
    elif (
        amount.unit == "g/L" and not units.BLOOD_CELLS.isdisjoint(before[-5:]) and words.written[amount.stop - 3] == "G"
    ):
        amount.unit = "10*9/L"
    elif amount.unit == "deg" and 35 <= amount.number <= 42 and {"fever", "temperature"} & set(before):
        amount.unit = "Cel"
    return "measurement"


def _sort_bare(words: Words, amount: Amount) -> Sort:
    """Sort a number without a unit."""
    folded = words.folded
    times = amount.stop + (folded[amount.stop] == "-")
    if folded[times] in known.TIMES and folded[times + 1] in known.FACTOR_OF:
        return "nothing"
    previous = words.previous(amount.first, known.LINKING)
    if previous in known.SCORING and amount.counted is None and folded[amount.stop] not in known.COUNTED:
        return "nothing" if amount.exact and is_digits(folded[amount.stop]) else "measurement"
    if _read_count(words, amount):
        return "count"
    if amount.comparison in (None, "between", "within") and amount.exact:
        scored = folded[amount.stop] in ("on", "out") and "scale" in folded[amount.stop : amount.stop + 10]
        return "measurement" if scored else "nothing"
    if amount.comparison is None and (not previous or previous in known.NAMING or amount.spelled):
        return "nothing"
    return "measurement"


def _read_count(words: Words, amount: Amount) -> bool:
    folded = words.folded
    if not amount.number.is_integer():
        return False
    following = folded[amount.stop]
    stop = amount.stop
    if amount.counted is None:
        stop = _find_counted(words, amount.stop, small=amount.number <= 20 and not amount.exact)
        amount.counted = folded[stop - 1] if stop > amount.stop else None
    if amount.counted:
        period, after = units.PER_PERIOD.match(folded, stop)
        if period is None and folded[stop] in ("per", "/"):
            period, after = units.UNITS.match(folded, stop + 1)
        if period in units.DAYS:
            amount.per_days = units.DAYS[period or ""]
            amount.stop = after if stop - amount.stop <= 1 else amount.stop
        return True
    of_list = following == "of" or (following == "out" and folded[amount.stop + 3] == ":")
    if amount.comparison is None and amount.exact and not of_list:
        return False
    before = lead(words, amount.first, 8)
    if following == "out" and "scale" not in folded[amount.stop : amount.stop + 9] and before[-1:] != ["score"]:
        return folded[amount.stop + 2] not in ("10", "100")
    if following == "of" and (folded[amount.stop + 1] in ("the", "these", "following", ":") or amount.spelled):
        return amount.number <= 10
    if following.isalpha() and following not in known.FUNCTION_WORDS and folded[amount.stop + 1] != "to":
        opens = not before or before[-1] in known.COUNTING or before[-1].endswith("ed") or before[-1] in ("(", ",")
        return amount.number <= 20 and (amount.spelled or opens)
    if amount.spelled and amount.number == 1:
        return True
    amount.counted = next((word for word in before if word in ("number", "lines", "regimens", "episodes")), None)
    return amount.counted is not None and amount.number <= 20


def _find_counted(words: Words, index: int, *, small: bool) -> int:
    """The index after the noun that the number before `index` counts, or `index`."""
    for at in range(index, index + 5):
        word = words.folded[at]
        plural = at < index + 2 and small and len(word) > 4 and word.endswith("s") and not word.endswith(_NOT_PLURAL)
        if word in known.COUNTED or (plural and word not in known.FUNCTION_WORDS):
            return at + 1
        if word in known.FUNCTION_WORDS or word == "of" or not (word.isalpha() or word == "-"):
            break
    return index
