"""For the frozen dataclasses that `eligo.api` hands out. Users subclass and pickle those, so they cannot be records."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import cache
from typing import Any, TypeVar

Frozen = TypeVar("Frozen")


def revised(original: Frozen, /, **changes: Any) -> Frozen:
    """As `dataclasses.replace`, but several times as quick, and with no call of `__post_init__`."""
    kind: type = type(original)
    copy: Frozen = _thawing(kind)(original)
    for name in changes:
        setattr(copy, name, changes[name])
    copy.__class__ = kind
    return copy


@cache
def _thawing(kind: type) -> Callable[[Any], Any]:
    """Copies into a subclass whose fields can be assigned. A frozen class needs a slow call to set each one.

    The function is written out field by field, as `dataclasses` writes its own.
    """
    thawed = {"__slots__": (), "__setattr__": object.__setattr__, "__delattr__": object.__delattr__}
    names: dict[str, Any] = {"new": object.__new__, "Thawed": type(f"Thawed{kind.__name__}", (kind,), thawed)}
    assignments = "".join(f"copy.{field.name} = original.{field.name}; " for field in fields(kind))
    exec(f"def thaw(original): copy = new(Thawed); {assignments}return copy", names)
    thaw: Callable[[Any], Any] = names["thaw"]
    return thaw


def restore(instance: Any, values: Sequence[Any]) -> None:
    """A `__setstate__` for a class that has gained fields, at its end, since an earlier release pickled it."""
    for at, field in enumerate(fields(instance)):
        object.__setattr__(instance, field.name, values[at] if at < len(values) else field.default)
