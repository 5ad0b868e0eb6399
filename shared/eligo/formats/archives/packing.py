"""Folders and brat pairs: which of their files count, and making one uploadable file of them."""

import os
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from eligo.core.errors import InputError
from eligo.formats.source import printable

_HIDDEN = re.compile(r"(?:^|/)(?:\.[^./]|__MACOSX/|~\$)")
_LITTER = re.compile(
    r"(?:^|/)(?:thumbs\.db|desktop\.ini|contents\.txt|(?:readme|licen[cs]e)(?:\.(?:txt|md|rst))?)$"
    r"|(?:\.conf|\.log|\.xsd|/|~)$",
    re.IGNORECASE,
)
_PARTNERS = {".txt": (".ann", ".ANN"), ".ann": (".txt", ".TXT")}


def is_litter(name: str) -> bool:
    """Whether a path within a folder or a zip is something that systems and tools leave beside the data."""
    return bool(_HIDDEN.search(name) or _LITTER.search(name))


def open_file(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise _unreadable(error) from None


def _unreadable(error: OSError) -> InputError:
    return InputError(printable(f"{error.filename}: cannot be read: {error.strerror}."))


def folder_files(folder: Path) -> Iterator[tuple[str, Path]]:
    """Each file under a folder but the hidden ones, in order of name, after its path within the folder.

    A link to a folder elsewhere is followed, once. One to a folder inside this one or around it is not.
    """
    root, entered = folder.resolve(), set[Path]()

    def refuse(error: OSError) -> None:
        raise _unreadable(error)

    def is_new(inner: Path) -> bool:
        real = inner.resolve()
        leads_back = inner.is_symlink() and (real.is_relative_to(root) or root.is_relative_to(real))
        if leads_back or real in entered:
            return False
        entered.add(real)
        return True

    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        folders[:] = [name for name in sorted(folders) if not _HIDDEN.search(f"{name}/") and is_new(Path(parent, name))]
        for name in sorted(names):
            path = Path(parent, name)
            if not _HIDDEN.search(name) and path.is_file():
                yield printable(path.relative_to(folder).as_posix()), path


def brat_pair(path: Path) -> list[Path]:
    """The .txt and .ann files, if the path is one of them and the other lies beside it."""
    for extension in _PARTNERS.get(path.suffix.lower(), ()):
        if path.is_file() and path.with_suffix(extension).is_file():
            return sorted([path, path.with_suffix(extension)], key=lambda file: file.suffix.lower(), reverse=True)
    return []


def distinct_inputs(paths: Iterable[Path]) -> list[Path]:
    """The paths as a shell expands `corpus/*`, less each .ann that its .txt brings along, and brat's settings."""
    given = list(paths)
    present = set(given)
    halves = {pair[1] for pair in map(brat_pair, given) if pair and pair[0] in present}
    return [path for path in given if path not in halves and not (halves and is_litter(path.name))]


@contextmanager
def packed(path: Path) -> Iterator[tuple[str, Path]]:
    """The name and path of one ordinary file with the path's content: a folder or a brat pair as a zip."""
    pair = brat_pair(path)
    if path.is_file() and not pair:
        open_file(path).close()
        yield printable(path.name), path
        return
    with tempfile.TemporaryDirectory(prefix="eligo-") as scratch:
        target = Path(scratch, "input")
        if pair:
            name = f"{path.stem}.zip"
            _zip(((printable(file.name), file) for file in pair), target)
        elif path.is_dir():
            name = f"{path.resolve().name}.zip"
            _zip(folder_files(path), target)
        else:
            # A pipe, which can be read only once.
            name = path.name
            with open_file(path) as content, target.open("wb") as copy:
                shutil.copyfileobj(content, copy)
        yield printable(name), target


def _zip(files: Iterable[tuple[str, Path]], target: Path) -> None:
    """No dates are stored, so that the same files always give the same bytes."""
    with zipfile.ZipFile(target, "w") as archive:
        for name, path in files:
            info = zipfile.ZipInfo(name)
            info.compress_type, info.file_size = zipfile.ZIP_DEFLATED, path.stat().st_size
            with open_file(path) as content, archive.open(info, "w") as member:
                shutil.copyfileobj(content, member)
