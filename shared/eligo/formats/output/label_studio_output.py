"""Tasks for Label Studio, with the entities and relations as pre-annotations."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from eligo.documents.document import Document


def write(documents: Iterable[Document]) -> Iterator[bytes]:
    """One JSON array. A document that failed has no task."""
    opening = b"[\n"
    for document in documents:
        if document.status != "error":
            yield opening + msgspec.json.encode(_task(document))
            opening = b",\n"
    yield b"[]\n" if opening == b"[\n" else b"\n]\n"


def _task(document: Document) -> dict[str, Any]:
    # A region is one stretch of text, so a discontinuous entity takes in its gaps.
    regions = [
        {
            "id": entity.id,
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "value": {
                "start": entity.start,
                "end": entity.end,
                "text": document.text[entity.start : entity.end],
                "labels": [entity.type],
            },
            **({} if entity.score is None else {"score": entity.score}),
        }
        for entity in document.entities
    ]
    links = [
        {"type": "relation", "from_id": link.source, "to_id": link.target, "direction": "right", "labels": [link.type]}
        for link in document.relations
    ]
    return {
        "data": {"trial_id": document.id, "text": document.text},
        "predictions": [{"model_version": "eligo", "result": [*regions, *links]}],
    }
