"""Patients from files, folders, zips and gzip. Nothing is unpacked to disk."""

import codecs
import gzip
import io
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO, cast

import msgspec

from eligo.core.errors import InputError
from eligo.core.limits import DEFAULT_LIMITS, Limits
from eligo.formats.archives.packing import folder_files, is_litter, open_file
from eligo.formats.source import head, printable, record_too_long, the_limit
from eligo.screening.facts import Fact, Patient
from eligo.screening.patients.cells import DateOrder
from eligo.screening.patients.fhir import Fhir
from eligo.screening.patients.tables import read_patient_table


def read_patients(
    sources: Iterable[Path | BinaryIO], *, date_order: DateOrder | None = None, limits: Limits = DEFAULT_LIMITS
) -> list[Patient]:
    """In the order in which they first appear. What several files say under one id is of one patient.

    Raises `InputError` at the first record that cannot be read, since a verdict without it could be wrong.
    """
    reader = _Reader(date_order, limits)
    for source in sources:
        if not isinstance(source, Path):
            reader.read(io.BytesIO(source.read()), "patients")
            continue
        inside = ((printable(f"{source}/{name}"), file) for name, file in folder_files(source) if not is_litter(name))
        for name, file in inside if source.is_dir() else [(printable(str(source)), source)]:
            with open_file(file) as stream:
                reader.read(stream if stream.seekable() else io.BytesIO(stream.read()), name)
    reader.take(reader.fhir.facts())
    if not reader.patients:
        raise InputError("There are no patients in what was given.")
    return list(reader.patients.values())


class _Reader:
    def __init__(self, date_order: DateOrder | None, limits: Limits) -> None:
        self._date_order, self._limits = date_order, limits
        self.fhir = Fhir()
        self.patients: dict[str, Patient] = {}

    def take(self, found: Iterable[tuple[str, Sequence[Fact]]]) -> None:
        for patient, facts in found:
            self.patients.setdefault(patient, Patient(patient)).facts.extend(facts)

    def read(self, stream: BinaryIO, name: str, depth: int = 0) -> None:
        if depth > self._limits.archive_depth:
            limit = the_limit(self._limits.archive_depth, "levels", "archive_depth")
            raise InputError(f"{name}: archives are nested deeper than {limit}.")
        try:
            self._read(stream, name, depth)
        except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise InputError(f"{name}: the archive cannot be read ({str(error) or 'it ends early'}).") from None

    def _read(self, stream: BinaryIO, name: str, depth: int) -> None:
        start = head(stream).removeprefix(codecs.BOM_UTF8).lstrip()
        if start.startswith(b"\x1f\x8b"):
            with gzip.GzipFile(fileobj=stream, mode="rb") as content:
                self.read(cast(BinaryIO, content), name, depth + 1)
        elif start.startswith((b"{", b"[")):
            self._read_json(stream, name)
        elif start.startswith(b"<"):
            raise InputError(f"{name}: is XML. Export FHIR as JSON or NDJSON.")
        elif not (start.startswith(b"PK\3\4") and self._read_zip(stream, name, depth)):
            self.take(read_patient_table(stream, name, self._limits, self._date_order))

    def _read_zip(self, stream: BinaryIO, name: str, depth: int) -> bool:
        """False for a workbook, which is a table."""
        with zipfile.ZipFile(stream) as archive:
            if "xl/workbook.xml" in archive.namelist():
                return False
            if sum(member.file_size for member in archive.filelist) > self._limits.unpacked_bytes:
                limit = the_limit(self._limits.unpacked_bytes, "bytes", "unpacked_bytes")
                raise InputError(f"{name}: unpacks to more than {limit}. Split it.")
            for member in sorted(archive.filelist, key=lambda member: member.filename):
                if member.flag_bits & 1:
                    raise InputError(f"{name}: is protected by a password. Unpack it and give the folder.")
                if not is_litter(member.filename):
                    with archive.open(member) as content:
                        self.read(cast(BinaryIO, content), f"{name}/{member.filename}", depth + 1)
        return True

    def _read_json(self, stream: BinaryIO, name: str) -> None:
        """It is NDJSON if its first line is a whole record."""
        most = self._limits.record_characters
        lines = (line.removeprefix(codecs.BOM_UTF8) for line in iter(lambda: stream.readline(most + 1), b""))
        is_first = True
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            place = f"{name}, line {number}"
            if is_first and not _is_json(line):
                place, line = name, line + stream.read(most)
            if len(line) > most:
                raise InputError(f"{place}: {record_too_long(self._limits)} Export it as NDJSON.")
            self.fhir.add(line, place)
            is_first = False


def _is_json(line: bytes) -> bool:
    try:
        msgspec.json.decode(line, type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError):
        return False
    return True
