"""Numeral, Symbol and Unit: the three types that Luo et al. added to those of the UMLS."""

import re
from collections.abc import Iterable

from eligo.core.regexes import regex
from eligo.lexicon.preference_rules import RULES
from eligo.lexicon.semantic_types import NUMERAL, SYMBOL, UNIT
from eligo.lexicon.words import Word, split_words


def _any_of(phrases: Iterable[str]) -> str:
    longest_first = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    return "(?:" + "|".join(re.escape(phrase) for phrase in longest_first) + ")"


def _first_words(*phrases: str) -> frozenset[str]:
    return frozenset(split_words(phrase)[0].form for phrase in phrases)


_LISTS = RULES.quantities
_WORD_END = r"(?![^\W\d_])"
_SIGN = r"[<>=≤≥≦≧⩽⩾≠±+＜＞＝]"
_MEASURE = _any_of(_LISTS["units"] + _LISTS["units_after_a_number"])
_POWER = r"(?:\^?[23](?!\d)|[²³])?"
_PER = rf"(?: ?/ ?| per )(?:\d[\d.,]{{0,6}} ?)?(?:{_MEASURE}|{_any_of(_LISTS['denominators'])}){_POWER}{_WORD_END}"

_SYMBOL = regex(
    rf"\+ ?/ ?-|{_SIGN}(?: ?(?:/|or)? ?{_SIGN})?(?: or equal to\b)?|{_any_of(_LISTS['comparisons'])}{_WORD_END}",
    re.IGNORECASE,
)
_TIMES_A_POWER_OF_TEN = r" ?[x×*] ?10(?:\^|\*\*?|[eE])?(?:\d\d?|[³⁶⁹]|¹²)"
_NUMBER = regex(rf"\d+(?:[.,]\d+)*(?: 000\b)*(?:{_TIMES_A_POWER_OF_TEN})?(?:(?:st|nd|rd|th)\b)?")
_ROMAN = regex(r"(?:I{1,3}|IV|VI{0,3}|IX)[A-Ca-c]?\b")
_UNIT = regex(rf"(?:%|{_MEASURE}{_POWER}{_WORD_END}|{_PER})(?:{_PER}){{0,3}}", re.IGNORECASE)

_NUMBER_WORDS = _first_words(*_LISTS["numbers"])
_SYMBOL_STARTS = _first_words(*_LISTS["comparisons"], *_SIGN[1:-1])
_UNIT_STARTS = _first_words(*_LISTS["units"], "%")
_UNIT_STARTS_AFTER_A_NUMBER = (
    _first_words(*_LISTS["units_after_a_number"], "/", "m²", "mm³", "cm²", "cm³") | _UNIT_STARTS
)
_ALL_STARTS = _NUMBER_WORDS | _SYMBOL_STARTS | _UNIT_STARTS_AFTER_A_NUMBER


def quantity_at(text: str, word: Word, after_number: bool) -> tuple[str, int] | None:
    """The type and the end of the numeral, symbol or unit that starts at a word."""
    start, form = word.start, word.form
    if form not in _ALL_STARTS and form.isalpha():
        return None
    if form in _NUMBER_WORDS:
        return NUMERAL, word.end
    if form[0].isdecimal() and (found := _NUMBER.match(text, start)):
        return NUMERAL, found.end()
    if form in _SYMBOL_STARTS and (found := _SYMBOL.match(text, start)):
        return SYMBOL, found.end()
    if form in (_UNIT_STARTS_AFTER_A_NUMBER if after_number else _UNIT_STARTS) and (found := _UNIT.match(text, start)):
        return UNIT, found.end()
    return None


def roman_numeral_at(text: str, word: Word) -> bool:
    return bool(_ROMAN.fullmatch(text, word.start, word.end))
