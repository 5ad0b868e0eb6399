"""Read the input into chunks, then annotate the chunks in parallel."""

from eligo.jobs.annotate.options import AnnotateOptions
from eligo.jobs.annotation_steps import annotate, plan_annotation
from eligo.jobs.contract import Context, Outcome, Payload

__all__ = ["annotate", "start"]


def start(context: Context, options: AnnotateOptions, payload: Payload) -> Outcome:
    return Outcome(then=[plan_annotation(context, context.documents(), split=options.split, edits=options.edits)])
