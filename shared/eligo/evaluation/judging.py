"""One document: its two sides aligned, and each disagreement put to the rules."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.evaluation.alignment import Alignment, Match, MatchKind, align
from eligo.evaluation.gold import Gold
from eligo.evaluation.mentions import ScoredMention
from eligo.evaluation.patterns import MATCH_PATTERNS, MISSING_PATTERNS, Pattern, Subject
from eligo.evaluation.protocols import Annotations, Lens
from eligo.evaluation.report import Instance, Marked

_TRIAL_ID = re.compile(r"NCT\d{8}", re.IGNORECASE)
_CONTEXT_MARGIN = 50
_LONGEST_CONTEXT = 600


@dataclass(frozen=True, slots=True, kw_only=True)
class Judged:
    id: str
    gold: Annotations
    predicted: Annotations
    #: The gold document and the predicted one.
    sides: tuple[Document, Document]
    alignment: Alignment
    surroundings: Gold
    instances: list[Instance]

    @property
    def trial(self) -> str:
        """Documents with the same NCT number in their ids, such as an inclusion and an exclusion, are one trial."""
        found = _TRIAL_ID.search(self.id)
        return found[0].upper() if found else self.id


def judge(gold_document: Document, predicted_document: Document, lens: Lens) -> Judged:
    gold = lens.gold(gold_document)
    predicted = lens.predicted(predicted_document, gold)
    try:
        alignment = align(gold.scored, predicted.scored)
        surroundings = Gold(gold, alignment)
        instances = _instances(gold_document, alignment, surroundings)
    except InputError as error:
        raise InputError(f"Document {gold_document.id!r}: {error}") from None
    return Judged(
        id=gold_document.id,
        gold=gold,
        predicted=predicted,
        sides=(gold_document, predicted_document),
        alignment=alignment,
        surroundings=surroundings,
        instances=instances,
    )


def _instances(document: Document, alignment: Alignment, gold: Gold) -> list[Instance]:
    def instance(kind: MatchKind, subject: Match | ScoredMention, patterns: dict[str, str | None]) -> Instance:
        match = subject if isinstance(subject, Match) else None
        mentions = (subject.reference, subject.prediction) if isinstance(subject, Match) else (subject,)
        start, end = _context(document.text, mentions)
        return Instance(
            document=document.id,
            kind=kind.value,
            correct=match.correct if match else None,
            reference=None if kind is MatchKind.SPURIOUS else _marked(mentions[0]),
            prediction=None if kind is MatchKind.MISSING else _marked(mentions[-1]),
            overlap=match.ratio if match else None,
            patterns=patterns,
            context_start=start,
            context=document.text[start:end],
        )

    missing = MatchKind.MISSING
    instances = [
        *(instance(each.kind, each, _explain(each, each.kind, MATCH_PATTERNS, gold)) for each in alignment.matches),
        *(instance(missing, each, _explain(each, missing, MISSING_PATTERNS, gold)) for each in alignment.missing),
        *(instance(MatchKind.SPURIOUS, each, {}) for each in alignment.spurious),
    ]
    return sorted(instances, key=lambda each: [side.spans for side in (each.reference, each.prediction) if side])


def _explain(
    subject: Subject, kind: MatchKind, patterns: Iterable[Pattern[Subject]], gold: Gold
) -> dict[str, str | None]:
    return {
        pattern.id: pattern.variant(subject, gold) if pattern.variant else None
        for pattern in patterns
        if pattern.kind is kind and pattern.rule(subject, gold)
    }


def _marked(mention: ScoredMention) -> Marked:
    return Marked(id=mention.id, type=mention.type, spans=mention.spans, text=mention.text)


def _context(text: str, mentions: Iterable[ScoredMention]) -> tuple[int, int]:
    """The mentions with a margin of whole words from their line."""
    edges = [offset for mention in mentions for offset in (mention.spans[0][0], mention.spans[-1][1])]
    start, end = min(edges), max(edges)
    before = text[max(0, start - _CONTEXT_MARGIN) : start].rpartition("\n")[2]
    after = text[end : end + _CONTEXT_MARGIN].partition("\n")[0]
    if len(before) == _CONTEXT_MARGIN:
        before = before.partition(" ")[2]
    if len(after) == _CONTEXT_MARGIN:
        after = after.rpartition(" ")[0]
    start -= len(before)
    return start, min(end + len(after.rstrip()), start + _LONGEST_CONTEXT)
