"""The base of immutable objects that stay inside Eligo, where they are made by the thousand or on every start."""

import dataclasses
from functools import cache
from typing import Any

from msgspec import NODEFAULT, Struct, structs


@cache
def _dataclass_like(record: type[Struct]) -> type:
    def described(own: structs.FieldInfo) -> tuple[str, Any, Any]:
        defaults = {"default": own.default, "default_factory": own.default_factory}
        return own.name, own.type, dataclasses.field(**{k: v for k, v in defaults.items() if v is not NODEFAULT})

    fields = map(described, structs.fields(record))
    return dataclasses.make_dataclass(record.__name__, fields, frozen=True, kw_only=True)


class _AsOnDataclass:
    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type[Struct]) -> Any:
        return getattr(_dataclass_like(owner), self._name)


class Record(Struct, frozen=True, gc=False):
    """Many times as quick to define, make and copy as a frozen dataclass, and one to all of `dataclasses`' functions.

    The quick copy is `msgspec.structs.replace`. The garbage collector does not see a record, so none may be in a cycle.
    """

    __dataclass_fields__ = _AsOnDataclass()
    __dataclass_params__ = _AsOnDataclass()
