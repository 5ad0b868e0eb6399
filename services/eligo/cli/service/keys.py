"""`eligo keys`. These work on the database itself, not through a server."""

from contextlib import closing
from datetime import UTC, datetime

import click
from rich import box
from rich.table import Table

from eligo.cli.showing.terminal import console, data_dir_option, say
from eligo.core.settings import Settings
from eligo.store import keys
from eligo.store.database import Database, open_database


@click.group("keys")
def command() -> None:
    """Make and revoke API keys. Once a key exists, every request needs one."""


def _database() -> Database:
    return click.get_current_context().with_resource(closing(open_database(Settings.from_environment())))


@command.command()
@click.argument("name")
@click.option("--admin", is_flag=True, help="See everyone's jobs, datasets and models.")
@data_dir_option
def create(name: str, admin: bool) -> None:
    """Print a new key."""
    database = _database()
    first = not keys.keys_were_made(database)
    click.echo(keys.create_key(database, name, admin=admin))
    say(f"Keep this key: only its hash is stored. It is for the service that uses {database.engine.url}")
    if first:
        say("This is the first key: from now on every request needs one.")
    if (first or not admin) and (count := keys.count_keyless(database)):
        say(
            f"Only admin keys see the earlier jobs, datasets and models that were made without a key ({count:,}). "
            f"`eligo keys adopt {'NAME' if admin else name}` gives them to {'another' if admin else 'this'} key."
        )


@command.command()
@click.argument("name")
@data_dir_option
def adopt(name: str) -> None:
    """Give a key the jobs, datasets and models that were made without one."""
    say(f"{name} now owns what was made without a key ({keys.adopt_keyless(_database(), name):,}).")


@command.command()
@click.argument("name")
@data_dir_option
def revoke(name: str) -> None:
    """End a key at once. A new key of the same name inherits its jobs."""
    keys.revoke_key(_database(), name)


@command.command("list")
@data_dir_option
def list_keys() -> None:
    """List keys by name."""
    table = Table("Name", "Sees", "State", "Created", box=box.SIMPLE_HEAD)
    for key in keys.list_keys(_database()):
        created = f"{datetime.fromtimestamp(key.created_at, UTC):%Y-%m-%d}"
        table.add_row(key.name, "all" if key.admin else "its own", "revoked" if key.revoked else "valid", created)
    console().print(table)
