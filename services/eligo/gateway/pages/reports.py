"""The pages that only show a job's result: training, cohorts and cards."""

import json
from typing import Any

import msgspec
from flask import render_template

from eligo.categories.choices import LEARNER_NAMES, REPRESENTATION_NAMES
from eligo.categories.plots.figures import FIGURES
from eligo.categories.report import TrainingReport
from eligo.cohort import reporting
from eligo.cohort.account import CohortReport
from eligo.core.errors import NotFoundError
from eligo.gateway.backend import caller, database
from eligo.gateway.pages.browsing import Pager
from eligo.gateway.pages.disagreements import in_training
from eligo.store.catalog import get_resource
from eligo.store.jobs import Job
from eligo.store.results import render_result


def training(job: Job) -> str:
    report = msgspec.json.decode(_json(job), type=TrainingReport)
    try:
        model = get_resource(database(), caller(), "model", report.model)
    except NotFoundError:
        model = None
    return render_template(
        "training.html",
        job=job,
        report=report,
        model=model,
        listed=in_training(job),
        plots=[name for name, draw in FIGURES.items() if draw(report)],
        learners=LEARNER_NAMES,
        representations=REPRESENTATION_NAMES,
    )


def cohorts(job: Job) -> str:
    return render_template("cohorts.html", job=job, report=cohort_report(job), pager=Pager.asked(5), words=reporting)


def card(job: Job) -> str:
    return render_template("card.html", job=job, card=_plain(job))


def cohort_report(job: Job) -> CohortReport:
    return msgspec.json.decode(_json(job), type=CohortReport)


def _plain(job: Job) -> Any:
    return json.loads(_json(job))


def _json(job: Job) -> bytes:
    return b"".join(render_result(database(), job, "json", {})[1])
