"""The network: a pretrained encoder, and a small head for each kind of answer.

Heads read `states`, one row for each piece. A batch is laid end to end, so one text and many take the same code.
"""

import math
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from eligo.tagger.encoding import MAX_MENTION_WORDS, SHAPES
from eligo.tagger.mentions import DISTANCES
from eligo.tagger.training.form_heads import FormHeads
from eligo.tagger.training.rows import pick, sums, table

SPAN_UNITS = 192
LINK_UNITS = 128
GAP_UNITS = 64


@dataclass(frozen=True, slots=True, kw_only=True)
class HeadSizes:
    entity_types: int
    relation_types: int
    categories: int
    auxiliary_types: int = 0
    forms: bool = False


class SpanHead(nn.Module):
    """A logit for each stretch of words and each label. Stretches are judged apart, so mentions can nest."""

    def __init__(self, units: int, labels: int) -> None:
        super().__init__()
        self.opening = nn.Linear(2 * units, SPAN_UNITS)
        self.closing = nn.Linear(2 * units, SPAN_UNITS)
        self.inside = nn.Linear(units, SPAN_UNITS)
        self.width = table(MAX_MENTION_WORDS, SPAN_UNITS)
        self.output = nn.Linear(SPAN_UNITS, labels)
        self.breaks = nn.Linear(2 * units, labels)
        nn.init.constant_(self.output.bias, -4.0)
        nn.init.constant_(self.breaks.bias, -2.0)

    def forward(self, states: Tensor, first: Tensor, last: Tensor, span_first: Tensor, span_last: Tensor) -> Tensor:
        head, tail = pick(states, first), pick(states, last)
        before = torch.cat([head, pick(states, first - 1)], dim=1)
        after = torch.cat([tail, pick(states, last + 1)], dim=1)
        width = span_last - span_first
        mean = sums(self.inside(head + tail), span_first, span_last) / (2 * width + 2).unsqueeze(1)
        ends = pick(self.opening(before), span_first) + pick(self.closing(after), span_last)
        # A stretch pays for every joint inside it that looks like the edge of a mention.
        toll = nn.functional.softplus(self.breaks(before)).cumsum(0)
        logits: Tensor = self.output(torch.relu(ends + mean + self.width(width)))
        return logits + pick(toll, span_first) - pick(toll, span_last)


class GapHead(nn.Module):
    """A logit for each of `mentions.gap_rows`: which words a discontinuous mention leaves out."""

    def __init__(self, units: int) -> None:
        super().__init__()
        self.places = nn.Linear(units, 6 * GAP_UNITS)
        self.left = table(MAX_MENTION_WORDS, GAP_UNITS)
        self.right = table(MAX_MENTION_WORDS, GAP_UNITS)
        self.output = nn.Linear(GAP_UNITS, 1)

    def forward(self, states: Tensor, gaps: Tensor) -> Tensor:
        first, last, gap_first, gap_last, left, right = gaps.unbind(1)
        pieces = (first, last, gap_first - 1, gap_first, gap_last, gap_last + 1)
        hidden = self.left(left) + self.right(right)
        for place, piece in zip(self.places(states).split(GAP_UNITS, dim=1), pieces, strict=True):
            hidden = hidden + pick(place, piece)
        logits: Tensor = self.output(torch.relu(hidden))
        return logits[:, 0]


class LinkHead(nn.Module):
    """Logits for each of `mentions.pair_rows`: no relation first, then each type."""

    def __init__(self, units: int, entity_types: int, relation_types: int) -> None:
        super().__init__()
        self.ends = nn.Linear(2 * units, 2 * LINK_UNITS)
        self.label = table(entity_types, 2 * LINK_UNITS, spread=0.5)
        self.between = nn.Linear(units, LINK_UNITS)
        self.apart = table(DISTANCES, LINK_UNITS, spread=0.3)
        self.distance = table(DISTANCES, LINK_UNITS, spread=0.3)
        self.mix = nn.Linear(2 * LINK_UNITS, LINK_UNITS)
        self.output = nn.Linear(LINK_UNITS, relation_types + 1)

    def forward(self, states: Tensor, mentions: Tensor, pairs: Tensor) -> Tensor:
        first, last, label = mentions.unbind(1)
        source, target, apart, distance = pairs.unbind(1)
        ends = self.ends(torch.cat([pick(states, first), pick(states, last)], dim=1)) + self.label(label)
        as_source, as_target = pick(ends[:, :LINK_UNITS], source), pick(ends[:, LINK_UNITS:], target)
        edges = pick(last, torch.minimum(source, target)), pick(first, torch.maximum(source, target))
        begin, stop = torch.minimum(*edges), torch.maximum(*edges)
        between = sums(self.between(states), begin, stop) / (stop - begin + 1).float().sqrt().unsqueeze(1)
        hidden = torch.relu(as_source + as_target + between / 2 + self.apart(apart) + self.distance(distance))
        logits: Tensor = self.output(torch.relu(self.mix(torch.cat([hidden, as_source * as_target / 2], dim=1))))
        return logits


class CategoryHead(nn.Module):
    """Two logits for each category: that it is the main one, and that it applies at all."""

    def __init__(self, units: int, categories: int) -> None:
        super().__init__()
        self.attention = nn.Linear(units, 1)
        self.output = nn.Linear(2 * units, 2 * categories)

    def forward(self, states: Tensor, present: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """`states` is (texts, pieces, units). Gives the logits and each text's mean state."""
        attention = self.attention(states).transpose(1, 2)
        if present is None:
            mean = states.mean(1)
        else:
            mean = (states * present[:, :, None]).sum(1) / present.sum(1, keepdim=True)
            attention = attention + (present[:, None] - 1) * 1e4
        return self.output(torch.cat([mean, (attention.softmax(2) @ states)[:, 0]], dim=1)), mean


class Network(nn.Module):
    """`hints` has a row of zeros, then a fixed vector for each word that `hints.learn_hints` knows."""

    def __init__(self, encoder: Any, sizes: HeadSizes, hints: Tensor) -> None:
        super().__init__()
        units = encoder.config.hidden_size
        pieces = encoder.get_input_embeddings()
        self.encoder = encoder
        self.hints = nn.Embedding.from_pretrained(hints)  # type: ignore[no-untyped-call]
        self.shape = table(SHAPES, pieces.embedding_dim, spread=0.0)
        self.hint_input = nn.Linear(hints.shape[1], pieces.embedding_dim, bias=False)
        self.hint_output = nn.Linear(hints.shape[1], units, bias=False)
        nn.init.zeros_(self.hint_input.weight)
        nn.init.zeros_(self.hint_output.weight)
        # The encoder's inputs are small beside a head's, and must move as much more slowly.
        self.input_scale = 1 / math.sqrt(pieces.embedding_dim)
        self.dropout = nn.Dropout(0.1)
        # Each entity type twice: in one stretch, and with a gap. A head with nothing to learn keeps one idle label.
        self.spans = SpanHead(units, 2 * max(sizes.entity_types, 1))
        self.gaps = GapHead(units)
        self.links = LinkHead(units, max(sizes.entity_types, 1), sizes.relation_types)
        self.categories = CategoryHead(units, max(sizes.categories, 1))
        self.auxiliary = SpanHead(units, 2 * sizes.auxiliary_types) if sizes.auxiliary_types else None
        self.forms = FormHeads(units) if sizes.forms else None

    def forward(self, pieces: Tensor, shapes: Tensor, hints: Tensor, present: Tensor | None = None) -> Tensor:
        """The states, (texts, pieces, units). `present` is 0 where a text is padded."""
        vectors = self.hints(hints)
        extra = (self.shape(shapes) + self.hint_input(vectors)) * self.input_scale
        inputs = self.encoder.get_input_embeddings()(pieces) + extra
        states = self.encoder(inputs_embeds=inputs, attention_mask=present).last_hidden_state
        mixed: Tensor = self.dropout(states + self.hint_output(vectors))
        return mixed
