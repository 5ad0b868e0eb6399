"""A trial from the cells of a row, or the keys of a record, once `names.trial_columns` has said which is which."""

import re
from collections.abc import Mapping
from dataclasses import replace

from eligo.documents.document import Document
from eligo.formats.names import REGISTRY_COLUMNS
from eligo.formats.registries.fields import joined_sections, section_of, trial_document
from eligo.formats.registries.ictrp import ictrp_document, is_from_ictrp


def document_of(id: str, cells: Mapping[str, str], place: str) -> Document:
    fields = {field: cell for field, cell in cells.items() if field in REGISTRY_COLUMNS}
    text, inclusion, exclusion = (cells.get(field, "") for field in ("text", "inclusion", "exclusion"))
    if not text and (is_from_ictrp(inclusion) or is_from_ictrp(exclusion)):
        return ictrp_document(id, inclusion, exclusion, fields, place)
    document = trial_document(id, text or joined_sections(inclusion, exclusion), fields, place)
    said, section = cells.get("section", "").strip(), section_of(cells)
    warnings = list(document.warnings)
    if said and not section:
        warnings.append(f"{place}: the section {said[:40]!r} is neither inclusion nor exclusion.")
    if text and not (_is_part_of(inclusion, text) and _is_part_of(exclusion, text)):
        warnings.append(
            f"{place}: only the text was read, and not the inclusion or exclusion criteria that stand beside it. "
            "If those are the criteria, remove or rename the text's column."
        )
    return replace(document, section=None if section == "unknown" else section, warnings=tuple(warnings))


def _is_part_of(part: str, text: str) -> bool:
    """By its last words, as its heading and its bullets may differ."""
    return all(word in text for word in re.findall(r"[^\W\d_]{4,}", part[-80:])[-3:])
