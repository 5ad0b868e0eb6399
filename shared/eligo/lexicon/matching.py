"""Finding a criterion's terms: the longest exact match from left to right, then QuickUMLS on the words left over."""

from collections.abc import Iterator, Sequence

from eligo.core.records import Record
from eligo.lexicon.added_types import quantity_at, roman_numeral_at
from eligo.lexicon.approximate import WINDOW
from eligo.lexicon.dictionary import Dictionary, as_written
from eligo.lexicon.index import Sense
from eligo.lexicon.preference_rules import RULES
from eligo.lexicon.semantic_types import NUMERAL, SYMBOL, UNIT
from eligo.lexicon.words import Word, form_of

_QUANTITY = {type_id: (Sense("", "", (type_id,)),) for type_id in (NUMERAL, SYMBOL, UNIT)}
_GRADED = frozenset({"stage", "grade", "class", "type", "phase", "level", "asa", "nyha", "status", "category"})
_BETWEEN_GRADES = frozenset({"or", "and", "to", ",", "/"})


class TermMatch(Record, frozen=True):
    """The words from `first` up to `stop`, and what they can mean."""

    first: int
    stop: int
    senses: tuple[Sense, ...]
    similarity: float = 1.0


def find_matches(text: str, words: Sequence[Word], dictionary: Dictionary) -> list[TermMatch]:
    """Matches in order, none overlapping another."""
    matches: list[TermMatch] = []
    unknown: list[int] = []
    position = 0
    while position < len(words):
        match = _match_at(text, words, position, matches[-1] if matches else None, dictionary)
        form = words[position].form
        if match is None and form.isalpha() and form not in RULES.stop_words:
            unknown.append(position)
        elif unknown:
            matches.extend(_approximate(words, unknown[0], unknown[-1] + 1, dictionary))
            unknown.clear()
        if match and match.senses[0].types:
            matches.append(match)
        position = match.stop if match else position + 1
    if unknown:
        matches.extend(_approximate(words, unknown[0], unknown[-1] + 1, dictionary))
    return matches


def _match_at(
    text: str, words: Sequence[Word], first: int, previous: TermMatch | None, dictionary: Dictionary
) -> TermMatch | None:
    word = words[first]
    after_number = previous is not None and previous.stop == first and previous.senses is _QUANTITY[NUMERAL]
    if words[first - 1].end == word.start and not after_number and _inside_a_name(text, words, first):
        return None
    if text[word.start] in "IV" and _is_grade(text, words, first, previous):
        return TermMatch(first, first + 1, _QUANTITY[NUMERAL])

    term = _longest_term(text, words, first, dictionary)
    if quantity := quantity_at(text, word, after_number):
        type_id, end = quantity
        stop = first + 1
        while stop < len(words) and words[stop].start < end:
            stop += 1
        if term is None or stop >= term.stop:
            return TermMatch(first, stop, _QUANTITY[type_id])
    return term


def _longest_term(text: str, words: Sequence[Word], first: int, dictionary: Dictionary) -> TermMatch | None:
    word = words[first]
    start, end, key = word.start, word.end, word.form
    longest = None
    stop = first + 1
    while True:
        hit = dictionary.find(key)
        if hit.senses and not _inside_a_name(text, words, stop):
            senses = as_written(hit.senses, text[start : words[stop - 1].end])
            if senses and (stop > first + 1 or _stands_alone(text, words, first, senses)):
                longest = TermMatch(first, stop, senses)
        if not hit.continues or stop == len(words):
            break
        key = f"{key} {words[stop].form}"
        stop += 1

    if (longest is None or longest.stop == first + 1) and text[end : end + 1] == "-" and first + 1 < len(words):
        # A hyphen where the lexicon has none: "anti-coagulant".
        second = words[first + 1]
        if second.start == end + 1 and end - start > 1 and second.end - second.start > 3:
            closed = text[start:end] + text[second.start : second.end]
            if senses := as_written(dictionary.find(form_of(closed)).senses, closed):
                return TermMatch(first, first + 2, senses)
    return longest


def _inside_a_name(text: str, words: Sequence[Word], position: int) -> bool:
    """Whether a word goes on from the one before, as in "AZD1222" or "T1c", but not in "18years" or "age18"."""
    if not 0 < position < len(words) or words[position - 1].end != words[position].start:
        return False
    before, word = words[position - 1], words[position]
    if before.form.isalpha():
        written = text[before.start : before.end]
        return word.form[0].isdecimal() and written != "x" and not (len(written) > 2 and written[1:].islower())
    return before.form.isdecimal() and word.form.isalpha() and _inside_a_name_start(words, position - 1)


def _inside_a_name_start(words: Sequence[Word], position: int) -> bool:
    return position > 0 and words[position - 1].end == words[position].start and words[position - 1].form.isalpha()


def _stands_alone(text: str, words: Sequence[Word], position: int, senses: tuple[Sense, ...]) -> bool:
    """Whether one word is a term. A stop word is one only as an abbreviation: "relapsed ALL", not "ALL of these"."""
    word = words[position]
    if word.form not in RULES.stop_words:
        return len(word.form) > 1
    if not senses[0].capitals or text[word.start : word.end] not in RULES.stop_word_abbreviations:
        return False
    neighbours = [*words[max(position - 1, 0) : position], *words[position + 1 : position + 2]]
    in_capitals = any(
        text[w.start : w.end].isupper() and (len(w.form) > 4 or w.form in RULES.stop_words) for w in neighbours
    )
    following = words[position + 1].form if position + 1 < len(words) else ""
    return not in_capitals and following not in RULES.after_a_quantifier


def _is_grade(text: str, words: Sequence[Word], position: int, previous: TermMatch | None) -> bool:
    """Whether a word is a Roman numeral. "I", "IV" and "VA" are one only after "stage" or such, or in a series."""
    if not roman_numeral_at(text, words[position]):
        return False
    if words[position].form.startswith(("ii", "vii")):
        return True
    if position == 0:
        return False
    before = words[position - 1].form
    if before in _GRADED:
        return True
    if previous is None or previous.stop < position - (before in _BETWEEN_GRADES):
        return False
    if before == "," and position + 1 < len(words) and words[position + 1].form not in _BETWEEN_GRADES:
        return not words[position + 1].form.isalpha()  # "class III, IV drug use"
    last = words[previous.stop - 1]
    return previous.senses is _QUANTITY[SYMBOL] or roman_numeral_at(text, last)


def _approximate(words: Sequence[Word], first: int, limit: int, dictionary: Dictionary) -> Iterator[TermMatch]:
    """Matches in a run of unknown words: the longest window that QuickUMLS knows, else what a word's ending tells."""
    while first < limit:
        for stop in range(min(first + WINDOW, limit), first, -1):
            senses, similarity = dictionary.near(" ".join(word.form for word in words[first:stop]))
            if senses:
                break
        else:
            senses = dictionary.by_ending(words[first].form)
        if senses and senses[0].types:
            yield TermMatch(first, stop, senses, similarity)
        first = stop
