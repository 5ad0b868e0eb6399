"""One annotated trial: its criteria by category or in order, and its cohort account."""

import json
from collections import defaultdict

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eligo.categories.builtin import GROUP_OF, NONE
from eligo.cohort import reporting
from eligo.core.errors import NotFoundError
from eligo.formats import jsonl
from eligo.gateway.backend import caller, database
from eligo.gateway.choosing import EditorChoices, vocabularies
from eligo.gateway.pages.browsing import succeeded_job
from eligo.gateway.pages.lines import ShownCriterion, lines_of
from eligo.gateway.pages.reports import cohort_report
from eligo.gateway.reviews import digest_of, load_review
from eligo.gateway.submitting import submit_job
from eligo.review.cutting import index_at
from eligo.store.jobs import Job, get_job, resources_of
from eligo.store.queue import progress
from eligo.store.trial_cohorts import TrialCohort, cohort_of, remember_cohort

blueprint = Blueprint("page_trial", __name__, url_prefix="/jobs/<job_id>/trials/<int(min=1, max=2000000000):number>")

_GROUP_ORDER = {group: place for place, group in enumerate(dict.fromkeys(GROUP_OF.values()))}


@blueprint.get("")
def show(job_id: str, number: int) -> str:
    job = succeeded_job(job_id, "annotate")
    trial = load_review(job.id, number - 1)
    lines = lines_of(trial.document)
    made = cohort_of(database(), job.id, number - 1)
    cohort = _cohort_job(request.args.get("cohort") or (made.cohort if made else None))
    return render_template(
        "trial.html",
        job=job,
        number=number,
        trial=trial,
        lines=lines,
        tree=_tree(lines) if request.args.get("order") == "category" else None,
        progress=progress(database(), job.id, number - 1),
        vocabularies=vocabularies(),
        vocabulary=EditorChoices(job.id, number - 1, trial.original).vocabulary,
        cohort=cohort,
        stale=made and cohort and cohort.id == made.cohort and made.digest != digest_of(trial),
        line_at=lambda offset: index_at(trial.document, offset) + 1,
        report=cohort_report(succeeded_job(cohort.id, "cohort")) if cohort and cohort.state == "succeeded" else None,
        words=reporting,
    )


@blueprint.post("/cohort")
def make_cohort(job_id: str, number: int) -> ResponseReturnValue:
    trial = load_review(succeeded_job(job_id, "annotate").id, number - 1)
    body = {"documents": [json.loads(jsonl.encode(trial.document))], "vocabulary": request.form.get("vocabulary")}
    cohort = submit_job("cohort", body)
    [vocabulary] = resources_of(database(), cohort)
    remember_cohort(database(), caller(), job_id, number - 1, TrialCohort(cohort, vocabulary.id, digest_of(trial)))
    return redirect(url_for(".show", job_id=job_id, number=number, _anchor="cohort"), 303)


def _cohort_job(job_id: str | None) -> Job | None:
    try:
        return get_job(database(), caller(), job_id) if job_id else None
    except NotFoundError:
        return None


def _tree(lines: list[ShownCriterion]) -> dict[str, dict[str, list[ShownCriterion]]]:
    """By group, then by main category, as in Figure 7 of Luo et al."""
    tree: dict[str, dict[str, list[ShownCriterion]]] = defaultdict(lambda: defaultdict(list))
    for line in lines:
        main = line.criterion.categories[0]
        tree[main.group or ("Other lines" if main.id == NONE else "Ungrouped")][main.id].append(line)
    return dict(sorted(tree.items(), key=lambda item: _GROUP_ORDER.get(item[0], len(_GROUP_ORDER))))
