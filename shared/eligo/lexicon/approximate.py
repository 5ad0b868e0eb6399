"""Approximate matching by QuickUMLS, for what the exact index does not know."""

import errno
import importlib.machinery
import importlib.util
import os
import re
import shutil
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from eligo.lexicon.index import Index

THRESHOLD = 0.9
WINDOW = 8
_MEASURE = "jaccard"
_NGRAM = 3
# One letter more or less leaves nine tenths of the trigrams in common only from this length on.
_SHORTEST = 11
_LONGEST = 120
# QuickUMLS keeps its terms in memory, all of their trigrams too while it writes them.
_MOST_TERMS = 300_000
# On disk, a little more than is needed: for each character of a term, and for the files of each length.
_BYTES_FOR_A_CHARACTER = 12
_BYTES_FOR_FILES = 8 * 2**20
# What tells one concept from its neighbour although it is only a character or two: numbers, "B" or "II", and negation.
_DECISIVE = re.compile(r"\b(?:\d+|\w|[ivx]+|non?|not|without)\b|\b(?:a|non|un|in|hypo|hyper)(?=\w{4})")


class Near(NamedTuple):
    key: str
    similarity: float


@cache
def _toolbox() -> ModuleType:
    """QuickUMLS's index and similarity measure, without the package's `__init__`.

    That would import spaCy and NLTK, and through them PyTorch where it is installed: seconds and hundreds of
    megabytes in every process, for a tokenizer that is not needed here.
    """
    package = importlib.util.find_spec("quickumls")
    spec = package and importlib.machinery.PathFinder.find_spec("quickumls.toolbox", package.submodule_search_locations)
    if spec is None or spec.loader is None:
        raise ModuleNotFoundError("quickumls.toolbox, of the package medspacy-quickumls, is not installed")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def build_approximate_index(index: Index, folder: Path) -> None:
    keys = [key for key in index.shortest_keys(_SHORTEST, _MOST_TERMS) if len(key) <= _LONGEST]
    # On a full disk the writer aborts the process.
    if shutil.disk_usage(folder).free < _BYTES_FOR_FILES + _BYTES_FOR_A_CHARACTER * sum(map(len, keys)):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    writer = _toolbox().SimstringDBWriter(str(folder))
    for key in keys:
        writer.insert(key)
    writer.db.close()


class ApproximateIndex:
    def __init__(self, folder: Path) -> None:
        self._reader = _toolbox().SimstringDBReader(str(folder), _MEASURE, THRESHOLD)

    def nearest(self, key: str) -> Near | None:
        """The most similar key, unless it differs in what decides the meaning ("symptomatic", "asymptomatic")."""
        if not (_SHORTEST <= len(key) <= _LONGEST and key.isprintable()):
            return None
        candidates = [
            Near(other, _toolbox().get_similarity(key, other, _NGRAM, _MEASURE))
            for other in self._reader.get(key)
            if _DECISIVE.findall(other) == _DECISIVE.findall(key)
        ]
        return max(candidates, key=lambda near: (near.similarity, near.key), default=None)
