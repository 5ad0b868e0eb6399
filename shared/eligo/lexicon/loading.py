"""Opening a lexicon, and building its indexes where they are missing or damaged."""

import hashlib
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from eligo.core.cache import digest_of, ensure
from eligo.lexicon.approximate import ApproximateIndex, build_approximate_index
from eligo.lexicon.dictionary import Dictionary, merged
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
    version = lexicon_version(digest, bundled=not path)
    if path:
        return Lexicon(version, Dictionary(Index(folder), ApproximateIndex(folder), Supplement()))
    index = Index(folder)
    index.sieve = prepared(f"sieve-{version}", index.make_sieve, bytes)
    supplement = prepared(f"supplement-{version}", lambda: merged(read_supplement(SUPPLEMENT_FILE), index), Supplement)
    return Lexicon(version, Dictionary(index, ApproximateIndex(folder), supplement))


def lexicon_version(digest: str, *, bundled: bool = False) -> str:
    """Of the stored lexicon with this SHA-256, and of all else that decides what it finds."""
    parts = [digest, str(INDEX_VERSION), digest_of(RULES_FILE), digest_of(SUPPLEMENT_FILE) if bundled else ""]
    return f"{'open' if bundled else 'umls'}-{hashlib.sha256(''.join(parts).encode()).hexdigest()[:12]}"
