"""Where a command's result goes: the `--output` option, its checks, and writing a file whole or not at all."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import click
from rich.console import Console

from eligo.cli.showing.terminal import console, printable_chunks


def _option(*, folder: bool) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "--output",
        "-o",
        type=click.Path(path_type=Path, dir_okay=folder, readable=False, allow_dash=True),
        metavar="PATH",
        callback=lambda _, __, path: None if path == Path("-") else path,
        help="Write the result here, not to standard output.",
    )


output_option = _option(folder=False)
output_or_folder_option = _option(folder=True)


def format_named_by(output: Path | None, by_suffix: Mapping[str, str], default: str = "table") -> str:
    return by_suffix.get(output.suffix.lower(), default) if output else default


def check_output(output: Path | None, arguments: Iterable[Any]) -> None:
    """Refuse, before the job runs, an output that cannot be written or that one of the other `arguments` names."""
    if output is None or (output.exists() and not output.is_file()):
        return
    if not output.resolve().parent.is_dir():
        raise click.UsageError(f"There is no folder {output.parent} to write {output.name} in.")
    if not os.access(output.resolve().parent, os.W_OK):
        raise click.UsageError(f"You may not write in {output.parent}.")
    for given in chain.from_iterable(value if isinstance(value, tuple) else [value] for value in arguments):
        with suppress(OSError, TypeError, ValueError):  # One of the two names no file.
            if output.samefile(Path(given)):
                raise click.UsageError(f"{output} is an input too. Name another file to write.")


def write_result(chunks: Iterable[bytes], output: Path | None) -> None:
    """A file or pipe gets the bytes as they are; a terminal, none that it would take for a command."""
    if output is None:
        _write(chunks, sys.stdout.buffer)
    else:
        with _replacing(output) as partial, partial.open("wb") as file:
            _write(chunks, file)


def _write(chunks: Iterable[bytes], file: BinaryIO) -> None:
    file.writelines(printable_chunks(chunks) if file.isatty() else chunks)
    file.flush()


@contextmanager
def result_console(output: Path | None) -> Iterator[Console]:
    if output is None:
        yield console()
    else:
        with _replacing(output) as partial, partial.open("w", encoding="utf-8") as file:
            yield console(file)


@contextmanager
def _replacing(output: Path) -> Iterator[Path]:
    """A file to write that takes the place of `output` only when whole. A device or pipe is written to directly."""
    if output.exists() and not output.is_file():
        yield output
        return
    target = output.resolve()
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".eligo-") as scratch:
        yield Path(scratch, target.name)
        if target.exists():
            shutil.copymode(target, Path(scratch, target.name))
        Path(scratch, target.name).replace(target)
