"""Storing a change to a trial's review, whether a person or a job makes it."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from eligo.documents.document import Document
from eligo.jobs.annotation_outputs import review_of
from eligo.jobs.contract import Revisable
from eligo.review.corrections import Correction
from eligo.review.cutting import index_at
from eligo.review.reviewing import Review


def revise(
    trial: Revisable, original: Document, change: Callable[[Review, float], Review], action: str | None = None
) -> Review:
    """`change` gets the review as it stands now, and the time. Whatever it changes is one entry of the history."""
    before = review_of(original, trial.stored)
    after = change(before, trial.now)
    old = [own for own in before.corrections.criteria if own not in after.corrections.criteria]
    new = [own for own in after.corrections.criteria if own not in before.corrections.criteria]
    if old or new:
        write_review(trial, after)
        spans = {(criterion.start, criterion.end) for criterion in before.document.criteria}
        start = min(new or old, key=lambda own: own.span in spans).start
        text = after.document.criteria[index_at(after.document, start)].text
        action = action or _action(before, after, old, new)
        trial.record(action, start=start, text=text, old=_plain(old), new=_plain(new))
    return after


def write_review(trial: Revisable, review: Review) -> None:
    accepted = {index for index in range(len(review.document.criteria)) if review.correction(index).accepted}
    trial.write(_plain(review.corrections) if review.corrections else None, review.document, accepted)


def _action(before: Review, after: Review, old: Sequence[Correction], new: Sequence[Correction]) -> str:
    if not new:
        return "reset"
    if more := len(after.document.criteria) - len(before.document.criteria):
        return "split" if more > 0 else "joined"
    made, had = (
        {(own.span, own.form, own.categories, own.entities) for own in some if own.changed} for some in (new, old)
    )
    return "accepted" if made == had else "corrected"


def _plain(stored: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(stored))
