"""One shape for every error: `{"error": {"code", "message", "details"}}`, or a page where a person is looking."""

import errno
import logging
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from typing import Any

from flask import Response, jsonify, make_response, render_template, request
from marshmallow import ValidationError
from sqlalchemy.exc import DataError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from eligo.core.errors import BacklogError, ConflictError, EligoError, NotFoundError
from eligo.core.logs import failure_site
from eligo.store.reserve import is_disk_full

log = logging.getLogger(__name__)

CODES = {
    400: "bad_request",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    413: "too_large",
    422: "invalid",
    429: "backlog",
    500: "internal",
    503: "unavailable",
}
_STATUSES = {NotFoundError: 404, ConflictError: 409, BacklogError: 429}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "10"}, 503: {"Retry-After": "2"}}
_TITLES = {404: "Not found", 409: "That cannot be done now", 413: "That is too large", 422: "That cannot be done"}
_MOST_DETAILS = 20


def error_body(status: int, message: str, details: Mapping[str, str] | None = None) -> dict[str, Any]:
    return {"error": {"code": CODES.get(status, CODES[400]), "message": message, "details": details or {}}}


def is_for_a_person() -> bool:
    """A page was asked for, or a browser has gone to some other address. Java's clients accept HTML, but no XHTML."""
    accepted = set(request.accept_mimetypes.values())
    wanted = {"text/html", "application/xhtml+xml"} if request.path.startswith("/v1") else {"text/html"}
    return (request.blueprint or "").startswith("page_") or wanted <= accepted


def handle_error(error: Exception) -> Response:
    status, message, details = _explain(error)
    if is_for_a_person():
        title = _TITLES.get(status) or HTTPStatus(status).phrase
        page = render_template("error.html", status=status, title=title, message=message)
        response = make_response(page)
    else:
        response = jsonify(error_body(status, message, details))
    response.status_code = status
    response.headers.update(_HEADERS.get(status, {}))
    if methods := getattr(error, "valid_methods", None):
        response.headers["Allow"] = ", ".join(methods)
    return response


def _explain(error: Exception) -> tuple[int, str, dict[str, str]]:
    if messages := error.messages if isinstance(error, ValidationError) else getattr(error, "data", {}).get("messages"):
        details = dict(pair for _, pair in zip(range(_MOST_DETAILS), _flattened(messages), strict=False))
        return 422, " ".join(f"{field}: {message}" for field, message in details.items()), details
    if isinstance(error, EligoError):
        return _STATUSES.get(type(error), 422), str(error), {}
    if isinstance(error, RequestEntityTooLarge):
        problem = f"The request is over {request.max_content_length:,} bytes, or has too many parts."
        return (
            413,
            f"{problem} Large inputs go to /v1/datasets; zip many files into one.",
            {},
        )
    if isinstance(error, HTTPException):
        return error.code or 500, error.description or "", {}
    if isinstance(error, DataError | OverflowError):
        return 422, "A number in the request is out of range.", {}
    if isinstance(error, OperationalError | PoolTimeoutError) or is_disk_full(error):
        log.warning("The database failed: %s", getattr(error, "orig", error))
        return 503, "The database's disk is full." if is_disk_full(error) else "The database cannot be reached.", {}
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return 503, "The gateway's disk is full.", {}
    log.error("%s %s raised %s", request.method, request.url_rule, failure_site(error))
    return 500, "Eligo failed on this request. The gateway's log says where.", {}


def _flattened(messages: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    if not isinstance(messages, dict):
        yield ".".join(path) or "body", " ".join(map(str, messages))
        return
    for key, inner in messages.items():
        yield from _flattened(inner, path if key == "_schema" else (*path, str(key)))
