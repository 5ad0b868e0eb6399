"""An amount that leaves its comparison, unit or sort to its neighbour."""

from itertools import pairwise

from eligo.meaning.quantities.amount import DURATIONS, VALUES, Amount
from eligo.meaning.quantities.timing import sort_time
from eligo.meaning.vocabulary import units
from eligo.meaning.words import Words

_OPENING = frozenset({"(", "["})
_ALTERNATIVE = frozenset({"(", "[", "or", "and", ",", "/", ";", "i", ".", "e", "ie", "=", "approximately", "~"})
_BOTH_SIDES = frozenset({"or", "and", "to", "until", "through"})
_FOR_WHOM = frozenset({"for", "in", "if", "with", "without", "on", "by", "when", "(", "systolic", "diastolic"})
_LONGEST_GAP = 7


def continues(words: Words, previous: Amount, amount: Amount) -> bool:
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


def share_units(words: Words, amounts: list[Amount]) -> None:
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
