"""A category model's file: a zip of one JSON document and plain arrays. Nothing in it is code or a pickle."""

import io
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

_FACTS = "model.json"
_SKOPS_SCHEMA = "schema.json"


def pack(facts: Mapping[str, Any], parts: Mapping[str, Mapping[str, np.ndarray]]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_FACTS, json.dumps(facts))
        for part, arrays in parts.items():
            for name, array in arrays.items():
                with archive.open(f"{part}/{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)
    return packed.getvalue()


def unpack(path: Path) -> dict[str, Any]:
    """The facts and, under each part's name, its arrays."""
    with zipfile.ZipFile(path) as archive:
        if _SKOPS_SCHEMA in archive.namelist():
            return dict(_from_skops(json.loads(archive.read(_SKOPS_SCHEMA)), archive))
        content = dict(json.loads(archive.read(_FACTS)))
        for member in archive.namelist():
            if member != _FACTS:
                part, name = member.removesuffix(".npy").split("/")
                content.setdefault(part, {})[name] = _array(archive, member)
        return content


def _array(archive: zipfile.ZipFile, member: str) -> Any:
    return np.load(io.BytesIO(archive.read(member)), allow_pickle=False)


def _from_skops(node: Mapping[str, Any], archive: zipfile.ZipFile) -> Any:
    """Format 1 was written by skops, which imports all of scikit-learn, and with that PyTorch where it is installed."""
    match node["__loader__"]:
        case "DictNode":
            return {key: _from_skops(value, archive) for key, value in node["content"].items()}
        case "ListNode":
            return [_from_skops(item, archive) for item in node["content"]]
        case "JsonNode":
            return json.loads(node["content"])
        case "NdArrayNode":
            return _array(archive, node["file"])
    raise ValueError("it holds more than text, numbers and arrays")
