"""The model file: a zip of ONNX graphs, JSON and plain arrays. Nothing in it is code or a pickle."""

import io
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from eligo.core.errors import InputError
from eligo.tagger.spec import FORMAT, Spec

BUNDLED = Path(__file__).with_name("bundled.zip")
GRAPHS = ("reader", "gaps", "links")
FORM_GRAPHS = ("words", "parts", "numbers", "joins")


@dataclass(frozen=True, slots=True, kw_only=True)
class Archive:
    spec: Spec
    graphs: Mapping[str, bytes]
    tokenizer: str
    # The encoder's transformers configuration, from which training rebuilds it.
    encoder: Mapping[str, Any]
    hint_words: tuple[str, ...]
    # See `ngrams.ngram_scores`.
    ngram_weights: np.ndarray
    card: Mapping[str, Any]
    # Where `preparing.prepare` unpacked the file. The hint words and the optimized graphs then stay there.
    folder: Path | None = None

    def graph(self, name: str) -> bytes | Path:
        return self.folder / f"{name}.onnx" if self.folder else self.graphs[name]


class _Header(msgspec.Struct):
    format: int


def write_archive(archive: Archive, path: Path) -> None:
    """The same model gives the same bytes."""
    weights = io.BytesIO()
    np.save(weights, archive.ngram_weights)
    members = {
        "spec.json": msgspec.json.encode(archive.spec),
        "card.json": msgspec.json.format(msgspec.json.encode(archive.card)),
        "encoder.json": msgspec.json.encode(archive.encoder),
        "tokenizer.json": archive.tokenizer.encode(),
        "hints.json": msgspec.json.encode(archive.hint_words),
        "ngrams.npy": weights.getvalue(),
        **{f"{name}.onnx": graph for name, graph in archive.graphs.items()},
    }
    with zipfile.ZipFile(path, "w") as file:
        for name, content in members.items():
            file.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def read_archive(path: Path) -> Archive:
    """From the file, or from a folder that it was prepared in."""
    try:
        if path.is_dir():
            return _archive(lambda name: (path / name).read_bytes(), path)
        with zipfile.ZipFile(path) as file:
            return _archive(file.read)
    except (OSError, KeyError, ValueError, zipfile.BadZipFile, zlib.error, msgspec.DecodeError) as error:
        raise InputError(f"{path.name} is not a model from `eligo train entities`: {error}") from None


def _archive(member: Callable[[str], bytes], folder: Path | None = None) -> Archive:
    found = msgspec.json.decode(member("spec.json"), type=_Header).format
    if found > FORMAT:
        raise InputError(f"The model has format {found}, and this Eligo reads up to {FORMAT}. Upgrade Eligo.")
    spec = msgspec.json.decode(member("spec.json"), type=Spec)
    graphs = () if folder else GRAPHS + FORM_GRAPHS * spec.labels.forms
    ngrams = folder / "ngrams.npy" if folder else io.BytesIO(member("ngrams.npy"))
    return Archive(
        spec=spec,
        graphs={name: member(f"{name}.onnx") for name in graphs},
        tokenizer=member("tokenizer.json").decode(),
        encoder=msgspec.json.decode(member("encoder.json")),
        hint_words=() if folder else msgspec.json.decode(member("hints.json"), type=tuple[str, ...]),
        ngram_weights=np.asarray(np.load(ngrams, mmap_mode="r" if folder else None, allow_pickle=False)),
        card=msgspec.json.decode(member("card.json")),
        folder=folder,
    )
