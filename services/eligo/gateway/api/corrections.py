"""`/v1/jobs/{id}/trials` and `/corrections`: an annotate job's criteria as they stand, and changes to them."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Annotated, Any

from flask import request
from flask_smorest import Blueprint
from marshmallow import Schema, fields
from msgspec import Meta

from eligo.core.errors import InputError
from eligo.documents.entity import Entity, Role
from eligo.documents.rules import Rules
from eligo.gateway import reviews
from eligo.gateway.api.requests import fields_of
from eligo.gateway.api.schemas import PagingSchema, page_schema, page_view
from eligo.gateway.backend import database
from eligo.gateway.choosing import EditorChoices
from eligo.gateway.importing import import_edits
from eligo.gateway.pages.browsing import succeeded_job
from eligo.gateway.reviews import load_review, save_edits
from eligo.jobs.request import parse_options
from eligo.review.corrections import Edit, EntityCorrection
from eligo.review.reviewing import Review
from eligo.store import corrections
from eligo.store.paging import Paging
from eligo.store.views import timestamp

Json = dict[str, Any]

blueprint = Blueprint("corrections", __name__, url_prefix="/v1/jobs/<job_id>", description="Review an annotate job.")

_NUMBER = "int(min=1, max=2000000000)"


@dataclass(frozen=True, slots=True, kw_only=True)
class EntityChange:
    id: Annotated[str, Meta(description="The entity to change. Without it, `spans` name one or add one.")] = ""
    spans: Annotated[tuple[Annotated[tuple[int, ...], Meta(min_length=2, max_length=2)], ...], Meta(max_length=50)] = ()
    type: str | None = None
    role: Role | None = None
    concepts: Annotated[tuple[str, ...], Meta(description="Ids. An empty list means none.", max_length=100)] | None = (
        None
    )
    removed: bool = False
    remember: Annotated[
        bool | None, Meta(description="Give later trials these `concepts` too. By default, if they were suggested.")
    ] = None


@dataclass(frozen=True, slots=True, kw_only=True)
class CriterionChange:
    revision: Annotated[str | None, Meta(description="The one that you read. 409 if it has changed since.")] = None
    reset: Annotated[bool, Meta(description="Go back to the model's output first.")] = False
    form: Annotated[str | None, Meta(description="The whole rule, in the notation.")] = None
    entities: Annotated[tuple[EntityChange, ...], Meta(max_length=500)] = ()
    categories: Annotated[tuple[str, ...], Meta(description="Main first. `none` is no criterion.", max_length=100)] = ()
    accept: Annotated[bool, Meta(description="It is right, with its nested items.")] = False
    split: Annotated[int | None, Meta(description="The offset at which a second criterion begins.")] = None
    join: Annotated[bool, Meta(description="Make one criterion of this one and the next.")] = False
    preview: Annotated[bool, Meta(description="Give the result, and save nothing.")] = False


def _schema(name: str, **declared: fields.Field[Any]) -> type[Schema]:
    return Schema.from_dict(declared, name=name)


def _optional(field: type[fields.Field[Any]]) -> fields.Field[Any]:
    return field(required=True, allow_none=True)


CriterionSchema = _schema(
    "ReviewedCriterion",
    **{name: fields.Integer(required=True) for name in ("number", "start", "end")},
    **{name: fields.String(required=True) for name in ("text", "section", "rule", "revision")},
    **{name: _optional(fields.String) for name in ("form", "reader", "author", "changed_at")},
    **{name: fields.Boolean(required=True) for name in ("accepted", "corrected")},
    confidence=_optional(fields.Float),
    categories=fields.List(fields.String(), required=True),
    entities=fields.List(fields.Dict(), required=True),
)
TrialSchema = _schema(
    "ReviewedTrial",
    id=fields.String(required=True),
    criteria=fields.List(fields.Nested(CriterionSchema), required=True),
)
EventSchema = _schema(
    "ReviewEvent",
    **{name: fields.Integer(required=True) for name in ("number", "trial", "start")},
    **{name: fields.String(required=True) for name in ("text", "action", "author", "made_at")},
    undone_by=_optional(fields.String),
)
ImportSchema = _schema(
    "TakenEdits", **{name: fields.Integer(required=True) for name in ("trials", "criteria", "passed_over")}
)
_UPLOAD = {"type": "object", "properties": {"file": {"type": "string", "format": "binary"}}, "required": ["file"]}


@blueprint.get(f"/trials/<{_NUMBER}:trial>")
@blueprint.response(200, TrialSchema)
def get_trial(job_id: str, trial: int) -> Json:
    """A trial's criteria with their corrections. Trials and criteria are numbered from 1."""
    return _trial(load_review(succeeded_job(job_id, "annotate").id, trial - 1))


@blueprint.post(f"/trials/<{_NUMBER}:trial>/criteria/<{_NUMBER}:criterion>")
@blueprint.arguments(_schema("CriterionChange", **fields_of(CriterionChange)))
@blueprint.response(200, TrialSchema)
def correct_criterion(body: Json, job_id: str, trial: int, criterion: int) -> Json:
    """Correct, accept, split or join a criterion."""
    job, change = succeeded_job(job_id, "annotate"), parse_options(body, CriterionChange)
    review = load_review(job.id, trial - 1)
    choices = EditorChoices(job.id, trial - 1, review.original)
    edit = _edit(change, review, criterion - 1, choices)
    preview = review.revised(edit)
    if change.preview:
        return _trial(preview)
    for entity in _remembered(change, review, preview):
        choices.remember(entity)
    return _trial(save_edits(job.id, trial - 1, [edit]))


@blueprint.get("/corrections")
@blueprint.arguments(PagingSchema, location="query", as_kwargs=True)
@blueprint.response(200, page_schema(EventSchema))
def list_corrections(job_id: str, limit: int, offset: int) -> Json:
    """Who accepted or corrected what, newest first."""
    paging = Paging(limit, offset)
    return page_view(corrections.history(database(), succeeded_job(job_id, "annotate").id, paging), paging, _event)


@blueprint.post("/corrections")
@blueprint.doc(requestBody={"required": True, "content": {"multipart/form-data": {"schema": _UPLOAD}}})
@blueprint.response(200, ImportSchema)
def take_edits(job_id: str) -> Json:
    """Make corrections of what was changed in the job's brat export."""
    return import_edits(succeeded_job(job_id, "annotate"), request.files.get("file"))


@blueprint.post(f"/corrections/<{_NUMBER}:number>/undo")
@blueprint.response(200, EventSchema)
def undo_correction(job_id: str, number: int) -> Json:
    """Take back one entry of the history. 409 if its criterion has been changed again since."""
    return _event(reviews.undo(succeeded_job(job_id, "annotate").id, number))


def _edit(change: CriterionChange, review: Review, index: int, choices: EditorChoices) -> Edit:
    if change.join and change.split is not None:
        raise InputError("Split a criterion or join it, but not both at once.")
    known = {entity.id: entity for entity in review.document.entities}

    def entity(own: EntityChange) -> EntityCorrection:
        concepts = (concept for name in own.concepts or () for concept in choices.concepts(name, known.get(own.id)))
        return EntityCorrection(
            id=own.id,
            spans=tuple((start, end) for start, end in own.spans),
            type=None if own.type is None else choices.entity_type(own.type),
            role=own.role,
            concepts=None if own.concepts is None else tuple(concepts),
            removed=own.removed,
        )

    return Edit(
        criterion=index,
        entities=tuple(map(entity, change.entities)),
        categories=choices.categories(change.categories) if change.categories else None,
        **{name: getattr(change, name) for name in ("revision", "reset", "form", "accept", "split", "join")},
    )


def _remembered(change: CriterionChange, before: Review, after: Review) -> Iterator[Entity]:
    offered = {(e.id, c.id) for e in before.document.entities for c in e.concepts if c.match == "suggested"}
    for own in change.entities:
        suggested = any((own.id, name) in offered for name in own.concepts or ())
        if own.remember or (suggested and own.remember is None):
            yield from (e for e in after.document.entities if (e.id == own.id if own.id else e.spans == own.spans))


def _trial(review: Review) -> Json:
    document, rules = review.document, Rules(review.document)
    criteria: list[Json] = []
    for index, criterion in enumerate(document.criteria):
        own = review.correction(index)
        criteria.append(
            {
                name: getattr(criterion, name)
                for name in ("start", "end", "text", "section", "form", "confidence", "reader")
            }
            | {"number": index + 1, "rule": str(rules.of(criterion)), "revision": review.revision(index)}
            | {"categories": [category.id for category in criterion.categories], "entities": []}
            | {"accepted": own.accepted, "corrected": own.changed}
            | {"author": own.author or None, "changed_at": timestamp(own.at) if own.at else None}
        )
    for entity in document.entities:
        if entity.criterion is not None:
            criteria[entity.criterion]["entities"].append(asdict(entity))
    return {"id": document.id, "criteria": criteria}


def _event(event: corrections.HistoryEntry) -> Json:
    return asdict(event) | {"trial": event.trial + 1, "made_at": timestamp(event.made_at)}
