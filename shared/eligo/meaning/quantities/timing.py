"""Telling what a length of time is: a window, a duration, a washout or a measurement."""

from itertools import pairwise, takewhile

from eligo.meaning.quantities.amount import Amount, Sort
from eligo.meaning.quantities.numbers import starts_number
from eligo.meaning.quantities.references import read_reference
from eligo.meaning.vocabulary import time as known
from eligo.meaning.vocabulary.numbers import FUNCTION_WORDS
from eligo.meaning.words import Words

_ITEM_ENDS = frozenset({";", ".", ",", "and", "or"})
_BEFORE_TIME = frozenset(
    {"the", "a", "an", "of", "period", "at", "least", "minimum", "about", "(", "first", "approximately"}
)
_COMPLETING = frozenset({"completed", "completion", "finished"})
_PHRASE_STARTS = frozenset({"and", "but", "who", "if", "unless", ":", "*"})
_NEGATIVE = frozenset({"no", "not", "without", "never", "free", "none"})


def lead(words: Words, index: int, count: int) -> list[str]:
    """Up to `count` words before `index`, within its sentence."""
    before = words.before(index, count)
    for position in range(len(before) - 1, -1, -1):
        if before[position] in (";", "."):
            return before[position + 1 :]
    return before


def sort_time(words: Words, amount: Amount, topic: frozenset[str]) -> Sort:
    folded = words.folded
    before = lead(words, amount.first, 12)
    after = folded[amount.stop : amount.stop + 3]
    near = before if before[-1:] == [")"] else before[-7:]
    if not known.LIFE_EXPECTANCY.isdisjoint([*near, *takewhile(lambda word: word not in _ITEM_ENDS, after), *topic]):
        return "life_expectancy"
    if before[-2:] == ["to", "live"] or (("expected", "life") in pairwise(before)):
        return "life_expectancy"
    if _is_measured(amount, before, after):
        return "measurement"
    opener = words.previous(amount.first, _BEFORE_TIME)
    if opener in known.RECURRING or after[0] in ("apart", "per", "/") or before[-3:] == ["+", "/", "-"]:
        return "nothing"
    tie = read_reference(words, amount)
    if tie is None and (_names_a_thing(words, amount) or _is_daily_rate(amount, before)):
        return "nothing"
    if tie == "before" and folded[amount.first + 1] == "earlier":
        # "No earlier than 5 days before" is at most 5 days.
        amount.compare("≤", amount.number)
    sort = _sort_by_bounds(words, amount, before, opener, tie)
    if sort == "duration" and opener == "for" and _went_without(words, amount):
        return "washout"
    if sort == "window" and tie in (None, "of", "from") and _looks_ahead(amount, before, tie):
        amount.direction = "after"
    elif sort == "window" and tie == "of" and "history" in before:
        amount.direction = "before"
    return sort


def _sort_by_bounds(words: Words, amount: Amount, before: list[str], opener: str, tie: str | None) -> Sort:
    folded = words.folded
    if folded[amount.first] == "over" and (folded[amount.first + 1] == "the" or folded[amount.stop] == "period"):
        amount.compare("within", amount.number)
    if amount.aged:
        return "window" if amount.low is None else "elapsed"
    if amount.comparison in ("within", "past"):
        lasting = opener == "for" and (_NEGATIVE.isdisjoint(before) or amount.direction == "after")
        if lasting:
            amount.compare("≥", amount.number)
        return "duration" if lasting else "window"
    if amount.low is not None and amount.comparison in (">", "≥"):
        return _sort_minimum(words, amount, before, opener, tie)
    if amount.low is None:
        return _sort_maximum(words, amount, before, opener, tie)
    if amount.exact and folded[amount.stop] in ("washout", "wash"):
        amount.compare("≥", amount.number)
        return "washout"
    return _sort_plain(words, amount, before, opener, tie)


def _names_a_thing(words: Words, amount: Amount) -> bool:
    """As in "a 6-minute walk" and "the 10-week study"."""
    folded = words.folded
    unit, noun = folded[amount.stop - 1], folded[amount.stop]
    singular = not unit.endswith("s") and (amount.number != 1 or folded[amount.stop - 2] == "-")
    named = noun.isalpha() and noun not in FUNCTION_WORDS and noun not in known.LENGTH_NOUNS and noun != "of"
    return amount.comparison is None and amount.exact and singular and named and folded[amount.first - 1] != "for"


def _is_daily_rate(amount: Amount, before: list[str]) -> bool:
    """As in "1 g of protein in 24 hours"."""
    daily = amount.exact and (amount.number, amount.unit) == (24, "h") and before[-1:] == ["in"]
    return daily and any(map(starts_number, before[-6:]))


def _looks_ahead(amount: Amount, before: list[str], tie: str | None) -> bool:
    """As in "discharge expected within 2 days" and "able to start within a week of randomization"."""
    if amount.comparison == "past":
        return False
    phrase = list(takewhile(lambda word: word not in (",", "or", "and", "(", ")"), reversed(before)))
    if not known.FORESEEING.isdisjoint(phrase[:1]) or ("to", "expected") in pairwise(phrase):
        return True
    if phrase[:3] == ["death", "of", "risk"] or _is_planned(before):
        return True
    if tie is None:
        return not known.EXPECTING.isdisjoint(phrase) or any(
            modal == "will" and verb in ("be", "need", "require") for verb, modal in pairwise(phrase)
        )
    return any(
        verb in known.STARTING and lead_in in ("to", "must", "will", "can") for verb, lead_in in pairwise(phrase)
    )


def _is_planned(before: list[str]) -> bool:
    """As in "planned surgery within 3 months", but not "prior or planned surgery"."""
    for _, first, stop in known.PLANNING.scan([*before, ""]):
        joined = before[first - 1 : first] in (["or"], ["and"], ["/"]) and before[first - 2 : first - 1] != [","]
        also_past = (joined and not known.PAST_TOO.isdisjoint(before[:first])) or before[stop : stop + 1] == ["or"]
        moved_on = not known.PAST_TOO.isdisjoint(before[stop:]) or "," in before[stop:-1]
        if not (also_past or moved_on or before[first - 1 : first] == ["the"]):
            return True
    return False


def _went_without(words: Words, amount: Amount) -> bool:
    """As in "no seizures for 2 years"."""
    if amount.low is None or amount.high is not None or amount.direction == "after" or amount.unit == "min":
        return False
    before = lead(words, amount.first, 12)
    phrase = list(takewhile(lambda word: word not in _PHRASE_STARTS, reversed(before)))[::-1]
    lacking = [
        first for _, first, _ in known.LACKING.scan([*phrase, ""]) if phrase[first - 2 : first] != ["with", "or"]
    ]
    return bool(lacking) and known.KEEPING.isdisjoint(phrase[lacking[-1] :])


def _is_measured(amount: Amount, before: list[str], after: list[str]) -> bool:
    if amount.comparison in ("within", "past"):
        return False
    if amount.unit == "wk" and not known.GESTATION.isdisjoint(before[-4:] + after):
        return after[0] not in ("after", "before", "prior") and "for" not in before[-2:]
    return amount.unit == "min" and not known.TIMED.isdisjoint(before[-8:]) and not amount.exact


def _follows_stopping(before: list[str], following: str) -> bool:
    """The time counts from an end: "discontinued for…", "last dose…", but not "completed 3 months of…"."""
    if following in ("of", "follow", "treatment", "therapy") and not _COMPLETING.isdisjoint(before[-2:]):
        return False
    last_one = any(word == "last" and following in known.TREATMENTS for word, following in pairwise(before))
    return before[-2:] != ["out", "of"] and (last_one or not known.STOPPING.isdisjoint(before))


def _sort_minimum(words: Words, amount: Amount, before: list[str], opener: str, tie: str | None) -> Sort:
    stopped = _follows_stopping(before, words.folded[amount.stop]) or words.folded[amount.stop] in (
        "washout",
        "wash",
        "off",
    )
    if stopped and amount.direction != "after":
        return "washout"
    if tie is None or tie == "of" or (opener in known.LASTING and opener not in ("and", "than", "from")):
        return "duration"
    event = words.folded[amount.reference_first : amount.reference_stop]
    if tie == "elapsed" or not (known.EARLIER | known.STOPPING).isdisjoint(event):
        return "duration" if amount.reference in ("last_dose", "study_end") and tie == "after" else "washout"
    return "washout" if tie in ("since", "from") and not known.TREATMENTS.isdisjoint(event) else "elapsed"


def _sort_maximum(words: Words, amount: Amount, before: list[str], opener: str, tie: str | None) -> Sort:
    """Sort a time that has only an upper bound: "stroke < 3 months" says when, and "cough for < 3 days" how long."""
    if opener in ("in", "during", "over"):
        return "window"
    kept_up = opener == "to" or (opener == "and" and not (known.UNDERTAKING | {"during"}).isdisjoint(before))
    kept_up |= words.folded[amount.first] == "up" and not {"throughout", "contraception"}.isdisjoint(before)
    if opener in ("for", "lasting", "duration") or (kept_up and tie == "after" and amount.high_inclusive):
        return "duration"
    if tie == "of":
        event = words.folded[amount.reference_first : amount.reference_stop]
        dated = amount.reference != "other" or not known.MOMENTS.isdisjoint(event) or opener in known.HAPPENING
        return "window" if dated else "duration"
    to_event = words.folded[amount.stop] == "to" and known.REFERENCES.match(words.folded, amount.stop + 1)[0]
    if tie or to_event or "between" in words.folded[amount.stop : amount.stop + 2]:
        return "window"
    if words.folded[amount.first] == "up" and words.folded[amount.stop] != "postpartum":
        return "duration"
    if not known.STATES.isdisjoint([*before, words.folded[amount.stop]]) or not any(map(str.isalpha, before)):
        return "duration"
    return "window" if not known.EVENTS.isdisjoint(before) or known.ONGOING.isdisjoint(before) else "duration"


def _sort_plain(words: Words, amount: Amount, before: list[str], opener: str, tie: str | None) -> Sort:
    """Sort a time with no comparison, or a range. Where it can only be a minimum, it is made one."""
    tied = tie not in (None, "of")
    stopped = _follows_stopping(before[-8:], words.folded[amount.stop])
    stopped &= amount.direction != "after" or "washout" in before[-3:]
    if amount.exact and before[-1:] == ["with"] and tie in ("of", "before") and amount.reference != "other":
        # "With 30 days of enrolment" has lost half a word.
        return "window"
    if amount.exact and (stopped or tie in ("since", "elapsed")):
        amount.compare("≥", amount.number)
        return "washout"
    if opener == "during" and amount.direction == "after" and "period" in before[-2:]:
        return "duration"
    if (opener in ("in", "during", "over") and tied) or (opener in ("in", "recent") and tie is None):
        return "window"
    if amount.exact and tie is None and before[-1:] == ["("] and not {"recent", "recently"}.isdisjoint(before):
        return "window"
    if amount.exact and (opener == "for" or (opener == "since" and tie is None)):
        amount.compare("≥", amount.number)
        return "duration"
    if amount.exact and tie in ("before", "around") and (opener in known.OPENING or opener not in known.LASTING):
        return (
            "window" if known.UNDERTAKING.isdisjoint(before) else "duration" if opener in known.OPENING else "elapsed"
        )
    if amount.low == 0 and tied:
        return "window"
    if amount.exact and tie == "after" and _foresees_an_event(before):
        return "window"
    return "elapsed" if tied and opener != "for" and not (amount.exact and opener in known.LASTING) else "duration"


def _foresees_an_event(before: list[str]) -> bool:
    """As in "planned receipt of a vaccine through 30 days after the last dose", which nobody has to keep up."""
    return not known.FORESEEING.isdisjoint(before) and known.KEPT_UP.isdisjoint(before)
