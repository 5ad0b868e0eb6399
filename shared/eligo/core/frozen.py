"""For the frozen dataclasses that `eligo.api` hands out. Users subclass and pickle those, so they cannot be records."""

from collections.abc import Callable, Sequence
from dataclasses import MISSING, fields
from functools import cache
from typing import Any, ParamSpec, TypeVar, cast

Frozen = TypeVar("Frozen")
Fields = ParamSpec("Fields")

_FREEZE = "made.__class__ = Kind"


def revised(original: Frozen, /, **changes: Any) -> Frozen:
    """As `dataclasses.replace`, but several times as quick, and with no call of `__post_init__`."""
    kind: type = type(original)
    copy: Frozen = _thawing(kind)(original)
    for name in changes:
        setattr(copy, name, changes[name])
    copy.__class__ = kind
    return copy


def maker(kind: Callable[Fields, Frozen]) -> Callable[Fields, Frozen]:
    """As calling the class with keywords, for those made by the thousand. It knows no factory or `__post_init__`."""
    own = fields(cast(type, kind))
    steps = [*(f"made.{field.name} = {field.name}" for field in own), _FREEZE]
    make = _written(cast(type, kind), ", ".join(["*", *(field.name for field in own)]), steps)
    make.__kwdefaults__ = {field.name: field.default for field in own if field.default is not MISSING}
    return make


def reviser(kind: type[Frozen]) -> Callable[..., Frozen]:
    """As `revised`, and twice as quick, for a class that is revised by the thousand."""
    names = [field.name for field in fields(cast(type, kind))]
    steps = [f"made.{name} = original.{name} if {name} is ... else {name}" for name in names]
    return _written(kind, ", ".join(["original, /, *", *(f"{name}=..." for name in names)]), [*steps, _FREEZE])


@cache
def _thawing(kind: type) -> Callable[[Any], Any]:
    return _written(kind, "original", [f"made.{field.name} = original.{field.name}" for field in fields(kind)])


def _written(kind: type, parameters: str, steps: Sequence[str]) -> Callable[..., Any]:
    """A function that fills in a subclass whose fields can be assigned. A frozen class needs a slow call for each.

    It is written out field by field, as `dataclasses` writes its own.
    """
    thawed = {"__slots__": (), "__setattr__": object.__setattr__, "__delattr__": object.__delattr__}
    names: dict[str, Any] = {
        "new": object.__new__,
        "Kind": kind,
        "Thawed": type(f"Thawed{kind.__name__}", (kind,), thawed),
    }
    exec(f"def make({parameters}): made = new(Thawed); {'; '.join(steps)}; return made", names)
    make: Callable[..., Any] = names["make"]
    return make


def restore(instance: Any, values: Sequence[Any]) -> None:
    """A `__setstate__` for a class that has gained fields, at its end, since an earlier release pickled it."""
    for at, field in enumerate(fields(instance)):
        object.__setattr__(instance, field.name, values[at] if at < len(values) else field.default)
