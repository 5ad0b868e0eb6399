"""What is fitted after the network: the n-gram model, thresholds and calibration. And the figures for the card."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import optimize, sparse, special
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from eligo.documents.entity import Entity, Relation
from eligo.tagger.decoding import categories_of_each, main_log_odds
from eligo.tagger.encoding import Indices
from eligo.tagger.ngrams import BUCKETS, ngram_features, ngram_scores
from eligo.tagger.spec import GROUPING_RELATIONS, Calibration, ScoreThresholds
from eligo.tagger.tagger import EncoderPass, Tagger, pool_windows
from eligo.tagger.training.examples import TrainingExample

# With fewer dev answers than this, a fitted setting is more likely noise than better than the default.
ENOUGH_TO_TUNE = 200
CHOICES = {
    "entity": (0.2, 0.25, 0.3, 0.35, 0.4, 0.5),
    "nested": (0.35, 0.45, 0.55, 0.65),
    "gapped": (0.25, 0.35, 0.45, 0.55),
    "rival": (0.5, 0.6, 0.7),
    "relation": (0.12, 0.17, 0.22, 0.27, 0.35),
}


@dataclass(frozen=True, slots=True)
class DevText:
    example: TrainingExample
    readings: Sequence[EncoderPass]


def fit_ngrams(texts: Sequence[Indices], main: Sequence[int], categories: int) -> np.ndarray:
    """The weights for `ngram_scores`, from texts as pieces and the main category of each."""
    weights = np.zeros((BUCKETS + 1, categories + 1), dtype=np.float16)
    if len(set(main)) < 2:
        return weights
    features = [ngram_features(pieces) for pieces in texts]
    columns, starts = np.concatenate(features), np.cumsum([0, *map(len, features)])
    rarity = np.log((len(texts) + 1) / (np.bincount(columns, minlength=BUCKETS) + 1)) + 1
    cells = rarity[columns], columns.astype(np.int32), starts.astype(np.int32)
    matrix = normalize(sparse.csr_array(cells, shape=(len(texts), BUCKETS)))
    model = LinearSVC(C=0.5, class_weight="balanced", random_state=0, max_iter=5000).fit(matrix, main)
    fitted = np.vstack([model.coef_.T, model.intercept_])
    weights[:-1, 0], weights[-1, 1:] = rarity, -1
    weights[:, model.classes_ + 1] = np.hstack([-fitted, fitted]) if len(model.classes_) == 2 else fitted
    return weights


def _keys(entities: Iterable[Entity], relations: Iterable[Relation], known: Collection[str]) -> list[set[Any]]:
    """A group can be written down as many different sets of pairs, so groups are not scored."""
    by_id = {entity.id: (entity.type, entity.spans) for entity in entities}
    scored = (r for r in relations if r.type in known and r.type not in GROUPING_RELATIONS)
    pairs = {(r.type, by_id[r.source], by_id[r.target]) for r in scored if r.source in by_id and r.target in by_id}
    return [set(by_id.values()), pairs]


def count_matches(
    tagger: Tagger, dev: Sequence[DevText], thresholds: ScoreThresholds
) -> dict[str, dict[str, Counter[str]]]:
    """Exact hits, predictions and references, for each type of entity and of relation."""
    counts: dict[str, dict[str, Counter[str]]] = {"entities": {}, "relations": {}}
    known = tagger.spec.labels.relation_types
    for text in (text for text in dev if text.example.annotated):
        example = text.example
        entities, relations = tagger.extract(example.text, text.readings, thresholds)
        judged = [e for e in entities if not any(e.start < end and start < e.end for start, end in example.unannotated)]
        sides = (
            _keys(judged, () if example.relations is None else relations, known),
            _keys(example.entities, example.relations or (), known),
        )
        for by_type, predicted, gold in zip(counts.values(), *sides, strict=True):
            for name, keys in (("hits", predicted & gold), ("predicted", predicted), ("gold", gold)):
                for key in keys:
                    by_type.setdefault(key[0], Counter())[name] += 1
        for kind in _near_misses(sides[0][0], sides[1][0]):
            counts["entities"][kind]["near"] += 1
    return counts


def _near_misses(predicted: set[Any], gold: set[Any]) -> Iterator[str]:
    """The type of each wrong mention that overlaps a missed one of its type. A missed one counts once."""
    missed = sorted(gold - predicted)
    for kind, spans in sorted(predicted - gold):
        for other in missed:
            if other[0] == kind and any(a < d and c < b for a, b in spans for c, d in other[1]):
                missed.remove(other)
                yield kind
                break


def _merit(counts: Iterable[Counter[str]]) -> float:
    """F1, with half a hit for a mention that has the wrong edges: it is worth more than silence."""
    total = sum(counts, Counter[str]())
    return (2 * total["hits"] + total["near"]) / max(total["predicted"] + total["gold"], 1)


def figures(counts: Iterable[Counter[str]]) -> dict[str, float]:
    total = sum(counts, Counter[str]())
    return {
        "precision": round(total["hits"] / max(total["predicted"], 1), 4),
        "recall": round(total["hits"] / max(total["gold"], 1), 4),
        "f1": round(2 * total["hits"] / max(total["predicted"] + total["gold"], 1), 4),
        "support": total["gold"],
    }


def tune_thresholds(tagger: Tagger, dev: Sequence[DevText]) -> ScoreThresholds:
    """Choose one threshold at a time."""
    best = tagger.spec.thresholds
    if sum(len(text.example.entities) for text in dev) < ENOUGH_TO_TUNE:
        return best
    for name, values in CHOICES.items():
        part = "relations" if name == "relation" else "entities"
        tried = dict.fromkeys([best, *(replace(best, **{name: value}) for value in values)])
        scores = {choice: _merit(count_matches(tagger, dev, choice)[part].values()) for choice in tried}
        best = max(scores, key=scores.__getitem__)
    return best


class CategoryEvidence:
    """What the network and the n-gram model say of the dev texts that have categories."""

    def __init__(self, dev: Sequence[DevText], names: Sequence[str], ngram_weights: np.ndarray) -> None:
        texts = [
            text for text in dev if text.readings and text.example.categories and text.example.categories[0] in names
        ]
        self.names = names
        self.gold = [text.example.categories for text in texts]
        self.logits = np.array([pool_windows([r.category_logits for r in text.readings]) for text in texts])
        pieces = (np.concatenate([reading.window.pieces for reading in text.readings]) for text in texts)
        self.ngrams = np.array([ngram_scores(ngram_weights, row) for row in pieces])

    def calibrate(self, default: Calibration) -> Calibration:
        """Maximum likelihood, first of the main category and then of each category's applying."""
        if len(self.gold) < ENOUGH_TO_TUNE or len(self.names) < 2:
            return default
        network, own = np.hsplit(self.logits, 2)
        main = np.array([self.names.index(labels[0]) for labels in self.gold])

        def surprise(weights: np.ndarray) -> float:
            evidence = special.log_softmax(weights[0] * network + weights[1] * self.ngrams, axis=1)
            return float(-evidence[np.arange(len(main)), main].mean())

        weights = optimize.minimize(surprise, [1.0, 0.5], bounds=[(0.05, 5), (0, 10)]).x.round(4).tolist()
        mixed = Calibration(network=weights[0], ngrams=weights[1])
        features = np.stack([own.ravel(), main_log_odds(network, self.ngrams, mixed).ravel()], axis=1)
        applies = [name in labels for labels in self.gold for name in self.names]
        if all(applies):
            return mixed
        model = LogisticRegression().fit(features, applies)
        of_own, of_main, bias = np.append(model.coef_, model.intercept_).astype(float).round(4).tolist()
        return replace(mixed, applies=(of_own, of_main, bias))

    def figures(self, calibration: Calibration) -> dict[str, float]:
        """F1 of the main category, and the error of the reported scores."""
        if not self.gold:
            return {}
        said = categories_of_each(self.logits, self.ngrams, self.names, calibration)
        truth, main = [labels[0] for labels in self.gold], [categories[0].id for categories in said]
        pairs = [
            (c.score, c.id in labels) for categories, labels in zip(said, self.gold, strict=True) for c in categories
        ]
        f1 = {
            f"{average}_f1": round(f1_score(truth, main, labels=sorted(set(truth)), average=average), 4)
            for average in ("weighted", "macro")
        }
        return f1 | {"calibration_error": calibration_error(pairs), "support": len(truth)}


def calibration_error(pairs: Sequence[tuple[float, bool]]) -> float:
    """How far scores are from the share that is right, on average over ten bins."""
    score, right = np.array(pairs).T
    return round(float(np.abs(np.bincount(np.minimum(score * 10, 9).astype(int), score - right)).sum() / len(score)), 4)
