"""Opening a lexicon, and building its indexes where they are missing or damaged."""

import hashlib
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from eligo.core.cache import digest_of, ensure, kept
from eligo.lexicon.approximate import ApproximateIndex, build_approximate_index
from eligo.lexicon.dictionary import Dictionary
from eligo.lexicon.index import INDEX_VERSION, Index, build_index
from eligo.lexicon.lexicon import Lexicon
from eligo.lexicon.preference_rules import RULES_FILE
from eligo.lexicon.prepared import prepared
from eligo.lexicon.stored import BUNDLED_FILE, read_entries
from eligo.lexicon.supplement import SUPPLEMENT_FILE, Supplement, read_supplement


def load_lexicon(path: Path | None, cache: Path, progress: Callable[[str], None] = lambda _message: None) -> Lexicon:
    """The bundled lexicon with its supplement, indexed in `cache`; or the one at `path`, indexed beside it.

    An imported lexicon may be licensed, and so its index goes wherever its copy goes.
    """
    source = path or BUNDLED_FILE
    digest = digest_of(source)

    def build(folder: Path) -> None:
        progress("Indexing the lexicon (only the first time)")
        build_index(read_entries(source), folder, progress)
        progress("Indexing the lexicon for QuickUMLS")
        with closing(Index(folder)) as index:
            build_approximate_index(index, folder)

    folder = ensure((path.parent if path else cache / "lexicons") / f"{digest[:24]}-{INDEX_VERSION}", build)
    supplement = Supplement() if path else prepared("supplement", lambda: read_supplement(SUPPLEMENT_FILE), Supplement)
    index = Index(folder) if path else Index(folder, kept(Path(f"{folder}-sieve"), lambda: _sieve(folder), bytes))
    dictionary = Dictionary(index, ApproximateIndex(folder), supplement)
    return Lexicon(lexicon_version(digest, bundled=not path), dictionary)


def _sieve(folder: Path) -> bytes:
    with closing(Index(folder)) as index:
        return index.make_sieve()


def lexicon_version(digest: str, *, bundled: bool = False) -> str:
    """Of the stored lexicon with this SHA-256, and of all else that decides what it finds."""
    parts = [digest, str(INDEX_VERSION), digest_of(RULES_FILE), digest_of(SUPPLEMENT_FILE) if bundled else ""]
    return f"{'open' if bundled else 'umls'}-{hashlib.sha256(''.join(parts).encode()).hexdigest()[:12]}"
