"""Annotate whatever is not annotated yet, then count categories or things."""

import msgspec

from eligo.categories.prevalence import categories_only, measure_prevalence
from eligo.comparing.concepts import Stances
from eligo.documents.document import Document
from eligo.jobs.annotation_steps import annotate
from eligo.jobs.contract import Context, Outcome, Payload
from eligo.jobs.counting_steps import Counted, keep_profiles, plan_sources
from eligo.jobs.keeping import keep, kept, kept_profiles
from eligo.jobs.prevalence.options import PrevalenceOptions

__all__ = ["annotate", "count", "count_concepts", "keep_categories", "keep_profiles", "start"]


def start(context: Context, options: PrevalenceOptions, payload: Payload) -> Outcome:
    stages = ("keep_profiles", "count_concepts") if options.concepts else ("keep_categories", "count")
    return plan_sources(context, options, ["input"], *stages)


def keep_categories(context: Context, options: PrevalenceOptions, payload: Payload) -> Outcome:
    documents = Counted(context, payload)
    return Outcome(output=keep(context, map(categories_only, documents)), summary=documents.summary)


def count(context: Context, options: PrevalenceOptions, payload: Payload) -> Outcome:
    planned_earlier = "annotated_here" in payload  # By a release that kept nothing.
    documents = Counted(context, payload) if planned_earlier else kept(context, "keep_categories", list[Document])
    found = measure_prevalence(documents, all_labels=options.labels == "all")
    return Outcome(output=msgspec.json.encode(found) + b"\n")


def count_concepts(context: Context, options: PrevalenceOptions, payload: Payload) -> Outcome:
    return Outcome(output=msgspec.json.encode(Stances(kept_profiles(context)).prevalence()) + b"\n")
