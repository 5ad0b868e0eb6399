"""The heads that read a passage as a form. `meaning/reading/layout.py` says what they are asked.

Two LSTMs run over the words of the whole passage, so nested items see their lead-in though the encoder does not.
"""

import torch
from torch import Tensor, nn

from eligo.meaning.reading import layout
from eligo.tagger.training.rows import pick, sums, table

WORD_UNITS = 384
PAIR_UNITS = 128
BETWEEN_UNITS = 32
DROPOUT = 0.2


class PairHead(nn.Module):
    """Logits for each of `layout.pair_rows`, from both ends, their product, and a count of what stands between."""

    def __init__(self, source_units: int, target_units: int, classes: int) -> None:
        super().__init__()
        # Each end has one vector for partners on its right, and one for those on its left.
        self.source = nn.Linear(source_units, 2 * PAIR_UNITS)
        self.target = nn.Linear(target_units, 2 * PAIR_UNITS)
        self.marks = nn.Linear(WORD_UNITS, BETWEEN_UNITS)
        self.between = nn.Linear(BETWEEN_UNITS, PAIR_UNITS)
        self.distance = table(layout.DISTANCES, PAIR_UNITS, spread=0.3)
        self.setting = table(layout.SETTINGS, PAIR_UNITS, spread=0.3)
        self.mix = nn.Linear(2 * PAIR_UNITS, PAIR_UNITS)
        self.output = nn.Linear(PAIR_UNITS, classes)
        nn.init.constant_(self.marks.bias, -0.5)

    def forward(self, vectors: Tensor, sources: Tensor, targets: Tensor, pairs: Tensor) -> Tensor:
        source, target, first, last, distance, setting = pairs.unbind(1)
        one = pick(self.source(sources).reshape(-1, PAIR_UNITS), 2 * source + distance % 2)
        other = pick(self.target(targets).reshape(-1, PAIR_UNITS), 2 * target + distance % 2)
        between = self.between(sums(torch.relu(self.marks(vectors)), first, last).abs().log1p())
        hidden = torch.relu(one + other + between + self.distance(distance) + self.setting(setting))
        logits: Tensor = self.output(torch.relu(self.mix(torch.cat([hidden, one * other / 2], dim=1))))
        return logits


def _small_head(units: int, classes: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(units, 192), nn.ReLU(), nn.Linear(192, classes))


class FormHeads(nn.Module):
    def __init__(self, units: int) -> None:
        super().__init__()
        self.pieces = nn.Linear(units, WORD_UNITS)
        self.features = table(layout.FEATURE_ROWS, WORD_UNITS, spread=0.15)
        self.layers = nn.ModuleList(
            nn.LSTM(WORD_UNITS, WORD_UNITS // 2, batch_first=True, bidirectional=True) for _ in range(2)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(WORD_UNITS) for _ in range(3))
        self.dropout = nn.Dropout(DROPOUT)
        self.words = _small_head(WORD_UNITS, sum(layout.WORD_ANSWERS.values()))
        self.parts = PairHead(WORD_UNITS, WORD_UNITS, len(layout.PARTS))
        self.numbers = PairHead(WORD_UNITS, 2 * WORD_UNITS, len(layout.NUMBER_USES))
        self.signs = _small_head(2 * WORD_UNITS, len(layout.SIGNS))
        self.joins = PairHead(2 * WORD_UNITS, 2 * WORD_UNITS, layout.SIGN_PAIRS * len(layout.JOINS))

    def forward(self, words: Tensor, features: Tensor, present: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """`words` is the encoder's, (passages, words, units). Gives a vector and logits for each, laid end to end."""
        vectors = self.pieces(words) + self.features(features).sum(2)
        for layer, norm in zip(self.layers, self.norms, strict=False):
            inputs = self.dropout(norm(vectors))
            # The LSTM's outputs lie within ±1, and would be drowned by what they are added to.
            vectors = vectors + 3 * layer(inputs if present is None else inputs * present[:, :, None])[0]
        vectors = self.dropout(self.norms[-1](vectors)).flatten(0, 1)
        return vectors, self.words(vectors)

    def read_one(self, states: Tensor, first: Tensor, last: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        return self.forward(word_states(states, first, last)[None], features[None])

    def score_parts(self, vectors: Tensor, anchors: Tensor, pairs: Tensor) -> Tensor:
        return self.parts.forward(vectors, pick(vectors, anchors), vectors, pairs)

    def score_numbers(self, vectors: Tensor, anchors: Tensor, amounts: Tensor, pairs: Tensor) -> Tensor:
        return self.numbers.forward(vectors, pick(vectors, anchors), _both(vectors, amounts), pairs)

    def score_joins(self, vectors: Tensor, spots: Tensor, pairs: Tensor) -> tuple[Tensor, Tensor]:
        leaves = _both(vectors, spots)
        return self.signs(leaves), self.joins(vectors, leaves, leaves, pairs)


def word_states(states: Tensor, first: Tensor, last: Tensor) -> Tensor:
    return (pick(states, first) + pick(states, last)) / 2


def _both(vectors: Tensor, ends: Tensor) -> Tensor:
    return pick(vectors, ends.reshape(-1)).reshape(-1, 2 * WORD_UNITS)
