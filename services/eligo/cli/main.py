"""The table of commands. A command's module is imported only when it is run, so that each starts quickly."""

import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any, cast

import click

from eligo.core.errors import EligoError

# Each command's module and name there, and its line in `--help`, which imports none of them.
COMMANDS = {
    "annotate": ("trials.annotate:command", "Split trials into criteria and annotate them."),
    "cluster": ("categories.cluster:command", "Find categories by clustering criteria."),
    "scheme": ("categories.scheme:command", "Merge, name and group clusters into categories."),
    "prevalence": ("comparing.prevalence:command", "Count how common each category, or each thing, is among trials."),
    "thresholds": ("comparing.thresholds:command", "Find the limits that trials set on a measure."),
    "compare": ("comparing.compare:command", "Set a draft's criteria, limits and windows among those of its peers."),
    "train": ("main:train", "Train a model for categories or for entities."),
    "evaluate": ("models.evaluate:command", "Score annotations against a gold standard."),
    "cohort": ("patients.cohort:command", "Make an OMOP cohort of each trial or arm."),
    "attrition": ("patients.attrition:command", "Count the patients who are left after each criterion."),
    "screen": ("patients.screen:command", "Try trials on patients: pass, fail or unknown."),
    "diff": ("trials.diff:command", "Find what an amendment changed, and whom that admits."),
    "convert": ("trials.convert:command", "Write trials or annotations in another format."),
    "lexicon": ("models.lexicon:command", "Import your own UMLS lexicon or OMOP vocabulary."),
    "models": ("models.catalog:command", "Look after the models that `eligo train` has made."),
    "jobs": ("service.jobs:command", "Look after a server's jobs, or the local jobs that were kept."),
    "up": ("service.commands:up", "Run the whole service on this machine, until Ctrl-C."),
    "gateway": ("service.commands:gateway", "Serve the HTTP API and the pages."),
    "worker": ("service.commands:worker", "Run the steps of jobs."),
    "keys": ("service.keys:command", "Make and revoke API keys."),
    "migrate": ("service.commands:migrate", "Make the database's tables, or bring them up to date."),
}
TRAIN_COMMANDS = {
    "categories": ("categories.train:command", "Learn to put criteria into categories."),
    "entities": ("models.train_entities:command", "Learn to find entities and their relations."),
}
_LEAVE_THE_DATABASE_OPEN = frozenset({"up", "gateway", "worker", "migrate"})
# The first search for cycles waits until importing and loading are over, since nearly all that they make is kept.
_OBJECTS_OF_A_START = 600_000
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


class LazyGroup(click.Group):
    def __init__(self, *arguments: Any, table: Mapping[str, tuple[str, str]], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._table = table

    def main(self, *arguments: Any, **options: Any) -> Any:
        prepare_process()
        return super().main(*arguments, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._table)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._table:
            return None
        module, _, name = self._table[cmd_name][0].partition(":")
        return cast(click.Command, getattr(import_module(f"eligo.cli.{module}"), name))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in self._table.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            if message := _message_for_user(error):
                raise click.ClickException(message) from None
            raise


def prepare_process() -> None:
    """Comes before a command's imports."""
    # Work is spread over processes. Threads within them would fight for the cores, and hang after a fork.
    for library in ("OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"):
        os.environ.setdefault(library, "1")
    # Eligo makes many objects and few cycles. By default Python looks for those so often, and again on its way out,
    # that it takes a fifth of a short command's time.
    if _after_start not in gc.callbacks:
        gc.set_threshold(_OBJECTS_OF_A_START)
        gc.callbacks.append(_after_start)
        atexit.register(gc.freeze)


def _after_start(_phase: str, _details: dict[str, int]) -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def _message_for_user(error: Exception) -> str | None:
    from sqlalchemy.exc import DatabaseError

    from eligo.cli.showing.terminal import printable

    if isinstance(error, DatabaseError):
        return f"The database cannot be used: {error.orig}"
    if isinstance(error, EligoError) or (isinstance(error, OSError) and error.errno != errno.EPIPE):
        return printable(str(error))
    return None


@click.group(cls=LazyGroup, table=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="eligo")
def main() -> None:
    """Turn clinical-trial eligibility criteria into data.

    Results go to standard output and progress to standard error. The exit status is 0 when done, 1 if the job or some
    of its documents failed, and 2 for wrong usage.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal has a ≥.


@click.group(cls=LazyGroup, table=TRAIN_COMMANDS)
def train() -> None:
    """Train a model for categories or for entities."""


def run() -> None:
    """`main` as a whole process, which ends without freeing its objects one by one if it has closed its files."""
    status = None

    @atexit.register  # The first to be registered is the last to run.
    def end() -> None:
        if isinstance(status, int) and _LEAVE_THE_DATABASE_OPEN.isdisjoint(sys.argv[1:2]):
            with suppress(OSError, ValueError, AttributeError):  # A stream is broken or closed: Python deals with that.
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(status)

    try:
        main(prog_name="eligo")
    except SystemExit as ending:
        status = ending.code
        raise
