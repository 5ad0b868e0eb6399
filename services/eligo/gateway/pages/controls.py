"""A form's controls for a job kind's options, and the options back from what was typed into them."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

import msgspec
from msgspec import inspect

from eligo.core.errors import InputError
from eligo.gateway.pages.wording import in_page_words, label_of

Widget = Literal["checkbox", "number", "text", "date", "select", "list", "pairs", "groups"]
_WIDGETS: Mapping[type, Widget] = {
    inspect.BoolType: "checkbox",
    inspect.IntType: "number",
    inspect.FloatType: "number",
    inspect.StrType: "text",
    inspect.DateType: "date",
    inspect.LiteralType: "select",
}
HOW_TO_TYPE: Mapping[Widget, str] = {
    "list": "Commas between them.",
    "pairs": "As old=new, with commas between the pairs.",
    "groups": "As A+B, with commas between the groups.",
}
_BOUNDS = {"ge": "at least", "gt": "over", "le": "at most", "lt": "under"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Control:
    """`name` is the form field's, which is the option's after any prefix. `plain` is the option's type."""

    name: str
    option: str
    plain: inspect.Type
    widget: Widget
    description: str
    default: Any
    required: bool
    # Pairs of a value and its label.
    choices: Sequence[tuple[str, str]] = ()

    @property
    def label(self) -> str:
        return label_of(self.option)

    def read(self, form: Mapping[str, str]) -> Any:
        """None where nothing was typed, which leaves the option at its default."""
        if self.widget == "checkbox":
            return self.name in form
        if not (typed := form.get(self.name, "").strip()):
            if self.required:
                raise InputError("This is needed.")
            return None
        if len(typed) > (most := getattr(self.plain, "max_length", None) or math.inf) and self.widget == "text":
            raise InputError(f"Give at most {most:,} characters.")
        items = [item.strip() for item in typed.split(",") if item.strip()]
        readers: dict[str, Callable[[], Any]] = {
            "number": lambda: self._number(typed),
            "date": lambda: date.fromisoformat(typed).isoformat(),
            "list": lambda: items,
            "pairs": lambda: {old.strip(): new.strip() for old, new in (item.split("=") for item in items)},
            "groups": lambda: [[name.strip() for name in item.split("+")] for item in items],
        }
        try:
            return readers[self.widget]() if self.widget in readers else typed
        except ValueError:
            raise InputError(f"“{typed[:40]}” will not do. {self._wanted()}") from None

    def written(self, value: Any) -> str:
        """What one would type for a value."""
        match self.widget:
            case _ if value is None or value is False:
                return ""
            case "list":
                return ", ".join(value)
            case "pairs":
                return ", ".join(map("=".join, value.items()))
            case "groups":
                return ", ".join(map("+".join, value))
        return str(value)

    def _number(self, typed: str) -> float:
        whole = isinstance(self.plain, inspect.IntType)
        number = int(typed) if whole else float(typed.replace(",", "."))
        if not all(getattr(operator, name)(number, bound) for name, bound in self._bounds().items()):
            raise ValueError
        if not (whole or math.isfinite(number)):
            raise ValueError
        return number

    def _bounds(self) -> dict[str, float]:
        return {name: bound for name in _BOUNDS if (bound := getattr(self.plain, name, None)) is not None}

    def _wanted(self) -> str:
        if self.widget != "number":
            return HOW_TO_TYPE.get(self.widget, "Give a date such as 2024-12-31.")
        bounds = " and ".join(f"{_BOUNDS[name]} {bound:,}" for name, bound in self._bounds().items())
        kind = "a whole number" if isinstance(self.plain, inspect.IntType) else "a number"
        return f"Give {kind}{', ' if bounds else ''}{bounds}."


def controls_for(
    options: type, choices: Mapping[str, Sequence[tuple[str, str]]] | None = None, *, prefix: str = ""
) -> Iterator[Control]:
    """`choices` turns options into lists to pick from. An option too intricate for one control is left out."""
    described, choices = inspect.type_info(options), choices or {}
    assert isinstance(described, inspect.DataclassType)
    for field in described.fields:
        plain, description = _unwrapped(field.type)
        if widget := "select" if field.name in choices else _widget(plain):
            yield Control(
                name=prefix + field.name,
                option=field.name,
                plain=plain,
                widget=widget,
                description=f"{in_page_words(description)} {HOW_TO_TYPE.get(widget, '')}",
                default=None if field.default is msgspec.NODEFAULT else field.default,
                required=field.required,
                choices=choices.get(field.name, [(value, value) for value in getattr(plain, "values", ())]),
            )


def _unwrapped(described: inspect.Type) -> tuple[inspect.Type, str]:
    if isinstance(described, inspect.Metadata):
        return _unwrapped(described.type)[0], (described.extra_json_schema or {}).get("description", "")
    if isinstance(described, inspect.UnionType):
        return _unwrapped(described.types[0])
    return described, ""


def _widget(plain: inspect.Type) -> Widget | None:
    match plain:
        case inspect.VarTupleType(item_type=inspect.StrType()):
            return "list"
        case inspect.VarTupleType(item_type=inspect.VarTupleType()):
            return "groups"
        case inspect.DictType(value_type=inspect.StrType()):
            return "pairs"
    return _WIDGETS.get(type(plain))
