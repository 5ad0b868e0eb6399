"""What release 3dc59e6 stored and answered, as tools/record_release kept it."""

import json
import zipfile
from pathlib import Path

import pytest

from eligo.core.settings import Settings
from tools.record_release.site import Site


@pytest.fixture(scope="session")
def release():
    return Path(__file__).parent / "3dc59e6"


@pytest.fixture
def database_kind():
    return "SQLite"


@pytest.fixture
def recorded(release, database_kind, request, monkeypatch):
    """The release's keys and answers. The settings now name the database that it left."""
    with zipfile.ZipFile(release / "stored.zip") as stored:
        if database_kind == "SQLite":
            stored.extract("eligo.db", Settings.from_environment().data)
        else:
            psycopg, url = pytest.importorskip("psycopg"), request.getfixturevalue("postgres_url")
            with psycopg.connect(url) as connection:
                connection.execute(stored.read("eligo.sql"))
            monkeypatch.setenv("ELIGO_DATABASE_URL", url)
        return json.loads(stored.read(f"{database_kind}.json"))


@pytest.fixture
def site(recorded):
    """Today's code over that database, as the key that made its jobs."""
    with Site(Settings.from_environment()) as site:
        site.use_key(recorded["keys"]["research"])
        yield site
