"""Annotate whatever is not annotated yet, then count."""

import msgspec

from eligo.comparing.thresholds import LimitsByMeasure
from eligo.jobs.annotation_steps import annotate
from eligo.jobs.contract import Context, Outcome, Payload
from eligo.jobs.counting_steps import keep_profiles, plan_sources
from eligo.jobs.keeping import kept_profiles
from eligo.jobs.thresholds.options import ThresholdsOptions

__all__ = ["annotate", "count", "keep_profiles", "start"]


def start(context: Context, options: ThresholdsOptions, payload: Payload) -> Outcome:
    return plan_sources(context, options, ["input"], "keep_profiles", "count")


def count(context: Context, options: ThresholdsOptions, payload: Payload) -> Outcome:
    found = LimitsByMeasure(kept_profiles(context)).thresholds(options.measure, options.unit)
    return Outcome(output=msgspec.json.encode(found) + b"\n")
