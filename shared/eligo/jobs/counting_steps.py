"""For the job kinds that count across trials: annotating whatever is not annotated yet, and then reading it back."""

from collections.abc import Iterator, Sequence
from itertools import islice

from eligo.comparing.profiles import profiles_of
from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.jobs.annotation_outputs import annotated_documents
from eligo.jobs.annotation_steps import plan_annotation
from eligo.jobs.contract import Context, Outcome, Payload, Step
from eligo.jobs.counting_options import CountingOptions
from eligo.jobs.keeping import keep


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
