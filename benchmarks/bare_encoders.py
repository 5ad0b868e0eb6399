"""Encoders to measure the pipeline against, on one thread. Each is a function that takes a batch of texts."""

import numpy as np
import onnxruntime
import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from transformers import BertConfig, BertModel

MINILM = "Xenova/all-MiniLM-L6-v2"


def _tokenizing():
    """BERT's uncased word pieces, which MiniLM has too. Downloaded from Hugging Face."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json"))
    tokenizer.enable_padding(length=None)
    tokenizer.enable_truncation(512)
    names = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}

    def tokenize(batch):
        encoded = tokenizer.encode_batch(batch)
        return {name: np.array([getattr(one, field) for one in encoded]) for name, field in names.items()}

    return tokenize


def bert_base():
    """With random weights, which take as long as any."""
    torch.set_num_threads(1)
    tokenize, model = _tokenizing(), BertModel(BertConfig()).eval()

    @torch.inference_mode()
    def encode(batch):
        model(**{name: torch.from_numpy(rows) for name, rows in tokenize(batch).items()})

    return encode


def minilm_int8():
    tokenize, options = _tokenizing(), onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    graph = hf_hub_download(MINILM, "onnx/model_quantized.onnx")
    session = onnxruntime.InferenceSession(graph, options)
    return lambda batch: session.run(None, tokenize(batch))
