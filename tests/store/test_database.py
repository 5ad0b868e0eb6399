import json
import os
import subprocess
from contextlib import closing

import pytest
from alembic import command, config
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from eligo.core.errors import EligoError
from eligo.core.settings import Settings
from eligo.store.access import OPERATOR
from eligo.store.database import REVISION, Database, open_database
from eligo.store.jobs import get_job
from eligo.store.tables import is_described, metadata
from tests.running import ELIGO


def test_migrations_make_the_tables_that_the_code_describes(database):
    with database.read() as sql:
        migrated = MigrationContext.configure(sql, opts={"include_name": is_described})
        assert (migrated.get_current_revision(), compare_metadata(migrated, metadata)) == (REVISION, [])


def test_processes_that_start_together_all_find_the_tables(settings):
    environment = os.environ | {"ELIGO_DATABASE_URL": settings.database_url}
    started = [subprocess.Popen([*ELIGO, "migrate"], env=environment) for _ in range(3)]
    assert [process.wait() for process in started] == [0, 0, 0]


def test_a_database_from_a_later_release_is_refused(database):
    with database.write() as sql:
        sql.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(EligoError, match="A later Eligo wrote this database"):
        database.migrate()


@pytest.mark.parametrize("url", ["nonsense", "mysql://host/eligo", "sqlite://"])
def test_a_wrong_url_names_its_setting(url):
    with pytest.raises(EligoError, match="ELIGO_DATABASE_URL"):
        open_database(Settings(database_url=url))


def test_earlier_jobs_are_named_after_their_input(settings):
    with closing(Database(settings)) as database:
        alembic = config.Config()
        alembic.set_main_option("script_location", "eligo.store:migrations")
        with database.write() as sql:
            alembic.attributes["connection"] = sql
            command.upgrade(alembic, "0006")
            common = {"owner": "ann", "kind": "annotate", "state": "succeeded", "queue": "bulk", "request_digest": ""}
            common |= {"options": "{}", "resources": "{}", "summary": "{}", "done": 0, "total": 0, "started_at": 1}
            for number, (files, job) in enumerate((([["a.csv", ""], ["b.csv", ""]], None), ([], "0"))):
                sources = json.dumps({"input": {"files": files, "job": job, "nct_ids": []}})
                row = common | {"id": str(number), "sources": sources, "created_at": number, "finished_at": 8}
                sql.execute(text(f"INSERT INTO jobs ({', '.join(row)}) VALUES (:{', :'.join(row)})"), row)
        database.migrate()
        found = [get_job(database, OPERATOR, job) for job in "01"]
    assert [(job.title, job.seconds) for job in found] == [("a.csv and 1 more", 7)] * 2
