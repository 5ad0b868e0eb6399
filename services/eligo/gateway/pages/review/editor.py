"""The editor of one criterion, which is also the page that the queue shows for it."""

from dataclasses import replace
from typing import Any, get_args

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eligo.core.errors import ConflictError, InputError
from eligo.documents.entity import Role
from eligo.gateway.choosing import EditorChoices
from eligo.gateway.pages.browsing import succeeded_job
from eligo.gateway.pages.lines import lines_of
from eligo.gateway.pages.review.drafting import Drafting
from eligo.gateway.pages.review.entity_fields import entity_rows, remember_concepts
from eligo.gateway.pages.review.queue import Queue
from eligo.gateway.pages.review.rule_fields import JOINS
from eligo.gateway.pages.trial import blueprint as trial_pages
from eligo.gateway.reviews import load_review, save_edits
from eligo.meaning.forms.types import Item, leaves, places
from eligo.review.corrections import Edit
from eligo.review.cutting import index_at
from eligo.review.reviewing import Review
from eligo.store.jobs import Job

blueprint = Blueprint("page_correct", __name__, url_prefix=f"{trial_pages.url_prefix}/criteria/<int(min=1):line>")


@blueprint.get("")
def form(job_id: str, number: int, line: int) -> str:
    job, drafting = _opened(job_id, number, line)
    return _page(job, number, drafting)


@blueprint.post("")
def save(job_id: str, number: int, line: int) -> ResponseReturnValue:
    job, drafting = _opened(job_id, number, line)
    action = "reset" if "undo" in request.form else request.form.get("action", "save")
    try:
        edits = [Edit(criterion=drafting.index, reset=True)] if action == "reset" else drafting.edits(action)
        if action in ("split", "join"):
            return _page(job, number, drafting, cut=_cut(drafting, drafting.review.revised(*edits)), cutting=action)
        if not action.startswith(("save", "reset")):
            return _page(job, number, drafting)
        edits[0] = replace(edits[0], revision=request.form.get("revision"))
        if action != "reset" and request.form.get("revision") in (None, drafting.review.revision(drafting.index)):
            remember_concepts(drafting.preview, drafting.index, drafting.choices, request.form)
        review = save_edits(job.id, number - 1, edits)
    except ConflictError:
        return _page(job, number, drafting, conflict=True), 409
    except InputError as error:
        stale = request.form.get("revision") not in (None, drafting.review.revision(drafting.index))
        return _page(job, number, drafting, error=str(error), conflict=stale), 422
    index = index_at(review.document, drafting.review.correction(drafting.index).start)
    queue = Queue.asked(job, number)
    if queue:
        return redirect(queue.url_next() if action == "save" else queue.url_at(number - 1, index), 303)
    if action in ("save-split", "save-join"):
        return redirect(url_for(".form", job_id=job.id, number=number, line=index + 1), 303)
    return redirect(url_for("page_trial.show", job_id=job.id, number=number, _anchor=f"c{index + 1}"), 303)


def _opened(job_id: str, number: int, line: int) -> tuple[Job, Drafting]:
    """A page that was sent names its criterion by offset, since somebody may have split an earlier one meanwhile."""
    job = succeeded_job(job_id, "annotate")
    review = load_review(job.id, number - 1)
    start = request.form.get("revision", type=lambda revision: int(revision.partition("-")[0]))
    index = line - 1 if start is None else index_at(review.document, start)
    return job, Drafting(review, index, EditorChoices(job.id, number - 1, review.original), request.form)


def _cut(drafting: Drafting, review: Review) -> list[Any]:
    """The criteria that splitting or joining would make or rewrite."""
    lines = lines_of(review.document)
    return [
        own
        for own in lines
        if review.correction(own.index) not in drafting.preview.corrections.criteria
        and review.correction(own.index).changed
    ]


def _page(job: Job, number: int, drafting: Drafting, **said: Any) -> str:
    review, index, meaning = drafting.review, drafting.index, drafting.meaning
    if request.method == "GET":
        drafting.preview = review.revised(Edit(criterion=index, accept=True))
    path, shown = meaning.passage.lines[drafting.line].path, meaning.family.criteria
    family = [
        (at, shown[at]) for at, own in enumerate(meaning.passage.lines) if at in path or drafting.line in own.path
    ]
    lines = lines_of(drafting.preview.document, only={at for _, at in family})
    items = enumerate(meaning.passage.items(drafting.line), start=1)
    return render_template(
        "editor.html",
        job=job,
        number=number,
        drafting=drafting,
        typed=drafting.typed,
        # Fields that could not be read stay as they were typed.
        kept=drafting.typed if "error" in said else {},
        review=review,
        stored=lines_of(review.document, only={index})[0],
        line=next(own for own in lines if own.index == index),
        family=[(meaning.passage.lines[at].start, own) for (at, _), own in zip(family, lines, strict=True)],
        unseen=[at for _, at in family if at > index and not review.correction(at).accepted],
        guessed=any(place.unsure for place in places(meaning.forms[drafting.line])),
        root=drafting.rule_fields().root,
        unnamed=[(item, shown[at] + 1) for item, at in items if Item(item) not in leaves(drafting.form)],
        entities=list(entity_rows(drafting.preview, index, drafting.choices, drafting.typed)),
        queue=Queue.asked(job, number),
        joins=JOINS,
        roles=get_args(Role),
        **said,
    )
