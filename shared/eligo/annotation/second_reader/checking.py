"""From what the model wrote to a form. It is parsed, never run, and may say nothing that the text does not."""

import math
import re
from collections.abc import Iterator

from eligo.core.errors import InputError
from eligo.meaning.forms.binding import range_of, time_amounts, years_of
from eligo.meaning.forms.parsing import parse_form
from eligo.meaning.forms.types import Age, AtLeast, Form, Has, If, Item, Leaf, Not, Range, leaves, phrases
from eligo.meaning.forms.verdicts import decides_nothing, truth
from eligo.meaning.passage import Passage
from eligo.meaning.vocabulary.numbers import NUMBER_WORDS
from eligo.review.outline import sure

_LONGEST_ANSWER = 20_000
_MOST_LEAVES = 100
_FENCED = re.compile(r"```(?:\w*\n)?(.*?)```", re.DOTALL)
# An age in weeks or months is rounded when it is turned into years.
_ROUNDING = 0.025


def checked_form(answer: str, passage: Passage) -> Form:
    """The form of the whole passage. Raises `InputError` if the answer is refused."""
    written = answer.rpartition("</think>")[2].strip()
    if not 0 < len(written) <= _LONGEST_ANSWER:
        raise InputError("The answer is empty, cut short or too long.")
    fenced = _FENCED.search(written)
    form = sure(parse_form((fenced[1] if fenced else written).strip("`\n "), passage))
    if len(leaves(form)) > _MOST_LEAVES:
        raise InputError(f"The form tests more than {_MOST_LEAVES} things.")
    if not all(_has_whole_words(leaf, passage) for leaf in leaves(form)):
        raise InputError("The form quotes a part of a word or number.")
    counts = {int(w) if w.isdecimal() and len(w) < 4 else NUMBER_WORDS.get(w) for w in passage.words.folded}
    if not (all(_has_stated_numbers(leaf, passage) for leaf in leaves(form)) and counts.issuperset(_counts(form))):
        raise InputError("The form has a number or unit that the criterion does not give.")
    if truth(form, lambda _: None) is False or decides_nothing(form):
        raise InputError("Nobody passes the form, or everybody does.")
    return form


def _has_whole_words(leaf: Leaf, passage: Passage) -> bool:
    starts, ends = set(passage.words.starts), set(passage.words.ends)
    return all(start in starts and end in ends for _, phrase in phrases(leaf) for start, end in phrase)


def _has_stated_numbers(leaf: Leaf, passage: Passage) -> bool:
    if isinstance(leaf, Age):
        ages = [(years_of(amount), 0 if amount.unit in (None, "a") else _ROUNDING) for amount in passage.amounts]
        return _is_stated(leaf.years, ages)
    if isinstance(leaf, Has) and leaf.within and not time_amounts(passage, leaf.within):
        return False
    if isinstance(leaf, Has) and (value := leaf.value):
        return _is_stated(value, [(range_of(a), 0) for a in passage.amounts if value.unit in (None, a.unit)])
    return not isinstance(leaf, Item)


def _is_stated(value: Range, stated: list[tuple[Range | None, float]]) -> bool:
    """Each end parts the numbers where the text does. So "≥ 9" may be turned into "< 9", but not into "> 9"."""
    known = [
        (*cut, rounding)
        for own, rounding in stated
        if own and own.relative_to == value.relative_to
        for cut in _cuts(own)
    ]
    return all(
        any(side == own and math.isclose(number, at, rel_tol=rounding or 1e-9) for at, own, rounding in known)
        for number, side in _cuts(value)
    )


def _cuts(value: Range) -> list[tuple[float, bool]]:
    """Each end, and whether the number itself goes with those above it."""
    ends = ((value.low, bool(value.low_inclusive)), (value.high, not value.high_inclusive))
    return [(number, above) for number, above in ends if number is not None]


def _counts(form: Form) -> Iterator[int]:
    """Those of `at_least`, where it is more than an "and" or an "or"."""
    match form:
        case AtLeast(k, forms):
            yield from [k] * (1 < k < len(forms))
            yield from (count for inner in forms for count in _counts(inner))
        case Not(inner):
            yield from _counts(inner)
        case If(test, then, otherwise):
            yield from (count for inner in (test, then, otherwise) for count in _counts(inner))
