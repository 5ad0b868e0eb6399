"""The table of job kinds. Each name is a package beside this module, laid out as `contract` says."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, cast

from eligo.core.errors import InputError
from eligo.jobs.contract import Context, JobKind, Outcome, Payload, ResultFormat, Shelf

KINDS = (
    "annotate",
    "cluster",
    "scheme",
    "prevalence",
    "thresholds",
    "compare",
    "train_entities",
    "train_categories",
    "evaluate",
    "cohort",
    "diff",
    "lexicon",
)
# The catalog's shelves, by the names that routes give them.
SHELVES: Mapping[str, Shelf] = {"models": "model", "lexicons": "lexicon", "schemes": "scheme"}

Stage = Callable[[Context, Any, Payload], Outcome]


def kind_named(name: str) -> JobKind:
    return cast(JobKind, import_module(f"eligo.jobs.{name}.options").KIND)


def kind_for_route(route: str, task: object) -> str:
    """Kinds that share a route are named after it and their task."""
    if route in KINDS:
        return route
    if f"{route}_{task}" in KINDS:
        return f"{route}_{task}"
    tasks = [name.removeprefix(f"{route}_") for name in KINDS if name.startswith(f"{route}_")]
    raise InputError(f"A {route} job needs a `task`: {' or '.join(tasks)}.")


def formats_of(name: str) -> Mapping[str, ResultFormat]:
    return cast(Mapping[str, ResultFormat], import_module(f"eligo.jobs.{name}.results").FORMATS)


def stage_of(name: str, stage: str) -> Stage:
    return cast(Stage, getattr(import_module(f"eligo.jobs.{name}.stages"), stage))
