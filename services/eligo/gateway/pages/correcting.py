"""Correcting one criterion: its categories, and its entities' types, roles and concepts."""

from collections.abc import Mapping
from dataclasses import replace
from typing import cast, get_args

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eligo.categories.builtin import GROUP_OF, NONE
from eligo.core.errors import InputError
from eligo.documents.criterion import CategoryScore
from eligo.documents.entity import Concept, Entity, Role
from eligo.documents.phrasing import MAIN_TYPES
from eligo.gateway.backend import caller, database
from eligo.gateway.pages.browsing import succeeded_job
from eligo.gateway.pages.trial import blueprint as trial_pages
from eligo.gateway.pages.trial import lines_of
from eligo.review.corrections import Edit, EntityCorrection
from eligo.review.reviewing import Review
from eligo.store.corrections import load_review, save_edits
from eligo.store.jobs import Job, resources_of

blueprint = Blueprint("page_correct", __name__, url_prefix=f"{trial_pages.url_prefix}/criteria/<int(min=1):line>")

_DESCRIBING_TYPES = ("Mood", "Multiplier", "Negation", "Qualifier", "Reference_point", "Temporal", "Value")
_LONGEST_CONCEPT_ID = 10


@blueprint.get("")
def form(job_id: str, number: int, line: int) -> str:
    job, trial = _trial(job_id, number, line)
    now = {entity.id: entity for entity in trial.document.entities}
    return render_template(
        "correct.html",
        job=job,
        number=number,
        trial=trial,
        line=lines_of(trial.document)[line - 1],
        entities=[(entity, now.get(entity.id)) for entity in _entities(trial, line)],
        categories=_categories(job, trial),
        types=_types(trial),
        roles=get_args(Role),
    )


@blueprint.post("")
def save(job_id: str, number: int, line: int) -> ResponseReturnValue:
    job, trial = _trial(job_id, number, line)
    entities, undo = _entities(trial, line), "undo" in request.form
    categories = None if undo else _chosen_categories(job, trial, line)
    chosen = () if undo else tuple(replace(_correction(trial, entity), id=entity.id) for entity in entities)
    edit = Edit(criterion=line - 1, reset=undo, categories=categories, entities=chosen)
    save_edits(database(), caller(), job.id, number - 1, [edit])
    return redirect(url_for("page_trial.show", job_id=job.id, number=number, _anchor=f"c{line}"), 303)


def _trial(job_id: str, number: int, line: int) -> tuple[Job, Review]:
    job = succeeded_job(job_id, "annotate")
    trial = load_review(database(), job.id, number - 1)
    if line > len(trial.original.criteria):
        abort(404, "The trial has no such criterion.")
    return job, trial


def _entities(trial: Review, line: int) -> list[Entity]:
    return [entity for entity in trial.original.entities if entity.criterion == line - 1]


def _types(trial: Review) -> list[str]:
    return list(dict.fromkeys([*MAIN_TYPES, *_DESCRIBING_TYPES, *(entity.type for entity in trial.original.entities)]))


def _categories(job: Job, trial: Review) -> Mapping[str, str | None]:
    """The categories to choose from, with their groups: those of the job's category model, or the built-in ones."""
    cards = [model.card for model in resources_of(database(), job.id) if model.card.get("task") == "categories"]
    known = {name: card["groups"].get(name) for card in cards for name in card["categories"]} or dict(GROUP_OF)
    used = {each.id: each.group for criterion in trial.original.criteria for each in criterion.categories}
    return {**known, **used, NONE: None}


def _chosen_categories(job: Job, trial: Review, line: int) -> tuple[CategoryScore, ...] | None:
    groups = _categories(job, trial)
    chosen = list(dict.fromkeys([request.form.get("main", ""), *request.form.getlist("also")]))
    if not groups.keys() >= set(chosen):
        raise InputError("Choose the categories from the list.")
    original = [category.id for category in trial.original.criteria[line - 1].categories]
    if (chosen[0], set(chosen)) == (original[0], set(original)):
        return None
    return tuple(CategoryScore(id=category, group=groups[category]) for category in chosen)


def _correction(trial: Review, entity: Entity) -> EntityCorrection:
    if f"{entity.id}.removed" in request.form:
        return EntityCorrection(removed=True)
    entity_type, role = request.form.get(f"{entity.id}.type", entity.type), request.form.get(f"{entity.id}.role", "")
    if entity_type not in _types(trial) or role not in ("", *get_args(Role)):
        raise InputError(f"Choose the type and role of “{entity.text}” from the lists.")
    return EntityCorrection(
        type=None if entity_type == entity.type else entity_type,
        role=cast(Role, role) or None,
        concepts=_chosen_concept(entity),
    )


def _chosen_concept(entity: Entity) -> tuple[Concept, ...] | None:
    best = entity.concepts[0].id if entity.concepts else ""
    if (typed := request.form.get(f"{entity.id}.concept", best).strip()) == best:
        return None
    if not typed:
        return ()
    if offered := next((concept for concept in entity.concepts if concept.id == typed), None):
        return (replace(offered, score=1.0, match="override"),)
    if not (typed.isascii() and typed.isdigit() and len(typed) <= _LONGEST_CONCEPT_ID):
        raise InputError(f"{typed!r} is neither a concept offered for “{entity.text}” nor an OMOP concept's number.")
    return (Concept(id=typed, name=f"OMOP concept {typed}", vocabulary="OMOP", match="override"),)
