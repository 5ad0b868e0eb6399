"""What every job command does: hand over the inputs, run the job here or on a server, and show its progress.

@click.command()
@click.argument("inputs", nargs=-1, required=True)
@reading_options
@job_options
def command(runner: Runner, reading: Json, inputs: tuple[str, ...]) -> None:
    job = runner.run("annotate", **runner.source(inputs, reading), split="auto")
    write_result(runner.service.download(job["id"], format="jsonl"), None)
"""

import functools
import os
import signal
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import click

from eligo.cli.running.inputs import as_one_file, job_named, paths_and_nct_ids
from eligo.cli.running.local import LocalService
from eligo.cli.running.progress import showing_progress
from eligo.cli.showing.output import check_output
from eligo.cli.showing.terminal import data_dir_option, say
from eligo.core.errors import EligoError
from eligo.core.settings import Settings
from eligo.formats.options import INPUT_FORMATS

if TYPE_CHECKING:
    from eligo.client import Client

Json = dict[str, Any]
Service: TypeAlias = "Client | LocalService"
Command = Callable[..., None]

_MOST_PROCESSES_BY_DEFAULT = 4

split_option = click.option(
    "--split",
    type=click.Choice(["auto", "lines"]),
    default="auto",
    show_default=True,
    help="`lines` makes each line that is not blank one criterion.",
)
lexicon_option = click.option("--lexicon", metavar="NAME", help="A lexicon from `eligo lexicon import`.")


class Runner:
    """Uploads are removed once a job holds them, and a local job when the command ends, unless it is to be kept."""

    def __init__(self, service: Service, cleanup: ExitStack, *, processes: int, keep: bool, quiet: bool) -> None:
        self.service = service
        self._cleanup = cleanup
        self._uploads = cleanup.enter_context(ExitStack())
        self._processes = processes
        self._keep = keep
        self._quiet = quiet

    def source(self, inputs: Sequence[str | Path], reading: Json | None = None) -> Json:
        """A request's source for arguments that are files, folders, `-`, NCT ids or one job's id."""
        names = [str(given) for given in inputs]
        if job_id := job_named(names):
            return {"job": job_id}
        paths, nct_ids = paths_and_nct_ids(names, takes_job=True)
        return {"datasets": [self._upload(path) for path in paths], "nct_ids": nct_ids, **(reading or {})}

    def run(self, route: str, /, *, keep: bool = False, **body: Any) -> Json:
        """The job, once it has succeeded. `keep` it if it can be used again, or is long enough to want resuming."""
        job_id = self.service.submit(route, **{name: value for name, value in body.items() if value is not None})
        self._uploads.close()
        if keep or self._keep or not isinstance(self.service, LocalService):
            self._say(f"Job {job_id}")
            return self.follow(job_id)
        self._cleanup.callback(self._discard, "jobs", job_id)
        return self.follow(job_id, fleeting=True)

    def follow(self, job_id: str, *, fleeting: bool = False) -> Json:
        """See a job through. Ctrl-C cancels it."""
        try:
            with showing_progress(lambda: self.service.job(job_id), quiet=self._quiet):
                if not isinstance(self.service, LocalService):
                    return self.service.wait(job_id)
                self.service.work(job_id, self._processes, fleeting=fleeting)
        except KeyboardInterrupt:
            with suppress(EligoError):
                self.service.cancel(job_id)
            raise
        if (job := self.service.job(job_id))["state"] != "succeeded":
            from eligo.client import JobFailedError

            raise JobFailedError(job)
        return job

    def _upload(self, given: Path) -> str:
        with as_one_file(given) as (name, path):
            dataset = self.service.upload(path, name=name)
        self._uploads.callback(self._discard, "datasets", dataset)
        return dataset

    def _discard(self, collection: str, item_id: str) -> None:
        with suppress(EligoError):
            self.service.delete(collection, item_id)

    def _say(self, message: str) -> None:
        if not self._quiet:
            say(message)


def with_options(options: Iterable[Callable[[Command], Command]], command: Command) -> Command:
    return functools.reduce(lambda decorated, option: option(decorated), reversed(list(options)), command)


def service_options(command: Command) -> Command:
    """Add `--server`, and hand the command a `service`."""

    @functools.wraps(command)
    def with_service(server: str | None, **arguments: Any) -> None:
        check_output(arguments.get("output"), (value for name, value in arguments.items() if name != "output"))
        with closing(_service(server)) as service:
            command(service=service, **arguments)

    help_text = "Use the service at this address, with the key in ELIGO_API_KEY if it needs one."
    return click.option("--server", metavar="URL", envvar="ELIGO_SERVER", help=help_text)(data_dir_option(with_service))


def _service(server: str | None) -> Service:
    if not server:
        return LocalService(Settings.from_environment())
    from eligo.client import Client

    return Client(server, key=os.environ.get("ELIGO_API_KEY"))


def job_options(command: Command) -> Command:
    """Add the options of every job command, and hand the command a `runner`."""

    @functools.wraps(command)
    def with_runner(service: Service, processes: int | None, keep: bool, quiet: bool, **arguments: Any) -> None:
        processes = processes or min(os.cpu_count() or 1, _MOST_PROCESSES_BY_DEFAULT)
        with ExitStack() as cleanup:
            if threading.current_thread() is threading.main_thread():
                for number in (signal.SIGTERM, signal.SIGHUP):  # These clean up as Ctrl-C does, except under nohup.
                    if signal.getsignal(number) == signal.SIG_DFL:
                        cleanup.callback(signal.signal, number, signal.signal(number, signal.default_int_handler))
            command(runner=Runner(service, cleanup, processes=processes, keep=keep, quiet=quiet), **arguments)

    processes_help = f"Local processes.  [default: the cores, up to {_MOST_PROCESSES_BY_DEFAULT}]"
    options = [
        click.option("--jobs", "-j", "processes", type=click.IntRange(min=1), metavar="N", help=processes_help),
        click.option("--keep", is_flag=True, help="Keep a local job and print its id, for later commands to name."),
        click.option("--quiet", "-q", is_flag=True, help="Show no progress."),
    ]
    return service_options(with_options(options, with_runner))


def reading_options(command: Command) -> Command:
    """Add the options that say how to read input files, and hand them to the command as `reading`."""

    @functools.wraps(command)
    def with_reading(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in ("input_format", "id_column", "text_column", "section")}
        command(reading={name: value for name, value in given.items() if value is not None}, **arguments)

    options = [
        click.option("--input-format", type=click.Choice(INPUT_FORMATS), help="[default: found from the file]"),
        click.option("--id-column", metavar="NAME", help="A table's column of trial ids."),
        click.option("--text-column", metavar="NAME", help="A table's column of criteria."),
        click.option(
            "--section", type=click.Choice(["inclusion", "exclusion"]), help="What criteria without a heading are."
        ),
    ]
    return with_options(options, with_reading)
