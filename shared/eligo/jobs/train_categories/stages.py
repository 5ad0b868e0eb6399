"""Find the terms in parallel, count the features once, run the folds and the final fit in parallel, and report."""

import io
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import msgspec
from scipy import sparse

from eligo.categories.arrays import Sparse
from eligo.categories.choices import PAPER_LEARNERS, PAPER_REPRESENTATIONS, Recipe, Representation
from eligo.categories.examples import Example
from eligo.categories.experiment import (
    Experiment,
    FoldRun,
    check_labels,
    compare_classifiers,
    compare_representations,
    curve_sizes,
    deal_folds,
    predict_labels,
    score,
)
from eligo.categories.features import count_features
from eligo.categories.loading import FORMAT_VERSION, dump_classifier
from eligo.categories.report import ClassifierScores, TrainingReport
from eligo.categories.training import fit
from eligo.documents.phrasing import counted
from eligo.evaluation.category_scores import LabelDisagreement
from eligo.jobs.contract import Context, Outcome, Payload, Step
from eligo.jobs.term_steps import find_terms, found_terms, plan_terms
from eligo.jobs.train_categories.dataset import fold_keys, gather
from eligo.jobs.train_categories.options import TrainCategoriesOptions

__all__ = ["count", "find_terms", "finish", "fit_all", "list_disagreements", "run_fold", "start"]


@dataclass(frozen=True, slots=True, kw_only=True)
class _Table:
    """What the `count` step leaves. In `counts`, the test criteria follow the training ones."""

    labels: list[tuple[str, ...]]
    test_labels: list[tuple[str, ...]]
    trials: int
    fold_of: list[int]
    counts: dict[Representation, str]
    groups: dict[str, str]
    lexicon: str | None
    warnings: list[str]
    names: dict[str, str] = field(default_factory=dict)

    @property
    def folds(self) -> int:
        return len(set(self.fold_of))


@dataclass(frozen=True, slots=True, kw_only=True)
class _Trained:
    file: str
    version: str
    format_version: int
    test: ClassifierScores | None
    predicted: list[list[str]] = field(default_factory=list)


def start(context: Context, options: TrainCategoriesOptions, payload: Payload) -> Outcome:
    dataset = gather(context, options)
    training = dataset.training
    folds, warnings = _folds(training, options)
    warnings += check_labels([each.categories for each in training], fold_keys(training), folds)
    facts = {"groups": dataset.groups, "names": dataset.names, "lexicon": dataset.lexicon, "folds": folds}
    counting = Step("count", {**facts, "warnings": dataset.warnings + warnings, "training": len(training)})
    # A bag of words needs no terms.
    words_only = {recipe.features for recipe in _recipes(options)} == {"words"}
    terms = plan_terms(context, training + dataset.test, found_with="unused" if words_only else None)
    return Outcome(then=[terms, [counting]])


def count(context: Context, options: TrainCategoriesOptions, payload: Payload) -> Outcome:
    chunks = list(found_terms(context))
    examples = [example for chunk in chunks for example in chunk.examples]
    training, test = examples[: payload["training"]], examples[payload["training"] :]
    fold_count = payload.get("folds", options.folds)
    lexicon, warnings = chunks[0].versions["lexicon"], list(payload["warnings"])
    if options.recipe.features != "words" and payload["lexicon"] not in (None, lexicon):
        warnings.append(f"The clusters were made with the lexicon {payload['lexicon']}, and training uses {lexicon}.")
    representations = list(dict.fromkeys(recipe.features for recipe in _recipes(options)))
    table = _Table(
        labels=[example.categories for example in training],
        test_labels=[example.categories for example in test],
        trials=len({example.trial for example in training if example.trial}),
        fold_of=deal_folds(fold_keys(training), fold_count, options.seed) if fold_count else [],
        counts={name: _save_counts(context, count_features(examples, name)) for name in representations},
        groups=payload["groups"],
        names=payload.get("names", {}),
        lexicon=None if options.recipe.features == "words" else lexicon,
        warnings=warnings,
    )
    folds = [
        Step("run_fold", {"features": name, "fold": fold}, weight=len(training))
        for name in representations
        for fold in range(fold_count)
    ]
    fitting = [Step("fit_all", weight=len(training)), *folds]
    return Outcome(output=msgspec.json.encode(table), then=[fitting, [Step("finish"), Step("list_disagreements")]])


def run_fold(context: Context, options: TrainCategoriesOptions, payload: Payload) -> Outcome:
    """Every classifier on one representation, for one fold."""
    table, features, fold = _table(context), payload["features"], payload["fold"]
    counts = _load_counts(context, table, features)[: len(table.labels)]
    experiment = _experiment(table, options)
    wanted: list[tuple[Recipe, int | None]] = [(each, None) for each in _recipes(options) if each.features == features]
    if options.experiment and features in PAPER_REPRESENTATIONS:
        wanted += [(Recipe("tree", features, options.balance or "none"), size) for size in curve_sizes(table.fold_of)]
    runs = []
    for recipe, size in wanted:
        multi_label = recipe == options.recipe and size is None
        runs.append(experiment.run(counts, recipe, fold, size=size, multi_label=multi_label))
        context.progress(len(table.labels) * len(runs) // len(wanted))
    return Outcome(output=msgspec.json.encode(runs))


def fit_all(context: Context, options: TrainCategoriesOptions, payload: Payload) -> Outcome:
    table = _table(context)
    counts, training = _load_counts(context, table, options.recipe.features), len(table.labels)
    fitted = fit(counts[:training], table.labels, options.recipe, seed=options.seed)
    version, content = dump_classifier(fitted, table.groups, table.lexicon)
    predicted = predict_labels(fitted, counts[training:]) if table.test_labels else []
    test = score(table.test_labels, predicted) if predicted else None
    trained = _Trained(
        file=context.save(content), version=version, format_version=FORMAT_VERSION, test=test, predicted=predicted
    )
    return Outcome(output=msgspec.json.encode(trained))


def finish(context: Context, options: TrainCategoriesOptions, payload: Payload) -> Outcome:
    table, recipe = _table(context), options.recipe
    trained = msgspec.json.decode(next(context.outputs("fit_all")), type=_Trained)
    runs = sorted(_runs(context), key=lambda run: _recipes(options).index(run.recipe))
    experiment = _experiment(table, options)
    validations = experiment.validations(runs)
    facts = {
        "classifier": recipe.classifier,
        "features": recipe.features,
        "balance": recipe.balance,
        "folds": table.folds,
        "seed": options.seed,
        "lexicon": table.lexicon,
        "examples": len(table.labels),
        "trials": table.trials,
        "categories": dict(Counter(main for main, *_ in table.labels).most_common()),
        "names": table.names,
        "warnings": table.warnings,
    }
    card = {
        "task": "categories",
        "format": "arrays",
        "format_version": trained.format_version,
        "version": trained.version,
        "job": context.id,
        **facts,
        "groups": table.groups,
        "cross_validation": _headline(validations[0].scores) if validations else None,
        "test": _headline(trained.test) if trained.test else None,
    }
    model = context.publish("model", context.path(trained.file), card, options.name)
    report = TrainingReport(
        model=model,
        name=options.name,
        **facts,  # type: ignore[arg-type]
        validations=validations,
        test=trained.test,
        by_classifier=compare_classifiers(validations),
        by_category=compare_representations(validations),
        curves=experiment.curves(runs),
    )
    summary = {"model": model, "examples": len(table.labels), "folds": table.folds}
    return Outcome(output=msgspec.json.encode(report) + b"\n", summary=summary)


def list_disagreements(context: Context, options: TrainCategoriesOptions, payload: Payload) -> Outcome:
    """The criteria behind the confusion matrices, under `folds` and `test`."""
    table, trained = _table(context), msgspec.json.decode(next(context.outputs("fit_all")), type=_Trained)
    examples = [example for chunk in found_terms(context) for example in chunk.examples]
    answers = {
        run.fold: iter(run.predicted) for run in _runs(context) if (run.recipe, run.size) == (options.recipe, None)
    }
    judged = {
        "folds": zip(examples, [next(answers[fold]) for fold in table.fold_of], strict=False),
        "test": zip(examples[len(table.labels) :], trained.predicted, strict=False),
    }
    found = {
        data: [
            LabelDisagreement(document=each.trial, text=each.text, reference=each.categories[0], prediction=main)
            for each, (main, *_) in pairs
            if main != each.categories[0]
        ]
        for data, pairs in judged.items()
    }
    return Outcome(output=msgspec.json.encode(found))


def _folds(training: Sequence[Example], options: TrainCategoriesOptions) -> tuple[int, list[str]]:
    """How many folds there are to be, and what weakens their scores."""
    trials = len(set(fold_keys(training)))
    if options.fewer_folds and trials < options.folds and (trials > 1 or not options.experiment):
        folds = trials if trials > 1 else 0
        outcome = f"there are {folds} folds, not {options.folds}" if folds else "nothing is cross-validated"
        return folds, [f"The criteria are from {counted(trials, 'trial')}, so {outcome}."]
    if options.folds and (alone := sum(not example.trial for example in training)):
        cause = f"No trial is named for {counted(alone, 'criterion')}"
        return options.folds, [f"{cause}. If some are from one trial, the folds part them, which flatters the scores."]
    return options.folds, []


def _runs(context: Context) -> Iterator[FoldRun]:
    return (run for output in context.outputs("run_fold") for run in msgspec.json.decode(output, type=list[FoldRun]))


def _recipes(options: TrainCategoriesOptions) -> list[Recipe]:
    """The stored model's first."""
    balance = options.balance or "none"
    papers = [Recipe(learner, features, balance) for learner in PAPER_LEARNERS for features in PAPER_REPRESENTATIONS]
    return list(dict.fromkeys([options.recipe, *(papers if options.experiment else [])]))


def _headline(scores: ClassifierScores) -> dict[str, object]:
    return {"macro": scores.main.macro, "weighted": scores.main.weighted, "all_labels": scores.all_labels}


def _table(context: Context) -> _Table:
    return msgspec.json.decode(next(context.outputs("count")), type=_Table)


def _experiment(table: _Table, options: TrainCategoriesOptions) -> Experiment:
    return Experiment(labels=table.labels, fold_of=table.fold_of, seed=options.seed)


def _save_counts(context: Context, counts: Sparse) -> str:
    file = io.BytesIO()
    sparse.save_npz(file, counts, compressed=False)
    return context.save(file.getvalue())


def _load_counts(context: Context, table: _Table, features: Representation) -> Sparse:
    return sparse.load_npz(io.BytesIO(context.load(table.counts[features])))
