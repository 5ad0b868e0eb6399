"""The criteria behind a cell of a confusion matrix of categories, for a training job or an evaluation."""

from collections.abc import Mapping, Sequence

import msgspec
from flask import Blueprint, render_template, request

from eligo.evaluation.category_scores import LabelDisagreement
from eligo.gateway.backend import caller, database
from eligo.gateway.pages.browsing import Pager, result_of, succeeded_job
from eligo.gateway.pages.evaluation import asked_report
from eligo.store.jobs import Job, get_job

blueprint = Blueprint("page_disagreements", __name__, url_prefix="/jobs/<job_id>")


@blueprint.get("/disagreements")
def show(job_id: str) -> str:
    training, pager = get_job(database(), caller(), job_id).kind == "train_categories", Pager.asked(40)
    job = succeeded_job(job_id, "train_categories" if training else "evaluate")
    if training:
        every = in_training(job).get(request.args.get("data", "folds"), ())
    else:
        every = scores.disagreements if (scores := asked_report(job).categories) else ()
    asked = {side: request.args[side] for side in ("reference", "prediction") if request.args.get(side)}
    found = [each for each in every if all(getattr(each, side) == category for side, category in asked.items())]
    return render_template("disagreements.html", job=job, asked=asked, found=found, pager=pager)


def in_training(job: Job) -> Mapping[str, Sequence[LabelDisagreement]]:
    """Under `folds` and `test`. A job of the first release has neither."""
    listed = next(result_of(job).outputs("list_disagreements"), b"{}")
    return msgspec.json.decode(listed, type=dict[str, list[LabelDisagreement]])
