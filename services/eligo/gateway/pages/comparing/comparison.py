"""A draft among its peers."""

from collections.abc import Sequence
from typing import TypeVar

import msgspec
from flask import Blueprint, abort, render_template, request, url_for

from eligo.comparing import tables
from eligo.comparing.drafts import Comparison
from eligo.comparing.evidence import Evidence
from eligo.gateway.pages.browsing import result_of, succeeded_job
from eligo.gateway.pages.comparing.counted import trials_page
from eligo.store.jobs import Job

blueprint = Blueprint("page_comparison", __name__, url_prefix="/jobs/<job_id>")
Item = TypeVar("Item")


def result(job: Job) -> str:
    return render_template("comparison.html", job=job, found=_comparison(job), words=tables)


@blueprint.get("/peers")
def peers(job_id: str) -> str:
    job = succeeded_job(job_id, "compare")
    anchor = f"c{request.args.get('criterion', 0, type=int)}" if "criterion" in request.args else "lacking"
    back = url_for("page_jobs.show", job_id=job.id, _anchor=anchor)
    return trials_page(job, *_asked(_comparison(job)), back=back, source="peers")


def _asked(found: Comparison) -> tuple[str, Sequence[Evidence]]:
    """The arguments lead down: a `criterion` or else what is lacking, a `test`, its `standing`, and how peers stand."""
    tests = _numbered(found.criteria, "criterion").tests if "criterion" in request.args else found.lacking
    if "test" not in request.args:
        number = _numbered(found.criteria, "criterion").number
        return f"have the like of criterion {number}", [each for test in tests for each in test.evidence]
    test = _numbered(tests, "test")
    if "standing" not in request.args:
        return f"{test.verb} {test.name}" if test.verb else f"have a criterion on “{test.name}”", test.evidence
    standing, stand = _numbered(test.standings, "standing"), request.args.get("stand")
    how = {"stricter": "are stricter than", "same": "also say", "looser": "are looser than"}.get(stand or "")
    points = (point for point in standing.points if how is None or point.stands == stand)
    return f"{how or 'give a number to set beside'} {test.name} {standing.words}", [
        each for point in points for each in point.evidence
    ]


def _numbered(items: Sequence[Item], argument: str) -> Item:
    number = request.args.get(argument, 0, type=int)
    return items[number - 1] if 1 <= number <= len(items) else abort(404, "There is no such count.")


def _comparison(job: Job) -> Comparison:
    return msgspec.json.decode(next(result_of(job).outputs("count")), type=Comparison)
