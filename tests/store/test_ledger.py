import io
import random
import sys
import traceback
from dataclasses import replace

import pytest
from sqlalchemy import func, select, update

from eligo.jobs.contract import Outcome, Step
from eligo.jobs.request import parse_request
from eligo.store import artifacts, leases
from eligo.store.access import OPERATOR
from eligo.store.claims import ClaimLost, claim_step, finish_step
from eligo.store.datasets import add_dataset, list_datasets
from eligo.store.jobs import cancel_job, get_job, list_jobs
from eligo.store.paging import Paging
from eligo.store.retention import delete_expired
from eligo.store.scheduling import SMALLEST_WINDOW
from eligo.store.submission import submit
from eligo.store.tables import datasets, jobs, steps


def new_job(database):
    request = parse_request("annotate", {"documents": [{"id": "a", "text": "Asthma"}]})
    job, [start] = submit(database, OPERATOR, request)
    return job, start.step


def finish(database, step, outcome=None):
    dispatches = finish_step(database, claim_step(database, step, "worker"), outcome or Outcome(), None, [])
    return [dispatch.step for dispatch in dispatches]


def age(database, column, seconds, *where):
    with database.write() as sql:
        sql.execute(update(column.table).where(*where).values({column: column - seconds}))


def test_a_message_that_comes_twice_is_claimed_once(database):
    _, step = new_job(database)
    assert claim_step(database, step, "first")
    assert claim_step(database, step, "second") is None


def test_a_worker_whose_lease_ran_out_cannot_commit(database):
    job, step = new_job(database)
    slow = claim_step(database, step, "slow")
    assert leases.reclaim_expired(database) == []
    age(database, steps.c.lease_until, 16)
    assert [dispatch.step for dispatch in leases.reclaim_expired(database)] == [step]
    quick = claim_step(database, step, "quick")
    assert not leases.renew(database, [(step, slow.attempt)])
    with pytest.raises(ClaimLost):
        finish_step(database, slow, Outcome(summary={"runs": 1}), None, [])
    finish_step(database, quick, Outcome(summary={"runs": 1}), None, [])
    assert get_job(database, OPERATOR, job).summary == {"runs": 1}


def test_leases_are_renewed_together_and_only_those_that_stand(database):
    claims = [claim_step(database, new_job(database)[1], "worker") for _ in range(4)]
    first, second, cancelled, forgotten = ((claim.step, claim.attempt) for claim in claims)
    cancel_job(database, OPERATOR, claims[2].job)
    age(database, steps.c.lease_until, 16)
    assert leases.renew(database, [first, second, cancelled]) == {first, second}
    assert [dispatch.step for dispatch in leases.reclaim_expired(database)] == [forgotten[0]]


def test_a_window_of_steps_is_queued_and_a_phase_waits_for_the_one_before(database):
    job, start = new_job(database)
    queued = finish(database, start, Outcome(then=[[Step("fold", weight=2)] * 10, [Step("merge", weight=1)]]))
    assert len(queued) == SMALLEST_WINDOW
    released = []
    while queued:
        released.append(len(more := finish(database, queued.pop(0))))
        queued += more
    assert released == [1, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0]
    ended = get_job(database, OPERATOR, job)
    assert (ended.state, ended.done, ended.total) == ("succeeded", 21, 21)


def test_a_step_is_sent_again_only_when_its_message_must_be_lost(database):
    (_, first), (_, second) = new_job(database), new_job(database)
    assert leases.resend_lost(database, "interactive", empty=True) == []
    age(database, steps.c.sent_at, 100, steps.c.id == first)
    assert leases.resend_lost(database, "interactive", empty=False) == []
    claim_step(database, second, "worker")
    assert [dispatch.step for dispatch in leases.resend_lost(database, "interactive", empty=False)] == [first]
    age(database, steps.c.sent_at, 6)
    assert [dispatch.step for dispatch in leases.resend_lost(database, "interactive", empty=True)] == [first]


@pytest.mark.parametrize("size", [0, 1, artifacts.CHUNK_BYTES, 2 * artifacts.CHUNK_BYTES + 1])
@pytest.mark.parametrize("repeats", [1, 4096])
def test_a_file_comes_back_as_it_went_in(database, size, repeats):
    content = (random.Random(size).randbytes(size // repeats + 1) * repeats)[:size]
    dataset = add_dataset(database, OPERATOR, "file", io.BytesIO(content))
    assert (dataset.size, artifacts.load(database, dataset.artifact)) == (size, content)


def test_cancelling_fails_a_chain_that_is_longer_than_the_stack_is_deep(database):
    chain = [new_job(database)[0]]
    for _ in range(120):
        chain.append(submit(database, OPERATOR, parse_request("annotate", {"job": chain[-1]}))[0])
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(len(traceback.extract_stack()) + 120)
    try:
        cancel_job(database, OPERATOR, chain[0])
    finally:
        sys.setrecursionlimit(usual)
    assert list_jobs(database, OPERATOR, Paging(), state="failed").total == 120
    assert get_job(database, OPERATOR, chain[-1]).error == f"Its input, job {chain[-2]}, ended as failed."


def test_any_text_can_be_given_to_any_query(database):
    with database.read() as sql:
        assert sql.scalar(select(func.lower("A\0\ud800"))) == "a\ufffd?"


def test_retention_deletes_only_what_is_old_and_finished(database):
    (old, _), (recent, _), (unfinished, _) = (new_job(database) for _ in range(3))
    add_dataset(database, OPERATOR, "old", io.BytesIO(b"old"))
    cancel_job(database, OPERATOR, old)
    for column in (jobs.c.created_at, jobs.c.finished_at, datasets.c.created_at):
        age(database, column, 31 * 86_400)
    cancel_job(database, OPERATOR, recent)
    add_dataset(database, OPERATOR, "new", io.BytesIO(b"new"))
    assert delete_expired(database) == 0
    database.settings = replace(database.settings, retention_days=30)
    assert delete_expired(database) == 2
    assert {job.id for job in list_jobs(database, OPERATOR, Paging()).items} == {recent, unfinished}
    assert [dataset.name for dataset in list_datasets(database, OPERATOR, Paging()).items] == ["new"]
