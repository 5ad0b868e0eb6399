"""Tables that are worked out from the bundled word lists, and kept in the cache for later processes."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path

from eligo.core.cache import Value, kept
from eligo.core.settings import Settings

_SOURCES = ("*.py", "things/*.py", "data/*.tsv", "data/things/*.*")


def prepared(name: str, make: Callable[[], Value], shape: type[Value]) -> Value:
    return kept(Settings.from_environment().cache / "tables" / f"{name}-{_version()}", make, shape)


@cache
def _version() -> str:
    """Of the lists and of the code that reads them."""
    files = sorted(file for pattern in _SOURCES for file in Path(__file__).parent.glob(pattern))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:24]
