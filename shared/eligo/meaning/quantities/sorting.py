"""Telling what each amount is an amount of."""

from eligo.meaning.quantities.ages import is_age, sort_age
from eligo.meaning.quantities.amount import Amount, Sort
from eligo.meaning.quantities.bounds import read_bound
from eligo.meaning.quantities.continuing import continues, share_units
from eligo.meaning.quantities.counts import read_count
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

_PERIODS = {"min": "minutes", "h": "hours", "d": "days", "wk": "weeks", "mo": "months"}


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
        if amount.sort == "nothing" and not (previous and continues(words, previous, amount)):
            amount.sort = _sort(words, amount, topic)
        if amount.sort == "nothing":
            continue
        if previous and previous.reference_stop > amount.first >= previous.reference_first:
            previous.reference_stop = amount.first
        kept.append(amount)
    share_units(words, kept)
    return kept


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
    if read_count(words, amount):
        return "count"
    if amount.comparison in (None, "between", "within") and amount.exact:
        scored = folded[amount.stop] in ("on", "out") and "scale" in folded[amount.stop : amount.stop + 10]
        return "measurement" if scored else "nothing"
    if amount.comparison is None and (not previous or previous in known.NAMING or amount.spelled):
        return "nothing"
    return "measurement"
