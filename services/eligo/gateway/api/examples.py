"""A request of each job kind that can be sent as it stands, unless it needs something of the user's own."""

from collections.abc import Sequence
from typing import Any

from eligo.gateway.api.requests import request_schema
from eligo.jobs.registry import kind_named

_TRIAL = {
    "id": "example",
    "text": "Inclusion Criteria:\n* Age 18 to 75 years\n* HbA1c 7 to 9%\nExclusion Criteria:\n* Stroke within 6 months",
}
_MARKED = {"id": "example", "text": "Severe asthma", "entities": [{"type": "Condition", "spans": [[7, 13]]}]}
_UPLOAD = {"dataset": "The id that POST /v1/datasets gave your file"}
_OWN: dict[str, dict[str, Any]] = {
    "evaluate": {"gold": {"documents": [_MARKED]}, "predicted": {"documents": [_MARKED]}},
    "thresholds": {"documents": [_TRIAL], "measure": "HbA1c"},
    "cohort": {"documents": [_TRIAL], "vocabulary": "omop"},
    "lexicon": _UPLOAD,
    "train_categories": _UPLOAD,
    "train_entities": _UPLOAD,
}


def request_body(kind_names: Sequence[str]) -> dict[str, Any]:
    """In OpenAPI, for the kinds that share a route."""
    schemas = [request_schema(name) for name in kind_names]
    examples = {name: {"value": _example(name)} for name in kind_names}
    described = {"schema": {"oneOf": schemas} if schemas[1:] else schemas[0], "examples": examples}
    return {"required": True, "content": {"application/json": described}}


def _example(kind_name: str) -> dict[str, Any]:
    kind, trials = kind_named(kind_name), {"documents": [_TRIAL]}
    body: dict[str, Any] = {}
    for source in kind.sources:
        body |= trials if source == "input" else {source: trials}
    return ({"task": kind.task} if kind.task else {}) | _OWN.get(kind_name, body)
