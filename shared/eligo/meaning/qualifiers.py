"""What must be known of a leaf's words to look for it in records: which of them restrict it, and when it must hold."""

import re
from collections.abc import Iterator
from typing import Literal

from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.documents.quantities import Count
from eligo.documents.span import Span
from eligo.meaning.families import Family
from eligo.meaning.fields.scene import extent
from eligo.meaning.forms.types import Has, leaves
from eligo.meaning.interpreting import meaning_of
from eligo.meaning.phrases import Phrases, word_set
from eligo.meaning.words import Words

Tense = Literal["current", "past"]

_START = """[the] [study|trial] (screening|baseline|enrollment|enrolment|randomization|randomisation|inclusion|entry
    |consent|presentation|admission) [visit]""".replace("\n", "")
_TENSES = Phrases[str](
    {
        "past": "history, hx, prior, previous, previously, past, ever, former, received, had, undergone, underwent",
        "current": """current, currently, ongoing, active, concurrent, concurrently, concomitant, concomitantly
            receiving, taking, undergoing, present, presently, recent, recently""",
        "at the start": f"(at|on|during) [the] [time of|moment of] {_START}",
        "neither": "prior to, the past, the previous, the prior",
    }
)
_EMPTY = word_set(
    """a an the of in on at to for by with since and or is are was were be been has have any known documented confirmed
    diagnosed diagnosis evidence use prescribed preexisting before , / ( ) -"""
)
_UNREAL = word_set(
    "suspected suspicion possible probable presumed likely potential risk candidate eligible planned naive naïve free"
)
_ALTERNATIVES = re.compile(
    r"(?:to )?\w+(?: , \w+)*(?: ,)?(?: (?:or|and / or|/) \w+)+|mild to moderate|moderate to severe"
)
_OCCASIONS = word_set("episodes times occasions events courses cycles visits")
_ITEM_ENDS = word_set(", ; and or")
_JOINS = word_set("or and / , of")


def restricting_words(text: str, span: Span) -> list[Span]:
    """The words of a qualifier, without those that say nothing or only say when."""
    words = Words.of(text, *span)
    timing = {at for _, first, stop in _TENSES.scan(words.folded) for at in range(first, stop)}
    return [words.span(at, at + 1) for at in range(len(words)) if at not in timing and words.folded[at] not in _EMPTY]


def lists_alternatives(text: str, span: Span) -> bool:
    """Whether any one word of a qualifier is enough, as in "moderate or severe"."""
    return bool(_ALTERNATIVES.fullmatch(" ".join(Words.of(text, *span).folded).strip()))


def is_unreal(text: str, span: Span) -> bool:
    """Whoever has a "suspected" thing need not have the thing, as whoever has a "severe" one must."""
    return not _UNREAL.isdisjoint(Words.of(text, *span).folded)


def listed_items(text: str, span: Span) -> list[Span]:
    """The stretches between a list's commas and conjunctions."""
    words = Words.of(text, *span)
    ends = [at for at in range(len(words)) if words.folded[at] in _ITEM_ENDS]
    items = zip([0, *(at + 1 for at in ends)], [*ends, len(words)], strict=True)
    return [words.span(first, stop) for first, stop in items if not _EMPTY.issuperset(words.folded[first:stop])]


def tense_of(document: Document, criterion: Criterion, entity: Entity, qualifiers: tuple[Span, ...]) -> Tense | None:
    """By the entity's qualifiers, else the rest of its sentence, else the line above. "Prior or current" is past."""
    text = document.text
    said = {kind for span in qualifiers for kind, _, _ in _TENSES.scan(Words.of(text, *span).folded)} - {"neither"}
    words = Words.of(text, criterion.start, criterion.end)
    first, stop = words.within(entity.start, entity.end)
    opening = max((at for at in range(min(first, len(words))) if words.folded[at] in (".", ";")), default=0)
    leading = _last_run(words.folded, opening, stop)
    if said:
        joined = bool(leading >= {"past", "current"})
        return "past" if "past" in said or joined else "current"
    closing = next((at for at in range(stop, len(words)) if words.folded[at] in (".", ";")), len(words))
    if not leading and any(k == "at the start" and stop <= at < closing for k, at, _ in _TENSES.scan(words.folded)):
        return "current"
    if not leading and "acute" in words.folded[max(0, first - 1) : stop]:
        return "current"
    if not leading and criterion.parent is not None:
        above = document.criteria[criterion.parent]
        leading = _last_run((lead_in := Words.of(text, above.start, above.end)).folded, 0, len(lead_in))
    return "past" if "past" in leading else "current" if leading else None


def counts_occasions(count: Count) -> bool:
    """As "2 episodes" does, and "2 lesions" does not."""
    return count.of in _OCCASIONS


def other_words(document: Document, family: Family) -> Iterator[tuple[Span, list[str], list[str]]]:
    """For each thing of a family's forms: its leaf's span, the words that are the `same`, and its examples."""
    meaning = meaning_of(document, family)
    for leaf in (leaf for form in meaning.forms for leaf in leaves(form) if isinstance(leaf, Has)):
        text = meaning.passage.text
        same, like = ([" ".join(text[a:b] for a, b in phrase) for phrase in some] for some in (leaf.same, leaf.like))
        yield family.to_source(extent(leaf.name)), same, like


def _last_run(folded: list[str], first: int, stop: int) -> set[str]:
    """ "Prior or current use" says both; in "prior stroke or active bleeding" each has its own."""
    run: set[str] = set()
    end = first
    for kind, at, after in _TENSES.scan(folded):
        if first <= at < stop and kind != "neither":
            run = {kind, *(run if _JOINS.issuperset(folded[end:at]) else ())}
            end = after
    return run
