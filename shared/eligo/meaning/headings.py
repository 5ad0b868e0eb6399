"""What a criterion's headings say of it: its topic, whom it is about, that it is allowed, or a window."""

from functools import lru_cache

from eligo.core.records import Record
from eligo.documents.document import Document
from eligo.documents.quantities import Window
from eligo.documents.scope import Subject
from eligo.documents.splitting.headings import allows
from eligo.meaning.passage import LONGEST_TOPIC
from eligo.meaning.quantities.sorting import read_amounts
from eligo.meaning.vocabulary.units import DAYS
from eligo.meaning.words import Words, split_words

_SUBJECTS: dict[str, Subject] = {
    "donor": "donor",
    "donors": "donor",
    "partner": "partner",
    "partners": "partner",
    "caregiver": "caregiver",
    "caregivers": "caregiver",
}
_CANDIDATES = frozenset({"patient", "patients", "recipient", "recipients", "subject", "subjects", "and"})
_LONGEST = 400


class Headings(Record, frozen=True):
    """`topic` holds the words of the nearest heading. `timed` is the nearest one that states a window."""

    topic: frozenset[str] = frozenset()
    subject: Subject = "candidate"
    allowing: bool = False
    timed: str | None = None


@lru_cache(maxsize=1024)
def read_headings(headings: tuple[str, ...]) -> Headings:
    if not headings:
        return Headings()
    subject: Subject = "candidate"
    timed = None
    for heading in headings:
        said = split_words(heading[:_LONGEST])
        if _CANDIDATES.isdisjoint(said):
            subject = next((_SUBJECTS[word] for word in said if word in _SUBJECTS), subject)
        timed = heading if len(heading) <= _LONGEST and _windows_in(heading, 0, len(heading)) else timed
    return Headings(frozenset(said if len(said) <= LONGEST_TOPIC else ()), subject, any(map(allows, headings)), timed)


def heading_windows(document: Document) -> dict[int, list[Window]]:
    """By criterion. Headings have no offsets, so a heading's window is looked for before its first criterion."""
    stated: dict[str, list[Window]] = {}
    found, previous_end = {}, 0
    for index, criterion in enumerate(document.criteria):
        if heading := read_headings(criterion.headings).timed:
            before = _windows_in(document.text, previous_end, max(previous_end, criterion.start))
            found[index] = stated[heading] = before[-1:] or stated.get(heading, [])
        previous_end = criterion.end
    return found


def _windows_in(text: str, start: int, end: int) -> list[Window]:
    words = Words.of(text, start, end)
    return [
        Window(
            start=words.starts[a.first],
            end=words.ends[a.stop - 1],
            days=round(a.number * DAYS[a.unit or "d"], 9),
            reference=a.reference,
            reference_span=words.span(a.reference_first, a.reference_stop)
            if a.reference_stop > a.reference_first
            else None,
        )
        for a in read_amounts(words)
        if a.sort == "window" and a.direction != "after" and a.number > 0
    ]
