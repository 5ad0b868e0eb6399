"""Documents that come within a request. They are kept as bytes: as objects they would take up to 25 times the room."""

import io
import json
from collections.abc import Iterable
from itertools import islice
from typing import Any, Self

from eligo.core.records import Record

_BATCH = 1000


class InlineDocuments(Record, frozen=True, kw_only=True):
    jsonl: bytes
    # As one array with sorted keys, for the request's digest.
    sorted_json: bytes
    first_id: str = ""

    @classmethod
    def of(cls, documents: Iterable[dict[str, Any]]) -> Self:
        return cls.as_written((document, json.dumps(document)) for document in documents)

    @classmethod
    def as_written(cls, documents: Iterable[tuple[dict[str, Any], str]]) -> Self:
        """From each document with its JSON, which need then not be written again."""
        lines, array, remaining = io.BytesIO(), io.BytesIO(), iter(documents)
        array.write(b"[")
        first_id = None
        while batch := list(islice(remaining, _BATCH)):
            first_id = first_id if lines.tell() else batch[0][0].get("id")
            array.write(b", " if lines.tell() else b"")
            array.write(json.dumps([document for document, _ in batch], sort_keys=True)[1:-1].encode())
            # JSON has raw control characters only as space between its values, and never a NUL.
            joined = "\0".join([written for _, written in batch]).replace("\n", " ").replace("\r", " ")
            lines.write(joined.replace("\0", "\n").encode(errors="backslashreplace") + b"\n")
        array.write(b"]")
        named = str(first_id) if isinstance(first_id, str | int) else ""
        return cls(jsonl=lines.getvalue(), sorted_json=array.getvalue(), first_id=named)
