"""Fitting the confidence of forms to the dev passages, and their figures for the card."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import optimize, special

from eligo.meaning.forms.types import whole
from eligo.meaning.forms.verdicts import OUTCOMES, Outcome, compare
from eligo.meaning.reading.confidence import DOUBTS, WEIGHTS, ConfidenceCurve, Trust
from eligo.tagger.encoding import Floats
from eligo.tagger.tagger import Tagger
from eligo.tagger.training.form_examples import FormExample
from eligo.tagger.training.tuning import ENOUGH_TO_TUNE, calibration_error

# How strongly a weight is drawn to where it began, in dev passages.
PRIOR = 0.5


@dataclass(frozen=True, slots=True)
class Tried:
    doubts: Floats
    outcome: Outcome


def try_reading(tagger: Tagger, example: FormExample) -> Tried | None:
    """None where the label is only a reader's own guess, which says nothing of how often it is right."""
    passage, label = example.passage, example.label
    if label is None or example.guessed:
        return None
    (guess,) = tagger.guess_each([passage], {text: tagger.tag(text) for text, _ in passage.outline.lines})
    if guess is None:
        return None
    return Tried(guess.doubts.sum(0), compare(whole(guess.forms, passage.items), label.forms, label.moot))


def fit_trust(tried: Sequence[Tried], earlier: Trust) -> Trust:
    if len(tried) < ENOUGH_TO_TUNE:
        return earlier
    doubts, outcomes = np.array([one.doubts for one in tried]), np.array([one.outcome for one in tried])
    return replace(earlier, exact=_fit(doubts, outcomes == "exact"), harmless=_fit(doubts, outcomes != "turns_away"))


def _fit(doubts: np.ndarray, right: np.ndarray) -> ConfidenceCurve:
    """Maximum likelihood, with no weight below its least."""
    first, least = np.array(list(WEIGHTS.values())).T

    def surprise(numbers: np.ndarray) -> float:
        floor, bias, slope, *weights = numbers
        odds = bias - slope * np.log(floor + doubts @ weights)
        pull = PRIOR * np.square(np.log((np.array(weights) + 0.05) / (first + 0.05))).sum()
        return float(pull - special.log_expit(np.where(right, odds, -odds)).sum())

    bounds = [(1e-3, 1), (-5, 5), (0.3, 3), *((low, 20) for low in least)]
    floor, bias, slope, *weights = optimize.minimize(surprise, [0.02, 0, 1, *first], bounds=bounds).x.round(4).tolist()
    return ConfidenceCurve(weights=dict(zip(DOUBTS, weights, strict=True)), floor=floor, bias=bias, slope=slope)


def form_figures(tried: Sequence[Tried], trust: Trust) -> dict[str, float]:
    """The share of each outcome before any reading is set aside as unsure, and the error of the confidence."""
    counts = Counter(one.outcome for one in tried)
    error = calibration_error([(trust.exact.chance(one.doubts), one.outcome == "exact") for one in tried])
    shares: dict[str, float] = {outcome: round(counts[outcome] / len(tried), 4) for outcome in OUTCOMES}
    return {**shares, "calibration_error": error, "support": len(tried)}
