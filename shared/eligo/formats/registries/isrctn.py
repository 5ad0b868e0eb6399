"""A trial from ISRCTN, as the JSON that is made from its XML."""

from typing import Any

from eligo.documents.document import Document
from eligo.formats.registries.fields import joined_sections, trial_document

_FIELDS = {"minimum_age": "lowerAgeLimit", "maximum_age": "upperAgeLimit", "sex": "gender"}


def isrctn_document(record: dict[str, Any], place: str) -> Document:
    participants = record["participants"] if isinstance(record["participants"], dict) else {}
    text = joined_sections(_text(participants.get("inclusion")), _text(participants.get("exclusion")))
    fields = {field: _text(participants.get(key)) for field, key in _FIELDS.items()}
    return trial_document("ISRCTN" + _text(record["isrctn"]).removeprefix("ISRCTN"), text, fields, place)


def _text(value: Any) -> str:
    """An element with attributes has become an object."""
    if isinstance(value, dict):
        value = value.get("#text") or value.get("_") or f"{value.get('value', '')} {value.get('unit', '')}".strip()
    return "" if value is None else str(value)
