"""What a job that trains a category model may be told."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from eligo.categories.choices import Balance, Learner, Plot, Recipe, Representation
from eligo.jobs.contract import JobKind


@dataclass(frozen=True, slots=True, kw_only=True)
class TrainCategoriesOptions:
    scheme: Annotated[
        str | None,
        Meta(description="A scheme to learn from. Beside an input, it merges and groups the input's labels instead."),
    ] = None
    name: Annotated[
        Annotated[str, Meta(min_length=1, max_length=100)] | None, Meta(description="A name for the model.")
    ] = None
    classifier: Annotated[Learner, Meta(description="The classifier to store.")] = "svm"
    features: Annotated[
        Representation | None, Meta(description="By default `combined` for the SVM, and `types` for the others.")
    ] = None
    balance: Annotated[
        Balance | None,
        Meta(description="How to help rare categories. By default `weights` for the SVM, and `none` for the others."),
    ] = None
    folds: Annotated[int, Meta(ge=0, le=100, description="Folds of cross-validation by trial; 0 for none.")] = 10
    fewer_folds: Annotated[
        bool, Meta(description="With fewer trials than folds, make a fold of each trial instead of failing.")
    ] = False
    experiment: Annotated[
        bool, Meta(description="Also compare the paper's five classifiers on types and words, with learning curves.")
    ] = False
    sample: Annotated[
        Annotated[int, Meta(ge=1)] | None, Meta(description="Use this many criteria, drawn at random.")
    ] = None
    seed: Annotated[int, Meta(ge=0, le=2**32 - 1, description="For the sample, the folds and oversampling.")] = 0
    label_column: Annotated[str | None, Meta(description="The column or JSON key that holds the categories.")] = None
    lexicon: Annotated[str | None, Meta(description="An imported lexicon, in place of the bundled one.")] = None

    def __post_init__(self) -> None:
        if self.folds == 1 or (self.experiment and not self.folds):
            raise ValueError("Cross-validation needs at least 2 folds. With 0 there is none, and no experiment.")
        if self.features == "combined" and self.classifier != "svm":
            raise ValueError(f"Only the SVM takes the combined features. Give {self.classifier} types or words.")

    @property
    def recipe(self) -> Recipe:
        if self.classifier == "svm":
            return Recipe("svm", self.features or "combined", self.balance or "weights")
        return Recipe(self.classifier, self.features or "types", self.balance or "none")


@dataclass(frozen=True, slots=True, kw_only=True)
class TrainCategoriesView:
    plot: Annotated[Plot, Meta(description="Which figure the format `svg` draws.")] = "categories"


KIND = JobKind(
    route="train",
    task="categories",
    summary="Train a category model from labelled criteria, a scheme, or an annotate, cluster or scheme job.",
    options=TrainCategoriesOptions,
    sources=(),
    optional_sources=("input", "test"),
    resources={"scheme": "scheme", "lexicon": "lexicon"},
    queue="bulk",
    view=TrainCategoriesView,
)
