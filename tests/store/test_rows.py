"""A step writes its criteria's rows before it locks its job, and they are stored once or not at all."""

import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest
from sqlalchemy import select, update

from eligo.core.settings import Settings
from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.jobs.contract import Outcome, Step
from eligo.jobs.request import parse_request
from eligo.store import claims, leases
from eligo.store.access import OPERATOR
from eligo.store.bulk import insert_all
from eligo.store.claims import DIED, ClaimLost, claim_step, finish_step, save_file
from eligo.store.database import open_database
from eligo.store.jobs import cancel_job, delete_job, get_job, retry_job
from eligo.store.scheduling import lock_job
from eligo.store.submission import submit
from eligo.store.tables import criteria, jobs, profiles, steps
from tests.running import eventually

REQUEST = parse_request("annotate", {"documents": [{"id": "a", "text": "Asthma"}]})


def two_claims(database):
    job, [start] = submit(database, OPERATOR, REQUEST, key="once")
    planned = Outcome(then=[[Step("annotate", weight=1)] * 2])
    queued = finish_step(database, claim_step(database, start.step, "worker"), planned, None, [])
    return job, *(claim_step(database, dispatch.step, "worker") for dispatch in queued)


def finish(database, claim, position, text):
    document = Document(id=text, text=text, status="ok", criteria=(Criterion(start=0, end=len(text), text=text),))
    finish_step(database, claim, Outcome(searchable={position: document}), "output", [])


def stored(database):
    with database.read() as sql:
        return sql.scalars(select(criteria.c.text).order_by(criteria.c.trial)).all()


@pytest.fixture
def shared(postgres_url):
    """SQLite has one writer at a time, so nothing can happen there while rows are written."""
    with closing(open_database(Settings(database_url=postgres_url))) as database:
        yield database


@pytest.fixture
def meanwhile(monkeypatch):
    """Have something happen when the next step has written its rows, and not committed them."""
    write_rows = claims.write_rows

    def arrange(action):
        def write_and_act(sql, rows):
            monkeypatch.setattr(claims, "write_rows", write_rows)
            write_rows(sql, rows)
            action()

        monkeypatch.setattr(claims, "write_rows", write_and_act)

    return arrange


def test_a_late_attempt_stores_nothing(database):
    _, slow, _ = two_claims(database)
    leases.reclaim_attempt(database, slow.step, slow.attempt, DIED)
    finish(database, claim_step(database, slow.step, "quick"), 0, "quick")
    with pytest.raises(ClaimLost):
        save_file(database, slow, io.BytesIO(b"slow"))
    with pytest.raises(ClaimLost):
        finish(database, slow, 0, "slow")
    assert stored(database) == ["quick"]


def test_a_step_finishes_while_another_writes_its_rows(shared, meanwhile):
    job, first, second = two_claims(shared)
    meanwhile(lambda: finish(shared, second, 1, "second"))
    finish(shared, first, 0, "first")
    assert (get_job(shared, OPERATOR, job).state, stored(shared)) == ("succeeded", ["first", "second"])


def test_a_running_job_s_step_is_claimed_while_the_job_is_locked(shared):
    job, first, _ = two_claims(shared)
    leases.reclaim_attempt(shared, first.step, first.attempt, DIED)
    with shared.write() as sql:
        lock_job(sql, job)
        assert claim_step(shared, first.step, "worker") == replace(first, attempt=2)


def test_a_locked_step_keeps_its_lease_and_holds_up_no_other_s(shared):
    _, *both = two_claims(shared)
    attempts = [(claim.step, claim.attempt) for claim in both]

    def lease(claim):
        with shared.read() as sql:
            return sql.scalar(select(steps.c.lease_until).filter_by(id=claim.step))

    before = [lease(claim) for claim in both]
    with ThreadPoolExecutor(1) as pool:
        with shared.write() as sql:
            sql.execute(select(steps).filter_by(id=both[0].step).with_for_update(read=True))
            renewing = pool.submit(leases.renew, shared, attempts)
            eventually(lambda: lease(both[1]) > before[1], seconds=5)
        assert renewing.result() == set(attempts)
    assert lease(both[0]) > before[0]


def test_rows_come_back_as_they_went_in(database):
    job, _ = submit(database, OPERATOR, REQUEST)
    odd = "\"' \\u0000 \\ %s :rows \t\n\x1f ≥ 😀"
    place = {"job": job, "trial": 0}
    row = place | dict.fromkeys(("section", "category", "entity_type", "concept", "rule"), odd)
    row |= {"criterion": 0, "text": "a\0b\ud800", "confidence": 0.1 + 0.2, "held": True}
    profile = place | {"version": 1, "measured": b"", "content": bytes(range(256))}
    with database.write() as sql:
        insert_all(sql, criteria, [row])
        insert_all(sql, profiles, [profile])
        assert sql.execute(select(criteria)).mappings().one() == row | {"text": "a\ufffdb?", "accepted": False}
        assert sql.execute(select(profiles)).mappings().one() == profile


def test_rows_written_during_a_cancel_go_again_and_a_retry_stores_them_once(shared, meanwhile):
    job, first, _ = two_claims(shared)
    meanwhile(lambda: cancel_job(shared, OPERATOR, job))
    with pytest.raises(ClaimLost):
        finish(shared, first, 0, "cancelled")
    assert stored(shared) == []
    for position, dispatch in enumerate(retry_job(shared, OPERATOR, job)):
        finish(shared, claim_step(shared, dispatch.step, "worker"), position, "retried")
    assert stored(shared) == ["retried"] * 2


def test_a_job_can_be_deleted_while_rows_are_written(shared, meanwhile):
    job, first, _ = two_claims(shared)

    def state():
        with shared.read() as sql:
            return sql.scalar(select(jobs.c.state))

    with ThreadPoolExecutor(1) as pool:
        deleting = []

        def delete():
            deleting.append(pool.submit(delete_job, shared, OPERATOR, job))
            eventually(lambda: state() == "deleted", seconds=5)

        meanwhile(delete)
        with pytest.raises(ClaimLost):
            finish(shared, first, 0, "deleted")
        deleting[0].result()
    assert (state(), stored(shared)) == (None, [])


def test_the_key_of_a_job_that_is_deleted_but_not_yet_swept_is_free(database):
    job, _ = submit(database, OPERATOR, REQUEST, key="once")
    with database.write() as sql:
        sql.execute(update(jobs).values(state="deleted"))
    assert submit(database, OPERATOR, REQUEST, key="once")[0] != job


@pytest.mark.parametrize(("fleeting", "expected"), [(False, [0]), (True, [])])
def test_a_job_that_no_page_will_show_stores_no_profiles(database, fleeting, expected):
    _, first, _ = two_claims(database)
    finish(database, replace(first, fleeting=fleeting), 0, "Asthma")
    with database.read() as sql:
        assert (sql.scalars(select(profiles.c.trial)).all(), stored(database)) == (expected, ["Asthma"])
