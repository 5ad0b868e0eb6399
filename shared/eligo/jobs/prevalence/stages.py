"""Annotate whatever is not annotated yet, then count categories or things."""

import msgspec

from eligo.categories.prevalence import measure_prevalence
from eligo.comparing.concepts import Stances
from eligo.jobs.annotating import annotate
from eligo.jobs.contract import Context, Outcome, Payload
from eligo.jobs.counting import Counted, keep_profiles, kept_profiles, plan_sources
from eligo.jobs.prevalence.options import PrevalenceOptions

__all__ = ["annotate", "count", "count_concepts", "keep_profiles", "start"]


def start(context: Context, options: PrevalenceOptions, payload: Payload) -> Outcome:
    stages = ("keep_profiles", "count_concepts") if options.concepts else ("count",)
    return plan_sources(context, options, ["input"], *stages)


def count(context: Context, options: PrevalenceOptions, payload: Payload) -> Outcome:
    documents = Counted(context, payload)
    found = measure_prevalence(documents, all_labels=options.labels == "all")
    return Outcome(output=msgspec.json.encode(found) + b"\n", summary=documents.summary)


def count_concepts(context: Context, options: PrevalenceOptions, payload: Payload) -> Outcome:
    return Outcome(output=msgspec.json.encode(Stances(kept_profiles(context)).prevalence()) + b"\n")
