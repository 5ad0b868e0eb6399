"""Features, cross-validation, and models as files."""

import io
import json
import pickle
import zipfile
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import ttest_rel

from eligo.categories.choices import Recipe
from eligo.categories.examples import Example, sample
from eligo.categories.experiment import Experiment, curve_sizes, deal_folds, paired_test
from eligo.categories.features import Weighting, count_features
from eligo.categories.loading import dump_classifier, load_classifier
from eligo.categories.model_file import pack, unpack
from eligo.categories.training import LEARNERS, fit
from eligo.core.errors import InputError
from eligo.documents.criterion import Criterion, Term
from eligo.lexicon.semantic_types import SEMANTIC_TYPES

TYPE_OF = {"age": "T032", "disease": "T047", "drug": "T121", "lab": "T059"}


def typed(*types):
    return tuple(Term(start=0, end=1, semantic_type=type_id) for type_id in types)


@pytest.fixture(scope="module")
def examples(rows):
    return [
        Example(trial=trial, text=text, categories=(label,), terms=typed(TYPE_OF[label], "T079"))
        for trial, text, label in rows
    ]


def fitted_on(examples, recipe):
    return fit(count_features(examples, recipe.features), [each.categories for each in examples], recipe)


def stored(fitted, tmp_path, groups=None):
    (tmp_path / "model").write_bytes(dump_classifier(fitted, groups or {})[1])
    return tmp_path / "model"


def test_no_two_semantic_types_share_a_column():
    counts = count_features([Example(trial="", text="", terms=typed(*SEMANTIC_TYPES))], "types")
    assert counts.nnz == len(SEMANTIC_TYPES) == 130


def test_a_weighting_knows_only_its_training_words():
    known, unseen = (count_features([Example(trial="", text=text)], "words") for text in ("Age age ≥ 18", "age 65"))
    weighting = Weighting.fit(known, "words")
    assert weighting.apply(known).toarray().tolist() == [[1, 1, 1]]
    assert sorted(weighting.apply(unseen).toarray()[0]) == [0, 0, 1]


@pytest.mark.parametrize(
    "recipe", [Recipe("svm", "combined"), *(Recipe(name, side) for name in LEARNERS for side in ("types", "words"))]
)
def test_a_stored_model_answers_as_the_fitted_one(recipe, examples, tmp_path):
    fitted = fitted_on(examples, recipe)
    classifier = load_classifier(stored(fitted, tmp_path, {"age": "Demographics"}))
    asked = examples[:8]
    for example, ((label, score),) in zip(asked, fitted.predict(count_features(asked, recipe.features)), strict=True):
        (found,) = classifier.categorize(Criterion(start=0, end=1, text=example.text, terms=example.terms))
        assert (found.id, found.score) == (label, pytest.approx(score, abs=1e-4))
        assert (found.id, found.group) == (example.categories[0], "Demographics" if label == "age" else None)


@pytest.mark.parametrize("learner", ["svm", "tree"])
def test_further_categories_follow_the_main_one(learner, examples, tmp_path):
    women = [
        replace(e, text=f"Women {e.text}", categories=("age", "gender")) for e in examples if "age" in e.categories
    ]
    classifier = load_classifier(stored(fitted_on(examples + women, Recipe(learner, "words")), tmp_path))
    for text, expected in (("Women aged at least 40 years", ["age", "gender"]), ("Aged at least 40 years", ["age"])):
        assert [found.id for found in classifier.categorize(Criterion(start=0, end=1, text=text))] == expected


def test_training_twice_gives_the_same_version(examples):
    def version(given):
        return dump_classifier(fitted_on(given, Recipe("svm", "combined", "oversample")), {})[0]

    assert version(examples[1:]) == version(examples[1:]) != version(examples)


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_a_file_that_holds_objects_or_a_newer_format_is_refused(examples, tmp_path):
    path = stored(fitted_on(examples, Recipe("tree", "types")), tmp_path)
    content = unpack(path)
    parts = {name: content.pop(name) for name in ("weighting", "main", "further")}
    pickled = io.BytesIO()
    np.save(pickled, np.array([Counter]))
    for changed, message in (
        (pickle.dumps(content), "not a category model"),
        (zipped({"model.json": json.dumps(content), "main/weights.npy": pickled.getvalue()}), "Object arrays"),
        (zipped({"schema.json": json.dumps({"__loader__": "ObjectNode"})}), "more than text"),
        (pack(content | {"categories": []}, parts), "not a category model"),
        (pack(content | {"format_version": 3}, parts), "Upgrade Eligo"),
    ):
        path.write_bytes(changed)
        with pytest.raises(InputError, match=message):
            load_classifier(path)


def test_a_trial_lies_in_one_fold_and_the_seed_deals_them(examples):
    trials = [example.trial for example in examples]
    fold_of = deal_folds(trials, 4, seed=0)
    assert len(set(zip(trials, fold_of, strict=True))) == 12
    assert Counter(fold_of) == dict.fromkeys(range(4), 24)
    assert fold_of == deal_folds(trials, 4, seed=0) != deal_folds(trials, 4, seed=1)
    assert curve_sizes(fold_of)[-1] == 72


def test_oversampling_leaks_nothing_into_the_held_out_fold():
    """Each text is unique, so only a model that has seen the held-out ones can tell them apart."""
    examples = [Example(trial=str(n), text=f"w{n}", categories=("rare" if n < 4 else "common",)) for n in range(80)]
    experiment = Experiment(labels=[e.categories for e in examples], fold_of=[n % 4 for n in range(80)])
    runs = [
        experiment.run(count_features(examples, "words"), Recipe("ib1", "words", "oversample"), n) for n in range(4)
    ]
    assert [(run.features, len({main for (main,) in run.predicted})) for run in runs] == [(60, 1)] * 4


def test_the_paired_test():
    types, words = [0.9, 0.8, 0.5, 0.7], [0.7, 0.7, 0.6, 0.7]
    test = paired_test(types, words)
    assert (test.types_better, test.words_better, test.p) == (2, 1, ttest_rel(types, words).pvalue)
    assert test.t > 0
    assert paired_test([1.0, 1.0], [1.0, 1.0]).p is None


def test_a_sample_is_even_and_in_order():
    examples = [Example(trial="", text=f"{n:04}") for n in range(1000)]
    drawn = [int(example.text) for example in sample(examples, 200, seed=0)]
    assert (drawn, len(drawn)) == (sorted(set(drawn)), 200)
    assert np.mean(drawn) == pytest.approx(500, abs=60)
