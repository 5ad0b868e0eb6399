"""Everything that users may name, one line each: commands, flags, routes, JSON fields, settings and Python names."""

import dataclasses
import inspect
import re
from collections.abc import Iterator
from importlib import import_module

import click
import msgspec
from flask import Flask

from eligo.cli.main import main
from eligo.core.limits import Limits
from eligo.core.settings import Settings

# The type of each JSON result. A type may move; the name before it stays.
RESULTS = {
    "annotate": "eligo.api:Document",
    "cluster": "eligo.categories.clustering.summary:Cut",
    "cohort": "eligo.cohort.account:CohortReport",
    "evaluate": "eligo.evaluation.report:EvaluationReport",
    "prevalence": "eligo.categories.prevalence:Prevalence",
    "train-categories": "eligo.categories.report:TrainingReport",
}


def surface(app: Flask) -> list[str]:
    return sorted({*_commands(main, "eligo"), *_routes(app), *_results(), *_settings(), *_python()})


def _commands(command: click.Command, name: str) -> Iterator[str]:
    context = click.Context(command)
    yield f"command {name}"
    for option in (each for each in command.params if isinstance(each, click.Option)):
        yield from (f"flag {name} {flag}" for flag in (*option.opts, *option.secondary_opts))
        if isinstance(option.type, click.Choice):
            yield from (f"flag {name} {option.opts[0]} = {choice}" for choice in option.type.choices)
        if option.envvar:
            yield f"setting {option.envvar}"
    if isinstance(command, click.Group):
        for inner in command.list_commands(context):
            yield from _commands(command.get_command(context, inner), f"{name} {inner}")


def _routes(app: Flask) -> Iterator[str]:
    for rule in app.url_map.iter_rules():
        yield from (f"route {method} {re.sub('<[^>]*>', '*', rule.rule)}" for method in rule.methods & {"GET", "POST"})
    described = app.test_client().get("/openapi.json").json
    for path, methods in described["paths"].items():
        for method in methods.keys() - {"parameters"}:
            operation, name = methods[method], f"route {method.upper()} {re.sub('{[^}]*}', '*', path)}"
            yield name
            yield from (f"{name} {each['in']} {each['name']}" for each in operation.get("parameters", ()))
            replies = [("reply", reply) for status, reply in operation["responses"].items() if status.startswith("2")]
            for part, message in [("body", operation.get("requestBody", {})), *replies]:
                for content in message.get("content", {}).values():
                    yield from _fields(content.get("schema", {}), described, f"{name} {part} ")


def _results() -> Iterator[str]:
    for name, place in RESULTS.items():
        module, _, kind = place.partition(":")
        schema = msgspec.json.schema(getattr(import_module(module), kind))
        yield from _fields(schema, schema, f"result {name} ")


def _fields(schema: dict, root: dict, path: str, within: tuple[str, ...] = ()) -> Iterator[str]:
    """The path of each field of a JSON Schema, and of each value that it lists. A tree is followed for one level."""
    if (reference := schema.get("$ref")) and reference not in within:
        target = root
        for key in reference.split("/")[1:]:
            target = target[key]
        yield from _fields(target, root, path, (*within, reference))
    yield from (f"{path} = {value}" for value in schema.get("enum", ()) if value is not None)
    for name, inner in schema.get("properties", {}).items():
        yield f"{path}.{name}"
        yield from _fields(inner, root, f"{path}.{name}", within)
    for key, mark in (("items", "[]"), ("additionalProperties", ".*")):
        if isinstance(schema.get(key), dict):
            yield from _fields(schema[key], root, path + mark, within)
    for inner in (*schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("allOf", ())):
        yield from _fields(inner, root, path, within)


def _settings() -> Iterator[str]:
    yield from (f"setting ELIGO_{each.name.upper()}" for each in dataclasses.fields(Settings) if each.name != "limits")
    yield from (f"setting ELIGO_MAX_{each.name.upper()}" for each in dataclasses.fields(Limits))


def _python() -> Iterator[str]:
    for module in map(import_module, ("eligo.api", "eligo.client")):
        for name in module.__all__:
            yield from _names(getattr(module, name), f"python {module.__name__}.{name}")


def _names(thing: object, name: str) -> Iterator[str]:
    yield name
    if inspect.isfunction(thing):
        for place, parameter in enumerate(inspect.signature(thing).parameters.values()):
            by_place = parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD)
            yield f"{name}({parameter.name}{f' at {place}' if by_place else ''})"
    elif inspect.isclass(thing):
        for member, inner in vars(thing).items():
            if not member.startswith("_") or (member == "__init__" and not dataclasses.is_dataclass(thing)):
                yield from _names(inner, f"{name}.{member}")
