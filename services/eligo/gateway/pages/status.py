"""The status page: jobs, queues and workers."""

from typing import get_args

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eligo.gateway.backend import caller, database
from eligo.gateway.pages.browsing import Pager
from eligo.store import activity
from eligo.store.jobs import list_jobs
from eligo.store.scheduling import State

blueprint = Blueprint("page_status", __name__)


@blueprint.get("/jobs", strict_slashes=False)
def all_jobs() -> ResponseReturnValue:
    return redirect(url_for(".status"))


@blueprint.get("/")
def status() -> str:
    workers, pager, state = activity.live_workers(database()), Pager.asked(20), request.args.get("state")
    return render_template(
        "status.html",
        jobs=list_jobs(database(), caller(), pager.paging, state=state if state in get_args(State) else None),
        states=get_args(State),
        pager=pager,
        workers=workers,
        queues=activity.queue_loads(database(), workers),
    )
