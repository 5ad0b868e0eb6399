"""Which tests are slow, told from the tests themselves. They run first, and `--quick` leaves them out.

A file is slow if it starts processes, runs whole commands or loads one of the largest libraries. A test is slow if its
file is, if it needs a server, a command or an encoder to train, or if it is marked `slow`.
"""

import re
from collections import Counter
from functools import cache

import hypothesis
import pytest

SLOW_IMPORT = re.compile(
    r"^(?:import|from) (?:subprocess|tests\.running|tests\.service|eligo\.cli\.main|playwright|schemathesis|torch)\b"
    r"|importorskip\(.(?:torch|transformers)",
    re.MULTILINE,
)
# A file that names one of these can take a minute, however few its tests.
SLOWEST = re.compile(r"\b(?:Deployment|Chaos|playwright|torch)\b")
SLOW_FIXTURES = {"service", "postgres", "make_encoder", "eligo"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Leave out the slow tests, as tests/tiers.py tells them.")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: takes seconds, though it starts no process; `make check` leaves it out")
    if config.getoption("quick"):
        hypothesis.settings.register_profile("quick", hypothesis.settings.get_profile("seeded"), max_examples=20)
        hypothesis.settings.load_profile("quick")


def pytest_ignore_collect(collection_path, config):
    """Merely importing such a file can take seconds."""
    return (config.getoption("quick") and _names(SLOW_IMPORT, collection_path)) or None


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    slow = [item for item in items if _is_slow(item)]
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if not _is_slow(item)]
    # Short files come last, so that no process is left alone with a long one. Each file keeps its own order.
    count = Counter(item.path for item in slow)
    items.sort(key=lambda item: (not _names(SLOWEST, item.path), -count[item.path], item.path))


@cache
def _names(pattern, path):
    return path.match("test_*.py") and bool(pattern.search(path.read_text()))


def _is_slow(item):
    arguments = item.callspec.params.values() if hasattr(item, "callspec") else ()
    return (
        _names(SLOW_IMPORT, item.path)
        or item.get_closest_marker("slow") is not None
        or not SLOW_FIXTURES.isdisjoint(item.fixturenames)
        or any(isinstance(argument, str) and argument == "PostgreSQL" for argument in arguments)
    )
