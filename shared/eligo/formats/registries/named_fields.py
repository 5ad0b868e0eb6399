"""A trial from the cells of a row, or the keys of a record, once `names.trial_columns` has said which is which."""

from collections.abc import Mapping
from dataclasses import replace

from eligo.documents.document import Document
from eligo.formats.names import REGISTRY_COLUMNS
from eligo.formats.registries.fields import joined_sections, section_named, trial_document
from eligo.formats.registries.ictrp import ictrp_document, is_from_ictrp


def document_of(id: str, cells: Mapping[str, str], place: str) -> Document:
    fields = {field: cell for field, cell in cells.items() if field in REGISTRY_COLUMNS}
    text, inclusion, exclusion = (cells.get(field, "") for field in ("text", "inclusion", "exclusion"))
    if not text and (is_from_ictrp(inclusion) or is_from_ictrp(exclusion)):
        return ictrp_document(id, inclusion, exclusion, fields, place)
    document = trial_document(id, text or joined_sections(inclusion, exclusion), fields, place)
    said = cells.get("section", "").strip()
    section = section_named(said) or section_named(cells.get("kind", ""))
    if said and not section:
        warning = f"{place}: the section {said[:40]!r} is neither inclusion nor exclusion."
        return replace(document, warnings=(*document.warnings, warning))
    return replace(document, section=section) if section and section != "unknown" else document
