"""Telling a minus sign from a hyphen, a bullet and the dash of a range."""

from eligo.meaning.quantities.numbers import is_digits, read_number, starts_number
from eligo.meaning.quantities.units import read_unit
from eligo.meaning.vocabulary import numbers as known
from eligo.meaning.vocabulary.time import AGE_WORDS
from eligo.meaning.vocabulary.units import DAYS
from eligo.meaning.words import Words

_SIGNED_UNITS = ("{SD}", "[diop]")
_REACH = 12


def signed_measure(words: Words, index: int) -> bool:
    """A measure that runs below zero is named shortly before `index`."""
    return any(known.SIGNED.match(words.folded, at)[0] for at in range(max(0, index - _REACH), index))


def is_tolerance(words: Words, index: int) -> bool:
    """The number at `index` follows "±", however that is written."""
    signed = words.folded[index - 1] in ("±", "-", "minus")
    return signed and any(
        known.PLUS_OR_MINUS.match(words.folded, at)[1] == index for at in range(max(0, index - 3), index)
    )


def read_sign(words: Words, index: int, *, expected: bool) -> int | None:
    """1 or -1 if the word at `index` is the sign of a number, 0 if it is not, and None if there is no telling.

    A number is `expected` after a comparison, and as the second end of a range.
    """
    folded = words.folded
    sign = known.SIGNS.get(folded[index], 0)
    number, stop = read_number(words, index + 1) if sign else (None, index)
    if number is None or is_tolerance(words, index + 1):
        return 0
    if folded[index] == "-":
        return _read_dash(words, index, stop, expected=expected)
    if folded[index] == "minus" or (expected and (sign < 0 or is_digits(folded[index + 1]))):
        return sign
    return sign if folded[index - 1] == "of" or _signs_other_end(words, stop) else 0


def _read_dash(words: Words, index: int, stop: int, *, expected: bool) -> int | None:
    before, unit = words.folded[index - 1], read_unit(words, stop)[0]
    touches, hangs = words.glued(index + 1), words.glued(index) and before not in ("(", "[", "-", "~")
    if not expected and (starts_number(before) or (hangs and before not in (":", "of", "score"))):
        return 0
    if words.written[index] == "−" or (touches and unit in _SIGNED_UNITS) or _signs_other_end(words, stop):
        return -1
    if (unit in DAYS and words.written[stop] != "D") or not AGE_WORDS.isdisjoint(words.before(index, 4)):
        # No age or time is negative, but ">-" may be all that is left of "≥".
        return None if before in ("<", ">") else 0
    # The measure comes after the number in "-2.5 < T-score".
    named = signed_measure(words, stop + 3 if words.folded[stop] in ("<", "≤") else index)
    if named and (expected or touches or before.isalpha()):
        return -1
    if (before == ":" and not touches) or (hangs and before in ("over", "under", "score")):
        return 0
    if expected or before in ("of", "is"):
        return None if hangs and not touches else -1
    return None if touches and (before.isalpha() or before in (":", "(")) else 0


def _signs_other_end(words: Words, index: int) -> bool:
    """A range goes on from `index` to a number with a sign, as in "-6 to +2"."""
    end = read_unit(words, index)[1]
    at = end + 1 if words.folded[end] == "-" else known.RANGE_SIGNS.match(words.folded, end)[1]
    doubled = words.folded[end : end + 2] == ["-", "-"] and not words.glued(index - 1)
    return at > end and words.folded[at] in known.SIGNS and starts_number(words.folded[at + 1]) and not doubled
