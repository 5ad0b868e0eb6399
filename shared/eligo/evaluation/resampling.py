"""Confidence intervals and the paired comparison of two systems. Whole trials are drawn, never single entities."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from eligo.evaluation.judging import Judged
from eligo.evaluation.match_scores import Hit, score
from eligo.evaluation.options import EvaluationOptions
from eligo.evaluation.report import F1Difference, Interval, Intervals
from eligo.evaluation.scores import Score

# Rows of hits, predictions and references: one for each trial, or for each sample.
Counts = NDArray[np.float64]
_DRAWS_AT_A_TIME = 1_000_000


def intervals(documents: Sequence[Judged], hit: Hit, options: EvaluationOptions) -> Intervals:
    counts = _by_trial(documents, hit)
    if len(counts) < 2 or not options.resamples:
        return Intervals(precision=None, recall=None, f1=None)
    samples = _bootstrap(counts, options)
    hits, predicted, gold = samples.T
    return Intervals(
        precision=_interval(_ratio(hits, predicted)), recall=_interval(_ratio(hits, gold)), f1=_interval(_f1(samples))
    )


def difference(
    predicted: Sequence[Judged], baseline: Sequence[Judged], hit: Hit, options: EvaluationOptions
) -> F1Difference:
    """For the same documents: an interval from a paired bootstrap, and a p-value from swapping systems by trial."""
    ours, theirs = _by_trial(predicted, hit), _by_trial(baseline, hit)
    our_score, their_score = (Score.of(*map(int, counts.sum(axis=0))) for counts in (ours, theirs))
    observed = None if our_score.f1 is None or their_score.f1 is None else our_score.f1 - their_score.f1
    interval = p_value = None
    if observed is not None and len(ours) >= 2 and options.resamples:
        samples = _bootstrap(np.hstack([ours, theirs]), options)
        interval = _interval(_f1(samples[:, :3]) - _f1(samples[:, 3:]))
        p_value = _p_value(ours, theirs, observed, options)
    return F1Difference(
        predicted=our_score, baseline=their_score, difference=observed, interval=interval, p_value=p_value
    )


def _by_trial(documents: Sequence[Judged], hit: Hit) -> Counts:
    trials: dict[str, Counts] = defaultdict(lambda: np.zeros(3))
    for document in documents:
        found = score(document.alignment, hit)
        trials[document.trial] += (found.hits, found.predicted, found.gold)
    return np.array([trials[trial] for trial in sorted(trials)]).reshape(-1, 3)


def _bootstrap(counts: Counts, options: EvaluationOptions) -> Counts:
    """The column totals of each sample of trials, drawn with replacement."""
    generator, trials = np.random.default_rng(options.seed), len(counts)
    batches = (generator.integers(trials, size=(size, trials)) for size in _batches(options.resamples, trials))
    return np.vstack([counts[drawn].sum(axis=1) for drawn in batches])


def _p_value(ours: Counts, theirs: Counts, observed: float, options: EvaluationOptions) -> float:
    """Two-sided: how often swapping the systems' outputs on a random half of the trials differs as much."""
    generator, trials = np.random.default_rng(options.seed), len(ours)
    as_large = 0
    for size in _batches(options.resamples, trials):
        moved = generator.integers(2, size=(size, trials)) @ (theirs - ours)
        differences = _f1(ours.sum(axis=0) + moved) - _f1(theirs.sum(axis=0) - moved)
        # Written this way round, an undefined difference counts against significance.
        as_large += size - int(np.sum(np.abs(differences) < abs(observed) - 1e-12))
    return (as_large + 1) / (options.resamples + 1)


def _batches(resamples: int, trials: int) -> Iterator[int]:
    size = max(1, _DRAWS_AT_A_TIME // trials)
    return (min(size, resamples - done) for done in range(0, resamples, size))


def _f1(samples: Counts) -> Counts:
    return _ratio(2 * samples[:, 0], samples[:, 1] + samples[:, 2])


def _ratio(part: Counts, whole: Counts) -> Counts:
    return part / np.where(whole > 0, whole, np.nan)


def _interval(values: Counts) -> Interval | None:
    """The middle 95% of the samples in which the score is defined."""
    defined = values[~np.isnan(values)]
    if not len(defined):
        return None
    low, high = np.percentile(defined, [2.5, 97.5])
    return float(low), float(high)
