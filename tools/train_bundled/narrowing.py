"""A smaller encoder that begins as nearly as it can where a tagger's own leaves off."""

import copy
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from eligo.tagger.encoding import TextEncoder
from eligo.tagger.spec import Labels
from eligo.tagger.training.bases import Base, build_network
from eligo.tagger.training.batches import Batch, Sample, samples_of
from eligo.tagger.training.examples import TrainingExample

WHOLE_WORDS = 2000
# Of the fifteen choices of four, this changes the states least.
KEPT_LAYERS = (0, 2, 4, 5)
KEPT_UNITS = 768
RIDGE = 1e-3
CPU = torch.device("cpu")


def with_whole_words(base: Base, texts: Sequence[str]) -> Base:
    """The words whose splitting costs the most pieces become pieces, each starting from the sum of its old ones."""
    old = base.tokenizer
    counts = Counter(
        word for text in texts for word, _ in old.pre_tokenizer.pre_tokenize_str(old.normalizer.normalize_str(text))
    )
    pieces = {word: old.encode(word, add_special_tokens=False).ids for word in counts if word.isalpha()}
    words = sorted(pieces, key=lambda word: (-counts[word] * (len(pieces[word]) - 1), word))[:WHOLE_WORDS]
    words = [word for word in words if len(pieces[word]) > 1]
    described = json.loads(old.to_str())
    described["model"]["vocab"] |= {word: row for row, word in enumerate(words, start=old.get_vocab_size())}
    encoder = copy.deepcopy(base.encoder)
    table = encoder.get_input_embeddings().weight.detach()
    added = torch.stack([table[pieces[word]].sum(0) / len(pieces[word]) ** 0.5 for word in words])
    encoder.set_input_embeddings(nn.Embedding.from_pretrained(torch.cat([table, added]), freeze=False))
    encoder.config.vocab_size = len(table) + len(added)
    return replace(base, encoder=encoder, tokenizer=Tokenizer.from_str(json.dumps(described)))


def pruned(base: Base, texts: Sequence[str]) -> Base:
    """Keep some layers and their most telling feed-forward units, which are fitted to do the work of all."""
    network = build_network(replace(base, encoder=copy.deepcopy(base.encoder)), base.earlier.spec.labels, 0).eval()
    encoder = network.encoder
    encoder.encoder.layer = nn.ModuleList(encoder.encoder.layer[index] for index in KEPT_LAYERS)
    encoder.config.num_hidden_layers, encoder.config.intermediate_size = len(KEPT_LAYERS), KEPT_UNITS
    seen: dict[nn.Module, list[Tensor]] = {layer.intermediate: [] for layer in encoder.encoder.layer}
    hooks = [part.register_forward_hook(lambda part, _, units: seen[part].append(units[0])) for part in seen]
    with torch.no_grad():
        for samples in filter(None, windows_of(base, texts)):
            network(*Batch(samples[:1], CPU).inputs())
        for layer, hook in zip(encoder.encoder.layer, hooks, strict=True):
            hook.remove()
            _prune(layer.intermediate.dense, layer.output.dense, torch.cat(seen[layer.intermediate]))
    return replace(base, encoder=encoder)


def _prune(inner: nn.Linear, outer: nn.Linear, units: Tensor) -> None:
    kept = (units.std(0) * outer.weight.norm(dim=0)).topk(KEPT_UNITS).indices.sort().values
    wanted, given = outer(units), units[:, kept]
    centred = given - given.mean(0)
    spread = centred.T @ centred + RIDGE * len(units) * torch.eye(KEPT_UNITS)
    weight = torch.linalg.solve(spread, centred.T @ wanted).T.contiguous()
    outer.weight, outer.bias = nn.Parameter(weight), nn.Parameter(wanted.mean(0) - weight @ given.mean(0))
    inner.weight, inner.bias = nn.Parameter(inner.weight[kept]), nn.Parameter(inner.bias[kept])
    inner.out_features = outer.in_features = KEPT_UNITS


def windows_of(base: Base, texts: Sequence[str]) -> Iterator[list[Sample]]:
    encoder = TextEncoder(base.tokenizer, base.hints.words, base.window_pieces)
    for text in texts:
        yield list(samples_of(TrainingExample(trial="", text=text), encoder, Labels()))
