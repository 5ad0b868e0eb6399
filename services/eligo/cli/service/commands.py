"""The commands that run the service: `up`, `gateway`, `worker` and `migrate`.

Each imports its server only when it runs: a gateway has no use for Celery's worker, nor a worker for Flask.
"""

import socket
import sys

import click

from eligo.cli.showing.terminal import data_dir_option, say
from eligo.core.logs import configure_logs
from eligo.core.settings import Settings
from eligo.store.activity import QUEUES, live_workers
from eligo.store.database import REVISION, Database, open_database

host_option = click.option("--host", default="127.0.0.1", show_default=True, help="Beyond loopback, a key must exist.")
port_option = click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)


def _settings_with_logs() -> Settings:
    settings = Settings.from_environment()
    configure_logs(settings.log_format)
    return settings


@click.command()
@host_option
@port_option
@click.option(
    "--workers",
    type=click.IntRange(min=1),
    default=2,
    show_default=True,
    help="Workers for all queues. One more is kept for small jobs.",
)
@data_dir_option
def up(host: str, port: int, workers: int) -> None:
    """Run the whole service on this machine, until Ctrl-C."""
    from eligo.cli.service.up import run_service

    run_service(_settings_with_logs(), host, port, workers)


@click.command()
@host_option
@port_option
@data_dir_option
def gateway(host: str, port: int) -> None:
    """Serve the HTTP API and the pages."""
    from eligo.gateway.server import serve

    serve(_settings_with_logs(), host, port)


def _queue_names(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[str]:
    names = [name.strip() for names in given for name in names.split(",")]
    if unknown := [name for name in names if name not in QUEUES]:
        raise click.BadParameter(f"{unknown[0]!r} is not one of {', '.join(QUEUES)}.")
    return list(dict.fromkeys(names or QUEUES))


@click.command()
@click.option("--queues", multiple=True, callback=_queue_names, metavar="A,B", help=f"[default: {','.join(QUEUES)}]")
@click.option("--concurrency", type=click.IntRange(min=1), default=1, show_default=True, help="Steps run at once.")
@click.option("--check", is_flag=True, help="Start nothing; exit with 0 if a worker on this host is ready.")
@data_dir_option
def worker(queues: list[str], concurrency: int, check: bool) -> None:
    """Run the steps of jobs."""
    settings = _settings_with_logs()
    if check:
        here = f"{socket.gethostname()}:"
        if not any(alive.name.startswith(here) for alive in live_workers(Database(settings))):
            raise click.ClickException("No worker on this host is ready.")
        return
    from eligo.worker.main import run_worker

    sys.exit(run_worker(settings, queues, concurrency))


@click.command()
@data_dir_option
def migrate() -> None:
    """Make the database's tables, or bring them up to date."""
    open_database(Settings.from_environment())
    say(f"The database is at schema {REVISION}.")
