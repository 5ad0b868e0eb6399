"""Opening a model file."""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path

from eligo.core.cache import ensure
from eligo.core.errors import EligoError
from eligo.tagger.archive import BUNDLED, read_archive
from eligo.tagger.tagger import Tagger

# Part of every model's version. Raise it with any change of code that makes a model file answer differently.
REVISION = 1


def load_tagger(path: Path | None = None, cache: Path | None = None) -> Tagger:
    """The model in a file that `eligo train entities` made, or the bundled one. Load it after any fork.

    The bundled one is kept unpacked in `cache`, which saves every process a third of a second.
    """
    source = path or BUNDLED
    with source.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.sha256(bytes([REVISION]))).hexdigest()
    if cache and not path:
        with suppress(EligoError):  # A cache that cannot be written only costs that time.
            source = ensure(cache / "bundled" / digest[:24], lambda folder: shutil.unpack_archive(BUNDLED, folder))
    return Tagger(read_archive(source), version=f"{'trained' if path else 'bundled'}-{digest[:12]}")
