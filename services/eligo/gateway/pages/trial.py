"""One annotated trial: its criteria by category or in order, and its cohort account."""

import json
from collections import defaultdict
from dataclasses import dataclass

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eligo.categories.builtin import GROUP_OF, NONE
from eligo.cohort import reporting
from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.documents.phrasing import phrased_attributes
from eligo.formats import jsonl
from eligo.gateway.backend import caller, database
from eligo.gateway.pages.browsing import succeeded_job
from eligo.gateway.pages.highlighting import Piece, lay_out
from eligo.gateway.pages.reports import cohort_report
from eligo.gateway.submitting import submit_job
from eligo.store.catalog import list_resources
from eligo.store.corrections import load_review
from eligo.store.jobs import get_job
from eligo.store.paging import Paging

blueprint = Blueprint("page_trial", __name__, url_prefix="/jobs/<job_id>/trials/<int(min=1, max=2000000000):number>")

_GROUP_ORDER = {group: place for place, group in enumerate(dict.fromkeys(GROUP_OF.values()))}


@dataclass(frozen=True, slots=True, kw_only=True)
class Line:
    """A criterion as a page shows it. `details` are the phrases said of each entity, and under None of no entity."""

    index: int
    criterion: Criterion
    parent: Criterion | None
    depth: int
    pieces: list[Piece]
    entities: list[Entity]
    details: dict[str | None, list[str]]


def lines_of(document: Document) -> list[Line]:
    entities: dict[int | None, list[Entity]] = defaultdict(list)
    for entity in document.entities:
        entities[entity.criterion].append(entity)
    lines: list[Line] = []
    for index, criterion in enumerate(document.criteria):
        details: dict[str | None, list[str]] = defaultdict(list)
        for attribute, phrase in phrased_attributes(criterion):
            for owner in attribute.entities or [None]:
                details[owner].append(phrase)
        above = None if criterion.parent is None else lines[criterion.parent]
        lines.append(
            Line(
                index=index,
                criterion=criterion,
                parent=above.criterion if above else None,
                depth=above.depth + 1 if above else 0,
                pieces=lay_out(document.text, criterion, entities[index]),
                entities=entities[index],
                details=details,
            )
        )
    return lines


@blueprint.get("")
def show(job_id: str, number: int) -> str:
    job = succeeded_job(job_id, "annotate")
    trial = load_review(database(), job.id, number - 1)
    lines = lines_of(trial.document)
    cohort = get_job(database(), caller(), request.args["cohort"]) if "cohort" in request.args else None
    lexicons = list_resources(database(), caller(), "lexicon", Paging(limit=100)).items
    return render_template(
        "trial.html",
        job=job,
        number=number,
        trial=trial,
        lines=lines,
        tree=_tree(lines) if request.args.get("order") == "category" else None,
        vocabularies=[lexicon for lexicon in lexicons if lexicon.card.get("source") == "omop"],
        cohort=cohort,
        report=cohort_report(succeeded_job(cohort.id, "cohort")) if cohort and cohort.state == "succeeded" else None,
        words=reporting,
    )


@blueprint.post("/cohort")
def make_cohort(job_id: str, number: int) -> ResponseReturnValue:
    trial = load_review(database(), succeeded_job(job_id, "annotate").id, number - 1)
    body = {"documents": [json.loads(jsonl.encode(trial.document))], "vocabulary": request.form.get("vocabulary")}
    cohort = submit_job("cohort", body)
    return redirect(url_for(".show", job_id=job_id, number=number, cohort=cohort, _anchor="cohort"), 303)


def _tree(lines: list[Line]) -> dict[str, dict[str, list[Line]]]:
    """By group, then by main category, as in Figure 7 of Luo et al."""
    tree: dict[str, dict[str, list[Line]]] = defaultdict(lambda: defaultdict(list))
    for line in lines:
        main = line.criterion.categories[0]
        tree[main.group or ("Other lines" if main.id == NONE else "Ungrouped")][main.id].append(line)
    return dict(sorted(tree.items(), key=lambda item: _GROUP_ORDER.get(item[0], len(_GROUP_ORDER))))
