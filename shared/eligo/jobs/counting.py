"""For the job kinds that count across trials: annotating whatever is not annotated yet, and then reading it back."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeVar

import msgspec

from eligo.comparing.profiles import VERSION, Profile, profiles_of
from eligo.core.errors import ConflictError, InputError
from eligo.documents.document import Document
from eligo.jobs.annotated import annotated_documents
from eligo.jobs.annotating import plan_annotation
from eligo.jobs.contract import Context, Outcome, Payload, Result, Step
from eligo.jobs.counting_options import CountingOptions

Record = TypeVar("Record")
_RECORDS_IN_A_FILE = 500


def plan_sources(context: Context, options: CountingOptions, sources: Sequence[str], *then: str) -> Outcome:
    """The stages in `then` follow one by one, and can read each source with `Counted`."""
    reuse = not (options.model or options.lexicon)
    steps: list[Step] = []
    places = {}
    for source in sources:
        if not (reuse and (earlier := context.earlier(source)) and earlier.kind == "annotate"):
            first = sum(step.weight for step in steps)
            steps += plan_annotation(context, context.documents(source), split=options.split, reuse=reuse)
            places[source] = [first, sum(step.weight for step in steps)]
    return Outcome(then=[*([steps] if steps else []), *([Step(stage, places)] for stage in then)])


def keep_profiles(context: Context, options: CountingOptions, payload: Payload) -> Outcome:
    documents = Counted(context, payload)
    return Outcome(output=keep(context, profiles_of(documents)), summary=documents.summary)


def kept_profiles(job: Result) -> Iterator[Profile]:
    return kept(job, "keep_profiles", list[Profile])


def keep(context: Context, records: Iterator[object]) -> bytes:
    """A step's output. A job keeps what it counts, so that its counts open whatever becomes of its input."""
    files = []
    while some := list(islice(records, _RECORDS_IN_A_FILE)):
        files.append(context.save(msgspec.json.encode(some)))
    return msgspec.json.encode({"version": VERSION, "files": files})


def kept(job: Result, stage: str, shape: type[list[Record]]) -> Iterator[Record]:
    listed = msgspec.json.decode(next(job.outputs(stage), b"{}"))
    if listed.get("version") != VERSION:
        raise ConflictError(f"Another release counted job {job.id}. Download its result, or count again.")
    return (record for digest in listed["files"] for record in msgspec.json.decode(job.load(digest), type=shape))


class Counted:
    """A source's annotated documents. A source with no criteria at all fails the job."""

    def __init__(self, context: Context, payload: Payload, source: str = "input") -> None:
        # A prevalence step that an earlier release planned says only whether its input was annotated here.
        place = (0, None) if payload.get("annotated_here") else payload.get(source)
        self._documents = islice(annotated_documents(context), *place) if place else context.documents(source)
        self._statuses = {"ok": 0, "empty": 0, "error": 0}

    def __iter__(self) -> Iterator[Document]:
        for document in self._documents:
            self._statuses[document.status] += 1
            yield document
        if not self._statuses["ok"]:
            raise InputError(
                f"There are no criteria to count. Documents that are empty: {self._statuses['empty']}; "
                f"that failed: {self._statuses['error']}."
            )

    @property
    def summary(self) -> dict[str, int]:
        """Once they have been gone through."""
        ok, empty, failed = self._statuses.values()
        return {"trials": ok, "without_criteria": empty, "failed": failed}
