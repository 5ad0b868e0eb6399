"""A trained classifier as a file, and its use on criteria.

The file holds no estimator, so it does not depend on the version of scikit-learn that made it.
"""

import hashlib
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from eligo.categories.builtin import NONE
from eligo.categories.examples import Example
from eligo.categories.features import Weighting, count_features
from eligo.categories.learners.bayes_net import BayesNet
from eligo.categories.learners.decision_tree import DecisionTree
from eligo.categories.learners.linear import Gaussian, Linear
from eligo.categories.learners.nearest import Nearest
from eligo.categories.learners.nnge import Boxes
from eligo.categories.model_file import pack, unpack
from eligo.categories.training import Fitted
from eligo.categories.versions import refuse_newer
from eligo.core.errors import InputError
from eligo.documents.criterion import CategoryScore, Criterion

FORMAT_VERSION = 2

_MODELS: Mapping[str, type] = {
    "linear": Linear,
    "gaussian": Gaussian,
    "tree": DecisionTree,
    "bayes_net": BayesNet,
    "nearest": Nearest,
    "boxes": Boxes,
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Classifier:
    """`lexicon` is the version of the one it was trained with, or None if it reads only words."""

    version: str
    lexicon: str | None
    fitted: Fitted
    groups: Mapping[str, str]

    def categorize(self, criterion: Criterion) -> tuple[CategoryScore, ...]:
        """The main category, then any further ones. Of the terms, only their semantic types are used."""
        example = Example(trial="", text=criterion.text, terms=criterion.terms)
        (main, *further), *_ = self.fitted.predict(count_features([example], self.fitted.representation))
        # A line is either no criterion or has categories, never both.
        chosen = [main, *(scored for scored in further if NONE not in (main[0], scored[0]))]
        return tuple(
            CategoryScore(id=category, score=round(score, 4), group=self.groups.get(category))
            for category, score in chosen
        )


def dump_classifier(fitted: Fitted, groups: Mapping[str, str], lexicon: str | None = None) -> tuple[str, bytes]:
    """The version, which depends only on what was learnt, and the file."""
    parts = {name: _arrays(getattr(fitted, name)) for name in ("weighting", "main", "further")}
    digest = hashlib.sha256(repr((fitted.categories, fitted.further_categories, sorted(groups.items()))).encode())
    for arrays in parts.values():
        for array in arrays.values():
            digest.update(array.tobytes())
    version = f"categories-{digest.hexdigest()[:12]}"
    facts = {
        "format_version": FORMAT_VERSION,
        "version": version,
        "lexicon": lexicon,
        "representation": fitted.representation,
        "model": next(name for name, kind in _MODELS.items() if isinstance(fitted.main, kind)),
        "categories": list(fitted.categories),
        "further_categories": list(fitted.further_categories),
        "groups": dict(groups),
    }
    return version, pack(facts, parts)


def load_classifier(path: Path) -> Classifier:
    try:
        content = unpack(path)
        refuse_newer("category model", content["format_version"], FORMAT_VERSION)
        fitted = Fitted(
            representation=content["representation"],
            weighting=Weighting(**content["weighting"]),
            categories=tuple(content["categories"]),
            main=_MODELS[content["model"]](**content["main"]),
            further_categories=tuple(content["further_categories"]),
            further=Linear(**content["further"]),
        )
        classifier = Classifier(
            version=content["version"], lexicon=content["lexicon"], fitted=fitted, groups=content["groups"]
        )
        # Arrays that do not fit together should fail here, not on every document.
        classifier.categorize(Criterion(start=0, end=3, text="age"))
    except (zipfile.BadZipFile, LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"This is not a category model made by `eligo train categories`: {error}") from error
    return classifier


def _arrays(part: Any) -> dict[str, Any]:
    return {field.name: np.asarray(getattr(part, field.name)) for field in fields(part)}
