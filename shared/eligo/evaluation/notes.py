"""Remarks on input that can be scored, but perhaps not as the user meant."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields

from eligo.evaluation.alignment import MatchKind
from eligo.evaluation.judging import Judged
from eligo.evaluation.mentions import ScoredMention
from eligo.evaluation.options import EvaluationOptions
from eligo.evaluation.protocols import MARKS, Lens
from eligo.evaluation.report import MeaningScores, Reviewed, TypeScores
from eligo.evaluation.spacing import squeezed
from eligo.formats.annotations.conll import SECOND_COLUMN
from eligo.formats.annotations.entities import UNPLACED
from eligo.formats.annotations.tagging import BEGUN_INSIDE

_NAMES_SHOWN = 8


def notes(
    documents: Sequence[Judged], by_type: Mapping[str, TypeScores], lens: Lens, options: EvaluationOptions
) -> Iterator[str]:
    if not documents:
        return
    has_gold = any(document.gold.scored for document in documents)
    has_predicted = any(document.predicted.scored for document in documents)
    if has_gold and has_predicted:
        yield from _one_sided_types(by_type)
    elif has_gold or not any(document.sides[0].criteria for document in documents):
        subject = (
            "The predicted side has no" if has_gold else "The gold has no" if has_predicted else "Neither side has an"
        )
        yield f"{subject} entity that protocol {options.protocol} scores. Check the input, and the names of its types."
    yield from _repeats(documents)
    yield from _spacing(documents)
    yield from _from_readers(documents)
    if unused := lens.unused_renamings:
        yield f"The label mapping names types that no document has: {_listed(unused)}."
    asked = {lens.spelled(name) for group in (options.types, *options.merge) for name in group}
    if unknown := sorted(asked - by_type.keys()):
        yield f"No scored entity has these types, which the options name: {_listed(unknown)}."


def review_notes(review: Reviewed | None, options: EvaluationOptions) -> Iterator[str]:
    if not review:
        return
    counts = f"The gold is Eligo's output. A person has reviewed {review.reviewed:,} of {review.criteria:,} criteria."
    if options.reviewed_only:
        yield f"{counts} Only those are scored."
    elif review.reviewed < review.criteria:
        yield f"{counts} The others are scored too, and agreeing with them shows nothing: see --reviewed-only."
    else:
        yield counts


def meaning_notes(meaning: MeaningScores, *, has_baseline: bool) -> Iterator[str]:
    """An entity can be a hit and still mean the opposite."""
    if (roles := meaning.roles) and (wrong := roles.items - sum(score.hits for score in roles.classes.values())):
        yield f"The role is wrong for {wrong:,} of {roles.items:,} aligned entities. Their F1 does not count it."
    if (negation := meaning.negation) and (wrong := negation.gold + negation.predicted - 2 * negation.hits):
        yield f"Negation is wrong for {wrong:,} aligned entities. Their F1 does not count it."
    if (forms := meaning.forms) and forms.unreadable:
        yield f"Forms that cannot be read: {forms.unreadable:,}. The first: {forms.faults[0]}"
    if forms and forms.unsure:
        yield f"Forms of the gold that say `unsure`, and are not scored: {forms.unsure:,}."
    if has_baseline and any(getattr(meaning, field.name) for field in fields(meaning)):
        yield "The baseline is compared on entities alone. For its scores of meaning, give it as the predicted side."


def _spacing(documents: Sequence[Judged]) -> Iterator[str]:
    def visible(mention: ScoredMention, text: str) -> set[int]:
        return {at for start, end in mention.spans for at in range(start, end) if not text[at].isspace()}

    count = sum(
        visible(match.reference, document.gold.text) == visible(match.prediction, document.gold.text)
        for document in documents
        for match in document.alignment.matches
        if match.kind is not MatchKind.EXACT and squeezed(match.reference.text) == squeezed(match.prediction.text)
    )
    if count:
        yield f"Matches whose spans differ only by white space: {count:,}. They are no strict hits; trim the spans."


def _from_readers(documents: Sequence[Judged]) -> Iterator[str]:
    """What the files' readers warned of document by document, summed up."""
    for index, side in enumerate(("gold", "predicted")):
        warnings = [warning for document in documents for warning in document.sides[index].warnings]
        begun, unplaced = (
            sum(int(found[1]) for found in map(pattern.search, warnings) if found)
            for pattern in (BEGUN_INSIDE, UNPLACED)
        )
        if begun:
            yield f"Entities of the {side} side that an I- tag begins: {begun:,}. A strict BIO scorer would drop them."
        if unplaced:
            yield f"Entities of the {side} side that are not in the text, and are not scored: {unplaced:,}."
        if any(warning.endswith(SECOND_COLUMN) for warning in warnings):
            yield f"On the {side} side {SECOND_COLUMN}"


def _one_sided_types(by_type: Mapping[str, TypeScores]) -> Iterator[str]:
    unpredicted = {name: scores.strict.gold for name, scores in by_type.items() if not scores.strict.predicted}
    unknown = {name: scores.strict.predicted for name, scores in by_type.items() if not scores.strict.gold}
    if unpredicted:
        yield f"References of types that are never predicted: {sum(unpredicted.values()):,} ({_listed(unpredicted)})."
    if unknown:
        yield f"Predictions of types that the gold never uses: {sum(unknown.values()):,} ({_listed(unknown)})."
    if unpredicted and unknown:
        yield "If the two sides call a type by different names, give a label mapping."
    if any(name.casefold() in MARKS for name in unpredicted):
        yield "Chia's marks, such as Parsing_Error, are scored as entities here. Protocol chia15 leaves them out."


def _repeats(documents: Sequence[Judged]) -> Iterator[str]:
    repeats: Counter[str] = Counter()
    for document in documents:
        for name, side in (("References", document.gold), ("Predictions", document.predicted)):
            repeats[name] += len(side.scored) - len({mention.key for mention in side.scored})
    for name, count in repeats.items():
        if count:
            yield f"{name} that repeat another's type and characters: {count:,}. Each needs a match of its own."


def _listed(names: Iterable[str]) -> str:
    names = list(names)
    rest = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + rest
