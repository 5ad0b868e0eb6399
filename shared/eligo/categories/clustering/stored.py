"""A tree as it is kept, with the criteria at its leaves."""

from dataclasses import dataclass

import msgspec

from eligo.categories.choices import ClusterFeatures, Linkage
from eligo.categories.clustering.tree import ClusterTree
from eligo.categories.examples import Example
from eligo.categories.versions import decode_versioned

FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredTree:
    format_version: int = FORMAT_VERSION
    linkage: Linkage
    features: ClusterFeatures
    # Of the lexicon, and of the tagger that gave the sentence vectors.
    versions: dict[str, str]
    tree: ClusterTree
    criteria: list[Example]

    def encode(self) -> bytes:
        return msgspec.json.encode(self)

    @classmethod
    def decode(cls, content: bytes) -> "StoredTree":
        return decode_versioned(content, cls, "cluster tree", FORMAT_VERSION)
