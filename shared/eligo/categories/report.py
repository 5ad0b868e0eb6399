"""What a training job reports. This is also the shape of its JSON."""

from dataclasses import dataclass, field

from eligo.categories.choices import Balance, Learner, Representation
from eligo.documents.phrasing import counted
from eligo.evaluation.category_scores import LabelScores
from eligo.evaluation.scores import Score


@dataclass(frozen=True, slots=True, kw_only=True)
class ClassifierScores:
    """`main` judges the main category. `all_labels` is the micro average over every label, if several were given."""

    main: LabelScores
    all_labels: Score | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Validation:
    """One classifier on one representation, cross-validated. Times are the mean CPU seconds of a fold."""

    classifier: Learner
    features: Representation
    balance: Balance
    scores: ClassifierScores
    feature_count: int
    train_seconds: float
    predict_seconds: float


@dataclass(frozen=True, slots=True, kw_only=True)
class PairedTest:
    """A two-sided paired t-test of F1 on types minus F1 on words."""

    pairs: int
    types_better: int
    words_better: int
    mean_difference: float
    t: float | None
    p: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class FeatureComparison:
    """F1 by category on each representation. Without a classifier, it is the mean of the paper's five."""

    classifier: Learner | None
    types: dict[str, float]
    words: dict[str, float]
    test: PairedTest


@dataclass(frozen=True, slots=True)
class CurvePoint:
    size: int
    weighted_f1: float
    macro_f1: float


@dataclass(frozen=True, slots=True, kw_only=True)
class LearningCurve:
    """From the size `level_from` on, weighted F1 stays within 0.02 of its last value."""

    classifier: Learner
    features: Representation
    points: list[CurvePoint]
    level_from: int


@dataclass(frozen=True, slots=True, kw_only=True)
class TrainingReport:
    """`categories` counts the examples of each main category. `test` scores the stored model on the test source.

    `trials` are those that the input names. `names` has a scheme's name for each category's id.
    """

    model: str
    name: str | None
    classifier: Learner
    features: Representation
    balance: Balance
    folds: int
    seed: int
    lexicon: str | None
    examples: int
    trials: int
    categories: dict[str, int]
    warnings: list[str]
    validations: list[Validation]
    test: ClassifierScores | None
    by_classifier: PairedTest | None
    by_category: list[FeatureComparison]
    curves: list[LearningCurve]
    names: dict[str, str] = field(default_factory=dict)

    @property
    def data(self) -> str:
        """What the model was trained on, in words."""
        return counted(self.examples, "criterion") + (f" of {counted(self.trials, 'trial')}" if self.trials else "")

    @property
    def folding(self) -> str:
        return f"{self.folds} folds" + (" by trial" if self.trials else "")

    @property
    def chosen(self) -> Validation | None:
        """The cross-validation of the stored model's recipe."""
        recipe = (self.classifier, self.features)
        return next((found for found in self.validations if (found.classifier, found.features) == recipe), None)
