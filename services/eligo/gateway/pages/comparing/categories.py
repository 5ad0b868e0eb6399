"""A prevalence job's categories. An annotate job's own counts open its searchable criteria instead."""

from collections.abc import Iterator

import msgspec
from flask import Blueprint, render_template, request, url_for

from eligo.categories.prevalence import counted_criteria, registry_categories
from eligo.comparing.evidence import Evidence
from eligo.documents.document import Document
from eligo.gateway.pages.browsing import category_name, result_of, succeeded_job
from eligo.gateway.pages.comparing import concepts
from eligo.gateway.pages.comparing.counted import trials_page
from eligo.jobs.keeping import kept
from eligo.store.jobs import Job

blueprint = Blueprint("page_categories", __name__, url_prefix="/jobs/<job_id>/categories")


def result(job: Job) -> str:
    if job.options.get("concepts"):
        return concepts.result(job)
    found = msgspec.json.decode(next(result_of(job).outputs("count")))
    opens = next(result_of(job).outputs("keep_categories"), None) is not None
    return render_template("prevalence.html", job=job, found=found, opens=opens)


@blueprint.get("/<any(criteria, trials):unit>")
def counted(job_id: str, unit: str) -> str:
    """With the argument `registry`, a structured field counts as a criterion."""
    job, category = succeeded_job(job_id, "prevalence"), request.args.get("category", "")
    title, back = f"have a criterion on “{category_name(category)}”", url_for("page_jobs.show", job_id=job.id)
    return trials_page(job, title, _evidence(job, category), back=back, of_criteria=unit == "criteria")


def _evidence(job: Job, category: str) -> Iterator[Evidence]:
    for position, document in enumerate(kept(result_of(job), "keep_categories", list[Document]), start=1):
        if document.status != "ok":
            continue
        lines = counted_criteria(document, all_labels=job.options.get("labels") == "all")
        for index, found in lines.items():
            if any(each.id == category for each in found):
                yield Evidence(
                    trial=document.id, position=position, criteria=(index + 1,), text=document.criteria[index].text
                )
        if "registry" in request.args and category in registry_categories(document):
            yield Evidence(trial=document.id, position=position, words="the registry's field")
