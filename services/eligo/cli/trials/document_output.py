"""Where a command's documents go, and what is said of those that failed or have warnings."""

import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from eligo.cli.showing.output import format_named_by, write_result
from eligo.cli.showing.terminal import say
from eligo.documents.document import Document

_FORMAT_FOR_SUFFIX = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".csv": "csv", ".zip": "brat"}
_MOST_SHOWN = 20


def chosen_format(format_name: str | None, output: Path | None, default: str) -> str:
    """The format asked for, else the one that the output's name says. Refuses an output that does not suit it."""
    format_name = format_name or format_named_by(output, _FORMAT_FOR_SUFFIX, default)
    if format_name == "brat" and (output is None or (output.is_file() and not _is_zip(output))):
        raise click.UsageError("brat is several files: give --output FOLDER or --output FILE.zip.")
    if output and output.is_dir() and (format_name != "brat" or _is_zip(output)):
        raise click.UsageError(f"{output} is a folder. Give --output a file's name.")
    if output and output.is_dir():
        from eligo.formats.output.brat_output import CONFIGURATION

        _refuse_taken(output, [CONFIGURATION])  # Every export has this file, so the job need not run to find out.
    return format_name


def write_documents(chunks: Iterable[bytes], format_name: str, output: Path | None) -> None:
    """Write what a writer gives. brat's zip is unpacked, unless the output is named as one."""
    if format_name != "brat" or output is None or _is_zip(output):
        write_result(chunks, output)
        return
    with tempfile.TemporaryFile() as file:
        file.writelines(chunks)
        with zipfile.ZipFile(file) as archive:
            _refuse_taken(output, archive.namelist())
            archive.extractall(output)


def _refuse_taken(folder: Path, names: Iterable[str]) -> None:
    if taken := next((name for name in names if (folder / name).exists()), None):
        raise click.ClickException(f"{folder / taken} exists, and may hold corrections. Name another folder.")


def _is_zip(output: Path) -> bool:
    return output.suffix.lower() == ".zip"


class Troubles:
    """Counts the documents that failed or have warnings, and keeps the first few messages of each kind."""

    def __init__(self, documents: Iterable[Document] = ()) -> None:
        self._documents = self._warned = self._failed = 0
        self._warnings: list[str] = []
        self._errors: list[str] = []
        for _ in self.watch(documents):
            pass

    def watch(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            self._documents += 1
            self._warned += bool(document.warnings)
            room = _MOST_SHOWN - len(self._warnings)
            self._warnings += (f"{document.id}: warning: {warning}" for warning in document.warnings[:room])
            if document.status == "error":
                self._failed += 1
                if len(self._errors) < _MOST_SHOWN:
                    prefix = f"{document.id}: "
                    self._errors.append(prefix + (document.error or "").removeprefix(prefix))
            yield document

    def report(self, *, warnings: bool = True) -> None:
        """Say them on standard error, and fail the command if any document did."""
        if warnings and self._warned:
            say("\n".join([*self._warnings, f"{self._warned:,} of {self._documents:,} documents have warnings."]))
        if self._failed:
            say("\n".join(self._errors))
            raise click.ClickException(f"{self._failed:,} of {self._documents:,} documents failed.")
