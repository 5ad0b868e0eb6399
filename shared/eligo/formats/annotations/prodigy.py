"""Prodigy's JSONL, whose `spans` have `start`, `end` and `label`."""

from typing import Any

import msgspec

from eligo.core.errors import InputError

Json = dict[str, Any]


class _Span(msgspec.Struct, frozen=True):
    start: int
    end: int


class _Relation(msgspec.Struct, frozen=True):
    head_span: _Span
    child_span: _Span
    label: str


class _Example(msgspec.Struct, frozen=True):
    spans: list[Json] | None = None
    relations: list[_Relation] | None = None
    meta: Json | None = None
    answer: str = "accept"


def is_prodigy(record: Json) -> bool:
    return isinstance(record.get("spans"), list) or "_input_hash" in record


def from_prodigy(record: Json) -> Json:
    example = msgspec.convert(record, _Example)
    if example.answer != "accept":
        raise InputError(f"the annotator's answer is {example.answer[:20]!r}, so its spans are no annotations.")
    entities = [{**span, "id": f"T{number}"} for number, span in enumerate(example.spans or (), 1)]
    ids = {f"{span.get('start')}-{span.get('end')}": span["id"] for span in entities}

    def id_of(span: _Span) -> str:
        return str(ids.get(f"{span.start}-{span.end}", f"at {span.start} to {span.end}"))

    relations = [
        {"type": link.label, "source": id_of(link.head_span), "target": id_of(link.child_span)}
        for link in example.relations or ()
    ]
    own = {**(example.meta or {}), **record}
    return {**own, "spare_id": record.get("_input_hash"), "entities": entities, "relations": relations}
