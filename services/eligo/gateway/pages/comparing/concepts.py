"""The share of a job's trials that require, bar, allow or limit each thing."""

from collections.abc import Iterable

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eligo.comparing.concepts import VERBS, ConceptPrevalence, Stances
from eligo.comparing.profiles import Profile
from eligo.comparing.tables import as_csv
from eligo.gateway.attachments import attachment, file_name
from eligo.gateway.pages.browsing import Pager
from eligo.gateway.pages.comparing.counted import counted, counting_job, trials_page
from eligo.store.jobs import Job

blueprint = Blueprint("page_concepts", __name__, url_prefix="/jobs/<job_id>/concepts")


@blueprint.get("")
def show(job_id: str) -> str:
    return result(_job(job_id))


def result(job: Job) -> str:
    return render_template("concepts.html", job=job, found=_asked(job), verbs=VERBS, pager=Pager.asked(50))


@blueprint.get("/trials")
def trials(job_id: str) -> str:
    job, thing = _job(job_id), request.args.get("thing", "")
    stances, found = counted(job, _count)
    name = next((row.name for row in found.concepts if row.id == thing), "that")
    verb = next((each for each in VERBS if each == request.args.get("verb")), None) or abort(404, "No such count.")
    back = url_for(".show", job_id=job.id, text=request.args.get("text") or None)
    return trials_page(job, f"{verb} {name}, or a kind of it", stances.evidence(thing, verb), back=back)


@blueprint.get("/table")
def table(job_id: str) -> ResponseReturnValue:
    job = _job(job_id)
    return attachment(as_csv(_asked(job)), "text/csv", file_name(job.title, "concepts", extension="csv"))


def _job(job_id: str) -> Job:
    job = counting_job(job_id, "prevalence")
    return job if job.kind == "annotate" or job.options.get("concepts") else abort(404, "That job counted categories.")


def _asked(job: Job) -> ConceptPrevalence:
    return counted(job, _count)[1].about(request.args.get("text", ""))


def _count(profiles: Iterable[Profile]) -> tuple[Stances, ConceptPrevalence]:
    stances = Stances(profiles)
    return stances, stances.prevalence()
