"""A record whose entities stand under another key than `entities`, as spaCy's `ents` do."""

from typing import Any

from eligo.formats.annotations.entities import is_entity

Json = dict[str, Any]
_KEYS = ("ents", "annotations", "mentions", "named_entities", "ner", "predictions", "predicted_entities", "labels")


def has_entities_elsewhere(record: Json) -> bool:
    return not record.get("entities") and bool(_keys(record))


def from_other_key(record: Json) -> Json:
    key, *others = _keys(record)
    remarks = [f'only the entities under "{key}" were read, not those under "{other}".' for other in others]
    return {**record, "entities": record[key], "remarks": remarks}


def _keys(record: Json) -> list[str]:
    return [key for key in _KEYS if isinstance(items := record.get(key), list) and items and all(map(is_entity, items))]
