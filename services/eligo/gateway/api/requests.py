"""marshmallow schemas for job requests, made from each kind's options so that an option is declared once."""

from collections.abc import Callable
from functools import cache
from typing import Any

import msgspec
from marshmallow import Schema, ValidationError, fields, validate
from msgspec import inspect

from eligo.formats.options import ReadOptions
from eligo.jobs.inline import InlineDocuments
from eligo.jobs.registry import kind_named
from eligo.jobs.request import Callback, Naming, Origin

Field = fields.Field[Any]


# Described, but left to the job's reader to judge: a bad document fails alone, as it does in a file.
_SECTION = {"type": "string", "description": "What criteria under no heading are: inclusion or exclusion."}
_DOCUMENT = {
    "properties": {"id": {"type": "string"}, "text": {"type": "string"}, "section": _SECTION},
    "required": ["id", "text"],
}


class _List(fields.List[Any]):
    """Stops at its first wrong item: a message for each of millions would take a gigabyte."""

    def _deserialize(self, value: Any, attr: Any, data: Any, **options: Any) -> Any:
        if not isinstance(value, list):
            raise self.make_error("invalid")
        items = []
        for position, item in enumerate(value):
            try:
                items.append(self.inner.deserialize(item, **options))
            except ValidationError as error:
                raise ValidationError({position: error.messages}) from None
        return items


class _Documents(_List):
    def _deserialize(self, value: Any, attr: Any, data: Any, **options: Any) -> Any:
        return value if isinstance(value, InlineDocuments) else super()._deserialize(value, attr, data, **options)


@cache
def request_schema(kind_name: str) -> type[Schema]:
    kind = kind_named(kind_name)
    body: dict[str, Field] = {}
    if kind.task:
        body["task"] = fields.String(required=True, validate=validate.OneOf([kind.task]))
    for source in (*kind.sources, *kind.optional_sources):
        if source == "input":
            body |= _source_fields()
        else:
            needed = source in kind.sources
            body[source] = fields.Nested(_source_schema(), required=needed, allow_none=not needed)
    body |= fields_of(kind.options) | fields_of(Naming)
    body |= {"callback": fields.Nested(_schema(Callback), allow_none=True)}
    return Schema.from_dict(body, name=f"{kind_name.title().replace('_', '')}Request")


def fields_of(options: type) -> dict[str, Field]:
    described = inspect.type_info(options)
    assert isinstance(described, inspect.DataclassType)
    made = {}
    for field in described.fields:
        default = {} if field.default in (msgspec.NODEFAULT, None) else {"default": msgspec.to_builtins(field.default)}
        made[field.name] = _field(field.type, required=field.required, metadata=default)
    return made


def _source_fields() -> dict[str, Field]:
    origin = fields_of(Origin)
    documents = _Documents(fields.Dict(metadata=_DOCUMENT), allow_none=True, metadata=origin["documents"].metadata)
    return origin | {"documents": documents} | fields_of(ReadOptions)


@cache
def _source_schema() -> type[Schema]:
    return Schema.from_dict(_source_fields(), name="Source")


@cache
def _schema(options: type) -> type[Schema]:
    return Schema.from_dict(fields_of(options), name=options.__name__)


def _field(described: inspect.Type, **common: Any) -> Field:
    if isinstance(described, inspect.Metadata):
        return _field(described.type, **common | {"metadata": common.get("metadata", {}) | _notes(described)})
    if isinstance(described, inspect.UnionType):
        others = [member for member in described.types if not isinstance(member, inspect.NoneType)]
        only = others[0] if len(others) == 1 else inspect.AnyType()
        return _field(only, **common, allow_none=described.includes_none)
    return _FIELDS.get(type(described), _anything)(described, common)


def _notes(described: inspect.Metadata) -> dict[str, Any]:
    return {key: value for key, value in (described.extra_json_schema or {}).items() if key == "description"}


def _range(number: Any) -> list[validate.Validator]:
    low, high = (number.ge, number.gt), (number.le, number.lt)
    checks: list[validate.Validator] = []
    if low != (None, None):
        checks.append(validate.Range(min=low[low[0] is None], min_inclusive=number.ge is not None))
    if high != (None, None):
        checks.append(validate.Range(max=high[high[0] is None], max_inclusive=number.le is not None))
    return checks


def _size(sized: Any) -> list[validate.Validator]:
    limited = (sized.min_length, sized.max_length) != (None, None)
    checks: list[validate.Validator] = [validate.Length(sized.min_length, sized.max_length)] if limited else []
    return [*checks, validate.Regexp(sized.pattern)] if getattr(sized, "pattern", None) else checks


def _anything(_: Any, common: dict[str, Any]) -> Field:
    return fields.Raw(**common)


def _list(sequence: Any, common: dict[str, Any]) -> Field:
    return _List(_field(sequence.item_type), validate=_size(sequence), **common)


def _choice(literal: Any, common: dict[str, Any]) -> Field:
    field = fields.String if isinstance(literal.values[0], str) else fields.Integer
    return field(validate=validate.OneOf(literal.values), **common)


_FIELDS: dict[type, Callable[[Any, dict[str, Any]], Field]] = {
    inspect.BoolType: lambda _, common: fields.Boolean(truthy={True}, falsy={False}, **common),
    inspect.IntType: lambda number, common: fields.Integer(strict=True, validate=_range(number), **common),
    inspect.FloatType: lambda number, common: fields.Float(validate=_range(number), **common),
    inspect.StrType: lambda text, common: fields.String(validate=_size(text), **common),
    inspect.LiteralType: _choice,
    inspect.ListType: _list,
    inspect.VarTupleType: _list,
    inspect.DictType: lambda mapping, common: fields.Dict(values=_field(mapping.value_type), **common),
    inspect.DataclassType: lambda nested, common: fields.Nested(_schema(nested.cls), **common),
}
