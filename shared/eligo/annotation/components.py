"""The lexicon and models that an annotator works with, each loaded once in a process."""

import logging
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import field

from eligo.core.cache import generation
from eligo.core.errors import InputError
from eligo.core.records import Record
from eligo.documents.splitting import SPLITTER_VERSION
from eligo.lexicon.loading import load_lexicon
from eligo.lexicon.things.table import version as things_version
from eligo.tagger.loading import load_tagger

if TYPE_CHECKING:
    from eligo.categories.loading import Classifier
    from eligo.lexicon.lexicon import Lexicon
    from eligo.lexicon.omop.linking import Linker
    from eligo.lexicon.omop.overrides import Accepted
    from eligo.tagger.tagger import Tagger

log = logging.getLogger(__name__)


class ComponentFiles(Record, frozen=True, kw_only=True):
    """None means the bundled lexicon, the bundled tagger, the tagger's own categories and no OMOP concepts."""

    lexicon: Path | None = None
    tagger: Path | None = None
    classifier: Path | None = None
    vocabulary: Path | None = None
    concept_overrides: Path | None = None
    accepted: tuple["Accepted", ...] = ()
    # So that nothing remembered under these files is used once one of them was damaged or removed.
    cache_generation: int = field(default_factory=generation)


class Components(Record, frozen=True, kw_only=True):
    lexicon: "Lexicon"
    tagger: "Tagger"
    # Each is `tagger` or, where a user's own knows no forms or no categories, the bundled one.
    reader: "Tagger"
    categorizer: "Tagger"
    classifier: "Classifier | None" = None
    linker: "Linker | None" = None

    @property
    def versions(self) -> dict[str, str]:
        categories = self.classifier or (self.categorizer is not self.tagger and self.categorizer)
        optional = {"categories": categories, "vocabulary": self.linker}
        given = {name: part.version for name, part in optional.items() if part}
        readers = {"splitter": SPLITTER_VERSION, "tagger": self.tagger.version, "reader": self.reader.version}
        return {"lexicon": self.lexicon.version, "things": things_version(), **readers, **given}

    @property
    def warnings(self) -> tuple[str, ...]:
        if self.classifier and self.classifier.lexicon not in (None, self.lexicon.version):
            return (f"The category model learned from lexicon {self.classifier.lexicon}, and is run with another.",)
        return ()


ROLES_FOR_OPTION = {
    "lexicon": {"lexicon", "vocabulary"},
    "vocabulary": {"vocabulary"},
    "model": {"tagger", "classifier"},
    "category_model": {"classifier"},
}
_ROLE_NAMES = {
    "lexicon": "a UMLS lexicon",
    "vocabulary": "an OMOP vocabulary",
    "tagger": "an entity model",
    "classifier": "a category model",
}


def files_for(stored: Mapping[str, tuple[Mapping[str, Any], Path]]) -> ComponentFiles:
    """Sort the card and file that each option named into their roles."""
    paths: dict[str, Any] = {}
    for option, (card, path) in stored.items():
        role = _role(card)
        if role not in ROLES_FOR_OPTION[option]:
            raise InputError(f"The {option} option cannot take {_ROLE_NAMES[role]}.")
        if role in paths:
            raise InputError(f"Two options each name {_ROLE_NAMES[role]}. Give one.")
        paths[role] = path
    if "vocabulary" not in paths:
        return ComponentFiles(**paths)
    from eligo.lexicon.omop.overrides import accepted_on

    return ComponentFiles(**paths, accepted=tuple(row for card, _ in stored.values() for row in accepted_on(card)))


def _role(card: Mapping[str, Any]) -> str:
    if "task" in card:
        return "classifier" if card["task"] == "categories" else "tagger"
    return "vocabulary" if card.get("source") == "omop" else "lexicon"


def load_components(files: ComponentFiles, cache: Path) -> Components:
    tagger = cached_tagger(files.tagger, cache)
    uncategorized = not tagger.spec.labels.categories and not files.classifier
    return Components(
        lexicon=cached_lexicon(files.lexicon, cache),
        tagger=tagger,
        reader=tagger if tagger.spec.labels.forms else cached_tagger(None, cache),
        categorizer=cached_tagger(None, cache) if uncategorized else tagger,
        classifier=_classifier(files.classifier) if files.classifier else None,
        linker=_linker(files.vocabulary, files) if files.vocabulary else None,
    )


def cached_lexicon(path: Path | None, cache: Path) -> "Lexicon":
    return _lexicon(path, cache, generation())


@lru_cache(2)
def _lexicon(path: Path | None, cache: Path, _generation: int) -> "Lexicon":
    return load_lexicon(path, cache, log.info)


def cached_tagger(path: Path | None, cache: Path) -> "Tagger":
    return _tagger(path, cache, generation())


@lru_cache(2)
def _tagger(path: Path | None, cache: Path, _generation: int) -> "Tagger":
    return load_tagger(path, cache)


def _linker(vocabulary: Path, files: ComponentFiles) -> "Linker":
    from eligo.lexicon.omop.linking import load_linker

    return load_linker(vocabulary, files.concept_overrides, files.accepted)


@lru_cache(1)
def _classifier(path: Path) -> "Classifier":
    from eligo.categories.loading import load_classifier  # scikit-learn costs a second and 80 MB.

    return load_classifier(path)
