"""What the grammar makes of a text, in short."""

from eligo.meaning.quantities.amount import VALUES
from eligo.meaning.quantities.sorting import read_amounts
from eligo.meaning.quantities.unread import unread_numbers
from eligo.meaning.words import Words


def words_of(text):
    return Words.of(text, 0, len(text))


def amounts(text, topic=()):
    return read_amounts(words_of(text), frozenset(topic))


def interval(amount, factor=1):
    low, high = ("" if end is None else f"{end * factor:g}" for end in (amount.low, amount.high))
    return f"{'[' if amount.low_inclusive else '('}{low},{high}{']' if amount.high_inclusive else ')'}"


def bounds(text, sorts=None):
    found = [amount for amount in amounts(text) if sorts is None or amount.sort in sorts]
    return "; ".join(f"{interval(amount)} {amount.limit or amount.unit or ''}".strip() for amount in found)


def values(text):
    return bounds(text, VALUES)


def unread(text):
    words = words_of(text)
    return [words.folded[index] for index in unread_numbers(words, read_amounts(words))]
