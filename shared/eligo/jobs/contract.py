"""What a job kind is made of, and what it may ask of whoever runs it.

A kind's package has three modules, so that the gateway can load the first two and never a model:

- `options`: `KIND`, a `JobKind`, and the frozen dataclass of its options;
- `results`: `FORMATS`, a dict of `ResultFormat` by name, the default first;
- `stages`: plain functions `stage(context, options, payload) -> Outcome`. A job begins with the one named `start`.

A step may run twice (after a kill), so it has no effect but through its context; only one run is ever committed.
A stage that raises `EligoError` fails the job with that message. Any other exception is tried again.
"""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Protocol

from msgspec import Meta, field

from eligo.core.records import Record
from eligo.core.settings import Settings
from eligo.documents.document import Document
from eligo.formats.options import ReadOptions

if TYPE_CHECKING:
    from eligo.review.reviewing import Review

Queue = Literal["interactive", "bulk", "heavy"]
Shelf = Literal["model", "lexicon", "scheme"]
WithCorrections = Literal["apply", "ignore", "only"]
Payload = Mapping[str, Any]
MOST_LISTED = 5
Split = Annotated[
    Literal["auto", "lines"], Meta(description="`lines` makes each line that is not blank one criterion.")
]


class JobKind(Record, frozen=True, kw_only=True):
    """How a kind is asked for: `POST /v1/jobs/{route}`, with `"task": task` where kinds share a route.

    A request's body holds the fields of `options` (a frozen dataclass whose fields may be
    `Annotated[..., msgspec.Meta(description=..., ge=...)]`, and whose `__post_init__` may raise `ValueError`) and its
    sources. The source named `input` is written at the top of the body as `documents`, `dataset`, `datasets`, `job`
    or `nct_ids`; any other is an object of that shape under its own name.
    """

    route: str
    task: str | None = None
    summary: str
    options: type
    sources: tuple[str, ...] = ("input",)
    optional_sources: tuple[str, ...] = ()
    # Sources that get an earlier job's documents without people's corrections, unless the request asks for them.
    uncorrected: tuple[str, ...] = ()
    # Options whose value is the id or name of something in the catalog. It is looked up when the job is accepted.
    resources: Mapping[str, Shelf] = field(default_factory=dict)
    # The queue of the first step. None: `interactive` for a small input, else `bulk`.
    queue: Queue | None = None
    # A frozen dataclass, like `options`, of the query arguments that the result formats take.
    view: type | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Resource:
    """A model, lexicon or scheme in the catalog: one file and a card (JSON) that describes it."""

    id: str
    shelf: Shelf
    name: str
    card: Mapping[str, Any]
    artifact: str


class Step(Record, frozen=True):
    """One call of a stage. `payload` is small JSON: large things go in by the digest that `Context.save` gave."""

    stage: str
    payload: Payload = field(default_factory=dict)
    # What the step adds to the job's progress, in the kind's own unit (documents, folds, batches).
    weight: int = 0
    # None: the queue of the job's first step.
    queue: Queue | None = None


class Outcome(Record, frozen=True, kw_only=True):
    """What a step leaves behind.

    `then` plans phases: the steps of one run in parallel, once every step of the earlier phases has finished.
    `instead` divides the step: these parts take its place, in its phase and in the order of outputs.
    `searchable` are the documents that `output` holds, by their positions in the job, for the pages to search.
    `summary` (small JSON) shows in the job's state; whole numbers under the same key add up over the steps, and
    lists under the same key are sorted together and cut to `MOST_LISTED` items.
    """

    output: bytes | None = None
    then: Sequence[Sequence[Step]] = ()
    instead: Sequence[Step] = ()
    searchable: Mapping[int, Document] = field(default_factory=dict)
    summary: Mapping[str, Any] = field(default_factory=dict)


class StoredCorrections(Record, frozen=True):
    """Those of one trial, as JSON in the format of any release, with who last changed them and when."""

    changes: Mapping[str, Any]
    author: str
    at: float


class Revisable(Protocol):
    """One trial's corrections and history, while nobody else can change them. `revising.revise` uses it."""

    @property
    def stored(self) -> StoredCorrections | None: ...

    @property
    def now(self) -> float: ...

    def write(self, changes: Any, corrected: Document, accepted: Container[int]) -> None: ...

    def record(self, action: str, *, start: int, text: str, old: Any, new: Any) -> None: ...


class JobResult(Protocol):
    """What a job's steps have left."""

    @property
    def id(self) -> str: ...

    @property
    def kind(self) -> str:
        """The name of the kind's package, such as `annotate` or `train_entities`."""

    def outputs(self, stage: str) -> Iterator[bytes]:
        """The output of each finished step of a stage, in the order they were planned."""

    def load(self, digest: str) -> bytes:
        """A file that a step saved."""

    def annotated(self, corrections: WithCorrections) -> Iterator[Document]:
        """The documents that the job annotated, with people's corrections or without."""


class ResultFormat(Record, frozen=True):
    """`render` gets the result and the kind's `view` (or None). It may raise `EligoError` before its first chunk.

    `offered` says from a job's options and summary whether its page lists the format.
    """

    media_type: str
    extension: str
    render: Callable[[JobResult, Any], Iterator[bytes]]
    offered: Callable[[Payload, Payload], bool] = lambda options, summary: True


class Context(JobResult, Protocol):
    """A running step's reach: its job's sources and outputs so far, and the store."""

    @property
    def settings(self) -> Settings: ...

    @property
    def deaths(self) -> int:
        """How many runs of this step have ended with the death of their process, since its last checkpoint."""

    def has(self, source: str) -> bool:
        """Whether the request gave this source."""

    def documents(self, source: str = "input") -> Iterator[Document]:
        """The source's documents, streamed. A bad record comes as a document with status `error`."""

    def reviews(self, source: str = "input") -> Iterator[tuple[int, "Review"]]:
        """Of a source that names an annotate job: each trial's position there, and what people have made of it."""

    def revising(self, source: str, position: int) -> AbstractContextManager[Revisable]:
        """A trial of that job. A change is committed at once, so making it twice must do no more."""

    def reading(self, source: str = "input") -> ReadOptions:
        """What the request said about how to read the source's files."""

    def files(self, source: str = "input") -> AbstractContextManager[Sequence[tuple[str, Path]]]:
        """The name and a local copy of each uploaded file of a source, for files that hold no documents."""

    def earlier(self, source: str = "input") -> JobResult | None:
        """The finished job that the source names, if it names one."""

    def resource(self, option: str) -> Resource | None:
        """What one of the kind's `resources` options named, if it was given."""

    def save(self, content: bytes | Path) -> str:
        """Store a file for as long as the job exists, and return its digest."""

    def path(self, digest: str) -> Path:
        """A read-only local copy of a saved file or of a resource's `artifact`."""

    def publish(self, shelf: Shelf, content: bytes | Path, card: Mapping[str, Any], name: str | None = None) -> str:
        """Put a file in the catalog once this step commits, and return its id. A name then means the newest file."""

    def progress(self, done: int, total: int | None = None) -> None:
        """Report from inside a long step; `total` replaces its weight. Cheap to call. Raises once it is cancelled."""

    def checkpoint(self) -> Path | None:
        """A local copy of the last checkpoint that an earlier run of this step saved."""

    def save_checkpoint(self, content: bytes | Path) -> None:
        """Replace the step's checkpoint."""
