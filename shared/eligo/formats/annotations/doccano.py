"""doccano's JSONL: `label` as triples of start, end and type, or `entities` and `relations` in a project with both."""

from typing import Any

import msgspec

Json = dict[str, Any]
_KEYS = ("label", "labels", "entities", "annotations", "spans")


def is_doccano(record: Json) -> bool:
    return "Comments" in record or record.get("label") == [] or bool(_mentions(record))


def from_doccano(record: Json) -> Json:
    links = msgspec.convert(record.get("relations") or [], list[Json])
    relations = [
        {"type": str(link.get("type")), "source": str(link.get("from_id")), "target": str(link.get("to_id"))}
        for link in links
    ]
    # Its own id only counts rows. One that was imported with the text comes back as a key of its own.
    given = {key: value for key, value in record.items() if key != "id"}
    text = {"text": record["data"]} if "text" not in record and "data" in record else {}
    return {**given, **text, "spare_id": record.get("id"), "entities": _mentions(record), "relations": relations}


def _mentions(record: Json) -> list[Any]:
    for key in _KEYS:
        items = record.get(key)
        first = items[0] if isinstance(items, list) and items else None
        if isinstance(first, list) or (isinstance(first, dict) and "start_offset" in first):
            return list(record[key])
    return []
