"""A lexicon job is one step: tell which kind of download it is, import it, and put it in the catalog."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from eligo.core.cache import digest_of
from eligo.core.errors import InputError
from eligo.jobs.contract import Context, Outcome, Payload
from eligo.jobs.lexicon.options import LexiconOptions
from eligo.lexicon.loading import lexicon_version, load_lexicon
from eligo.lexicon.omop.importing import import_athena, is_athena
from eligo.lexicon.rrf import RrfFile, open_tables
from eligo.lexicon.umls import import_umls

# Of the progress bar. The rest is indexing.
_READING_PERCENT = 50


def start(context: Context, options: LexiconOptions, _payload: Payload) -> Outcome:
    with context.files() as files, tempfile.TemporaryDirectory(prefix="eligo-") as scratch:
        target = Path(scratch, "lexicon")
        card = _import(context, files, target)
        name = options.name or card["source"]
        lexicon_id = context.publish("lexicon", target, card, name)
        if card["source"] == "umls":  # Indexed now, so that this machine's first annotate job does not wait for it.
            copy = context.path(digest_of(target))
            load_lexicon(copy, context.settings.cache, lambda _message: context.progress(_READING_PERCENT, 100))
    output = msgspec.json.encode({"id": lexicon_id, "name": name, "card": card}) + b"\n"
    return Outcome(output=output, summary={"lexicon": lexicon_id, "name": name})


def _import(context: Context, files: Sequence[tuple[str, Path]], target: Path) -> dict[str, Any]:
    limits = context.settings.limits
    with open_tables(files, limits) as tables:
        if tables and is_athena(files, limits):
            raise InputError("The input holds both UMLS files and an OMOP vocabulary. Import one at a time.")
        if tables:
            return _import_umls(context, tables, target)
    if is_athena(files, limits):
        return import_athena(files, target, context.progress, limits)
    raise InputError(
        "Found neither the UMLS's MRCONSO.RRF and MRSTY.RRF nor an Athena download's CONCEPT.csv. "
        "Give the files, their folder or a zip; a zip inside a zip or a folder must be unpacked first."
    )


def _import_umls(context: Context, tables: Sequence[RrfFile], target: Path) -> dict[str, Any]:
    limits = context.settings.limits
    card = import_umls(tables, target, limits, lambda share: context.progress(int(share * _READING_PERCENT), 100))
    return {**card, "version": lexicon_version(digest_of(target))}
