"""Documents from files of any format, streamed.

A bad record, or a bad file among several, comes as a document with status `error` whose `error` names file and line.
InputError is raised for an input that is wrong as a whole, which may show only after some documents have come.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from eligo.core.errors import InputError
from eligo.core.limits import DEFAULT_LIMITS, Limits
from eligo.documents.document import Document
from eligo.formats.archives.containers import MemberFile, read_file, read_members
from eligo.formats.archives.packing import brat_pair, folder_files, is_litter, open_file, packed
from eligo.formats.options import DEFAULT_OPTIONS, ReadOptions
from eligo.formats.source import InputState, Record, SourceFile, failure, printable, text_too_long

_ID_CHARACTERS = 500


def read_documents(
    stream: BinaryIO, name: str, options: ReadOptions = DEFAULT_OPTIONS, *, limits: Limits = DEFAULT_LIMITS
) -> Iterator[Document]:
    """The documents of one seekable file. Its format is found from its content and name."""
    reading = InputState(options, limits)
    return _documents(read_file(SourceFile(stream=stream, name=printable(name), reading=reading)), reading, name)


def read_all(
    files: Iterable[tuple[str, Path]], options: ReadOptions = DEFAULT_OPTIONS, *, limits: Limits = DEFAULT_LIMITS
) -> Iterator[Document]:
    """The documents of several files, each given with its name. A .txt and an .ann of one name are a brat pair."""
    members = [MemberFile(printable(name), partial(open_file, path)) for name, path in files]
    if len(members) == 1:
        with members[0].open() as stream:
            yield from read_documents(stream, members[0].name, options, limits=limits)
    else:
        reading = InputState(options, limits)
        yield from _documents(read_members(lambda: members, reading), reading, "The input")


def read_path(
    path: Path | str, options: ReadOptions = DEFAULT_OPTIONS, *, limits: Limits = DEFAULT_LIMITS
) -> Iterator[Document]:
    """The documents of a file, of a brat pair given by either half, or of everything under a folder."""
    path = Path(path)
    if path.is_dir():
        folder = printable(path.resolve().name)

        def members() -> Iterator[MemberFile]:
            for name, file in folder_files(path):
                if not is_litter(name):
                    yield MemberFile(f"{folder}/{name}", partial(open_file, file))

        reading = InputState(options, limits)
        yield from _documents(read_members(members, reading), reading, folder)
    elif pair := brat_pair(path):
        yield from read_all([(file.name, file) for file in pair], options, limits=limits)
    else:
        with packed(path) as file:
            yield from read_all([file], options, limits=limits)


def _documents(records: Iterator[Record], reading: InputState, name: str) -> Iterator[Document]:
    any_read = False
    for document in checked_documents(records, reading.limits):
        any_read = True
        reading.tally.check(finished=False)
        section = reading.options.section
        yield replace(document, section=section) if section and not document.section else document
    reading.tally.check(finished=True)
    if not any_read:
        raise InputError(f"{name}: holds no trials.")


def checked_documents(records: Iterable[Record], limits: Limits) -> Iterator[Document]:
    """What holds wherever documents come from: their limits, and a warning on an id that comes again."""
    # A temporary database spills to disk, where a set of ids would grow with the input.
    with closing(sqlite3.connect("", check_same_thread=False)) as seen:
        seen.execute("CREATE TABLE ids (id TEXT PRIMARY KEY, place TEXT) WITHOUT ROWID")
        for place, found in records:
            document = _within_limits(found, place, limits)
            is_read = document.status != "error"
            if is_read and not seen.execute("INSERT OR IGNORE INTO ids VALUES (?, ?)", (document.id, place)).rowcount:
                (first,) = seen.execute("SELECT place FROM ids WHERE id = ?", (document.id,)).fetchone()
                warning = f"{place}: duplicate id {document.id}, first seen at {first}. Both documents are kept."
                document = replace(document, warnings=(*document.warnings, warning))
            yield document


def _within_limits(document: Document, place: str, limits: Limits) -> Document:
    id = document.id[:_ID_CHARACTERS]
    if len(document.text) > limits.document_characters:
        return failure(place, text_too_long(limits), id=id)[1]
    if id != document.id:
        return failure(place, f"the id is longer than {_ID_CHARACTERS} characters.", id=id, text=document.text)[1]
    return document
