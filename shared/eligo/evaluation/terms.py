"""Findings about single terms: qualifiers that get absorbed, and terms that the gold labels inconsistently."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from eligo.evaluation.alignment import MatchKind
from eligo.evaluation.characters import Characters, contains
from eligo.evaluation.judging import Judged
from eligo.evaluation.mentions import ScoredMention, as_term
from eligo.evaluation.report import Absorption, InconsistentTerm
from eligo.evaluation.scores import commonest_first

# One target dominates if it has over half of a qualifier's absorptions. With fewer than these, that says nothing.
ABSORPTIONS_TO_JUDGE = 5


def absorptions(documents: Sequence[Judged]) -> list[Absorption]:
    """The paper's Figure 4, for every qualifier that has a scored target; the most often absorbed first."""
    occurrences: Counter[str] = Counter()
    targets: dict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        for qualifier, absorbed_by in _qualifiers(document):
            term = as_term(qualifier.text)
            occurrences[term] += 1
            if absorbed_by:
                targets[term][as_term(absorbed_by.text)] += 1
    found = [_absorption(term, count, targets[term]) for term, count in occurrences.items()]
    return sorted(found, key=lambda each: (-each.absorbed, -each.occurrences, each.qualifier))


def _qualifiers(document: Judged) -> Iterator[tuple[ScoredMention, ScoredMention | None]]:
    """Each qualifier that reaches outside a target, with the target whose prediction took it in, if one did."""
    wider = {match.reference: match.prediction for match in document.alignment.matches if match.kind is MatchKind.EXTRA}
    absorbed_by: dict[ScoredMention, ScoredMention | None] = {}
    for reference in document.gold.scored:
        for qualifier in document.surroundings.attributes(reference, "Qualifier"):
            if not absorbed_by.get(qualifier) and not contains(reference.spans, qualifier.spans):
                taken_in = reference in wider and contains(wider[reference].spans, qualifier.spans)
                absorbed_by[qualifier] = reference if taken_in else None
    yield from absorbed_by.items()


def _absorption(qualifier: str, occurrences: int, targets: Counter[str]) -> Absorption:
    absorbed = targets.total()
    top_target = next(iter(commonest_first(targets)), None)
    return Absorption(
        qualifier=qualifier,
        occurrences=occurrences,
        absorbed=absorbed,
        share=absorbed / occurrences,
        top_target=top_target,
        top_target_share=None if top_target is None else targets[top_target] / absorbed,
        dominated=2 * max(targets.values()) > absorbed if absorbed >= ABSORPTIONS_TO_JUDGE else None,
    )


def inconsistent_terms(documents: Sequence[Judged]) -> list[InconsistentTerm]:
    """Several types on one span are one label. The terms most often given a minority label come first."""
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    examples: dict[tuple[str, str], str] = {}
    for document in documents:
        types: dict[tuple[Characters, str], set[str]] = defaultdict(set)
        for reference in document.gold.scored:
            types[reference.spans, as_term(reference.text)].add(reference.type)
        for (_, term), given in types.items():
            label = " + ".join(sorted(given))
            labels[term][label] += 1
            examples.setdefault((term, label), document.id)
    found = [
        InconsistentTerm(
            term=term,
            labels=commonest_first(counts),
            documents={label: examples[term, label] for label in sorted(counts)},
        )
        for term, counts in labels.items()
        if len(counts) > 1
    ]
    return sorted(found, key=lambda each: (max(each.labels.values()) - sum(each.labels.values()), each.term))
