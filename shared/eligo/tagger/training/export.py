"""A network as int8 ONNX graphs, and back.

Weights keep their names in the graphs, so the file that annotates is also the file that training starts from.
"""

# mypy: allow-untyped-calls

import copy
import io
import warnings
from collections.abc import Mapping
from functools import partial
from typing import Any

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn
from transformers.activations import GELUActivation

from eligo.meaning.reading.layout import FEATURES
from eligo.tagger.training.form_heads import WORD_UNITS
from eligo.tagger.training.network import Network

OPSET = 17
# Without VNNI, x86 sums two products of a weight and an activation (up to 255) in 16 bits. Larger weights overflow.
MATRIX_LIMIT = 63
TABLE_LIMIT = 127
# Smaller layers cost little as they are, and the heads' last ones are the most sensitive.
SMALLEST_QUANTIZED = 20_000
# An LSTM's gates are input, forget, cell, output to torch, and input, output, forget, cell to ONNX.
_ONNX_GATES, _TORCH_GATES = (0, 3, 1, 2), (0, 2, 3, 1)
_STACKED = ("query", "key", "value")
_SIDES, _WAYS = ("ih", "hh"), ("_l0", "_l0_reverse")


def _quantize(weight: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """Whole numbers and a scale for each row."""
    scale = weight.detach().abs().amax(dim=1).clamp(min=1e-12) / limit
    return (weight.detach() / scale[:, None]).round().to(torch.int8), scale


class _QuantizedProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, columns: Tensor, scale: Tensor, zero: Tensor, bias: Tensor) -> Tensor:
        return inputs @ (columns * scale) + bias

    @staticmethod
    def symbolic(graph: Any, inputs: Any, *weights: Any) -> Any:
        product = graph.op("com.microsoft::DynamicQuantizeMatMul", inputs, *weights)
        rank = inputs.type().dim()
        return product.setType(inputs.type().with_sizes([None] * rank)) if rank else product


class _QuantizedLinear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        rows, scale = _quantize(weight, MATRIX_LIMIT)
        self.columns = nn.Buffer(rows.T.contiguous())
        self.scale = nn.Buffer(scale)
        self.zero = nn.Buffer(torch.zeros(len(scale), dtype=torch.int8))
        self.bias = nn.Buffer(torch.zeros(len(scale)) if bias is None else bias.detach())

    def forward(self, inputs: Tensor) -> Any:
        return _QuantizedProduct.apply(inputs, self.columns, self.scale, self.zero, self.bias)


class _Attention(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, states: Tensor, columns: Tensor, scale: Tensor, bias: Tensor, heads: int) -> Tensor:
        parts = (states @ (columns * scale) + bias).chunk(len(_STACKED), dim=2)
        split = (part.unflatten(2, (heads, -1)).transpose(1, 2) for part in parts)
        return nn.functional.scaled_dot_product_attention(*split).transpose(1, 2).flatten(2)

    @staticmethod
    def symbolic(graph: Any, states: Any, columns: Any, scale: Any, bias: Any, heads: int) -> Any:
        whole, step, zero = graph.op("DynamicQuantizeLinear", states, outputs=3)
        given = whole, columns, bias, step, scale, _absent(graph), zero
        mixed = graph.op("com.microsoft::QAttention", *given, num_heads_i=heads)
        return mixed.setType(states.type().with_sizes([None] * 3))


class _FusedAttention(nn.Module):
    """BERT's self-attention and its three products as one operator. Traced, it is some twenty."""

    def __init__(self, layer: Any) -> None:
        super().__init__()
        parts = [getattr(layer, name) for name in _STACKED]
        self.stacked = _QuantizedLinear(torch.cat([p.weight for p in parts]), torch.cat([p.bias for p in parts]))
        self.heads = layer.num_attention_heads

    def forward(self, states: Tensor, *unused: Any, **options: Any) -> tuple[Tensor, None]:
        return _Attention.apply(states, self.stacked.columns, self.stacked.scale, self.stacked.bias, self.heads), None


class _Gelu(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor) -> Tensor:
        return nn.functional.gelu(inputs, approximate="tanh")

    @staticmethod
    def symbolic(graph: Any, inputs: Any) -> Any:
        return graph.op("com.microsoft::FastGelu", inputs).setType(inputs.type().with_sizes([None] * 3))


class _QuickerGelu(nn.Module):
    """By way of tanh, in about half the time. It is off by at most 0.0005, far less than int8 then rounds away."""

    def forward(self, inputs: Tensor) -> Any:
        return _Gelu.apply(inputs)


def _absent(graph: Any) -> Any:
    return graph.op("prim::Constant").setType(torch.OptionalType.ofTensor())


def _swapped(gates: Tensor, order: tuple[int, ...]) -> Tensor:
    """The rows of an LSTM's four gates in another order."""
    return torch.cat([gates.chunk(4)[gate] for gate in order])


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, units: int, *weights: Tensor) -> Tensor:
        return inputs.new_zeros(len(inputs), 2, 1, units)

    @staticmethod
    def symbolic(graph: Any, inputs: Any, units: int, *weights: Any) -> Any:
        given = (inputs, *weights[:3], *[_absent(graph)] * 4, *weights[3:])
        states = graph.op(
            "com.microsoft::DynamicQuantizeLSTM", *given, direction_s="bidirectional", hidden_size_i=units
        )
        return states.setType(inputs.type().with_sizes([None, 2, 1, units]))


class _QuantizedRecurrence(nn.Module):
    """A bidirectional LSTM over one text."""

    def __init__(self, layer: nn.LSTM) -> None:
        super().__init__()
        self.units = layer.hidden_size
        weights = {name: _swapped(weight.detach(), _ONNX_GATES) for name, weight in layer.named_parameters()}
        for side in _SIDES:
            rows, scales = zip(*(_quantize(weights[f"weight_{side}{way}"], MATRIX_LIMIT) for way in _WAYS), strict=True)
            self.register_buffer(f"{side}_gates", torch.stack(rows).transpose(1, 2).contiguous())
            self.register_buffer(f"{side}_scale", torch.stack(scales))
            self.register_buffer(f"{side}_zero", torch.zeros(2, 4 * self.units, dtype=torch.int8))
        self.biases = nn.Buffer(torch.stack([torch.cat([weights[f"bias_{s}{way}"] for s in _SIDES]) for way in _WAYS]))

    def forward(self, inputs: Tensor) -> tuple[Tensor, None]:
        names = ("ih_gates", "hh_gates", "biases", "ih_scale", "ih_zero", "hh_scale", "hh_zero")
        states = _Recurrence.apply(inputs.transpose(0, 1), self.units, *map(self.get_buffer, names))
        return states.reshape(1, -1, 2 * self.units), None


class _QuantizedTable(nn.Module):
    def __init__(self, table: nn.Embedding) -> None:
        super().__init__()
        rows, scale = _quantize(table.weight, TABLE_LIMIT)
        self.rows = nn.Buffer(rows)
        self.scale = nn.Buffer(scale[:, None].contiguous())

    def forward(self, index: Tensor) -> Tensor:
        return self.rows[index].float() * self.scale[index]


def _quantized(network: Network) -> Network:
    network = copy.deepcopy(network).eval()
    network.encoder.set_attn_implementation("eager")
    for name, layer in list(network.named_modules()):
        if name.endswith(".attention.self"):
            network.set_submodule(name, _FusedAttention(layer))
    for name, layer in list(network.named_modules(remove_duplicate=False)):
        if isinstance(layer, nn.Linear) and layer.weight.numel() >= SMALLEST_QUANTIZED:
            network.set_submodule(name, _QuantizedLinear(layer.weight, layer.bias))
        elif isinstance(layer, nn.LSTM):
            network.set_submodule(name, _QuantizedRecurrence(layer))
        elif isinstance(layer, GELUActivation):
            network.set_submodule(name, _QuickerGelu())
    network.encoder.set_input_embeddings(_QuantizedTable(network.encoder.get_input_embeddings()))
    network.set_submodule("hints", _QuantizedTable(network.hints))
    if network.forms:
        network.set_submodule("forms.features", _QuantizedTable(network.forms.features))
    return network


class _Graph(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network


class _Reader(_Graph):
    def forward(self, pieces: Tensor, shapes: Tensor, hints: Tensor, *spans: Tensor) -> tuple[Tensor, ...]:
        states = self.network(pieces[None], shapes[None], hints[None])
        logits, mean = self.network.categories(states)
        return states[0], self.network.spans(states[0], *spans).sigmoid(), logits[0], mean[0]


class _Gaps(_Graph):
    def forward(self, states: Tensor, gaps: Tensor) -> Any:
        return self.network.gaps(states, gaps)


class _Links(_Graph):
    def forward(self, states: Tensor, mentions: Tensor, pairs: Tensor) -> Any:
        return self.network.links(states, mentions, pairs).softmax(1)


class _FormGraph(_Graph):
    """One method of the heads for forms."""

    def __init__(self, network: Network, method: str) -> None:
        super().__init__(network)
        self.method = method

    def forward(self, *inputs: Tensor) -> Any:
        return getattr(self.network.forms, self.method)(*inputs)


def _form_graphs(network: Network, states: Tensor) -> dict[str, bytes]:
    ones = partial(torch.ones, dtype=torch.int64)
    vectors, pairs = torch.zeros(3, WORD_UNITS), ones(4, 6)
    words = {"states": states, "first": ones(3), "last": ones(3), "features": ones(3, FEATURES)}
    parts = {"vectors": vectors, "anchors": ones(2), "pairs": pairs}
    numbers = {"vectors": vectors, "anchors": ones(2), "amounts": ones(2, 2), "pairs": pairs}
    joins = {"vectors": vectors, "spots": ones(2, 2), "pairs": pairs}
    return {
        "words": _export(_FormGraph(network, "read_one"), words, ["vectors", "logits"]),
        "parts": _export(_FormGraph(network, "score_parts"), parts, ["logits"]),
        "numbers": _export(_FormGraph(network, "score_numbers"), numbers, ["logits"]),
        "joins": _export(_FormGraph(network, "score_joins"), joins, ["signs", "logits"]),
    }


def export_graphs(network: Network) -> dict[str, bytes]:
    quantized = _quantized(network)
    states = torch.zeros(5, network.encoder.config.hidden_size)

    def ones(*shape: int) -> Tensor:
        return torch.ones(shape, dtype=torch.int64)

    reader = {"pieces": ones(5), "shapes": ones(5), "hints": ones(5) * 0, "first": ones(3), "last": ones(3)}
    reader |= {"span_first": ones(6), "span_last": ones(6)}
    return {
        "reader": _export(_Reader(quantized), reader, ["states", "spans", "categories", "vector"]),
        "gaps": _export(_Gaps(quantized), {"states": states, "gaps": ones(2, 6)}, ["logits"]),
        "links": _export(
            _Links(quantized), {"states": states, "mentions": ones(3, 3), "pairs": ones(6, 4)}, ["scores"]
        ),
        **(_form_graphs(quantized, states) if network.forms else {}),
    }


def _export(graph: _Graph, inputs: Mapping[str, Tensor], outputs: list[str]) -> bytes:
    traced = io.BytesIO()
    # The tracing exporter warns of its own age and of every Python branch in transformers. The newer one needs more
    # packages and many seconds. Its weights are left out here since it would merge and rename them.
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            graph.eval(),
            tuple(inputs.values()),
            traced,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: {0: f"{name}_rows"} for name in inputs},
            opset_version=OPSET,
            export_params=False,
            keep_initializers_as_inputs=True,
            do_constant_folding=False,
            dynamo=False,
        )
    model = onnx.load_from_string(traced.getvalue())
    weights = dict(graph.named_parameters()) | dict(graph.named_buffers())
    for given in [given for given in model.graph.input if given.name not in inputs]:
        model.graph.initializer.append(numpy_helper.from_array(weights[given.name].detach().numpy(), given.name))
        model.graph.input.remove(given)
    for node in model.graph.node:
        node.ClearField("doc_string")
    return bytes(model.SerializeToString())


def recover_weights(graphs: Mapping[str, bytes]) -> dict[str, Tensor]:
    """The weights of the `Network` that the graphs came from, to the precision that int8 kept."""
    stored = {
        weight.name.removeprefix("network."): torch.from_numpy(numpy_helper.to_array(weight).copy())
        for graph in graphs.values()
        for weight in onnx.load_from_string(graph).graph.initializer
    }
    for name in list(stored):
        layer, _, part = name.rpartition(".")
        if part in ("columns", "rows"):
            weight = stored.pop(name) * stored.pop(f"{layer}.scale")
            stored[f"{layer}.weight"] = weight.T if part == "columns" else weight
            stored.pop(f"{layer}.zero", None)
        elif part == "biases":
            for side, biases in zip(_SIDES, stored.pop(name).chunk(2, dim=1), strict=True):
                gates = stored.pop(f"{layer}.{side}_gates") * stored.pop(f"{layer}.{side}_scale")[:, None]
                for way, columns, bias in zip(_WAYS, gates, biases, strict=True):
                    stored[f"{layer}.weight_{side}{way}"] = _swapped(columns.T, _TORCH_GATES)
                    stored[f"{layer}.bias_{side}{way}"] = _swapped(bias, _TORCH_GATES)
    for name in [name for name in stored if ".stacked." in name]:
        for part, weight in zip(_STACKED, stored.pop(name).chunk(len(_STACKED)), strict=True):
            stored[name.replace(".stacked.", f".{part}.")] = weight
    return stored
