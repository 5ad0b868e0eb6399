"""The shapes of JSON record that are not Eligo's own, and the module that reads each."""

from collections.abc import Callable
from typing import Any

from eligo.documents.document import Document
from eligo.formats.annotations import doccano, label_studio, other_keys, prodigy, tokens
from eligo.formats.registries.ctis import ctis_document
from eligo.formats.registries.isrctn import isrctn_document

Json = dict[str, Any]

#: A registry's record is known by its keys, and gives a document.
REGISTRIES: dict[frozenset[str], Callable[[Json, str], Document]] = {
    frozenset({"ctNumber"}): ctis_document,
    frozenset({"isrctn", "participants"}): isrctn_document,
}

#: A tool's record is rewritten with `entities` and `relations`. It may add `remarks` for the user, and a `spare_id`
#: that stands in where no key holds the trial's own. The first tool that recognizes a record reads it.
TOOLS: tuple[tuple[Callable[[Json], bool], Callable[[Json], Json]], ...] = (
    (label_studio.is_task, label_studio.from_task),
    (label_studio.is_short_task, label_studio.from_short_task),
    (doccano.is_doccano, doccano.from_doccano),
    (prodigy.is_prodigy, prodigy.from_prodigy),
    (tokens.has_tagged_tokens, tokens.from_tagged_tokens),
    (other_keys.has_entities_elsewhere, other_keys.from_other_key),
)
