"""PostgreSQL as sites run it: behind PgBouncer in transaction mode, and in a schema of their choice."""

from contextlib import closing

import pytest
from sqlalchemy import text

from eligo.core.errors import EligoError
from eligo.core.settings import Settings
from eligo.jobs.request import parse_request
from eligo.store import search
from eligo.store.access import OPERATOR
from eligo.store.claims import claim_step, queued_steps
from eligo.store.database import open_database
from eligo.store.execution import run_step
from eligo.store.jobs import delete_job, get_job
from eligo.store.submission import submit
from tests.running import Process, eventually, free_port, listening, program

LIMITS = "SELECT current_setting('lock_timeout'), current_setting('idle_in_transaction_session_timeout')"


@pytest.fixture
def run_sql(postgres, postgres_url):
    return lambda statement: postgres.execute(statement, postgres_url.rpartition("/")[2])


@pytest.fixture
def pooled_url(postgres, postgres_url):
    """Every client's transactions take turns on one connection to the server, which is never reset."""
    port, folder = free_port(), postgres.folder
    (folder / "users.txt").write_text('"eligo" ""\n')
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\n* = host=127.0.0.1 port={postgres.port}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = trust\nauth_file = users.txt\npool_mode = transaction\ndefault_pool_size = 1\n"
    )
    pooler = Process([program("pgbouncer"), "pgbouncer.ini"], folder / "pgbouncer.log", **postgres.options)
    eventually(lambda: listening(port))
    yield postgres_url.replace(f":{postgres.port}/", f":{port}/")
    pooler.kill()


def opened(url):
    return closing(open_database(Settings(database_url=url)))


def schemas_with(run_sql, table):
    return sorted(schema for (schema,) in run_sql(f"SELECT schemaname FROM pg_tables WHERE tablename = '{table}'"))


def test_jobs_run_through_pgbouncer_and_leave_nothing_on_its_connection(pooled_url, run_sql):
    run_sql("CREATE SCHEMA site; ALTER ROLE eligo IN DATABASE " + pooled_url.split("/")[-1] + " SET search_path = site")
    request = parse_request("annotate", {"documents": [{"id": "a", "text": "Asthma"}]})
    with opened(pooled_url) as first, opened(pooled_url) as second:
        for database in (first, second) * 3:  # psycopg would prepare a statement that it has seen five times.
            job, _ = submit(database, OPERATOR, request)
            while waiting := queued_steps(database, job):
                run_step(database, claim_step(database, waiting[0], "test"))
            assert get_job(database, OPERATOR, job).state == "succeeded"
            assert search.count_facets(database, search.Query(job=job))["section"].total() == 1
            delete_job(database, OPERATOR, job)
        with first.write() as sql:
            assert sql.execute(text(LIMITS)).one() == ("15s", "10s")
        with closing(first.engine.raw_connection()) as other_client:
            assert other_client.cursor().execute(LIMITS).fetchone() == ("0", "0")
    assert schemas_with(run_sql, "jobs") == ["site"]


@pytest.mark.parametrize("way", ["URL", "PGOPTIONS"])
def test_the_tables_go_where_the_search_path_says_beside_another_program_s(postgres_url, run_sql, monkeypatch, way):
    run_sql("CREATE SCHEMA site; CREATE TABLE jobs (); CREATE TABLE alembic_version AS SELECT 'ff12' AS version_num")
    if way == "URL":
        postgres_url += "?options=-csearch_path%3Dsite,public"
    else:
        monkeypatch.setenv("PGOPTIONS", "-csearch_path=site,public")
    for _ in ("made", "found"):
        with opened(postgres_url):
            assert schemas_with(run_sql, "jobs") == ["public", "site"]
    assert run_sql("SELECT * FROM public.alembic_version") == [("ff12",)]


def test_a_ledger_is_kept_to_while_it_is_on_the_search_path_and_named_when_it_is_not(postgres_url, run_sql, caplog):
    run_sql("CREATE SCHEMA site")
    with opened(postgres_url), opened(f"{postgres_url}?options=-csearch_path%3Dsite,public"):
        assert schemas_with(run_sql, "jobs") == ["public"]
    with opened(f"{postgres_url}?options=-csearch_path%3Dsite"):
        assert "The one in public is not on the search_path" in caplog.text


def test_a_search_path_that_leads_nowhere_is_named(postgres_url):
    with pytest.raises(EligoError, match="search_path"):
        open_database(Settings(database_url=f"{postgres_url}?options=-csearch_path%3Dnowhere"))
