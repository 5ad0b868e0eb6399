import os
import subprocess

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from eligo.core.errors import EligoError
from eligo.core.settings import Settings
from eligo.store.database import REVISION, open_database
from eligo.store.tables import metadata
from tests.running import ELIGO


def is_described(name, *_):
    """Each database has a full-text index of its own kind."""
    return not (name or "").startswith("criterion_words_index")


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
