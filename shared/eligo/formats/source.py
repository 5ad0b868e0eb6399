"""What every reader is given, and how it reports a record that it cannot use."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import BinaryIO, TextIO

from eligo.core.errors import InputError
from eligo.core.limits import Limits
from eligo.documents.document import Document
from eligo.formats.annotations.offset_checks import MismatchTally
from eligo.formats.options import ReadOptions

NOT_UTF8 = "the text is not UTF-8. Save the file as UTF-8 (in Excel: CSV UTF-8)."
BOM = "\ufeff"
PARQUET_SIGNATURE = b"PAR1"
HEAD_BYTES = 2**16
_UNDECODED = re.compile("[\ud800-\udfff]")


class LimitError(InputError):
    """The input as a whole is past a limit, so no further file of it is read."""


@dataclass(slots=True)
class InputState:
    """What the files of one input share."""

    options: ReadOptions
    limits: Limits
    tally: MismatchTally = field(default_factory=MismatchTally)
    members: int = 0
    unpacked: int = 0

    def spend(self, name: str, *, members: int = 0, unpacked: int = 0) -> None:
        """Count what an archive unpacks to."""
        self.members += members
        self.unpacked += unpacked
        if self.members > self.limits.archive_members:
            raise too_many_files(name, self.limits)
        if self.unpacked > self.limits.unpacked_bytes:
            limit = the_limit(self.limits.unpacked_bytes, "bytes", "unpacked_bytes")
            raise LimitError(f"{name}: unpacks to more than {limit}. Split it.")


@dataclass(frozen=True, slots=True, kw_only=True)
class SourceFile:
    """One open file. `name` is for messages, and includes the archives around it."""

    stream: BinaryIO
    name: str
    reading: InputState
    depth: int = 0
    # False for one of several files, such as a member of a zip.
    alone: bool = True

    @property
    def limits(self) -> Limits:
        return self.reading.limits

    @property
    def path(self) -> PurePosixPath:
        return inner_path(self.name)

    def place(self, line: int) -> str:
        return f"{self.name}, line {line}"

    def numbered(self, number: int) -> str:
        """The id of an annotated text that has none. A lone file's name is left out, so gold and prediction pair up."""
        return str(number) if self.alone else f"{self.path.stem}-{number}"


Record = tuple[str, Document]
"""A document, after the place where it was found."""


def inner_path(name: str) -> PurePosixPath:
    """A file's name as it is once unpacked from gzip."""
    return PurePosixPath(name[:-3] if name.lower().endswith(".gz") else name)


def failure(place: str, problem: object, *, id: str | None = None, text: str = "") -> Record:
    """The document that stands for a bad record."""
    error = printable(f"{place}: {problem}")
    return place, Document(id=printable(id or place), text=printable(text), status="error", error=error)


def the_limit(value: int, unit: str, field: str) -> str:
    """Words for a message, which name the setting behind a field of `Limits`."""
    return f"the limit of {value:,} {unit} (ELIGO_MAX_{field.upper()})"


def too_many_files(name: str, limits: Limits) -> LimitError:
    return LimitError(
        f"{name}: holds more than {the_limit(limits.archive_members, 'files', 'archive_members')}. Split it."
    )


def text_too_long(limits: Limits) -> str:
    return f"the text is longer than {the_limit(limits.document_characters, 'characters', 'document_characters')}."


def record_too_long(limits: Limits, what: str = "record") -> str:
    return f"the {what} is longer than {the_limit(limits.record_characters, 'characters', 'record_characters')}."


def too_deep(limits: Limits) -> str:
    return f"the record is nested deeper than {the_limit(limits.nesting, 'levels', 'nesting')}."


def head(stream: BinaryIO) -> bytes:
    """The start of a file, which is left rewound."""
    stream.seek(0)
    start = stream.read(HEAD_BYTES)
    stream.seek(0)
    return start


def is_binary(start: bytes) -> bool:
    """A stray NUL, as fixed-width exports leave, does not make a text binary."""
    return start.count(b"\0") > max(1, len(start) // 500)


@contextmanager
def as_text(stream: BinaryIO, encoding: str = "utf-8-sig") -> Iterator[TextIO]:
    """The file from its start, with line ends untouched.

    Bytes that are not UTF-8 are let through for `is_undecoded` to find, so that they cost only their own record.
    """
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding=encoding, errors="surrogateescape", newline="")
    try:
        yield text
    finally:
        # The stream is the caller's to close, and an abandoned reader may find it closed already.
        with suppress(ValueError):
            text.detach()


def is_undecoded(text: str) -> bool:
    return not text.isascii() and _UNDECODED.search(text) is not None


def printable(text: str) -> str:
    """The text with a replacement character for each byte that was not UTF-8."""
    return _UNDECODED.sub("\ufffd", text)


def whole_text(stream: BinaryIO, name: str, limits: Limits, *, annotations: bool = False) -> str:
    """A document's text, or its .ann file, with any byte-order mark kept."""
    limit = limits.record_characters if annotations else limits.document_characters
    with as_text(stream, "utf-8") as file:
        text = file.read(limit + 2)
    if len(text) - text.startswith(BOM) > limit:
        raise InputError(f"{name}: {record_too_long(limits, 'file') if annotations else text_too_long(limits)}")
    if undecoded := _UNDECODED.search(text):
        line = text.count("\n", 0, undecoded.start()) + 1
        raise InputError(f"{name}, line {line}: {NOT_UTF8}")
    return text


def bounded_lines(text: TextIO, limit: int) -> Iterator[str]:
    """Each line with its end. One that is longer than the limit is cut just past it, and the rest passed over."""
    while line := text.readline(limit + 1):
        rest = line
        while len(line) > limit and rest and rest[-1] not in "\r\n":
            rest = text.readline(2**20)
        yield line
