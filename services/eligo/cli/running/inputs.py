"""A command's INPUT arguments: files, folders, `-` for standard input, NCT ids, or one job's id."""

import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from eligo.formats.archives.packing import distinct_inputs, packed
from eligo.formats.names import NCT_ID

_JOB_ID = re.compile(r"job-[0-9a-f]{16}")
_STANDARD_INPUT = Path("-")


def job_named(names: Sequence[str]) -> str | None:
    return names[0] if len(names) == 1 and _JOB_ID.fullmatch(names[0]) and not Path(names[0]).exists() else None


def paths_and_nct_ids(names: Sequence[str], *, takes_job: bool) -> tuple[list[Path], list[str]]:
    paths, nct_ids = [], []
    for name in names:
        if Path(name) == _STANDARD_INPUT or Path(name).exists():
            paths.append(Path(name))
        elif NCT_ID.fullmatch(name):
            nct_ids.append(name.upper())
        else:
            hint = " A job's id must be the only input." if takes_job and _JOB_ID.fullmatch(name) else ""
            raise click.UsageError(f"There is no file or folder {name!r}.{hint}")
    return distinct_inputs(paths), nct_ids


@contextmanager
def as_one_file(path: Path) -> Iterator[tuple[str, Path]]:
    """As `packed`, which knows no standard input."""
    if path != _STANDARD_INPUT:
        with packed(path) as named_file:
            yield named_file
        return
    with tempfile.NamedTemporaryFile() as copy, click.open_file("-", "rb") as pipe:
        shutil.copyfileobj(pipe, copy)
        copy.flush()
        yield "stdin", Path(copy.name)
