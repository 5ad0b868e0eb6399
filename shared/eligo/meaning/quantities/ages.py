"""Telling the candidate's present age from other ages and lengths of time."""

from itertools import takewhile

from eligo.meaning.phrases import word_set
from eligo.meaning.quantities.amount import Amount, Sort
from eligo.meaning.quantities.references import tie_at
from eligo.meaning.quantities.timing import lead
from eligo.meaning.vocabulary import time as known
from eligo.meaning.vocabulary.numbers import FUNCTION_WORDS, LINKING
from eligo.meaning.words import Words

_BETWEEN_AGE_AND_NUMBER = LINKING | word_set("range group limit limits - , years in eligible / not outside")
_SCORED = word_set("on points point score unit units out per in by using")
_ROW_STARTS = word_set("* • - : ;")
_TABLE_REACH = 200


def is_age(words: Words, amount: Amount, topic: frozenset[str]) -> bool:
    """`topic` holds the words of the heading, which may be all that says "age"."""
    folded = words.folded
    if amount.aged:
        return not _is_tests_age(words, amount)
    if amount.comparison in ("past", "within"):
        return amount.comparison == "within" and folded[amount.first - 1] in known.AGE_WORDS
    if words.previous(amount.first, _BETWEEN_AGE_AND_NUMBER) in known.AGE_WORDS:
        return True
    before = lead(words, amount.first, 8)
    for_whom = folded[amount.stop] == "for" and not known.PEOPLE.isdisjoint(folded[amount.stop : amount.stop + 4])
    # "Previously" starts the next phrase in "men > 18 years previously untreated".
    tied = tie_at(folded, amount.stop)[0] and not (folded[amount.stop] == "previously" and amount.number >= 16)
    if tied or (folded[amount.stop] in known.SPANS and not for_whom) or _is_span(before):
        return False
    if _is_row_of_ages(words, amount):
        return True
    if amount.unit not in (None, "a") and not {"after", "since", "post"}.isdisjoint(
        folded[amount.stop : amount.stop + 6]
    ):
        # As in "less than 28 days or more than 80 days after a graft".
        return False
    if not known.AGE_WORDS.isdisjoint(topic):
        return amount.unit is not None or not folded[amount.stop].isalpha()
    return _reads_as_age(words, amount, before, topic)


def _is_row_of_ages(words: Words, amount: Amount) -> bool:
    """As in "creatinine by age: * 2 to < 6 years: 0.8"."""
    ranged = amount.unit in ("a", "mo") and amount.low is not None and amount.high is not None and not amount.exact
    opens = ranged and words.folded[amount.first - 1] in _ROW_STARTS
    return opens and not known.AGE_WORDS.isdisjoint(words.before(amount.first, _TABLE_REACH))


def _is_span(before: list[str]) -> bool:
    return not known.SPANS.isdisjoint(before[-4:]) and not (before[-1] in known.PEOPLE and "for" in before)


def _is_tests_age(words: Words, amount: Amount) -> bool:
    """As in "a scan not older than 6 weeks", which is a window."""
    before = lead(words, amount.first, 6)
    recent = amount.low is None or (amount.unit != "a" and known.PEOPLE.isdisjoint(before))
    return recent and amount.unit is not None and not known.DATED.isdisjoint(before)


def _reads_as_age(words: Words, amount: Amount, before: list[str], topic: frozenset[str]) -> bool:
    """Nothing says "age", but the number stands beside a person, or alone: "Men over 40", "≥ 18 years"."""
    of_person = words.previous(amount.first, known.BEFORE_AGE) in known.PEOPLE
    if amount.unit is None:
        alone = amount.first == 0 and len(words) - 1 <= amount.stop <= 3 and amount.low in (16, 18, 21)
        following = words.folded[amount.stop]
        counting = following.isalpha() and (following not in FUNCTION_WORDS or following in _SCORED)
        plausible = not amount.exact and 10 <= amount.number <= 100 and not counting
        return plausible and (of_person or (alone and topic <= known.SECTIONS))
    if of_person:
        return amount.unit == "a" or not amount.exact
    # Few things but a life are counted in so many years.
    return amount.unit == "a" and (amount.number >= 16 or (not before and topic <= known.SECTIONS))


def sort_age(words: Words, amount: Amount) -> Sort:
    before = lead(words, amount.first, 6)
    own = list(takewhile(lambda word: word not in (",", "and") or not amount.aged, reversed(before)))
    if not known.OTHER_AGES.isdisjoint(own) or words.folded[amount.stop] in known.OTHER_AGES:
        amount.unit = amount.unit or "wk"
        return "measurement"
    amount.unit = amount.unit or "a"
    after = words.folded[amount.stop : amount.stop + 7]
    then = not known.AGE_AT.isdisjoint(own[:4]) or (after[0] == "at" and not known.AGE_AT.isdisjoint(after))
    then |= words.folded[amount.first] in ("before", "after", "prior")
    return "measurement" if (then and "first" not in after) or _is_anothers(words, amount) else "age"


def _is_anothers(words: Words, amount: Amount) -> bool:
    """As in "a partner aged 18", "has two children under 5" and "carer of a patient over 65"."""
    at = amount.first - 1
    while at > max(0, amount.first - 5) and words.folded[at] in known.BEFORE_AGE | known.AGE_WORDS:
        at -= 1
    noun, before = words.folded[at], lead(words, at, 7)
    if noun in known.PARTNERS:
        # "Patients and partners" takes in the candidate.
        return known.PEOPLE.isdisjoint(before[-3:]) or {"or", "and", "/"}.isdisjoint(before[-2:])
    opener = words.previous(at, known.BEFORE_DEPENDANT, 7)
    # The age in "consent from a parent for patients under 18" is the candidate's.
    cared_for = opener in ("of", "to") and not known.CARING.isdisjoint(before)
    cared_for |= opener == "for" and not {"caring", "cares"}.isdisjoint(before)
    return (noun in known.YOUNG and (cared_for or opener in known.OWNING)) or (noun in known.PEOPLE and cared_for)
