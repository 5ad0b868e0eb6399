"""What Word and Excel files share: each is a zip of parts, which a library unpacks into memory."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from eligo.core.errors import InputError
from eligo.core.limits import Limits
from eligo.formats.archives.zips import open_member, open_zip
from eligo.formats.source import the_limit

_MOST_PARTS = 10_000


def checked_parts(stream: BinaryIO, name: str, limits: Limits, *, what: str, advice: str) -> list[zipfile.ZipInfo]:
    refusal = InputError(f"{name}: the {what} has more than {_MOST_PARTS:,} parts. {advice}")
    with open_zip(stream, _MOST_PARTS, refusal) as archive:
        if sum(part.file_size for part in archive.filelist) > limits.workbook_bytes:
            raise too_large(name, limits, what=what, advice=advice)
        for part in archive.filelist:
            open_member(archive, part, name).close()
        return archive.filelist


def too_large(name: str, limits: Limits, *, what: str, advice: str) -> InputError:
    limit = the_limit(limits.workbook_bytes, "bytes", "workbook_bytes")
    return InputError(f"{name}: the {what} unpacks to more than {limit}. {advice}")


@contextmanager
def damage_reported(name: str, what: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    # The libraries have no error class of their own for a damaged file: they raise whatever their parsing runs into.
    except Exception as error:
        cause = error.__cause__ or error
        raise InputError(f"{name}: is not a readable {what} ({str(cause)[:120]}).") from None
