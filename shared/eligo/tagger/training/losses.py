"""One loss for the heads of entities, relations and categories."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from eligo.tagger.training.batches import Batch
from eligo.tagger.training.network import Network, SpanHead

AUXILIARY_WEIGHT = 0.5
LINK_WEIGHT = 0.6
CATEGORY_WEIGHT = 0.7
# Holds what the heads that are not rehearsed, and the criterion's vector, depend on.
DRIFT_WEIGHT = 0.1
PIECE_DROPOUT = 0.06
HINT_DROPOUT = 0.08
SHAPE_DROPOUT = 0.1


def encoded(network: Network, batch: Batch, mask_piece: int, *, bfloat16: bool) -> Tensor:
    """The states of a batch as training sees it."""
    pieces, shapes, hints, present = batch.inputs()
    # Each clue is hidden now and then, so that the others are learnt too. Only the markers and padding have no shape.
    pieces = pieces.masked_fill((torch.rand_like(pieces, dtype=torch.float) < PIECE_DROPOUT) & (shapes > 0), mask_piece)
    hints = hints.masked_fill(torch.rand_like(hints, dtype=torch.float) < HINT_DROPOUT, 0)
    shapes = shapes.masked_fill(torch.rand_like(shapes[:, :1], dtype=torch.float) < SHAPE_DROPOUT, 0)
    with torch.autocast(pieces.device.type, torch.bfloat16, enabled=bfloat16):
        states: Tensor = network(pieces, shapes, hints, present).float()
    return states


def batch_loss(network: Network, states: Tensor, batch: Batch) -> Tensor:
    """Summed over the answers, so that a batch of long texts weighs each as a batch of short ones does."""
    flat, present = states.flatten(0, 1), batch.inputs()[-1]
    if network.auxiliary and batch.samples[0].auxiliary:
        return AUXILIARY_WEIGHT * _span_loss(network.auxiliary, flat, batch)
    return (
        _span_loss(network.spans, flat, batch)
        + _gap_loss(network, flat, batch)
        + LINK_WEIGHT * _link_loss(network, flat, batch)
        + CATEGORY_WEIGHT * _category_loss(network, states, present, batch)
    )


def rehearsal_loss(network: Network, base: Network, states: Tensor, batch: Batch) -> Tensor:
    """How far the entities, relations and categories are from the `base` network's, which a corpus of forms lacks."""
    present = batch.inputs()[-1].float()
    *spans, _ = batch.spans(network.spans.output.out_features // 2)
    *links, _ = batch.links(network.links.output.out_features)

    def answers(model: Network, states: Tensor) -> tuple[Tensor, ...]:
        flat = states.flatten(0, 1)
        return model.spans(flat, *spans), model.links(flat, *links), *model.categories(states, present)[0].chunk(2, 1)

    with torch.no_grad():
        was = answers(base, earlier := batch.earlier())
    now = answers(network, states)
    return (
        binary_cross_entropy_with_logits(now[0], was[0].sigmoid(), reduction="sum")
        + cross_entropy(now[1], was[1].softmax(1), reduction="sum")
        + cross_entropy(now[2], was[2].softmax(1), reduction="sum") * 2
        + binary_cross_entropy_with_logits(now[3], was[3].sigmoid(), reduction="sum")
        + DRIFT_WEIGHT * ((states - earlier).square().mean(2) * present).sum()
    )


def _span_loss(head: SpanHead, states: Tensor, batch: Batch) -> Tensor:
    *inputs, targets = batch.spans(head.output.out_features // 2)
    return binary_cross_entropy_with_logits(head(states, *inputs), targets, reduction="sum")


def _gap_loss(network: Network, states: Tensor, batch: Batch) -> Tensor:
    gaps = batch.gaps()
    if gaps is None:
        return states.new_zeros(())
    rows, sizes, answers = gaps
    choices = network.gaps(states, rows).split(sizes)
    return -torch.stack([logits.log_softmax(0)[right] for logits, right in zip(choices, answers, strict=True)]).sum()


def _link_loss(network: Network, states: Tensor, batch: Batch) -> Tensor:
    mentions, pairs, targets = batch.links(network.links.output.out_features)
    return cross_entropy(network.links(states, mentions, pairs), targets, reduction="sum")


def _category_loss(network: Network, states: Tensor, present: Tensor, batch: Batch) -> Tensor:
    labelled, main, applies = batch.categories(network.categories.output.out_features // 2)
    logits, _ = network.categories(states[labelled], present[labelled].float())
    main_logits, any_logits = logits.chunk(2, dim=1)
    loss = cross_entropy(main_logits, main, reduction="sum", label_smoothing=0.03)
    return loss + binary_cross_entropy_with_logits(any_logits, applies, reduction="sum") / 2
