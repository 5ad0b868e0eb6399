"""The annotated document in OpenAPI, made from its dataclasses so that a field is declared once."""

from typing import Any

import msgspec

from eligo.documents.document import Document

_PREFIX = "Annotated"
_REFERENCE = f"#/components/schemas/{_PREFIX}{{name}}"
DOCUMENT = {"$ref": _REFERENCE.format(name="Document")}


def document_schemas() -> dict[str, Any]:
    _, schemas = msgspec.json.schema_components([Document], ref_template=_REFERENCE)
    return {_PREFIX + name: _for_openapi(schema) for name, schema in schemas.items()}


def _for_openapi(schema: dict[str, Any]) -> dict[str, Any]:
    """OpenAPI 3.0 has no null type and no tuples, and wants each enum's type. An answer has every field."""
    made = {key: value for key, value in schema.items() if key not in ("default", "title", "prefixItems", "anyOf")}
    if "anyOf" in schema:
        choices = [_for_openapi(choice) for choice in schema["anyOf"] if choice.get("type") != "null"]
        made |= {"anyOf": choices} if len(choices) > 1 else {"allOf": choices} if "$ref" in choices[0] else choices[0]
        if len(choices) < len(schema["anyOf"]):
            made |= {"nullable": True} | ({"enum": [*made["enum"], None]} if "enum" in made else {})
        return made
    if "properties" in schema:
        made["properties"] = {name: _for_openapi(inner) for name, inner in schema["properties"].items()}
        made["required"] = list(made["properties"])
    if "prefixItems" in schema:
        made["items"] = schema["prefixItems"][0]
    made |= {
        key: _for_openapi(made[key]) for key in ("items", "additionalProperties") if isinstance(made.get(key), dict)
    }
    return made | {"type": "string"} if "enum" in made else made
