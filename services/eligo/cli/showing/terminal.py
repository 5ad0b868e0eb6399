"""Writing to the terminal. Users' text stays text: it is never markup, and never drives the terminal."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from typing import IO

import click
from rich.console import Console

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _use_data_dir(_: click.Context, __: click.Parameter, folder: str | None) -> None:
    if folder:
        os.environ["ELIGO_DATA_DIR"] = folder


data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False),
    callback=_use_data_dir,
    expose_value=False,
    help="Where jobs, models and keys are kept. The same as ELIGO_DATA_DIR.",
)


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def printable_chunks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same for a stream of UTF-8, where a chunk may end within a character or between a CSV's CR and LF."""
    held = ""
    for text in codecs.iterdecode(chunks, "utf-8", "replace"):
        text, held = held + text.removesuffix("\r"), "\r" * text.endswith("\r")
        yield printable(text.replace("\r\n", "\n")).encode()
    yield printable(held).encode()


def console(file: IO[str] | None = None, *, stderr: bool = False) -> Console:
    shown = Console(file=file, stderr=stderr, markup=False, emoji=False, highlight=False)
    if not shown.is_terminal:
        shown.width = max(shown.width, 120)
    return shown


def say(message: str) -> None:
    """Tell the user something beside the result."""
    click.echo(printable(message), err=True)
