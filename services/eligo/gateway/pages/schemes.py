"""A scheme's page, on which its categories are renamed, merged and grouped: a scheme job's, or one in the catalog."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from eligo.core.errors import NotFoundError
from eligo.gateway.backend import caller, database
from eligo.gateway.pages.browsing import see_job, succeeded_job
from eligo.gateway.pages.controls import controls_for
from eligo.gateway.pages.forms import WHOLE_FORM, Errors, start_once
from eligo.gateway.pages.naming import check_names, typed_names
from eligo.jobs.scheme.options import SchemeOptions
from eligo.store.catalog import get_resource
from eligo.store.jobs import Job
from eligo.store.results import render_result

blueprint = Blueprint("page_schemes", __name__)


def show(job: Job) -> ResponseReturnValue:
    card, name = json.loads(b"".join(render_result(database(), job, "json", {})[1])), job.options["name"]
    with suppress(NotFoundError):
        name = get_resource(database(), caller(), "scheme", job.summary.get("scheme", "")).name
    return _page(card, name or "", {"job": job.id}, job=job)


@blueprint.post("/jobs/<job_id>/categories")
def edit(job_id: str) -> ResponseReturnValue:
    return show(succeeded_job(job_id, "scheme"))


@blueprint.route("/catalog/schemes/<resource_id>", methods=["GET", "POST"])
def stored(resource_id: str) -> ResponseReturnValue:
    resource = get_resource(database(), caller(), "scheme", resource_id)
    return _page(resource.card, resource.name, {"scheme": resource.id}, resource=resource)


def _page(card: Mapping[str, Any], name: str, source: Mapping[str, str], **of: Any) -> ResponseReturnValue:
    """Saving makes a new version, by a scheme job that starts from `source`."""
    errors = Errors()
    if request.method == "POST":
        rows = typed_names(category["id"] for category in card["categories"])
        check_names(rows, errors)
        naming = errors.read(each for each in controls_for(SchemeOptions) if each.option == "name")
        errors.check(naming, SchemeOptions)
        edits = {category: {"name": row.name, "group": row.group} for category, row in rows.items()}
        if not errors:
            with errors.at(WHOLE_FORM):
                started = start_once("scheme", {**source, **naming, "edits": edits})
                if "train" in request.form:
                    started = start_once("train_categories", {"job": started, **naming, "fewer_folds": True})
                return see_job(started)
    return render_template("scheme.html", scheme=card, name=name, errors=errors, **of), 422 if errors else 200
