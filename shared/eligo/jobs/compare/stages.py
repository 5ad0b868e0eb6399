"""Annotate whatever is not annotated yet, then compare."""

import msgspec

from eligo.comparing.drafts import compare, only_one
from eligo.comparing.profiles import profiles_of
from eligo.jobs.annotation_steps import annotate
from eligo.jobs.compare.options import CompareOptions
from eligo.jobs.contract import Context, Outcome, Payload
from eligo.jobs.counting_steps import Counted, plan_sources

__all__ = ["annotate", "count", "start"]


def start(context: Context, options: CompareOptions, payload: Payload) -> Outcome:
    only_one(context.documents())
    return plan_sources(context, options, ["input", "peers"], "count")


def count(context: Context, options: CompareOptions, payload: Payload) -> Outcome:
    draft, peers = next(iter(Counted(context, payload))), Counted(context, payload, "peers")
    found = compare(draft, profiles_of(peers), common=options.common)
    return Outcome(output=msgspec.json.encode(found) + b"\n", summary=peers.summary)
