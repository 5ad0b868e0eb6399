"""Telling whether a number without a unit counts something."""

from eligo.meaning.quantities.amount import Amount
from eligo.meaning.quantities.timing import lead
from eligo.meaning.vocabulary import numbers as known
from eligo.meaning.vocabulary import units
from eligo.meaning.words import Words

_NOT_PLURAL = ("ss", "us", "is", "ics", "cells", "scores", "diabetes", "subjects", "patients")


def read_count(words: Words, amount: Amount) -> bool:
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
