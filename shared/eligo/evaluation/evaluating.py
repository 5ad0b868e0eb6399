"""Two sets of annotations in, a report out."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields, replace

from eligo.documents.document import Document
from eligo.evaluation import attributes, explaining, match_scores, resampling, terms
from eligo.evaluation.agreement import agreement, category_scores
from eligo.evaluation.document_pairs import nothing_in_common, pair, usable
from eligo.evaluation.forms import form_scores
from eligo.evaluation.judging import Judged, judge
from eligo.evaluation.notes import meaning_notes, notes, review_notes
from eligo.evaluation.options import EvaluationOptions
from eligo.evaluation.patterns import PATTERNS
from eligo.evaluation.protocols import Lens
from eligo.evaluation.relations import relation_scores
from eligo.evaluation.report import (
    Coverage,
    EvaluationReport,
    MeaningScores,
    Reviewed,
    Side,
    SystemComparison,
    TypeScores,
)
from eligo.evaluation.reviewed import reviewed_counts, reviewed_part, with_changes_marked

_DEFAULTS = EvaluationOptions()


def evaluate(
    gold: Iterable[Document],
    predicted: Iterable[Document],
    options: EvaluationOptions = _DEFAULTS,
    *,
    baseline: Iterable[Document] | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> EvaluationReport:
    """Score `predicted` against `gold` and explain where they differ; with a `baseline`, compare the two systems."""
    given: dict[Side, list[Document]] = {"gold": list(gold), "predicted": list(predicted)}
    given["gold"] = with_changes_marked(given["gold"], given["predicted"])
    if baseline is not None:
        given["baseline"] = list(baseline)
    report = _evaluate(given, options, progress)
    review = report.review
    if (
        review
        and review.reviewed < review.criteria
        and not options.reviewed_only
        and (review.reviewed or _is_itself(given))
    ):
        return replace(report, reviewed_only=_evaluate(given, replace(options, reviewed_only=True), progress))
    return report


def _is_itself(given: Mapping[Side, Sequence[Document]]) -> bool:
    """Whether the same models annotated both sides."""
    gold, predicted = ({tuple(d.versions.items()) for d in given[side] if d.versions} for side in ("gold", "predicted"))
    return gold == predicted


def _evaluate(
    given: Mapping[Side, Sequence[Document]], options: EvaluationOptions, progress: Callable[[int, int], None]
) -> EvaluationReport:
    if any(c.form for d in given["gold"] for c in d.criteria) and not any(
        d.entities or d.versions for d in given["gold"]
    ):
        # A gold of forms alone would make every predicted entity spurious.
        given = {side: [replace(d, entities=(), relations=()) for d in own] for side, own in given.items()}
    lens = Lens(options, given.values())
    references, notices = usable(given["gold"], "gold")
    systems = [side for side in given if side != "gold"]
    judged: dict[Side, list[Judged]] = {side: [] for side in systems}
    total = len(references) * len(systems)
    for side in systems:
        documents, faults = usable(given[side], side)
        pairing = pair(references, documents, side, skip_gold_only=options.gold_only == "skip")
        notices += [*faults, *pairing.notices]
        if not pairing.pairs:
            raise nothing_in_common(given["gold"], given[side], side, notices)
        for both in pairing.pairs:
            if part := reviewed_part(*both) if options.reviewed_only else both:
                judged[side].append(judge(*part, lens))
            progress(sum(map(len, judged.values())), total)
    coverage = Coverage(
        gold=len(given["gold"]),
        predicted=len(given["predicted"]),
        scored=len(judged["predicted"]),
        trials=_trials(judged["predicted"]),
        notices=notices,
    )
    comparison = None if "baseline" not in given else _compare(judged["predicted"], judged["baseline"], options)
    return _report(judged["predicted"], coverage, comparison, reviewed_counts(references.values()), lens, options)


def _report(
    documents: list[Judged],
    coverage: Coverage,
    comparison: SystemComparison | None,
    review: Reviewed | None,
    lens: Lens,
    options: EvaluationOptions,
) -> EvaluationReport:
    alignment = match_scores.pooled(document.alignment for document in documents)
    instances = [instance for document in documents for instance in document.instances]
    strict, relaxed = (
        match_scores.score(alignment, match_scores.strict),
        match_scores.score(alignment, match_scores.relaxed),
    )
    by_type = match_scores.by_type(alignment)
    meaning = MeaningScores(
        roles=attributes.role_scores(documents),
        negation=attributes.negation_scores(documents),
        values=attributes.value_scores(documents),
        windows=attributes.window_scores(documents),
        concepts=attributes.concept_scores(documents),
        forms=form_scores(documents),
    )
    relations, categories = relation_scores(documents), category_scores(documents)
    scored = {field.name: getattr(meaning, field.name) for field in fields(meaning)}
    scored |= {"entities": strict.f1, "relations": relations, "categories": categories}
    return EvaluationReport(
        protocol=options.protocol,
        options=options,
        documents=coverage,
        notes=[
            *review_notes(review, options),
            *meaning_notes(meaning, has_baseline=comparison is not None),
            *notes(documents, by_type, lens, options),
        ],
        strict=strict,
        relaxed=relaxed,
        left_boundary=match_scores.score(alignment, match_scores.left_boundary),
        right_boundary=match_scores.score(alignment, match_scores.right_boundary),
        gained_by_relaxing=match_scores.gained_by_relaxing(strict, relaxed),
        intervals={
            "strict": resampling.intervals(documents, match_scores.strict, options),
            "relaxed": resampling.intervals(documents, match_scores.relaxed, options),
        },
        matches=match_scores.match_counts(alignment),
        by_type=by_type,
        confusion=match_scores.confusion(alignment, by_type),
        patterns=explaining.pattern_counts(instances, strict),
        prevalence=explaining.prevalence(instances, strict),
        confused_terms=explaining.confused_terms(instances),
        qualifiers=terms.absorptions(documents),
        merges=[match_scores.merged(documents, group, strict.hits) for group in _merges(by_type, lens, options)],
        unexplained=explaining.unexplained(instances),
        inconsistent_terms=terms.inconsistent_terms(documents),
        relations=relations,
        categories=categories,
        agreement=agreement(documents, strict),
        comparison=comparison,
        instances=instances,
        meaning=meaning,
        not_scored=tuple(name for name, score in scored.items() if score is None),
        review=review,
    )


def _merges(by_type: Mapping[str, TypeScores], lens: Lens, options: EvaluationOptions) -> list[tuple[str, ...]]:
    """The groups asked for, or else the paper's where it applies; and last, all types as one."""
    groups = [tuple(map(lens.spelled, group)) for group in options.merge]
    papers = (lens.spelled("Condition"), lens.spelled("Observation"))
    if not groups and all(name in by_type for name in papers):
        groups = [papers]
    return [*groups, ()]


def _compare(predicted: list[Judged], baseline: list[Judged], options: EvaluationOptions) -> SystemComparison:
    common = {document.id for document in predicted} & {document.id for document in baseline}
    ours, theirs = ([document for document in side if document.id in common] for side in (predicted, baseline))
    our_patterns, their_patterns = (
        Counter(name for document in side for instance in document.instances for name in instance.patterns)
        for side in (ours, theirs)
    )
    return SystemComparison(
        documents=len(common),
        trials=_trials(ours),
        strict=resampling.difference(ours, theirs, match_scores.strict, options),
        relaxed=resampling.difference(ours, theirs, match_scores.relaxed, options),
        patterns={pattern.id: (our_patterns[pattern.id], their_patterns[pattern.id]) for pattern in PATTERNS},
    )


def _trials(documents: Sequence[Judged]) -> int:
    return len({document.trial for document in documents})
