"""Annotate each version that is not annotated yet, pair the trials, then compare the pairs in parallel."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import msgspec

from eligo.core.errors import InputError
from eligo.formats import jsonl
from eligo.jobs.annotation_outputs import STAGE
from eligo.jobs.annotation_steps import annotate, plan_annotation
from eligo.jobs.contract import Context, Outcome, Payload, Step
from eligo.jobs.diff.options import DiffOptions
from eligo.jobs.diff.results import Compared
from eligo.jobs.revising import revise
from eligo.review.amendments.carrying import as_reviewed, carried, count_carried
from eligo.review.amendments.differences import differences
from eligo.review.amendments.trials import Amendment, amendments
from eligo.review.reviewing import Review

__all__ = ["annotate", "annotate_old", "compare", "pair", "start"]

# A later job that names this one gets what `annotate` has left, which must not be both versions.
_STAGES = {"old": "annotate_old", "new": STAGE}
_TRIALS_IN_A_STEP = 50


def start(context: Context, options: DiffOptions, payload: Payload) -> Outcome:
    steps = [
        replace(step, stage=stage)
        for side, stage in _STAGES.items()
        if not _is_reviewable(context, side)
        for step in plan_annotation(context, context.documents(side), split=options.split, reuse=True)
    ]
    return Outcome(then=[steps, [Step("pair")]] if steps else [[Step("pair")]])


def annotate_old(context: Context, options: DiffOptions, payload: Payload) -> Outcome:
    outcome = annotate(context, options, payload)
    return replace(outcome, instead=[replace(step, stage=_STAGES["old"]) for step in outcome.instead])


def pair(context: Context, options: DiffOptions, payload: Payload) -> Outcome:
    pairs = amendments(_version(context, "old"), _version(context, "new"))
    steps = [Step("compare", {"chunk": context.save(msgspec.json.encode(c))}, weight=len(c)) for c in _chunks(pairs)]
    new = context.earlier("new") if _is_reviewable(context, "new") else None
    return Outcome(then=[steps], summary={"new_job": new.id} if new else {})


def compare(context: Context, options: DiffOptions, payload: Payload) -> Outcome:
    trials, documents = [], []
    for each in msgspec.json.decode(context.load(payload["chunk"]), type=list[Amendment]):
        old, new, reviews = each.old, each.new, 0
        if old and new and old.corrections and options.carry_reviews:
            new = carried(old, new)
            reviews = count_carried(old, new)
            if _is_reviewable(context, "new"):
                _carry_in_job(context, old, new, each.position)
        trials.append(replace(differences(old, new), number=each.position + 1 if new else None, reviews=reviews))
        documents += [new.document] if new else []
    compared = Compared(trials=tuple(trials), documents=context.save(b"".join(jsonl.write(documents))))
    changes = Counter(trial.change or "failed" for trial in trials)
    summary = {f"trials_{name}": changes[name] for name in ("same", "changed", "added", "removed", "failed")}
    return Outcome(output=msgspec.json.encode(compared), summary=summary | {"reviews": sum(t.reviews for t in trials)})


def _carry_in_job(context: Context, old: Review, new: Review, position: int) -> None:
    """Somebody may have gone on reviewing since the trials were paired."""
    with context.revising("new", position) as trial:
        revise(trial, new.original, lambda now, _: carried(old, now), "carried over")


def _is_reviewable(context: Context, side: str) -> bool:
    return (earlier := context.earlier(side)) is not None and earlier.kind == "annotate"


def _version(context: Context, side: str) -> Iterator[tuple[int, Review]]:
    """Each trial with its position."""
    if _is_reviewable(context, side):
        trials = context.reviews(side)
    else:
        lines = (line for chunk in context.outputs(_STAGES[side]) for line in chunk.splitlines())
        trials = enumerate(as_reviewed(jsonl.decode(line), f"the {side} version") for line in lines)
    if (first := next(trials, None)) is None:
        raise InputError(f"The {side} version holds no trial.")
    yield first
    yield from trials


def _chunks(pairs: Iterable[Amendment]) -> Iterator[list[Amendment]]:
    remaining = iter(pairs)
    while chunk := list(islice(remaining, _TRIALS_IN_A_STEP)):
        yield chunk
