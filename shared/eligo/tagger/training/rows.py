"""What all the heads do with rows of states."""

from torch import Tensor, nn


def pick(rows: Tensor, index: Tensor) -> Tensor:
    return rows.index_select(0, index)


def sums(rows: Tensor, first: Tensor, last: Tensor) -> Tensor:
    """The sum of rows `first` to `last`, for many stretches at the price of one pass."""
    running = rows.cumsum(0)
    return pick(running, last) - pick(running - rows, first)


def table(rows: int, units: int, spread: float = 0.1) -> nn.Embedding:
    table = nn.Embedding(rows, units)
    nn.init.normal_(table.weight, std=spread)
    return table
