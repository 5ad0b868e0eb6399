"""Keeping work alive: renewing leases, taking back those that ran out, and finding steps that the broker lost."""

import logging
from collections.abc import Callable, Collection
from contextlib import suppress

from sqlalchemy import ColumnElement, func, select, tuple_, update

from eligo.core.logs import logging_for
from eligo.store.claims import DIED, SILENT, Claim, ClaimLost, Loss, fail_step, give_up_step
from eligo.store.database import Database
from eligo.store.scheduling import LOCAL, Dispatch
from eligo.store.tables import Now, steps

log = logging.getLogger(__name__)

RESEND_SECONDS = 5.0


def renew(database: Database, attempts: Collection[tuple[int, int]]) -> set[tuple[int, int]]:
    """Each is a step and an attempt at it. Returns those that still stand.

    Locked steps are waited for one by one, since waiting with the others' locks in hand could deadlock.
    """
    renewed = _renewed(database, attempts, skip_locked=True) if attempts else set()
    for attempt in set(attempts) - renewed:
        renewed |= _renewed(database, [attempt], skip_locked=False)
    return renewed


def _renewed(database: Database, attempts: Collection[tuple[int, int]], *, skip_locked: bool) -> set[tuple[int, int]]:
    standing = select(steps.c.id).where(tuple_(steps.c.id, steps.c.attempt).in_(attempts), steps.c.state == "running")
    locked = update(steps).where(steps.c.id.in_(standing.with_for_update(key_share=True, skip_locked=skip_locked)))
    longer = locked.values(lease_until=Now() + database.settings.lease_seconds)
    with database.write() as sql:
        return {(step, attempt) for step, attempt in sql.execute(longer.returning(steps.c.id, steps.c.attempt))}


def reclaim_expired(database: Database) -> list[Dispatch]:
    expired = (steps.c.lease_until < Now()) & (steps.c.queue != LOCAL)
    return _reclaim(database, expired, SILENT)


def reclaim_attempt(database: Database, step_id: int, attempt: int, loss: Loss) -> list[Dispatch]:
    return _reclaim(database, (steps.c.id == step_id) & (steps.c.attempt == attempt), loss)


def reclaim_from(database: Database, worker: str) -> list[Dispatch]:
    return _reclaim(database, steps.c.worker == worker, DIED)


def fail_abandoned(database: Database, is_gone: Callable[[str], bool]) -> None:
    """End the local jobs whose command was killed: every process that ran one of their steps is gone."""
    running = select(steps.c.job, steps.c.id, steps.c.attempt, steps.c.worker).filter_by(queue=LOCAL, state="running")
    with database.read() as sql:
        rows = sql.execute(running).all()
    alive = {row.job for row in rows if not is_gone(row.worker)}
    for row in rows:
        if row.job not in alive:
            with suppress(ClaimLost):
                error = f"Its command was killed. `eligo jobs retry {row.job}` goes on with it."
                fail_step(database, Claim(row.job, row.id, row.attempt), error)


def _reclaim(database: Database, which: ColumnElement[bool], loss: Loss) -> list[Dispatch]:
    with database.read() as sql:
        rows = sql.execute(select(steps.c.job, steps.c.id, steps.c.attempt).where(steps.c.state == "running", which))
        claims = [Claim(*row) for row in rows]
    dispatches = []
    for claim in claims:
        with suppress(ClaimLost), logging_for(claim.job):
            dispatches += give_up_step(database, claim, loss)
            log.warning("Step %d was taken back: %s.", claim.step, loss.cause)
    return dispatches


def queues_with_old_steps(database: Database) -> list[str]:
    old = steps.c.state == "queued", steps.c.sent_at < Now() - RESEND_SECONDS, steps.c.queue != LOCAL
    with database.read() as sql:
        return list(sql.scalars(select(steps.c.queue).where(*old).distinct()))


def resend_lost(database: Database, queue: str, *, empty: bool) -> list[Dispatch]:
    """Steps whose message must be lost: the queue is empty, or a step sent well after them has been claimed.

    Age alone proves nothing, since a step may wait long behind others; resending by age floods the broker.
    """
    in_queue = steps.c.queue == queue
    overtaker = select(func.max(steps.c.sent_at)).where(in_queue, steps.c.claimed_at > Now() - 60)
    with database.write() as sql:
        if (moment := sql.scalar(select(Now()) if empty else overtaker)) is None:
            return []
        old = select(steps.c.id).where(in_queue, steps.c.state == "queued", steps.c.sent_at < moment - RESEND_SECONDS)
        lost = update(steps).where(steps.c.id.in_(old.with_for_update(skip_locked=True))).values(sent_at=Now())
        return [Dispatch(step_id, queue) for step_id in sorted(sql.scalars(lost.returning(steps.c.id)))]
