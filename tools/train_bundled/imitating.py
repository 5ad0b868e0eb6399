"""Training one tagger's encoder to give the states of another's, on unlabelled text that they cut into other pieces."""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from eligo.tagger.encoding import EncoderWindow, Indices
from eligo.tagger.training.bases import Base, build_network
from eligo.tagger.training.batches import Batch, Sample, plan_batches
from eligo.tagger.training.network import Network
from tools.train_bundled.narrowing import CPU, windows_of

BATCH_PIECES = 1024
RATE = 5e-4
TABLE_RATE = 1e-3


def imitate(teacher: Base, student: Base, texts: Sequence[str], epochs: int, *, bfloat16: bool) -> Base:
    """The student after training, which changes its encoder in place."""
    samples, rng = _lessons(teacher, student, texts, bfloat16), random.Random(0)
    batches = [batch for _ in range(epochs) for batch in plan_batches(samples, BATCH_PIECES, rng)]
    network = _network(student)
    table = network.encoder.get_input_embeddings()
    table.sparse = True
    dense = [weight for weight in network.parameters() if weight.requires_grad and weight is not table.weight]
    peaks = {
        torch.optim.AdamW(dense, betas=(0.9, 0.98), weight_decay=0.01, fused=True): RATE,
        torch.optim.SparseAdam([table.weight]): TABLE_RATE,
    }
    for step, own in enumerate(batches, start=1):
        batch, progress = Batch(own, CPU), step / len(batches)
        present = batch.inputs()[-1]
        errors = (_states(network, batch, bfloat16) - batch.earlier()).square().mean(2)
        ((errors * present).sum() / present.sum()).backward()
        torch.nn.utils.clip_grad_norm_(dense, 1.0)
        for optimizer, peak in peaks.items():
            optimizer.param_groups[0]["lr"] = peak * min(progress / 0.02, 1 - 0.97 * progress)
            optimizer.step()
            optimizer.zero_grad()
    return replace(student, heads={name: w for name, w in network.state_dict().items() if name in student.heads})


def aligned(own: EncoderWindow, other: EncoderWindow) -> Indices:
    """For each piece of `own`, two of `other` whose mean stands for it. The windows hold the same words."""
    rows = np.zeros((len(own.pieces), 2), dtype=np.int64)
    rows[-1] = len(other.pieces) - 1
    for first, last, other_first, other_last in zip(own.first, own.last, other.first, other.last, strict=True):
        rows[first : last + 1] = np.minimum(other_first + np.arange(last - first + 1), other_last)[:, None]
        rows[last, 1] = other_last
    return rows


def _network(base: Base) -> Network:
    """Without dropout, since no text is seen often enough to be learnt by heart."""
    base.encoder.set_attn_implementation("eager")
    return build_network(base, base.earlier.spec.labels, 0).eval()


def _states(network: Network, batch: Batch, bfloat16: bool) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
        return network(*batch.inputs()).float()


@torch.no_grad()
def _lessons(teacher: Base, student: Base, texts: Sequence[str], bfloat16: bool) -> list[Sample]:
    """The student's windows, each with the states that the teacher gives its words."""
    pairs = {
        id(theirs[0]): (theirs[0], ours[0])
        for theirs, ours in zip(windows_of(teacher, texts), windows_of(student, texts), strict=True)
        if len(theirs) == len(ours) == 1 and len(theirs[0].window.words) == len(ours[0].window.words)
    }
    network, samples = _network(teacher), []
    for batch in plan_batches([theirs for theirs, _ in pairs.values()], BATCH_PIECES, random.Random(0)):
        for theirs, states in zip(batch, _states(network, Batch(batch, CPU), bfloat16).numpy(), strict=True):
            _, ours = pairs[id(theirs)]
            wanted = states[aligned(ours.window, theirs.window)].mean(1)
            samples.append(replace(ours, earlier=wanted.astype(np.float16)))
    return samples
