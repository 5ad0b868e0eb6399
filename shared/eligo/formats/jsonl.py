"""Eligo's own shape: one document on each line, straight from the dataclasses."""

from collections.abc import Iterable, Iterator

import msgspec

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.formats.annotations.offset_checks import checked

_ENCODER = msgspec.json.Encoder()
_DECODER = msgspec.json.Decoder(Document)


def encode(document: Document) -> bytes:
    """One line, with its line end."""
    line = _ENCODER.encode(document)
    if not line.isascii():
        # Legal in JSON, but `str.splitlines` and many editors end a line at them.
        for separator in "\x85\u2028\u2029":
            if separator.encode()[-1] in line:  # One byte is far quicker to look for.
                line = line.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return line + b"\n"


def decode(line: bytes | str) -> Document:
    """A line as `encode` writes it. Only `id` and `text` are required, and unknown fields are ignored."""
    try:
        document = _DECODER.decode(line)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"Not a document: {error}") from None
    try:
        return checked(document, [document.id] * len(document.entities), document.id)
    except InputError as error:
        raise InputError(f"{document.id}: {error}") from None


def write(documents: Iterable[Document]) -> Iterator[bytes]:
    return map(encode, documents)
