"""The tables that the `list` commands print."""

from collections.abc import Callable, Iterable, Sequence

from rich import box
from rich.table import Table

from eligo.cli.running.runner import Json
from eligo.cli.showing.terminal import printable
from eligo.store.access import OPERATOR


def listing(items: Iterable[Json], headings: Sequence[str], cells: Callable[[Json], Sequence[str]]) -> Table:
    """A row for each item, with its owner if a key made any of them."""
    rows = [(cells(item), item.get("owner", "")) for item in items]
    owned = any(owner not in ("", OPERATOR.name) for _, owner in rows)
    table = Table(*headings, *["Owner"] * owned, box=box.SIMPLE_HEAD)
    for row, owner in rows:
        table.add_row(*map(printable, [*row, *[owner] * owned]))
    return table
