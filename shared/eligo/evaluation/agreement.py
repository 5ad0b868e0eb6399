"""Agreement token by token, and on the categories of criteria."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from eligo.documents.cleaning import clean_text
from eligo.documents.criterion import Criterion
from eligo.documents.span import Span
from eligo.evaluation.alignment import align
from eligo.evaluation.category_scores import LabelDisagreement, score_label_sets, score_labels
from eligo.evaluation.characters import Characters, characters, touched
from eligo.evaluation.judging import Judged
from eligo.evaluation.mentions import ScoredMention
from eligo.evaluation.report import Agreement, CategoryScores
from eligo.evaluation.scores import Score, cohen_kappa, share

_TOKEN = re.compile(r"\w+|[^\w\s]")
_OUTSIDE = ""


def agreement(documents: Sequence[Judged], strict: Score) -> Agreement:
    """A token's label is the set of the types whose entities touch it."""
    pairs: Counter[tuple[str, str]] = Counter()
    for document in documents:
        tokens = tuple(found.span() for found in _TOKEN.finditer(document.gold.text))
        pairs.update(
            zip(_labels(tokens, document.gold.scored), _labels(tokens, document.predicted.scored), strict=True)
        )
    annotated = Counter({pair: count for pair, count in pairs.items() if pair != (_OUTSIDE, _OUTSIDE)})
    agreed = sum(count for (one, other), count in pairs.items() if one == other)
    return Agreement(
        f1=strict.f1,
        tokens=pairs.total(),
        token_agreement=share(agreed, pairs.total()) if annotated else None,
        token_kappa=cohen_kappa(pairs),
        annotated_tokens=annotated.total(),
        annotated_token_kappa=cohen_kappa(annotated),
    )


def _labels(tokens: Characters, mentions: Sequence[ScoredMention]) -> list[str]:
    spans: dict[str, list[Span]] = defaultdict(list)
    for mention in mentions:
        spans[mention.type] += mention.spans
    labels = [_OUTSIDE] * len(tokens)
    for name in sorted(spans):
        for index in {index for span in characters(spans[name]) for index in touched(tokens, *span)}:
            labels[index] += f"{name}\n"
    return labels


def category_scores(documents: Sequence[Judged]) -> CategoryScores | None:
    """Criteria are aligned as entities are, so a bullet more or less does not matter. None if a side has none."""
    gold: list[list[str]] = []
    predicted: list[list[str]] = []
    disagreements: list[LabelDisagreement] = []
    gold_only = predicted_only = 0
    for document in documents:
        theirs, ours = (_categorized(side.criteria) for side in document.sides)
        alignment = align(theirs, ours)
        gold += [theirs[match.reference] for match in alignment.matches]
        predicted += [ours[match.prediction] for match in alignment.matches]
        for match in alignment.matches:
            if (reference := theirs[match.reference][0]) != (prediction := ours[match.prediction][0]):
                text = clean_text(document.sides[0].text[slice(*match.reference.spans[0])])
                found = LabelDisagreement(document=document.id, text=text, reference=reference, prediction=prediction)
                disagreements.append(found)
        gold_only += len(alignment.missing)
        predicted_only += len(alignment.spurious)
    if not gold and not (gold_only and predicted_only):
        return None
    return CategoryScores(
        main=score_labels([labels[0] for labels in gold], [labels[0] for labels in predicted]),
        all=score_label_sets(gold, predicted),
        gold_only=gold_only,
        predicted_only=predicted_only,
        disagreements=tuple(disagreements),
    )


def _categorized(criteria: Sequence[Criterion]) -> dict[ScoredMention, list[str]]:
    return {
        ScoredMention(type="", spans=((criterion.start, criterion.end),)): [each.id for each in criterion.categories]
        for criterion in criteria
        if criterion.categories and criterion.start < criterion.end
    }
