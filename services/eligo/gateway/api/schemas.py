"""What the API answers with, and the query arguments that its routes share."""

from typing import Any, get_args

from marshmallow import Schema, fields, validate

from eligo.gateway.errors import CODES
from eligo.jobs.registry import KINDS
from eligo.store.paging import Page, Paging
from eligo.store.scheduling import State


class ProblemSchema(Schema):
    code = fields.String(required=True, validate=validate.OneOf(list(CODES.values())))
    message = fields.String(required=True)
    details = fields.Dict(values=fields.String(), required=True, metadata={"description": "A message for each field."})


class ErrorSchema(Schema):
    error = fields.Nested(ProblemSchema, required=True)


class ProgressSchema(Schema):
    done = fields.Integer(required=True)
    total = fields.Integer(required=True, metadata={"description": "0 until the input has been read. It may grow."})


def _time(*, always: bool = False) -> fields.String:
    return fields.String(required=True, allow_none=not always, metadata={"format": "date-time"})


def _owner() -> fields.String:
    return fields.String(required=True, metadata={"description": "The name of the key that made it, or `operator`."})


class JobSchema(Schema):
    id = fields.String(required=True)
    owner = _owner()
    kind = fields.String(required=True)
    title = fields.String(required=True, metadata={"description": "The name that it was given, or its input's."})
    state = fields.String(required=True, validate=validate.OneOf(get_args(State)))
    progress = fields.Nested(ProgressSchema, required=True)
    error = fields.String(required=True, allow_none=True)
    summary = fields.Dict(required=True, metadata={"description": "Counts so far, and the id of what the job made."})
    options = fields.Dict(required=True)
    formats = fields.List(fields.String(), required=True, metadata={"description": "The result's; the default first."})
    created_at = _time(always=True)
    started_at = _time()
    finished_at = _time()


class DatasetSchema(Schema):
    id = fields.String(required=True)
    owner = _owner()
    name = fields.String(required=True)
    size = fields.Integer(required=True, metadata={"description": "In bytes."})
    created_at = _time(always=True)


class ResourceSchema(Schema):
    id = fields.String(required=True)
    owner = _owner()
    name = fields.String(required=True)
    card = fields.Dict(required=True)


class PagingSchema(Schema):
    limit = fields.Integer(load_default=Paging().limit, validate=validate.Range(1, 1000))
    offset = fields.Integer(load_default=0, validate=validate.Range(0, 2**31 - 1))


class JobFilterSchema(PagingSchema):
    state = fields.String(validate=validate.OneOf(get_args(State)))
    kind = fields.String(validate=validate.OneOf(KINDS))


def page_schema(item: type[Schema]) -> type[Schema]:
    parts: dict[str, fields.Field[Any]] = {"items": fields.List(fields.Nested(item), required=True)}
    parts |= {name: fields.Integer(required=True) for name in ("total", "limit", "offset")}
    return Schema.from_dict(parts, name=item.__name__.replace("Schema", "PageSchema"))


def page_view(page: Page[Any], paging: Paging, view: Any) -> dict[str, Any]:
    return {"items": map(view, page.items), "total": page.total, "limit": paging.limit, "offset": paging.offset}
