import os
import shutil
import sys

import hypothesis
import pytest

from eligo.core.settings import Settings
from tests.running import Deployment, Postgres

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[hypothesis.HealthCheck.too_slow]
)
hypothesis.settings.load_profile("seeded")

# The tests start hundreds of Pythons. Without bytecode each spends seconds compiling the same libraries again.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs everything, so a skip there means that something went untested."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped under CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def own_data_dir(tmp_path, monkeypatch):
    """No test sees the user's jobs, servers or settings. The cache is shared: its index takes a while to build."""
    for name in [name for name in os.environ if name.startswith("ELIGO_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("ELIGO_DATA_DIR", str(tmp_path / "eligo-data"))
    yield
    shutil.rmtree(tmp_path / "eligo-data", ignore_errors=True)  # Each ledger keeps megabytes in reserve.
    shutil.rmtree(Settings(data_dir=str(tmp_path / "eligo-data")).catalog_cache, ignore_errors=True)


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """A client of `eligo up`, shared by all tests. Its address is `service.url`."""
    with Deployment(tmp_path_factory.mktemp("service")) as deployment:
        up = deployment.up("--workers", 1)
        yield deployment.client
        up.stop()


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    yield server
    server.remove()


@pytest.fixture
def postgres_url(postgres):
    """An empty database."""
    url = postgres.new_database()
    yield url
    postgres.drop(url)


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def each_database(request, monkeypatch):
    """Runs a test twice, with the settings naming each kind of database in turn."""
    if request.param == "PostgreSQL":
        monkeypatch.setenv("ELIGO_DATABASE_URL", request.getfixturevalue("postgres_url"))
