"""Reading a job's request. Its documents pass through one at a time, so a body costs little more than its bytes."""

import json
import re
import threading
from collections.abc import Iterator
from typing import Any

from flask import abort, request
from marshmallow import ValidationError

from eligo.jobs.inline import InlineDocuments

Json = dict[str, Any]

_SPACE = re.compile(r"[ \t\n\r]*")
_MARK = re.compile(r"[ \t\n\r]*([,:\]}]?)[ \t\n\r]*")
_DECODER = json.JSONDecoder()
# Only one thread runs Python at a time in any case. More at once would only add up their memory.
_readers = threading.Semaphore(2)


def read_body() -> Json:
    """The body's object. `documents`, at its top or in a source, come as `InlineDocuments`."""
    with _readers:
        data = request.get_data(cache=False)
        try:
            body = _Reader(data.decode(json.detect_encoding(data), "surrogatepass")).whole()
        except ValueError as error:
            abort(400, f"The body is not JSON: {error}")
        except RecursionError:
            abort(400, "The body's JSON is nested too deeply.")
    if not isinstance(body, dict):
        abort(400, 'The body must be a JSON object, such as {"documents": [{"id": "a", "text": "..."}]}.')
    return body


class _Reader:
    """Steps through the outer two levels, and leaves each value within them to the `json` module."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0

    def whole(self) -> Any:
        self._skip_space()
        body = self._value(())
        self._skip_space()
        if self._at < len(self._text):
            raise self._error("Extra data")
        return body

    def _value(self, path: tuple[str, ...]) -> Any:
        if path[-1:] == ("documents",) and self._text.startswith("[", self._at):
            return InlineDocuments.as_written(self._documents(path))
        if len(path) < 2 and self._text.startswith("{", self._at):
            return dict(self._member(path) for _ in self._items("}"))
        value, self._at = _DECODER.raw_decode(self._text, self._at)
        return value

    def _member(self, path: tuple[str, ...]) -> tuple[str, Any]:
        if not self._text.startswith('"', self._at):
            raise self._error("Expecting property name enclosed in double quotes")
        name, self._at = _DECODER.raw_decode(self._text, self._at)
        self._expect(":")
        return name, self._value((*path, name))

    def _documents(self, path: tuple[str, ...]) -> Iterator[tuple[Json, str]]:
        for position, start in enumerate(self._items("]")):
            document, self._at = _DECODER.raw_decode(self._text, start)
            if not isinstance(document, dict):
                raise ValidationError({".".join(path): {position: ["Not a valid mapping type."]}})
            yield document, self._text[start : self._at]

    def _items(self, closing: str) -> Iterator[int]:
        """Where each item of the array or object begins. The caller reads it before asking for the next."""
        self._at += 1
        self._skip_space()
        if self._text.startswith(closing, self._at):
            self._at += 1
            return
        yield self._at
        while self._expect(",", closing) == ",":
            yield self._at

    def _expect(self, *marks: str) -> str:
        found = _MARK.match(self._text, self._at)
        if found is None or (mark := found[1]) not in marks:
            self._skip_space()
            raise self._error(f"Expecting {marks[0]!r} delimiter")
        self._at = found.end()
        return mark

    def _skip_space(self) -> None:
        if space := _SPACE.match(self._text, self._at):
            self._at = space.end()

    def _error(self, message: str) -> json.JSONDecodeError:
        return json.JSONDecodeError(message, self._text, self._at)
