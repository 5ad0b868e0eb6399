"""The abbreviations that a trial defines."""

import re
from collections.abc import Callable

from eligo.documents.cleaning import clean
from eligo.lexicon import wording

_PARENTHESIS = re.compile(r"[(\[]([^()\[\]]{2,100})[)\]]")
_SHORT_FORM = re.compile(r"(?=[^ ]*[A-Z][^ ]*[A-Z0-9])[A-Za-z0-9][A-Za-z0-9-]{1,9}")
_CLAUSE_END = re.compile(r"[;:()\[\]*•]|[.,] | (?:or|with) ")
_LOOK_BACK = 120
_WORD = re.compile(r"[\w-]+")


def defined_in(source: str) -> dict[str, str]:
    """Each short form's long form, from "myocardial infarction (MI)" and "MI (myocardial infarction)"."""
    if "(" not in source and "[" not in source:
        return {}
    text = clean(source, 0, len(source)).text
    found: dict[str, str] = {}
    for parenthesis in _PARENTHESIS.finditer(text):
        inside, *others = map(str.strip, re.split(r"[,;]", parenthesis[1]))
        if any(map(_SHORT_FORM.fullmatch, others)):  # "(PCI, CABG)" gives examples.
            continue
        before = _CLAUSE_END.split(text[max(0, parenthesis.start() - _LOOK_BACK) : parenthesis.start()])[-1].strip()
        last_word = before.rpartition(" ")[2]
        if _SHORT_FORM.fullmatch(inside) and (long := _long_form(inside, before)):
            found.setdefault(singular(inside), long)
        elif _SHORT_FORM.fullmatch(last_word) and _long_form(last_word, inside) == inside:
            found.setdefault(singular(last_word), inside)
    return found


def spell_out(text: str, long_form_of: Callable[[str], str | None]) -> str:
    def spelt_out(word: re.Match[str]) -> str:
        if not (long := long_form_of(singular(word[0]))):
            return word[0]
        # "HIV infection" holds a word of its long form already.
        rest = set(wording.words(text[word.end() :]))
        return " ".join(part for part in long.split() if rest.isdisjoint(wording.words(part)))

    return _WORD.sub(spelt_out, text)


def singular(short: str) -> str:
    return short[:-1] if short.endswith("s") and short[:-1].isupper() else short


def _long_form(short: str, before: str) -> str | None:
    """The end of `before` that `short` abbreviates: by initials if they fit, else by Schwartz and Hearst's rule."""
    letters = [letter for letter in singular(short).lower() if letter.isalnum()]
    starts = [word.start() for word in re.finditer(r"[^\W_]+", before)][-len(letters) :]
    if [before[start].lower() for start in starts] == letters:
        return before[starts[0] :]
    # The letters occur in order, and the first of them begins a word.
    position = len(before)
    for index in reversed(range(len(letters))):
        position -= 1
        while position >= 0 and (
            before[position].lower() != letters[index] or (index == 0 and before[position - 1 : position].isalnum())
        ):
            position -= 1
        if position < 0:
            return None
    long = before[before.rfind(" ", 0, position) + 1 :]
    fits = len(short) < len(long) and len(long.split()) <= min(len(letters) + 5, len(letters) * 2)
    return long if fits and short not in long.split() else None
