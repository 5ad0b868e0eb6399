"""An annotate job as a whole: search, its trials, and the prevalence of categories."""

from dataclasses import asdict
from functools import lru_cache

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eligo.categories.builtin import CATEGORIES, NONE
from eligo.gateway.backend import database
from eligo.gateway.pages.browsing import Pager, succeeded_job
from eligo.gateway.pages.unread import unread_of
from eligo.jobs.annotation_outputs import why_unread
from eligo.store import search
from eligo.store.corrections import correction_state, model_output
from eligo.store.database import Database
from eligo.store.jobs import Job
from eligo.store.queue import progress_by_trial

blueprint = Blueprint("page_corpus", __name__, url_prefix="/jobs/<job_id>")

_MOST_CONCEPTS = 15


def show(job: Job) -> ResponseReturnValue:
    if unread_of(job).read == 0:
        return render_template("job.html", job=job)
    if job.summary.get("documents") == 1:
        return redirect(url_for("page_trial.show", job_id=job.id, number=1))
    return redirect(url_for("page_corpus.criteria", job_id=job.id))


@blueprint.get("/criteria")
def criteria(job_id: str) -> str:
    job, pager = succeeded_job(job_id, "annotate"), Pager.asked(40)
    query = asked_query(job)
    total, facets = _facets(database(), query, correction_state(database(), job.id))
    hits = search.find_criteria(database(), query, pager.paging) if total else []
    return render_template(
        "criteria.html",
        job=job,
        query=query,
        filters={name: value for name, value in asdict(query).items() if value and name != "job"},
        facets=facets,
        hits=hits,
        total=total,
        pager=pager,
        trial_ids=search.trial_ids(database(), job.id, [query.trial - 1]),
    )


def asked_query(job: Job) -> search.Query:
    asked = {name: request.args.get(name, "").strip() for name in ("text", "main_category", *search.FACETS)}
    return search.Query(job=job.id, trial=request.args.get("trial", 0, type=int), **asked)


@lru_cache(256)
def _facets(store: Database, query: search.Query, _corrections: object) -> tuple[int, dict[str, list[tuple[str, int]]]]:
    """Counting reads every match, so it is done once for a query and not again for each of its pages."""
    counts = search.count_facets(store, query)
    shown = {
        facet: values.most_common(_MOST_CONCEPTS if facet == "concept" else None) for facet, values in counts.items()
    }
    return counts["section"].total(), shown


@blueprint.get("/trials")
def trials(job_id: str) -> str:
    job, pager = succeeded_job(job_id, "annotate"), Pager.asked(50)
    part, category = request.args.get("id", "").strip(), request.args.get("main_category", "")
    found, total = search.find_trials(database(), job.id, part, pager.paging, main_category=category)
    counts = progress_by_trial(database(), job.id, [trial.position for trial in found])
    return render_template("trials.html", job=job, trials=found, counts=counts, total=total, pager=pager)


@blueprint.get("/unread")
def unread(job_id: str) -> str:
    job, pager = succeeded_job(job_id, "annotate"), Pager.asked(20)
    found, total = search.find_trials(database(), job.id, "", pager.paging, read=False)
    causes = {trial.position: why_unread(model_output(database(), job.id, trial.position)) for trial in found}
    return render_template("unread.html", job=job, causes=causes, total=total, pager=pager)


@blueprint.get("/prevalence")
def prevalence(job_id: str) -> str:
    job = succeeded_job(job_id, "annotate")
    counts = search.count_main_categories(database(), job.id)
    all_trials = len({trial for by_trial in counts.values() for trial in by_trial})
    counts = {category: by_trial for category, by_trial in counts.items() if category not in ("", NONE)}
    all_criteria = sum(by_trial.total() for by_trial in counts.values())
    rows = [
        {
            "id": category,
            "criteria": by_trial.total(),
            "share_of_criteria": by_trial.total() / all_criteria,
            "mean_per_trial": by_trial.total() / all_trials,
            "trials": len(by_trial),
            "share_of_trials": len(by_trial) / all_trials,
            "paper": CATEGORIES[category].paper_share if category in CATEGORIES else None,
        }
        for category, by_trial in sorted(counts.items(), key=lambda item: -item[1].total())
    ]
    return render_template("corpus_prevalence.html", job=job, rows=rows, criteria=all_criteria, trials=all_trials)
