"""Reading, saving and undoing the review of an annotate job's trial, for the pages and the API alike."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace

import msgspec

from eligo.core.errors import ConflictError, NotFoundError
from eligo.gateway.backend import caller, database
from eligo.jobs.annotation_outputs import review_of
from eligo.jobs.revising import revise, write_review
from eligo.review.corrections import Correction, Edit
from eligo.review.reviewing import Review
from eligo.store.corrections import HistoryEntry, corrections_of, history, model_output, revising
from eligo.store.paging import Paging


def load_review(job_id: str, position: int) -> Review:
    original = model_output(database(), job_id, position)
    return review_of(original, corrections_of(database(), job_id, trial=position).get(position))


def save_edits(job_id: str, position: int, edits: Sequence[Edit]) -> Review:
    """All of them or none, as one entry of the history."""
    return save_review(job_id, position, lambda review, now: review.revised(*edits, author=caller().name, at=now))


def save_review(
    job_id: str, position: int, change: Callable[[Review, float], Review], action: str | None = None
) -> Review:
    """`change` gets the review as it stands now, and the time, so that two people at work on one trial lose nothing."""
    original = model_output(database(), job_id, position)
    with revising(database(), caller(), job_id, position) as trial:
        return revise(trial, original, change, action)


def undo(job_id: str, number: int) -> HistoryEntry:
    if not (found := history(database(), job_id, Paging(1), number=number).items):
        raise NotFoundError(f"The history of job {job_id} has no entry {number}.")
    [event] = found
    original = model_output(database(), job_id, event.trial)
    with revising(database(), caller(), job_id, event.trial) as trial:
        if not trial.strike(number):
            raise ConflictError("That has been undone already.")
        made, had = (msgspec.convert(some, tuple[Correction, ...]) for some in (event.new, event.old))
        write_review(trial, review_of(original, trial.stored).replaced(made, had))
    return replace(event, undone_by=caller().name)


def digest_of(review: Review) -> str:
    """Changes with what the corrections say, and not with who made them or when."""
    unsigned = [replace(own, author="", at=0) for own in review.corrections.criteria]
    return hashlib.sha256(msgspec.json.encode(unsigned)).hexdigest()
