"""The queue of a job's or a trial's criteria, with its history and undo."""

from dataclasses import dataclass
from functools import cached_property

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eligo.gateway import reviews
from eligo.gateway.backend import caller, database
from eligo.gateway.importing import import_edits
from eligo.gateway.pages.browsing import Pager, succeeded_job
from eligo.gateway.reviews import load_review
from eligo.review.cutting import index_at
from eligo.review.reviewing import Review
from eligo.store import corrections, queue, search
from eligo.store.indexing import NO_CONFIDENCE
from eligo.store.jobs import Job
from eligo.store.paging import Page, Paging

blueprint = Blueprint("page_review", __name__, url_prefix="/jobs/<job_id>/review")

_SHOWN_AHEAD = 5


@dataclass(frozen=True)
class Queue:
    """That of the trial with this `number`, or of the whole job."""

    job: Job
    number: int | None

    @classmethod
    def asked(cls, job: Job, number: int) -> "Queue | None":
        """The one that the editor of a trial's criterion was reached through."""
        return {"job": cls(job, None), "trial": cls(job, number)}.get(request.args.get("queue", ""))

    @property
    def trial(self) -> int | None:
        return None if self.number is None else self.number - 1

    @cached_property
    def progress(self) -> queue.Progress:
        return queue.progress(database(), self.job.id, self.trial)

    @cached_property
    def last(self) -> corrections.HistoryEntry | None:
        """What the caller would undo."""
        return next(iter(self.history(Paging(1), author=caller().name, undone_by=None).items), None)

    def history(self, paging: Paging, **equal: str | None) -> Page[corrections.HistoryEntry]:
        scope = {} if self.trial is None else {"trial": self.trial}
        return corrections.history(database(), self.job.id, paging, **scope, **equal)

    def url(self, endpoint: str, **arguments: object) -> str:
        return url_for(f"page_review.{endpoint}", job_id=self.job.id, trial=self.number, **arguments)  # type: ignore[arg-type]

    def url_at(self, trial: int, index: int) -> str:
        scope = "job" if self.number is None else "trial"
        place = {"job_id": self.job.id, "number": trial + 1, "line": index + 1}
        return url_for("page_correct.form", **place, queue=scope, after=request.args.get("after"))  # type: ignore[arg-type]

    def url_next(self) -> str:
        """`after` is the last criterion that was skipped."""
        return self.url("go_on", after=request.args.get("after"))

    def url_after(self, review: Review, trial: int, index: int) -> str:
        confidence = review.document.criteria[index].confidence
        return self.url("go_on", after=f"{NO_CONFIDENCE if confidence is None else confidence},{trial},{index}")


def _queue(job_id: str) -> Queue:
    job, number = succeeded_job(job_id, "annotate"), request.args.get("trial", type=int)
    if number is not None and not 1 <= number <= job.summary["documents"]:
        abort(404, f"Job {job_id} has no trial number {number}.")
    return Queue(job, number)


@blueprint.get("")
def show(job_id: str) -> str:
    own, pager = _queue(job_id), Pager.asked(40)
    events = own.history(pager.paging)
    places = queue.waiting(database(), job_id, own.trial, most=_SHOWN_AHEAD)
    return render_template(
        "review.html",
        job=own.job,
        queue=own,
        ahead=search.criteria_at(database(), job_id, [place[1:] for place in places]),
        events=events,
        pager=pager,
        ids=search.trial_ids(database(), job_id, {own.trial or 0, *(event.trial for event in events.items)}),
    )


@blueprint.get("/next")
def go_on(job_id: str) -> ResponseReturnValue:
    """Criteria that were skipped wait for the next round."""
    own = _queue(job_id)
    places = queue.waiting(database(), job_id, own.trial, after=request.args.get("after", type=_place))
    return redirect(own.url_at(*places[0][1:]) if places else own.url("show"))


def _place(written: str) -> queue.QueuePlace:
    confidence, trial, criterion = written.split(",")
    return queue.QueuePlace(float(confidence), int(trial), int(criterion))


@blueprint.post("/edits")
def take_edits(job_id: str) -> ResponseReturnValue:
    own = _queue(job_id)
    counts = import_edits(own.job, request.files.get("file"))
    return redirect(own.url("show", taken=counts["criteria"], passed_over=counts["passed_over"] or None), 303)


@blueprint.post("/undo/<int(max=2000000000):entry>")
def undo(job_id: str, entry: int) -> ResponseReturnValue:
    own = _queue(job_id)
    event = reviews.undo(job_id, entry)
    if "stay" in request.form:
        return redirect(own.url("show"), 303)
    document = load_review(job_id, event.trial).document
    return redirect(own.url_at(event.trial, index_at(document, event.start)), 303)
