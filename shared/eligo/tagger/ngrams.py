"""A linear model over word pieces and their pairs. It knows the rare categories' key words better than the encoder."""

from itertools import pairwise

import numpy as np

from eligo.tagger.encoding import Floats, Indices

BUCKETS = 1 << 16


def ngram_features(pieces: Indices) -> Indices:
    """The buckets of a text's pieces and pairs of pieces, each once. The two markers are among them."""
    half = BUCKETS // 2
    ids = pieces.tolist()
    pairs = {((one * 1_000_003 + other) * 40_503 >> 4) % half + half for one, other in pairwise(ids)}
    return np.array(sorted(pairs.union([piece % half for piece in ids])), dtype=np.int64)


def ngram_scores(weights: np.ndarray, pieces: Indices) -> Floats:
    """A score for each category. Column 0 of `weights` is a bucket's rarity, and its last row holds the biases."""
    rows = weights.take(ngram_features(pieces), axis=0).astype(np.float32)
    rarity = rows[:, 0]
    scores: Floats = rarity @ rows[:, 1:] / np.sqrt(rarity @ rarity + 1e-6) + weights[-1, 1:]
    return scores
