"""One loss for the heads that read forms."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from eligo.meaning.reading.layout import JOINS, SIGN_PAIRS, WORD_ANSWERS
from eligo.tagger.training.form_batches import FormBatch
from eligo.tagger.training.form_heads import FormHeads, word_states

WORD_WEIGHTS = {"kind": 1.0, "use": 0.25, "negated": 0.3, "planned": 0.15, "subject": 0.3}
# The words of one phrase are nearly one decision.
PART_WEIGHT = 0.35
NUMBER_WEIGHT = 1.0
SIGN_WEIGHT = 1.5
JOIN_WEIGHT = 1.2
WORD_DROPOUT = 0.05


def form_loss(heads: FormHeads, runs: Sequence[Tensor], batch: FormBatch, *, bfloat16: bool) -> Tensor:
    """Summed over the answers. `runs` has the encoder's states for each of the batch's."""
    first, last, features, present, answers = batch.words()
    words = word_states(torch.cat([states.flatten(0, 1) for states in runs]), first, last).reshape(*present.shape, -1)
    words = words * (torch.rand_like(words[:, :, :1]) >= WORD_DROPOUT)
    with torch.autocast(words.device.type, torch.bfloat16, enabled=bfloat16):
        vectors, logits = (output.float() for output in heads(words, features, present))
    columns = zip(WORD_ANSWERS, logits.split([*WORD_ANSWERS.values()], 1), answers.flatten(0, 1).unbind(1), strict=True)
    losses = [WORD_WEIGHTS[name] * cross_entropy(said, right, reduction="sum") for name, said, right in columns]
    if parts := batch.parts():
        losses.append(PART_WEIGHT * cross_entropy(heads.score_parts(vectors, *parts[:-1]), parts[-1], reduction="sum"))
    if numbers := batch.numbers():
        said = heads.score_numbers(vectors, *numbers[:-1])
        losses.append(NUMBER_WEIGHT * cross_entropy(said, numbers[-1], reduction="sum"))
    if joins := batch.joins():
        spots, pairs, signs, sign_pairs, right, weights = joins
        said_signs, said = heads.score_joins(vectors, spots, pairs)
        said = said.reshape(-1, SIGN_PAIRS, len(JOINS))[torch.arange(len(pairs)), sign_pairs]
        losses.append(SIGN_WEIGHT * cross_entropy(said_signs, signs, reduction="sum"))
        losses.append(JOIN_WEIGHT * (cross_entropy(said, right, reduction="none") * weights).sum())
    return torch.stack(losses).sum()
