"""An annotate job's result comes in every format that Eligo writes."""

from collections.abc import Iterator

from eligo.formats.writing import WRITERS
from eligo.jobs.annotate.options import AnnotateView
from eligo.jobs.annotation_outputs import STAGE
from eligo.jobs.contract import JobResult, ResultFormat


def _format(name: str) -> ResultFormat:
    def render(job: JobResult, view: AnnotateView) -> Iterator[bytes]:
        if (name, view.corrections) == ("jsonl", "ignore"):  # Which is what the steps have written already.
            return job.outputs(STAGE)
        return WRITERS[name].write(job.annotated(view.corrections))

    return ResultFormat(WRITERS[name].media_type, WRITERS[name].extension, render)


FORMATS = {name: _format(name) for name in ("jsonl", *WRITERS)}
