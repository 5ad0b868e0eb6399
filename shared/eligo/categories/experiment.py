"""Cross-validation by trial: dealing the folds, running one, and adding the folds up into a report."""

import math
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np
from scipy.stats import ttest_rel
from sklearn.model_selection import GroupKFold

from eligo.categories.arrays import Sparse
from eligo.categories.choices import MAX_CATEGORIES, PAPER_LEARNERS, Learner, Recipe
from eligo.categories.report import (
    ClassifierScores,
    CurvePoint,
    FeatureComparison,
    LearningCurve,
    PairedTest,
    Validation,
)
from eligo.categories.training import Fitted, fit
from eligo.core.errors import InputError
from eligo.evaluation.category_scores import score_label_sets, score_labels

MIN_EXAMPLES = 10

# A learning curve has levelled off from the size at which it stays this close to its end.
_LEVEL = 0.02
_CURVE_POINTS = 14

Labels = Sequence[Sequence[str]]


def check_labels(labels: Labels, trials: Sequence[str], folds: int) -> list[str]:
    """Refuse what cannot be learnt or cross-validated, and return warnings about what will be measured badly."""
    sizes = Counter(main for main, *_ in labels)
    if len(labels) < MIN_EXAMPLES:
        raise InputError(f"Training needs at least {MIN_EXAMPLES} labelled criteria, and there are {len(labels)}.")
    if len(sizes) == 1:
        raise InputError(f"Every criterion has the main category {labels[0][0]!r}. Training needs at least two.")
    if (categories := len({label for given in labels for label in given})) > MAX_CATEGORIES:
        raise InputError(
            f"There are {categories} different categories, and the limit is {MAX_CATEGORIES}. "
            "Check that the label column holds categories, or merge some."
        )
    if (count := len(set(trials))) < folds:
        raise InputError(
            f"Folds keep each trial's criteria together, so {folds} folds need {folds} trials, and there are {count}. "
            "Ask for fewer folds, or for 0 to train without cross-validation."
        )
    small = ", ".join(f"{category} ({size})" for category, size in sorted(sizes.items()) if size < folds)
    if not small:
        return []
    return [
        f"These categories have fewer examples than the {folds} folds, so their scores say little: {small}. "
        "Label more, merge them with others, or ask for fewer folds."
    ]


def deal_folds(trials: Sequence[str], folds: int, seed: int) -> list[int]:
    """Each criterion's fold. The folds have about the same size, and a trial lies in one."""
    names, trial_of = np.unique(trials, return_inverse=True)
    shuffled = np.random.default_rng(seed).permutation(len(names))[trial_of]
    fold_of = np.zeros(len(trials), int)
    for fold, (_, held_out) in enumerate(GroupKFold(folds).split(fold_of, groups=shuffled)):
        fold_of[held_out] = fold
    return fold_of.tolist()


def curve_sizes(fold_of: Sequence[int]) -> list[int]:
    """Training sizes that every fold can supply, closer together at the start, where the curve is steep."""
    largest = len(fold_of) - max(Counter(fold_of).values())
    return sorted({math.ceil(largest * (point / _CURVE_POINTS) ** 2) for point in range(1, _CURVE_POINTS + 1)})


@dataclass(frozen=True, slots=True, kw_only=True)
class FoldRun:
    """One recipe's predictions for one fold's criteria, in their order. `size` is set for a point of a curve."""

    recipe: Recipe
    fold: int
    size: int | None
    predicted: list[list[str]]
    features: int
    train_seconds: float
    predict_seconds: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Experiment:
    labels: Labels
    fold_of: Sequence[int] = field(repr=False)
    seed: int = 0

    def run(
        self, counts: Sparse, recipe: Recipe, fold: int, *, size: int | None = None, multi_label: bool = False
    ) -> FoldRun:
        """Train on the other folds, or on `size` criteria drawn from them, and predict this one."""
        held_out = np.array(self.fold_of) == fold
        rows = np.random.default_rng([self.seed, fold]).permutation(np.flatnonzero(~held_out))[:size]
        labels = [self.labels[row] for row in rows]
        began = time.process_time()
        fitted = fit(counts[rows], labels, recipe, seed=self.seed, multi_label=multi_label)
        trained = time.process_time()
        predicted = predict_labels(fitted, counts[held_out])
        return FoldRun(
            recipe=recipe,
            fold=fold,
            size=size,
            predicted=predicted,
            features=len(fitted.weighting.columns),
            train_seconds=trained - began,
            predict_seconds=time.process_time() - trained,
        )

    def validations(self, runs: Iterable[FoldRun]) -> list[Validation]:
        """Scores over the pooled predictions of all folds, as Weka gives them."""
        return [
            Validation(
                classifier=recipe.classifier,
                features=recipe.features,
                balance=recipe.balance,
                scores=self._pooled(folds),
                feature_count=round(fmean(run.features for run in folds)),
                train_seconds=fmean(run.train_seconds for run in folds),
                predict_seconds=fmean(run.predict_seconds for run in folds),
            )
            for (recipe, size), folds in _grouped(runs).items()
            if size is None
        ]

    def curves(self, runs: Iterable[FoldRun]) -> list[LearningCurve]:
        points: dict[Recipe, list[CurvePoint]] = {}
        for (recipe, size), folds in _grouped(runs).items():
            if size is not None:
                main = self._pooled(folds).main
                points.setdefault(recipe, []).append(CurvePoint(size, main.weighted.f1 or 0, main.macro.f1 or 0))
        return [
            LearningCurve(
                classifier=recipe.classifier, features=recipe.features, points=curve, level_from=_level_from(curve)
            )
            for recipe, curve in points.items()
        ]

    def _pooled(self, folds: Sequence[FoldRun]) -> ClassifierScores:
        answers = {run.fold: iter(run.predicted) for run in folds}
        return score(self.labels, [next(answers[fold]) for fold in self.fold_of])


def predict_labels(fitted: Fitted, counts: Sparse) -> list[list[str]]:
    return [[category for category, _ in scored] for scored in fitted.predict(counts)]


def score(gold: Labels, predicted: Labels) -> ClassifierScores:
    main = score_labels([labels[0] for labels in gold], [labels[0] for labels in predicted])
    several = any(len(labels) > 1 for labels in predicted)
    return ClassifierScores(main=main, all_labels=score_label_sets(gold, predicted).micro if several else None)


def compare_representations(validations: Sequence[Validation]) -> list[FeatureComparison]:
    """F1 by category on types against words: for each of the paper's classifiers, then for their mean."""
    by_recipe = {(found.classifier, found.features): found.scores.main.classes for found in validations}
    learners = [learner for learner in PAPER_LEARNERS if {(learner, "types"), (learner, "words")} <= by_recipe.keys()]
    if not learners:
        return []
    categories = [category for category, counts in by_recipe[learners[0], "types"].items() if counts.gold]

    def comparison(name: Learner | None, among: Sequence[Learner]) -> FeatureComparison:
        types, words = (
            {label: fmean(by_recipe[learner, side][label].f1 or 0 for learner in among) for label in categories}
            for side in ("types", "words")
        )
        test = paired_test(list(types.values()), list(words.values()))
        return FeatureComparison(classifier=name, types=types, words=words, test=test)

    return [*(comparison(learner, [learner]) for learner in learners), comparison(None, learners)]


def compare_classifiers(validations: Sequence[Validation]) -> PairedTest | None:
    """The test of the paper's Table 3: macro F1 on types against words, paired by classifier."""
    f1 = {(found.classifier, found.features): found.scores.main.macro.f1 or 0 for found in validations}
    if any((learner, side) not in f1 for learner in PAPER_LEARNERS for side in ("types", "words")):
        return None
    return paired_test([f1[name, "types"] for name in PAPER_LEARNERS], [f1[name, "words"] for name in PAPER_LEARNERS])


def paired_test(types: Sequence[float], words: Sequence[float]) -> PairedTest:
    differences = np.subtract(types, words)
    # With no spread in the differences, t is undefined.
    test = ttest_rel(types, words) if np.ptp(differences) > 1e-9 else None
    return PairedTest(
        pairs=len(differences),
        types_better=int((differences > 0).sum()),
        words_better=int((differences < 0).sum()),
        mean_difference=float(differences.mean()),
        t=float(test.statistic) if test else None,
        p=float(test.pvalue) if test else None,
    )


def _grouped(runs: Iterable[FoldRun]) -> dict[tuple[Recipe, int | None], list[FoldRun]]:
    groups: dict[tuple[Recipe, int | None], list[FoldRun]] = {}
    for run in runs:
        groups.setdefault((run.recipe, run.size), []).append(run)
    return groups


def _level_from(points: Sequence[CurvePoint]) -> int:
    away = [place for place, point in enumerate(points) if abs(point.weighted_f1 - points[-1].weighted_f1) > _LEVEL]
    return points[max(away, default=-1) + 1].size
