"""Running one claimed step, in a worker or under the command line."""

import logging
import tempfile
from pathlib import Path

import msgspec
from sqlalchemy import bindparam, select
from sqlalchemy.exc import SQLAlchemyError

from eligo.core.errors import EligoError
from eligo.core.logs import failure_site, logging_for
from eligo.jobs.registry import kind_named, stage_of
from eligo.store.claims import Claim, ClaimLost, Loss, fail_step, finish_step, give_up_step
from eligo.store.context import SourceError, StepContext
from eligo.store.database import Database
from eligo.store.scheduling import Dispatch
from eligo.store.tables import jobs, steps

log = logging.getLogger(__name__)

_STEP_WITH_JOB = (
    select(*steps.c["stage", "payload", "deaths", "checkpoint"])
    .add_columns(*jobs.c["kind", "owner", "options", "sources", "resources"])
    .where(steps.c.id == bindparam("step"), jobs.c.id == steps.c.job)
)


def run_step(database: Database, claim: Claim) -> list[Dispatch]:
    """Run the step and record how it went. Raises only if the database cannot even take that."""
    with logging_for(claim.job):
        try:
            return _run_or_give_up(database, claim)
        except ClaimLost:
            log.info("Step %d was dropped: its job stopped, or another worker has it.", claim.step)
            return []


def _run_or_give_up(database: Database, claim: Claim) -> list[Dispatch]:
    try:
        with tempfile.TemporaryDirectory(prefix="eligo-step-") as scratch:
            return _run(database, claim, Path(scratch))
    except EligoError as error:
        fail_step(database, claim, str(error), error.fault if isinstance(error, SourceError) else None)
        return []
    except Exception as error:
        log.error("Step %d raised %s", claim.step, failure_site(error))
        cause = getattr(error, "orig", error) if isinstance(error, SQLAlchemyError) else error
        return give_up_step(database, claim, Loss(f"{type(cause).__name__}: {cause}"))


def _run(database: Database, claim: Claim, scratch: Path) -> list[Dispatch]:
    with database.read() as sql:
        step = sql.execute(_STEP_WITH_JOB, {"step": claim.step}).first()
    if step is None:
        raise ClaimLost
    context = StepContext(database, claim, step, scratch)
    options: object = msgspec.convert(step.options, kind_named(step.kind).options)
    outcome = stage_of(step.kind, step.stage)(context, options, step.payload)
    output = None if outcome.output is None else context.save(outcome.output)
    dispatches = finish_step(database, claim, outcome, output, context.published)
    log.info("Step %d (%s) is done.", claim.step, step.stage)
    return dispatches
