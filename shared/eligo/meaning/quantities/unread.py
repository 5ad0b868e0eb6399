"""A number is read whole or not at all. This finds the garbled ones, and those that no amount took."""

import re
from collections.abc import Sequence
from itertools import pairwise

from eligo.meaning.quantities.amount import Amount
from eligo.meaning.quantities.numbers import is_digits, read_number, starts_number
from eligo.meaning.quantities.ranges import in_name
from eligo.meaning.quantities.signs import is_tolerance, read_sign
from eligo.meaning.quantities.units import read_limit, read_unit
from eligo.meaning.vocabulary import numbers as known
from eligo.meaning.vocabulary.time import AGE_WORDS
from eligo.meaning.vocabulary.units import DAYS, UNITS
from eligo.meaning.words import Words

_GARBLED_END = re.compile(
    r"""
      [.,]{2,}\d | \ \.\d                            # 1..8, 1 .8
    | (?![xXeEmMwW])[A-Za-z]\d | [OoIl]+[.,]?\d       # 1S0, 1OO,000
    | [.,]?(?:[Oo]+|[OoIl]{2,}|I)(?![A-Za-z])         # 45O, 2.O
    | -[Ol](?![\w-])                                  # 0-l
    | '\ ?\d\d?(?!\d)                                 # 6' 3"
    """,
    re.VERBOSE,
)
_GARBLED_START = re.compile(r" ?(?:[Ool]+[.,]?|O-|I[.,]|I(?=0))\d")
_CODE = re.compile(r"\d[A-HJ-NP-Z]\d|[A-HJ-NP-Z]\d[A-Z]")
_DIGIT_LIKE = re.compile(r"[\d.,'OoIl]+")
_LOST_SIGNS = ("?", "\ufffd")
_TO_OTHER_END = frozenset({"-", "~", "to", "and", "or", "through", "+", "minus"})


def whole_amounts(words: Words, amounts: list[Amount]) -> list[Amount]:
    """The amounts that hold no piece of a garbled number, and are not the sound end of a garbled range."""
    garbled = _garbled(words) if amounts else set()
    for amount, following in pairwise(amounts):
        if _is_split(words, amount, following):
            garbled.update(range(amount.stop - 1, following.first + 1))
    for amount in amounts:
        if _is_cut_short(words, amount, garbled):
            garbled.update(range(amount.stop - 1, amount.stop + 2))
    return [amount for amount in amounts if not _is_partial(words, amount, garbled)]


def unread_numbers(words: Words, amounts: Sequence[Amount]) -> list[int]:
    """The numbers that no amount took, though they are garbled or stand beside a comparison or a unit."""
    taken = {index for amount in amounts for index in range(amount.first, amount.stop)}
    left = [at for at, word in enumerate(words.folded) if starts_number(word) and at not in taken]
    garbled = _garbled(words) if left else set()
    return [index for index in left if _looks_like_bound(words, index, garbled)]


def _looks_like_bound(words: Words, index: int, garbled: set[int]) -> bool:
    folded = words.folded
    stop = max(index + 1, read_number(words, index)[1])
    unit, after = read_unit(words, stop)
    if unit == "{half_lives}" or folded[index] in ("half", "once") or is_tolerance(words, index):
        return False
    first = index - (folded[index - 1] in known.SIGNS)
    while index - first < 2 and words.glued(first) and _DIGIT_LIKE.fullmatch(words.written[first - 1]):
        first -= 1
    if _compared(words, first) or _compared(words, index) or folded[index - 1] in _LOST_SIGNS:
        return folded[stop] not in known.MONTHS
    coded = _CODE.search(_text(words, max(0, index - 2), index + 3))
    if coded or folded[index - 1] in known.NAMING or (index not in garbled and in_name(words, index)):
        return False
    if read_sign(words, index - 1, expected=False) == -1:
        return True
    if index in garbled:
        # Section numbers and dates are no numbers either, but they have no unit.
        return bool(unit) or read_number(words, index)[0] is not None
    # The length of "a 6-minute walk" is part of a name.
    naming = folded[after].isalpha() and folded[after] not in known.FUNCTION_WORDS and folded[after - 1][-1] != "s"
    trailing = known.TRAILING_COMPARISONS.match(folded, after)[0] and folded[after] in ("or", "and")
    return bool(trailing or folded[after] in ("<", "≤") or read_limit(words, stop)[0] or (unit and not naming))


def _text(words: Words, first: int, stop: int) -> str:
    return "".join(words.written[at] if words.glued(at) else f" {words.written[at]}" for at in range(first, stop))


def _garbled(words: Words) -> set[int]:
    """The words of numbers that have letters for digits, or too many separators."""
    garbled: set[int] = set()
    for index, word in enumerate(words.folded):
        if is_digits(word) and index not in garbled and _is_garbled(words, index):
            first, stop = index, index + 1
            while words.glued(first) and first - 1 not in garbled and _DIGIT_LIKE.fullmatch(words.written[first - 1]):
                first -= 1
            while _goes_on(words, stop):
                stop += 1
            garbled.update(range(first, stop))
    return garbled


def _goes_on(words: Words, index: int) -> bool:
    """The word at `index` is still part of the garbled number before it."""
    word = words.written[index]
    if words.glued(index):
        between_digits = len(word) == 1 and word.isalpha() and is_digits(words.folded[index + 1])
        return between_digits or bool(_DIGIT_LIKE.fullmatch(word))
    return word == "." or (words.folded[index - 1] == "'" and is_digits(word))


def _is_garbled(words: Words, index: int) -> bool:
    folded = words.folded
    if words.glued(index):
        first = max(0, index - 1 - (folded[index - 1] in (".", ",", "-")))
        opens = not (words.glued(first) and folded[first - 1].isalnum()) and folded[first : index + 1] != ["o", "2"]
        if opens and _GARBLED_START.match(_text(words, first, index + 1)):
            return True
        if in_name(words, index) and (folded[index - 1].isalpha() or not is_digits(folded[index - 2])):
            return False
    if not folded[index].isdigit() and read_number(words, index)[0] is None:
        # "0,1,2" is a list of levels.
        return any(len(part) > 1 for part in folded[index].split(","))
    if not words.glued(index + 1) and folded[index + 1] != ".":
        return False
    unit, after = read_unit(words, index + 1)
    if unit is None:
        # As in "1Omg".
        at = index + 1 + (folded[index + 1] in (".", ","))
        letters = folded[at] if words.glued(at) and folded[at] != "of" else ""
        before_unit = letters[:1] == "o" and UNITS.match([letters.lstrip("o"), ""], 0)[0]
    else:
        # As in "1l years".
        before_unit = words.written[index + 1] == "l" and after == index + 2 and read_unit(words, after)[0]
    degrees = unit in ("Cel", "[degF]")
    return not degrees and bool(before_unit or _GARBLED_END.match(_text(words, index + 1, index + 4)))


def _is_cut_short(words: Words, amount: Amount, garbled: set[int]) -> bool:
    """The rest of the number could not be read: "1.5 x 10/L", "11/2", "9_5"."""
    if amount.sort != "nothing" or amount.unit or not starts_number(words.folded[amount.stop - 1]):
        return False
    sign, rest = words.folded[amount.stop : amount.stop + 2]
    over = sign == "/" and rest in ("2", "3", "4") and (amount.number > 4 or not amount.number.is_integer())
    # A ratio of "3:1" is 3.
    parted = sign in ("_", ";", ":") and words.glued(amount.stop + 1) and is_digits(rest) and sign + rest != ":1"
    power = sign in ("x", "*") and (rest.startswith("10") or amount.stop + 1 in garbled)
    return over or parted or power or sign == "^"


def _is_split(words: Words, amount: Amount, following: Amount) -> bool:
    """A space has parted one number, as in "< 0. 6" and "> 1 5 mg/dL"."""
    folded = words.folded
    gap = folded[amount.stop : following.first]
    if gap not in ([], ["."], [","]) or not starts_number(folded[following.first]) or amount.sort != "nothing":
        return False
    last = folded[amount.stop - 1]
    bounded = amount.comparison or not amount.exact or not AGE_WORDS.isdisjoint(words.before(amount.first, 1))
    # "7.5 10.0%" has lost its dash.
    ranged = not gap and "." in last and following.exact and following.number > amount.number
    if not gap and is_digits(last) and folded[following.first].startswith("00"):
        return True
    if amount.unit or not (ranged or (bounded and starts_number(last) and last.isalnum())):
        return False
    if last == "0" and folded[following.first + 1] not in (".", ")"):
        return True
    # "At least 2 24-hour samples" and "≥ 2, 24 hour urine" are two numbers.
    timed = following.unit in DAYS and (gap == [","] or not folded[following.first + 1].endswith("s"))
    hyphen = folded[following.first + 1] == "-" and folded[following.first + 2].isalpha()
    return bool(following.unit or following.limit or following.multiplier != 1) and not (timed or hyphen)


def _is_partial(words: Words, amount: Amount, garbled: set[int]) -> bool:
    folded = words.folded
    if not garbled.isdisjoint(range(amount.first, amount.stop)):
        return True
    if amount.comparison not in (None, "=", "between") and not starts_number(folded[amount.first]):
        return False
    sign = amount.first - 1
    if folded[sign] == "-" and read_sign(words, sign, expected=_compared(words, sign)) is None:
        return True
    if not amount.exact:
        return False
    if (folded[sign] in _LOST_SIGNS and not words.glued(sign)) or (
        folded[amount.stop] in _LOST_SIGNS and is_digits(folded[amount.stop + 1])
    ):
        return True
    if folded[sign] in ("x", "*") and sign - 1 in garbled:
        return True
    after = words.skip(amount.stop, _TO_OTHER_END, 2)
    before = amount.first - 1 - (folded[amount.first - 2] in _TO_OTHER_END)
    # A unit may stand between the first end and the dash.
    first_end = folded[before] in _TO_OTHER_END and not garbled.isdisjoint((before - 1, before - 2))
    return first_end or (after > amount.stop and after in garbled)


def _compared(words: Words, index: int) -> bool:
    """A comparison ends just before `index`."""
    return any(known.COMPARISONS.match(words.folded, at)[1] == index for at in range(max(0, index - 6), index))
