"""Errors whose message is written for the user. Anything else that is raised is a fault in Eligo."""

from collections.abc import Sequence


class EligoError(Exception):
    """The message says what is wrong and what to do. Trying again unchanged does not help."""


class InputError(EligoError):
    """A file, a request or an option cannot be used."""


class ColumnError(InputError):
    """A table lacks the column for `field`. A form offers the `columns` that it has."""

    def __init__(self, message: str, columns: Sequence[str] = (), field: str = "text") -> None:
        super().__init__(message)
        self.columns, self.field = columns, field


class NotFoundError(EligoError):
    """No job, dataset, model or lexicon has that id or name."""


class OutOfTime(BaseException):
    """Raised by a signal, at any line. Like Ctrl-C, it must pass every `except Exception` on its way."""


class BacklogError(EligoError):
    """The caller has too many unfinished jobs. Unlike the others, this passes with time."""


class ConflictError(EligoError):
    """The request does not fit the present state, such as asking for the result of an unfinished job."""
