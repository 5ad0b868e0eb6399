"""Levels on ordinal scales: "stage IIIC or IV", "≥ grade 2", "Child-Pugh B or C"."""

import re
from typing import NamedTuple

from eligo.meaning.quantities.amount import Amount
from eligo.meaning.quantities.units import read_unit
from eligo.meaning.vocabulary import scales
from eligo.meaning.vocabulary.numbers import COMPARISONS, MIRRORED, NUMBER_WORDS, TRAILING_COMPARISONS, Comparison
from eligo.meaning.words import Words

_ROMAN = re.compile(r"(iv|vi|v|i{1,3}|[ⅰ-ⅴ])([a-e]?)")
_LISTED = re.compile(r"\d(?:,\d){1,9}")
_LETTERS = "ABCD"
_JOINS = frozenset({",", "or", "and", "/", "&"})
_SPANS = frozenset({"-", "to", "~", "through"})
_UNITS = (None, "{score}")
_LONGEST_LEAD = 20
_MOST_LEVELS = 16


class _Level(NamedTuple):
    number: int
    letter: str = ""


def read_levels(words: Words, first: int) -> list[Amount]:
    """The levels that the scale or comparison at `first` leads up to: one amount for each unbroken run of them."""
    scale, comparison, index = _read_lead(words, first)
    if scale is None:
        return _read_before_scale(words, first, comparison, index)
    between = "between" in words.folded[first:index]
    if scale == "stage" and words.glued(index + 1) and words.folded[index] in scales.PREFIXES:
        scale, index = scales.PREFIXES[words.folded[index]], index + 1
    levels, stop = _read_list(words, index, between=between)
    if not levels:
        return _read_classes(words, first, index, scale, comparison)
    if read_unit(words, stop)[0] not in _UNITS or words.folded[stop] == "th":
        return []
    return _amounts(words, first, stop, scale, comparison, levels)


def _read_lead(words: Words, first: int) -> tuple[str | None, Comparison | None, int]:
    folded = words.folded
    scale: str | None = None
    comparison: Comparison | None = None
    index = first
    while index < first + _LONGEST_LEAD:
        named, stop = scales.SCALES.match(folded, index)
        if named:
            scale = named if scale is None or named not in scales.GENERIC_SCALES else scale
        else:
            compared, stop = COMPARISONS.match(folded, index)
            if compared in ("<", "≤", ">", "≥"):
                comparison = compared
            elif compared is None or compared == "past":
                lettered = words.written[index] == "A" and scale in scales.LETTERED_SCALES
                if lettered or folded[index] not in scales.SCALE_FILLERS or (folded[index] == "," and not scale):
                    break
                stop = index + 1
        index = stop
    return scale, comparison, index


def _read_before_scale(words: Words, first: int, comparison: Comparison | None, index: int) -> list[Amount]:
    """As in "≤ 1 grade", "III-IV stage"."""
    levels, stop = _read_list(words, index, between=False)
    scale, after = scales.SCALES.match(words.folded, stop)
    if not levels or scale is None or words.folded[stop].endswith("s") or _read_level(words, after)[0]:
        return []
    roman = not words.folded[index].isdigit() and words.folded[index] not in NUMBER_WORDS
    return _amounts(words, first, after, scale, comparison, levels) if roman or words.folded[index].isdigit() else []


def _read_level(words: Words, index: int) -> tuple[_Level | None, int]:
    folded = words.folded
    word, stop = folded[index], index + 1
    if roman := _ROMAN.fullmatch(word):
        number, letter = scales.ROMAN[roman[1]], roman[2]
    elif word.isascii() and word.isdigit() and len(word) < 3:
        number, letter = int(word), ""
    elif word in NUMBER_WORDS:
        number, letter = int(NUMBER_WORDS[word]), ""
    else:
        return None, index
    if not letter and _is_letter(words, stop) and (words.glued(stop) or words.written[stop].isupper()):
        letter, stop = folded[stop], stop + 1
    if letter and folded[stop] in ("1", "2", "3") and words.glued(stop):
        letter, stop = letter + folded[stop], stop + 1
    if number > scales.HIGHEST_LEVEL or (folded[stop] == "." and folded[stop + 1] in ("e", "v")):
        return None, index
    return _Level(number, letter.upper()), stop


def _is_letter(words: Words, index: int) -> bool:
    return words.folded[index] in ("a", "b", "c", "d") and words.folded[index + 2] not in ("cell", "cells")


def _read_list(words: Words, index: int, *, between: bool) -> tuple[list[_Level], int]:
    folded = words.folded
    levels: list[_Level] = []
    stop, spanning = index, False
    prefix = folded[index - 1] if words.glued(index) and folded[index - 1] in scales.PREFIXES else None
    while len(levels) < _MOST_LEVELS:
        level, after = _read_level(words, index)
        if _LISTED.fullmatch(folded[index]):
            levels += [_Level(int(digit)) for digit in folded[index].split(",")]
            after = index + 1
        else:
            if level is None and levels and levels[-1].letter and _is_letter(words, index):
                lone = words.written[index].isupper() or words.glued(index)
                level, after = (_Level(levels[-1].number, folded[index].upper()), index + 1) if lone else (None, index)
            if level is None or (levels and (level < levels[-1] or read_unit(words, after)[0] not in _UNITS)):
                break
            levels += _between(levels[-1], level) if spanning else [level]
        stop = after
        index = words.skip(stop, _JOINS | _SPANS, 3)
        if index == stop:
            break
        spanning = between or folded[stop] in _SPANS
        index = scales.SCALES.match(folded, index)[1]
        index += folded[index] == prefix
    return levels, stop


def _between(start: _Level, end: _Level) -> list[_Level]:
    """The levels after `start` up to `end`. Sub-stages are taken to run from A to C."""
    later = [letter for letter in _LETTERS[:3] if start.letter and letter > start.letter]
    earlier = [letter for letter in _LETTERS if letter < end.letter[:1]]
    if start.number == end.number:
        return [*(_Level(end.number, letter) for letter in later if letter in earlier), end]
    return [
        *(_Level(start.number, letter) for letter in later),
        *(_Level(number) for number in range(start.number + 1, end.number)),
        *(_Level(end.number, letter) for letter in earlier),
        end,
    ]


def _compared(words: Words, first: int, stop: int, comparison: Comparison | None) -> tuple[Comparison | None, int]:
    """The comparison before or after the levels, and where they end. A better level is a lower one."""
    if comparison is None:
        comparison, stop = TRAILING_COMPARISONS.match(words.folded, stop)
    return MIRRORED.get(comparison) if "better" in words.folded[first:stop] else comparison, stop


def _amounts(
    words: Words, first: int, stop: int, scale: str, comparison: Comparison | None, levels: list[_Level]
) -> list[Amount]:
    comparison, stop = _compared(words, first, stop, comparison)
    runs = [[levels[0]]]
    for level in levels[1:]:
        if level.number - runs[-1][-1].number > 1 and comparison is None:
            runs.append([])
        runs[-1].append(level)
    amounts: list[Amount] = []
    for run in runs:
        amount = Amount(first, stop, sort="level", scale=scale, follows=amounts[-1] if amounts else None)
        amount.compare(comparison, float(run[0].number), float(run[-1].number))
        if any(level.letter for level in run):
            admitted = _admitted(run, comparison)
            amount.levels = tuple(_name(level, scale) for level in admitted)
            # "Above IIIA" still admits part of stage III.
            if comparison == ">" and admitted and admitted[0].number == run[0].number:
                amount.low_inclusive = True
            if comparison == "<" and admitted and admitted[-1].number == run[-1].number:
                amount.high_inclusive = True
        amounts.append(amount)
    return amounts


def _admitted(run: list[_Level], comparison: Comparison | None) -> list[_Level]:
    if comparison in (">", "≥"):
        above = _between(run[0], _Level(max(4, run[0].number) + 1))[:-1]
        return [run[0], *above] if comparison == "≥" else above
    if comparison in ("<", "≤"):
        below = _between(_Level(0), run[-1])
        return below if comparison == "≤" else below[:-1]
    return run


def _name(level: _Level, scale: str) -> str:
    return f"{scales.NUMERALS[level.number] if scale == 'stage' else level.number}{level.letter}"


def _read_classes(words: Words, first: int, index: int, scale: str, comparison: Comparison | None) -> list[Amount]:
    """Classes that have a letter and no number."""
    letters: list[str] = []
    stop = index
    while scale in scales.LETTERED_SCALES and words.written[index].isupper() and _is_letter(words, index):
        letter = words.written[index]
        if letters and letter <= letters[-1]:
            break
        spanning = letters and words.folded[stop] in _SPANS
        letters += [other for other in _LETTERS if letters[-1] < other <= letter] if spanning else [letter]
        stop = index + 1
        index = scales.SCALES.match(words.folded, words.skip(stop, _JOINS | _SPANS, 2))[1]
    if not letters:
        return []
    comparison, stop = _compared(words, first, stop, comparison)
    known = _LETTERS[:3] if scale in ("Child-Pugh", "Binet") else _LETTERS
    beyond = {
        ">": [letter for letter in known if letter > letters[0]],
        "≥": [letter for letter in known if letter >= letters[0]],
        "<": [letter for letter in known if letter < letters[-1]],
        "≤": [letter for letter in known if letter <= letters[-1]],
    }
    return [Amount(first, stop, sort="class", scale=scale, levels=tuple(beyond.get(comparison or "", letters)))]
