"""What training starts from: a pretrained encoder, or an earlier tagger. Neither can bring code or a pickle."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer
from torch import Tensor

from eligo.core.errors import InputError
from eligo.tagger.archive import Archive, read_archive
from eligo.tagger.spec import Labels
from eligo.tagger.training.export import recover_weights
from eligo.tagger.training.hints import NO_HINTS, Hints
from eligo.tagger.training.network import HeadSizes, Network

# The families whose export is tested.
ENCODER_TYPES = ("bert", "distilbert", "electra", "roberta", "xlm-roberta")
_SIZES = (
    *("vocab_size", "type_vocab_size", "max_position_embeddings", "pad_token_id", "embedding_size", "layer_norm_eps"),
    *("hidden_size", "intermediate_size", "num_hidden_layers", "num_attention_heads", "hidden_act"),
    *("dim", "hidden_dim", "n_layers", "n_heads", "activation"),
)
WINDOW_PIECES = 256
UNLIKELY = -4.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Base:
    name: str
    encoder: Any
    tokenizer: Tokenizer
    hints: Hints = NO_HINTS
    # The tagger that is being adapted, and its heads' weights.
    earlier: Archive | None = None
    heads: Mapping[str, Tensor] | None = None

    @property
    def window_pieces(self) -> int:
        # RoBERTa counts positions from 2.
        return min(WINDOW_PIECES, int(self.encoder.config.max_position_embeddings) - 2)

    @property
    def has_new_pieces(self) -> bool:
        """Beside the earlier tagger, whose n-gram model then no longer fits."""
        return bool(self.earlier and self.earlier.encoder["vocab_size"] != self.encoder.config.vocab_size)

    @property
    def mask_piece(self) -> int:
        known = (self.tokenizer.token_to_id(name) for name in ("[MASK]", "<mask>", "[UNK]", "<unk>"))
        return next((piece for piece in known if piece is not None), 0)


def pretrained_base(source: str | Path, name: str) -> Base:
    """A transformers model in a folder or on the Hugging Face hub."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        config = _configuration(transformers.PretrainedConfig.get_config_dict(source)[0], name)
        encoder, report = transformers.AutoModel.from_pretrained(
            source,
            config=config,
            use_safetensors=True,
            trust_remote_code=False,
            dtype=torch.float32,
            output_loading_info=True,
        )
        wrapper = transformers.AutoTokenizer.from_pretrained(source, config=config, trust_remote_code=False)
        tokenizer = Tokenizer.from_str(wrapper.backend_tokenizer.to_str())
    except (InputError, MemoryError):
        raise
    except Exception as error:  # The three libraries share no error class, and tokenizers raises Exception itself.
        needs = "A base needs config.json, model.safetensors and its tokenizer's files"
        raise InputError(f"{name} cannot be loaded. {needs}. {str(error).replace(str(source), name)}") from None
    if lacking := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise InputError(f"The weights of {name} do not fit its config.json: {lacking[0]} is missing.")
    if not len(tokenizer.get_added_tokens_decoder()) < tokenizer.get_vocab_size() <= config.vocab_size:
        raise InputError(f"{name} needs the tokenizer.json or vocab.txt that belongs to its weights.")
    tokenizer.no_padding()
    if len(tokenizer.encode("").ids) != 2:
        raise InputError(f"The tokenizer of {name} must put one marker before a text and one after it.")
    encoder.pooler = None
    return Base(name=name, encoder=encoder, tokenizer=tokenizer)


def _configuration(given: Mapping[str, Any], name: str) -> Any:
    """Only the sizes are taken. Other keys can make transformers open further files or fetch kernels."""
    family = given.get("model_type")
    if family not in ENCODER_TYPES:
        raise InputError(f"{name} is of model_type {family!r}. A base is one of: {', '.join(ENCODER_TYPES)}.")
    sizes = {key: given[key] for key in _SIZES if key in given}
    # Dropout inside attention takes torch off its fast path on a CPU.
    return transformers.AutoConfig.for_model(family, **sizes, attention_probs_dropout_prob=0.0, attention_dropout=0.0)


def tagger_base(path: Path, name: str) -> Base:
    archive = read_archive(path)
    weights = recover_weights(archive.graphs)
    encoder = transformers.AutoModel.from_config(_configuration(archive.encoder, name))
    encoder.pooler = None
    inner = {key.removeprefix("encoder."): weights.pop(key) for key in list(weights) if key.startswith("encoder.")}
    encoder.load_state_dict({key: inner[key] for key in encoder.state_dict()})
    return Base(
        name=name,
        encoder=encoder,
        tokenizer=Tokenizer.from_str(archive.tokenizer),
        hints=Hints(archive.hint_words, weights["hints.weight"].numpy()),
        earlier=archive,
        heads=weights,
    )


def build_network(base: Base, labels: Labels, auxiliary_types: int) -> Network:
    """The labels that an earlier tagger knew keep their weights, and the others start fresh."""
    sizes = HeadSizes(
        entity_types=len(labels.entity_types),
        relation_types=len(labels.relation_types),
        categories=len(labels.categories),
        auxiliary_types=auxiliary_types,
        forms=labels.forms,
    )
    network = Network(base.encoder, sizes, torch.from_numpy(base.hints.vectors))
    if base.earlier and base.heads:
        now, before = _label_rows(labels), _label_rows(base.earlier.spec.labels)
        for key, weight in network.state_dict().items():
            layer = key.rpartition(".")[0]
            if layer in now:
                for row, label in enumerate(now[layer]):
                    if label in before[layer]:
                        weight[row] = base.heads[key][before[layer].index(label)]
                    elif layer.endswith(".output"):
                        # Random weights on trained features would report the new label here and there.
                        weight[row] = UNLIKELY if key.endswith(".bias") else 0
            elif key in base.heads:
                weight.copy_(base.heads[key])
    return network


def _label_rows(labels: Labels) -> dict[str, Sequence[object]]:
    """What each row stands for, in the layers that have a row for each label."""

    def twice(names: Sequence[str]) -> list[tuple[int, str]]:
        return [(half, name) for half in (0, 1) for name in names]

    return {
        "spans.output": twice(labels.entity_types),
        "spans.breaks": twice(labels.entity_types),
        "links.label": labels.entity_types,
        "links.output": (None, *labels.relation_types),
        "categories.output": twice(labels.categories),
    }
