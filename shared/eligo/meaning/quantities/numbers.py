"""One number, however it is written."""

from eligo.core.regexes import regex
from eligo.meaning.quantities.units import read_limit, read_unit
from eligo.meaning.vocabulary import numbers as known
from eligo.meaning.words import Words

_LONGEST = 20
_THOUSANDS = regex(r"[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?")
_DOTTED_THOUSANDS = regex(r"[1-9]\d{0,2}(?:\.\d{3})+")
_DECIMAL = regex(r"\d+(?:\.\d+|,\d{1,3})?")
_GROUP = regex(r"[0-9]{3}")
_FLATTENED_POWER = regex(r"10([2-9]|1[0-2])")
_SMALL_FRACTIONS = {("1", "2"), ("1", "3"), ("2", "3"), ("1", "4"), ("3", "4")}
_SCALES = ("hundred", "thousand", "million", "billion")
_ARTICLES = ("a", "an")
SPELLED = frozenset({*known.NUMBER_WORDS, *known.FRACTIONS, *known.TIMES_WORDS, "hundred"})


def is_digits(word: str) -> bool:
    return "0" <= word < ":"  # The character after "9".


def starts_number(word: str) -> bool:
    return is_digits(word) or word in SPELLED


def read_number(words: Words, index: int) -> tuple[float | None, int]:
    """The number at `index` without its sign, and the index after it."""
    folded = words.folded
    if not starts_number(folded[index]) and folded[index] not in (".", *_ARTICLES):
        return None, index
    number, stop = _read_fraction(words, index)
    if number is not None:
        # As in "half a year" and "a quarter of a mile".
        article = stop + (folded[stop] in ("of", "-"))
        return round(number, 6), article + 1 if folded[article] in _ARTICLES else stop
    if folded[index] == "." and is_digits(folded[index + 1]) and words.glued(index + 1) and folded[index + 1].isdigit():
        return float(f"0.{folded[index + 1]}"), index + 2
    number, stop = _read_digits(words, index) if is_digits(folded[index]) else _read_spelled(folded, index)
    if number is None:
        return None, index
    # "18 (eighteen)" and "ten (10)" say it twice.
    if folded[stop] == "(":
        again, after = _read_digits(words, stop + 1) if is_digits(folded[stop + 1]) else _read_spelled(folded, stop + 1)
        stop = after + 1 if again == number and folded[after] == ")" else stop
    return _add_fraction(words, number, stop) if number and number.is_integer() else (number, stop)


def _small_number(word: str) -> float | None:
    return int(word) if is_digits(word) and word.isdigit() and len(word) < 4 else known.NUMBER_WORDS.get(word)


def _read_fraction(words: Words, index: int) -> tuple[float | None, int]:
    """As in "½", "3/4", "half" and "two-thirds"."""
    folded = words.folded
    word = folded[index]
    if word in known.FRACTIONS:
        return known.FRACTIONS[word], index + 1
    if folded[index + 1] == "/" and (word, folded[index + 2]) in _SMALL_FRACTIONS:
        dated = folded[index + 3] == "/" and is_digits(folded[index + 4])
        return (None, index) if dated else (int(word) / int(folded[index + 2]), index + 3)
    at = index + 1 + (folded[index + 1] == "-")
    parts = known.DENOMINATORS.get(folded[at])
    taken = 1.0 if word in _ARTICLES else known.NUMBER_WORDS.get(word)
    if not parts or not taken or taken >= parts or (taken > 1) != folded[at].endswith("s"):
        return None, index
    # "One half-life" and "one third molar" count things.
    following = folded[at + 1 + (folded[at + 1] == "-")]
    counts = following == "life" or (folded[at] in ("third", "fourth") and at == index + 1 and following.isalpha())
    if counts and following not in ("of", "the") and not read_unit(words, at + 1)[0] and following != "times":
        return None, index
    return taken / parts, at + 1


def _add_fraction(words: Words, whole: float, index: int) -> tuple[float, int]:
    """As in "1 1/2", "1-1/2" and "one and one-half"."""
    folded = words.folded
    at = words.skip(index, frozenset({"-", "and", "&"}), 3)
    fraction, stop = _read_fraction(words, at)
    if fraction is None or (folded[at] == "half" and "and" not in folded[index:at]):
        # As in "5 half-lives".
        return whole, index
    if at > index and is_digits(folded[at]) and whole < int(folded[at]) and read_limit(words, stop)[0] is None:
        # "2-3/4" is a range of marks out of four, unless it has a unit.
        return (round(whole + fraction, 6), stop) if read_unit(words, stop)[0] else (whole, index)
    return round(whole + fraction, 6), stop


def _read_spelled(folded: list[str], index: int) -> tuple[float | None, int]:
    """As in "one hundred and twenty" and "two point five"."""
    number, stop = _read_cardinal(folded, index, _SCALES)
    if number is None or folded[stop] != "point":
        return number, stop
    decimals, at = "", stop + 1
    while len(decimals) < _LONGEST and (more := _read_cardinal(folded, at, ()))[0] is not None:
        decimals, at = f"{decimals}{more[0]:.0f}", more[1]
    return (float(f"{number:.0f}.{decimals}"), at) if decimals else (number, stop)


def _read_cardinal(folded: list[str], index: int, scales: tuple[str, ...]) -> tuple[float | None, int]:
    """A whole number in words, which may use the `scales`."""
    number, stop = known.NUMBER_WORDS.get(folded[index]), index + 1
    if scales and (folded[index] == "hundred" or (folded[index] == "a" and folded[stop] in scales)):
        number, stop = 1.0, index + (folded[index] == "a")
    if number is None:
        return None, index
    at = stop + (folded[stop] == "-")
    if number >= 20 and 0 < known.NUMBER_WORDS.get(folded[at], 0) < 10:
        number, stop = number + known.NUMBER_WORDS[folded[at]], at + 1
    for rank, scale in enumerate(scales):
        at = stop + (folded[stop] == "-")
        if folded[at] != scale:
            continue
        number, stop = number * known.MAGNITUDES[scale], at + 1
        at = stop + (folded[stop] in ("-", ","))
        at += folded[at] == "and"
        rest, after = _read_cardinal(folded, at + (folded[at] == "-"), scales[:rank])
        # The "and" of "between one hundred and two hundred" parts two numbers.
        ranged = folded[index - 1] == "between" and folded[after] in _SCALES
        if rest and folded[after] != scale and not ranged and folded[after + 1] not in known.DENOMINATORS:
            number, stop = number + rest, after
    return number, stop


def _read_digits(words: Words, index: int) -> tuple[float | None, int]:
    folded = words.folded
    word, stop = folded[index], index + 1
    if len(word) > _LONGEST:
        return None, index
    if word == "10" and folded[stop] in ("^", "e"):
        power, after = _read_power(words, index)
        if power:
            return power, after
    if word.isdigit():
        point = folded[stop] == "·" and words.glued(stop) and words.glued(stop + 1)
        if point and is_digits(folded[stop + 1]) and folded[stop + 1].isdigit() and folded[stop + 1][:2] != "10":
            return float(f"{word}.{folded[stop + 1]}"), stop + 2
        while len(word) < _LONGEST and (group := _spaced_group(folded, word, stop)):
            word, stop = word + folded[group], group + 1
        return float(word), stop
    if _THOUSANDS.fullmatch(word):
        return float(word.replace(",", "")), stop
    if _DOTTED_THOUSANDS.fullmatch(word) and (word.endswith("000") or _counts_cells(words, stop)):
        return float(word.replace(".", "")), stop
    if word.endswith(",00") and _counts_cells(words, stop):
        return None, index
    return (float(word.replace(",", ".")), stop) if _DECIMAL.fullmatch(word) else (None, index)


def _counts_cells(words: Words, index: int) -> bool:
    return read_unit(words, index)[0] in ("/uL", "mm3")


def _spaced_group(folded: list[str], before: str, index: int) -> int | None:
    """Where the next three digits of "100 000" or "100, 000" are."""
    if folded[index : index + 2] == [",", "000"] or (folded[index] == "'" and _GROUP.fullmatch(folded[index + 1])):
        return index + 1
    word = folded[index]
    round_group = word.endswith("00") or word.startswith("0")
    return index if _GROUP.fullmatch(word) and round_group and before != "0" else None


def _read_power(words: Words, index: int) -> tuple[float | None, int]:
    """As in "10^9", "10E9", "10(9)", "10 9", and "109" where the superscript was lost."""
    folded = words.folded
    if flattened := _FLATTENED_POWER.fullmatch(folded[index]):
        return 10.0 ** int(flattened[1]), index + 1
    if folded[index] in ("1000", "1,000"):
        return 1000.0, index + 1
    if folded[index] != "10":
        return None, index
    at = words.skip(index + 1, frozenset({"^", "*", "e", "(", "[", "+", "-", "exp", "ˆ", "~"}), 3)
    exponent = _small_number(folded[at])
    if exponent is None or exponent > 15:
        return None, index
    bracketed = folded[at - 1] in ("(", "[") and folded[at + 1] in (")", "]")
    sign = -1 if folded[at - 1] == "-" and folded[at - 2] != "10" else 1
    return 10.0 ** (sign * exponent), at + 1 + bracketed


def read_multiplier(words: Words, index: int) -> tuple[float, int]:
    """The factor at `index` ("x 10^9", "million"), or 1."""
    folded = words.folded
    word = folded[index]
    if word in known.MAGNITUDES:
        return known.MAGNITUDES[word], index + 1
    at = index + (word == "(")
    signed = folded[at] in ("x", "*", "·", "times")
    if signed or (word[:2] == "10" and (folded[index + 1] in ("^", "/", "e"))):
        power, stop = _read_power(words, at + signed)
        if power:
            return power, stop
    at = index + 1 + (folded[index + 1] in ("+", "-"))
    if word == "e" and words.glued(index) and (exponent := _small_number(folded[at])) and exponent < 16:
        return 10.0 ** (-exponent if folded[at - 1] == "-" else exponent), at + 1
    return 1.0, index
