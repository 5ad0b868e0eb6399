"""Annotate what is not annotated yet, then build each chunk's cohorts in parallel."""

from collections.abc import Iterator
from dataclasses import fields

import msgspec

from eligo.cohort.account import CohortReport
from eligo.cohort.building import CohortBuilder
from eligo.cohort.choices import CohortChoices
from eligo.cohort.overrides import Override, check_trials, read_overrides
from eligo.cohort.sql import require_extra
from eligo.documents.document import Document
from eligo.formats import jsonl
from eligo.jobs.annotation_outputs import STAGE
from eligo.jobs.annotation_steps import annotate, concept_overrides, plan_annotation
from eligo.jobs.cohort.options import CohortOptions
from eligo.jobs.contract import Context, Outcome, Payload, Step
from eligo.lexicon.omop.linking import Linker, load_linker
from eligo.lexicon.omop.overrides import accepted_on

__all__ = ["annotate", "build", "plan", "start"]


def start(context: Context, options: CohortOptions, payload: Payload) -> Outcome:
    require_extra()
    CohortBuilder(_linker(context), options)  # A wrong vocabulary or index concept fails before any annotating.
    overrides, ids = _overrides(context), set()

    def documents() -> Iterator[Document]:
        for document in context.documents():
            ids.add(document.id.casefold())
            yield document

    steps = plan_annotation(context, documents(), split=options.split, reuse=True)
    check_trials(overrides, ids)
    return Outcome(then=[steps, [Step("plan")]])


def plan(context: Context, options: CohortOptions, payload: Payload) -> Outcome:
    return Outcome(then=[[Step("build", {"chunk": context.save(chunk)}) for chunk in context.outputs(STAGE)]])


def build(context: Context, options: CohortOptions, payload: Payload) -> Outcome:
    linker, overrides = _linker(context), _overrides(context)
    choices = CohortChoices(**{field.name: getattr(options, field.name) for field in fields(CohortChoices)})
    builder = CohortBuilder(linker, choices)
    cohorts = [
        cohort
        for document in map(jsonl.decode, context.load(payload["chunk"]).splitlines())
        for cohort in builder.build(
            document, [o for o in overrides if o.trial.casefold() in ("", document.id.casefold())]
        )
    ]
    refused = sum(cohort.refusal is not None for cohort in cohorts)
    report = CohortReport(vocabulary=linker.version, choices=choices, cohorts=tuple(cohorts))
    return Outcome(output=msgspec.json.encode(report), summary={"cohorts": len(cohorts) - refused, "refused": refused})


def _linker(context: Context) -> Linker:
    vocabulary = context.resource("vocabulary")
    assert vocabulary
    return load_linker(context.path(vocabulary.artifact), concept_overrides(context), accepted_on(vocabulary.card))


def _overrides(context: Context) -> list[Override]:
    if not context.has("overrides"):
        return []
    with context.files("overrides") as uploads:
        return [override for name, path in uploads for override in read_overrides(path, name)]
