"""The body of a request for a job: its options, and where its documents come from."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta

from eligo.core.errors import InputError
from eligo.core.records import Record
from eligo.formats.options import ReadOptions
from eligo.jobs.contract import JobKind, WithCorrections
from eligo.jobs.inline import InlineDocuments
from eligo.jobs.registry import kind_named

Options = TypeVar("Options")
LONGEST_TITLE = 100
NctId = Annotated[str, Meta(pattern=r"^[Nn][Cc][Tt][0-9]{8}$")]


@dataclass(frozen=True, slots=True, kw_only=True)
class Origin:
    """The fields of a source that say where its documents are."""

    documents: Annotated[
        tuple[dict[str, Any], ...] | None, Meta(description="The documents themselves, each with `id` and `text`.")
    ] = None
    dataset: Annotated[str | None, Meta(description="The id of an uploaded file.")] = None
    datasets: Annotated[tuple[str, ...], Meta(description="The ids of several uploaded files.", max_length=10_000)] = ()
    job: Annotated[str | None, Meta(description="The id of an earlier job, which need not have finished.")] = None
    corrections: Annotated[
        WithCorrections | None,
        Meta(description="With `job`: apply people's corrections, ignore them, or take `only` the corrected trials."),
    ] = None
    nct_ids: Annotated[tuple[NctId, ...], Meta(description="Trials to fetch from ClinicalTrials.gov.")] = ()


SOURCE_FIELDS = frozenset(field.name for part in (Origin, ReadOptions) for field in fields(part))


class Source(Record, frozen=True, kw_only=True):
    documents: InlineDocuments | None
    datasets: tuple[str, ...]
    job: str | None
    corrections: WithCorrections
    nct_ids: tuple[str, ...]
    reading: ReadOptions


@dataclass(frozen=True, slots=True, kw_only=True)
class Callback:
    url: Annotated[str, Meta(description="Gets a POST when the job ends. Its host must be allowed.", max_length=2000)]
    secret: Annotated[str, Meta(description="The key of the call's signature.", min_length=16, max_length=200)]


@dataclass(frozen=True, slots=True, kw_only=True)
class Naming:
    title: Annotated[
        Annotated[str, Meta(max_length=LONGEST_TITLE)] | None,
        Meta(description="What lists and downloads call the job. By default, its input's name."),
    ] = None


class JobRequest(Record, frozen=True, kw_only=True):
    kind_name: str
    kind: JobKind
    options: dict[str, Any]
    sources: dict[str, Source]
    callback: Callback | None
    digest: str
    title: str = ""


def parse_request(kind_name: str, body: Mapping[str, Any]) -> JobRequest:
    kind = kind_named(kind_name)
    options = {key: value for key, value in body.items() if value is not None and key != "task"}
    callback = options.pop("callback", None)
    naming = parse_options({"title": options.pop("title", None)}, Naming)
    sources = {}
    for name in (*kind.sources, *kind.optional_sources):
        if name == "input":
            given = {key: options.pop(key) for key in SOURCE_FIELDS & options.keys()}
        else:
            given = options.pop(name, {})
        if source := _parse_source(name, given, "ignore" if name in kind.uncorrected else "apply"):
            sources[name] = source
        elif name in kind.sources:
            raise InputError(f"The job has no {name}: give documents, dataset, datasets, job or nct_ids.")
    return JobRequest(
        kind_name=kind_name,
        kind=kind,
        options=msgspec.to_builtins(parse_options(options, kind.options)),
        sources=sources,
        callback=None if callback is None else parse_options(callback, Callback),
        digest=_digest(kind_name, body),
        title=" ".join((naming.title or "").split()),
    )


def parse_options(given: Mapping[str, Any], options: type[Options], *, strict: bool = True) -> Options:
    """Check values against a dataclass. Unless `strict`, numbers and truth values may come as text."""
    known = [field.name for field in fields(options)]  # type: ignore[arg-type]
    if unknown := sorted(given.keys() - known):
        raise InputError(f"There is no option {unknown[0]!r}. The options are: {', '.join(known)}.")
    try:
        return msgspec.convert(dict(given), options, strict=strict)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(str(error).replace("`$.", "`")) from None


def _digest(kind_name: str, body: Mapping[str, Any]) -> str:
    """The SHA-256 of `json.dumps([kind_name, body], sort_keys=True)`, which stored idempotency keys are held to."""
    digest = hashlib.sha256(f"[{json.dumps(kind_name)}, ".encode())
    for piece in (*_sorted_json(body, depth=2), b"]"):
        digest.update(piece)
    return digest.hexdigest()


def _sorted_json(value: Any, depth: int) -> Iterator[bytes]:
    if isinstance(value, InlineDocuments):
        yield value.sorted_json
    elif depth and value and isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        for position, key in enumerate(sorted(value)):
            yield f"{', ' if position else '{'}{json.dumps(key)}: ".encode()
            yield from _sorted_json(value[key], depth - 1)
        yield b"}"
    else:
        yield json.dumps(value, sort_keys=True).encode()


def _parse_source(name: str, given: Mapping[str, Any], corrections: WithCorrections) -> Source | None:
    given = {key: value for key, value in given.items() if value is not None}
    where = {field.name: given.pop(field.name) for field in fields(Origin) if field.name in given}
    documents = where.pop("documents") if isinstance(where.get("documents"), InlineDocuments) else None
    origin, reading = parse_options(where, Origin), parse_options(given, ReadOptions)
    if origin.documents is not None:
        documents = InlineDocuments.of(origin.documents)
    datasets = (origin.dataset, *origin.datasets) if origin.dataset is not None else origin.datasets
    ways = [documents is not None, origin.job is not None, bool(datasets or origin.nct_ids)]
    if not any(ways):
        return None
    if sum(ways) > 1:
        raise InputError(f"Give the {name} one way: as documents, as a job, or as datasets and NCT ids.")
    if documents and not documents.jsonl:
        raise InputError(f"The {name} has no documents.")
    return Source(
        documents=documents,
        datasets=datasets,
        job=origin.job,
        corrections=origin.corrections or corrections,
        nct_ids=origin.nct_ids,
        reading=reading,
    )
