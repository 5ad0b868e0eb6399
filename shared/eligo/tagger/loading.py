"""Opening a model file."""

import hashlib
from contextlib import suppress
from functools import partial
from pathlib import Path

from eligo.core.cache import ensure, noted
from eligo.core.errors import EligoError
from eligo.tagger.archive import BUNDLED, read_archive
from eligo.tagger.preparing import prepare, runtime_key
from eligo.tagger.tagger import Tagger

# Part of every model's version. Raise it with any change of code that makes a model file answer differently.
REVISION = 1


def load_tagger(path: Path | None = None, cache: Path | None = None) -> Tagger:
    """The model in a file that `eligo train entities` made, or the bundled one. Load it after any fork.

    The bundled one is kept prepared in `cache`, which saves every process most of the time of loading.
    """
    source = path or BUNDLED
    if path or not cache:
        digest = _digest(source)
    else:
        digest = noted(cache / "bundled" / f"digest-{REVISION}.note", [BUNDLED], lambda: _digest(BUNDLED))
        with suppress(EligoError):  # A cache that cannot be written only costs that time.
            source = ensure(cache / "bundled" / f"{digest[:24]}-{runtime_key()}", partial(prepare, BUNDLED))
    return Tagger(read_archive(source), version=f"{'trained' if path else 'bundled'}-{digest[:12]}")


def _digest(model: Path) -> str:
    with model.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(bytes([REVISION]))).hexdigest()
