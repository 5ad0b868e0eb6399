"""Reading one file of any format, and the files inside gzip, a zip or a folder."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, BinaryIO, cast

from eligo.core.errors import InputError
from eligo.core.limits import Limits
from eligo.formats.archives.packing import is_litter
from eligo.formats.archives.zips import member_name, open_member, open_zip, random_access
from eligo.formats.detection import detect
from eligo.formats.readers import NEED_RANDOM_ACCESS, OFFICE_READERS, READERS
from eligo.formats.source import (
    BOM,
    HEAD_BYTES,
    InputState,
    LimitError,
    Record,
    SourceFile,
    failure,
    head,
    inner_path,
    printable,
    the_limit,
    too_many_files,
    whole_text,
)

# AACT's download holds some fifty tables, and the criteria are in one.
_AACT_CRITERIA = "eligibilities.txt"
_AACT_SIGNS = (_AACT_CRITERIA, "studies.txt")
_FAILURES_TO_GIVE_UP = 1_000
_MOST_EXPANSION = 500


@dataclass(frozen=True, slots=True)
class MemberFile:
    """A file among several. `name` includes the folders and archives around it."""

    name: str
    open: Callable[[], BinaryIO]


def read_file(source: SourceFile) -> Iterator[Record]:
    """Raises InputError if the file gives no record at all. A fault after the first record is one more record."""
    any_read = False
    try:
        with _damage_reported(source.name):
            for record in _records(source):
                any_read = True
                yield record
    except InputError as error:
        if isinstance(error, LimitError) or not any_read:
            raise
        yield _failed_file(source.name, f"{error} The rest of the file was not read.", id=source.name)
    if not any_read:
        raise InputError(f"{source.name}: holds no trials.")


def read_members(members: Callable[[], Iterable[MemberFile]], reading: InputState, depth: int = 0) -> Iterator[Record]:
    """The records of several files, in which a bad file is one bad record. The files are listed twice."""
    annotations: dict[str, MemberFile] = {}
    aact_signs = set()
    for member in members():
        if member.name.lower().endswith(".ann"):
            annotations[member.name[:-4]] = member
        elif member.name.endswith(_AACT_SIGNS):
            aact_signs.add(member.name)
    unpaired = dict(annotations)
    for member in members():
        stem, extension = member.name[:-4], member.name[-4:].lower()
        if extension == ".ann" or (extension == ".txt" and _is_other_aact_table(member.name, aact_signs)):
            continue
        partner = annotations.get(stem) if extension == ".txt" else None
        if partner:
            unpaired.pop(stem, None)
        yield from _read_member(member, None if reading.options.input_format == "text" else partner, reading, depth)
    for member in unpaired.values():
        yield failure(member.name, "there is no .txt file of the same name.", id=inner_path(member.name).stem)


def _is_other_aact_table(name: str, signs: set[str]) -> bool:
    folder, slash, file = name.rpartition("/")
    return bool(slash) and file != _AACT_CRITERIA and all(f"{folder}/{sign}" in signs for sign in _AACT_SIGNS)


def _read_member(
    member: MemberFile, annotations: MemberFile | None, reading: InputState, depth: int
) -> Iterator[Record]:
    try:
        if annotations:
            from eligo.formats.annotations import brat

            text = _member_text(member, reading.limits)
            lines = _member_text(annotations, reading.limits, annotations=True).removeprefix(BOM)
            yield brat.read_pair(text, member.name, lines, annotations.name, reading)
        else:
            with _damage_reported(member.name), member.open() as stream:
                yield from read_file(
                    SourceFile(stream=stream, name=member.name, reading=reading, depth=depth, alone=False)
                )
    except LimitError:
        raise
    except InputError as error:
        yield _failed_file(member.name, str(error), id=inner_path(member.name).stem)


def _member_text(member: MemberFile, limits: Limits, *, annotations: bool = False) -> str:
    with _damage_reported(member.name), member.open() as stream:
        return whole_text(stream, member.name, limits, annotations=annotations)


def _failed_file(name: str, message: str, id: str) -> Record:
    """The message names the file already."""
    place, document = failure(name, "", id=id)
    return place, replace(document, error=printable(message))


def _records(source: SourceFile) -> Iterator[Record]:
    start = head(source.stream)
    if start.startswith((b"\x1f\x8b", b"PK\3\4", b"PK\5\6")):
        if source.depth >= source.limits.archive_depth:
            limit = the_limit(source.limits.archive_depth, "levels", "archive_depth")
            raise InputError(f"{source.name}: archives are nested deeper than {limit}.")
        return _read_zip(source) if start.startswith(b"PK") else _read_gzip(source)
    is_blank = not start.decode("utf-8-sig", errors="replace").strip() and len(start) < HEAD_BYTES
    # Among the files of a corpus, an empty text is a trial without criteria.
    if is_blank and (source.alone or source.path.suffix.lower() != ".txt"):
        raise InputError(f"{source.name}: the file is empty.")
    return _unless_hopeless(_read_as(detect(source, start), source), source.name)


def _read_as(format_name: str, source: SourceFile) -> Iterator[Record]:
    with random_access(source) if format_name in NEED_RANDOM_ACCESS else nullcontext(source.stream) as stream:
        yield from READERS[format_name](replace(source, stream=stream))


def _unless_hopeless(records: Iterator[Record], name: str) -> Iterator[Record]:
    """A large file of the wrong shape does not get a message for each of its lines."""
    failures = 0
    for number, (place, document) in enumerate(records, 1):
        yield place, document
        failures += document.status == "error"
        if failures == number == _FAILURES_TO_GIVE_UP:
            raise InputError(f"{name}: its first {failures:,} records are all bad.")


def _check_expansion(name: str, unpacked: int, packed: int) -> None:
    """Trials pack about 5 to 1. A run of one character packs 1,000 to 1, and takes long to reach the limit on size."""
    if unpacked > _MOST_EXPANSION * max(packed, 2**15):
        raise InputError(
            f"{name}: unpacks to more than {_MOST_EXPANSION} times its size, which no file of trials does."
        )


@contextmanager
def gunzipped(source: SourceFile) -> Iterator[SourceFile]:
    """The content of a gzip file, within the limits on what it unpacks to."""
    with (
        _damage_reported(source.name),
        gzip.GzipFile(fileobj=source.stream, mode="rb") as content,
        io.BufferedReader(_Metered(content, source)) as stream,
    ):
        yield replace(source, stream=cast(BinaryIO, stream), depth=source.depth + 1)


def _read_gzip(source: SourceFile) -> Iterator[Record]:
    with gunzipped(source) as content:
        yield from _records(content)


def _read_zip(source: SourceFile) -> Iterator[Record]:
    refusal = too_many_files(source.name, source.limits)
    with random_access(source) as stream, open_zip(stream, source.limits.archive_members, refusal) as archive:
        entries = archive.filelist
        source.reading.spend(source.name, members=len(entries), unpacked=sum(entry.file_size for entry in entries))
        for part, read_office in OFFICE_READERS.items():
            if any(entry.filename.startswith(part) for entry in entries):
                yield from read_office(replace(source, stream=stream))
                return
        if any(entry.filename in ("[Content_Types].xml", "mimetype") for entry in entries[:50]):
            raise InputError(f"{source.name}: is an office document. Save it as .docx, .xlsx, CSV UTF-8 or text.")

        def open_entry(entry: zipfile.ZipInfo, name: str) -> BinaryIO:
            _check_expansion(name, entry.file_size, entry.compress_size)
            return open_member(archive, entry, name)

        def members() -> Iterator[MemberFile]:
            for entry in entries:
                if not is_litter(member_name(entry)):
                    name = f"{source.name}/{member_name(entry)}"
                    yield MemberFile(name, partial(open_entry, entry, name))

        yield from read_members(members, source.reading, source.depth + 1)


@contextmanager
def _damage_reported(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError) as error:
        detail = str(error) or "it ends early"
        raise InputError(f"{name}: the archive is damaged or was cut short ({detail}).") from None


class _Metered(io.RawIOBase):
    """Counts what gzip unpacks to, which unlike a zip it does not state beforehand."""

    def __init__(self, content: gzip.GzipFile, source: SourceFile) -> None:
        self._content = content
        self._source = source
        self._counted = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._content.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        length = self._content.readinto1(buffer)
        reached = max(self._counted, self._content.tell())
        self._source.reading.spend(self._source.name, unpacked=reached - self._counted)
        if reached > self._counted:
            _check_expansion(self._source.name, reached, self._source.stream.tell())
        self._counted = reached
        return length
