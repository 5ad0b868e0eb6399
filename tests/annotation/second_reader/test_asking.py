"""Asking a server, and all that can go wrong with that."""

import time
from contextlib import closing
from dataclasses import replace

import pytest

from eligo.annotation.second_reader.reader import SecondReader
from eligo.api import annotate
from eligo.core.errors import InputError
from eligo.core.settings import Settings
from eligo.jobs.request import parse_request
from eligo.meaning.forms.types import TRUE
from eligo.meaning.reading.settling import Settled
from eligo.store.access import OPERATOR
from eligo.store.claims import claim_step, queued_steps
from eligo.store.database import open_database
from eligo.store.execution import run_step
from eligo.store.results import StoredResult
from eligo.store.submission import submit
from tests.meaning.stated import passage_of

FORMS = {"Gout": 'not has("Gout")', "Acne": 'not has("Acne")', "Asthma": 'not has("eczema")'}


@pytest.fixture
def settings(server, tmp_path):
    server.forms = dict(FORMS)
    own = {"second_reader_model": "site", "second_reader_key": "secret", "second_reader_requests": 1}
    return Settings(cache_dir=str(tmp_path / "cache"), second_reader_url=server.url, **own)


def ask(reader, *texts, confidence=0.3):
    """Each passage's reader, or else its trouble."""
    passages = [passage_of(text, "exclusion") for text in texts]
    opinions = reader.opinions(passages, [Settled([TRUE], [confidence])] * len(texts), {})
    return [opinion.trouble or opinion.readers[0] for opinion in opinions.values()]


def test_only_criteria_below_the_confidence_are_sent(server, settings):
    assert ask(SecondReader(settings), "Gout", confidence=0.8) == server.requests == []
    assert ask(SecondReader(settings), "Gout", confidence=0.79) == ["model"]
    ((path, headers, body),) = server.requests
    assert (path, headers["Authorization"]) == ("/v1/chat/completions", "Bearer secret")
    assert (body["model"], body["temperature"], body["messages"][-1]["content"]) == ("site", 0, "Exclusion:\n- Gout")
    assert "secret" not in repr(settings)


def test_a_criterion_is_asked_once_of_each_model(server, settings):
    first = ask(SecondReader(settings), "Gout", "Asthma")
    server.forms = {"Gout": "nonsense", "Asthma": 'not has("Asthma")'}
    assert (ask(SecondReader(settings), "Gout", "Asthma"), len(server.requests)) == (first, 2)
    assert ask(SecondReader(replace(settings, second_reader_model="other")), "Gout", "Asthma") == first[::-1]


def test_answers_last_no_longer_than_jobs(server, settings):
    ask(SecondReader(settings), "Gout")
    ask(SecondReader(replace(settings, retention_days=1e-12)), "Gout")
    assert len(server.requests) == 2


def test_a_damaged_or_unwritable_cache_only_costs_requests(server, settings):
    ask(SecondReader(settings), "Gout")
    (file,) = (settings.cache / "second-reader").iterdir()
    file.write_bytes(b"x" * 4096)
    assert [ask(SecondReader(settings), "Gout") for _ in range(2)] == [["model"]] * 2
    assert len(server.requests) == 2
    assert ask(SecondReader(replace(settings, cache_dir=str(file))), "Gout") == ["model"]


def trickle(handler):
    handler.reply(200)
    for _ in range(100):
        handler.wfile.write(b" ")
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("fault", "trouble"),
    [
        (lambda handler: handler.reply(503), "answered 503"),
        (lambda handler: handler.reply(401), "answered 401"),
        (lambda handler: handler.reply(307, Location=f"{handler.server.url}/elsewhere"), "answered 307"),
        (lambda handler: handler.reply(200, b"<html>"), "does not answer as"),
        (lambda handler: handler.reply(200, b'{"choices": []}'), "does not answer as"),
        (lambda handler: handler.complete("x" * 2**21), "does not answer as"),
        (lambda handler: None, "cannot be reached"),
        (lambda handler: time.sleep(1), "took too long"),
        (trickle, "took too long"),
    ],
)
def test_in_an_outage_the_server_is_left_alone_and_nothing_is_cached(server, settings, fault, trouble):
    server.faults = [fault] * 3
    reader = SecondReader(replace(settings, second_reader_seconds=0.3 if "long" in trouble else 60))
    troubles = ask(reader, "Gout") + ask(reader, "Acne")
    assert [own.startswith(f"its server {trouble}") for own in troubles] == [True, True]
    assert [body["messages"][-1]["content"] for *_, body in server.requests if "Acne" in str(body)] == []
    server.faults = []
    assert ask(SecondReader(settings), "Gout") == ["model"]


def test_the_server_is_asked_again_after_the_pause(server, settings, monkeypatch):
    monkeypatch.setattr("eligo.annotation.second_reader.server._PAUSE_SECONDS", 0)
    server.faults = [lambda handler: handler.reply(404)]
    assert ask(SecondReader(settings), "Gout", "Acne") == ["its server answered 404", "model"]


def test_a_busy_server_is_tried_again(server, settings):
    server.faults = [lambda handler: handler.reply(429), lambda handler: handler.reply(500)]
    assert ask(SecondReader(settings), "Gout") == ["model"]


@pytest.mark.parametrize(
    "fault",
    [
        lambda handler: handler.reply(400),
        lambda handler: handler.complete(None),
        lambda handler: handler.complete(FORMS["Gout"], "length"),
    ],
)
def test_trouble_with_one_criterion_costs_no_other(server, settings, fault):
    server.faults = [fault]
    first, second = ask(SecondReader(settings), "Gout", "Acne")
    assert (first.startswith("its "), second) == (True, "model")


@pytest.mark.parametrize(
    "given",
    [{"URL": "http://127.0.0.1/v1"}, {"MODEL": "site"}, {"URL": "127.0.0.1/v1", "MODEL": "site"}, {"BELOW": "80"}],
)
def test_wrong_settings_are_named(given, monkeypatch):
    for name, value in given.items():
        monkeypatch.setenv(f"ELIGO_SECOND_READER_{name}", value)
    with pytest.raises(InputError, match=f"ELIGO_SECOND_READER_{next(iter(given))}"):
        Settings.from_environment()


def test_no_request_can_name_a_server(server):
    with pytest.raises(InputError, match="no option"):
        parse_request("annotate", {"documents": [{"id": "a", "text": "Gout"}], "second_reader_url": server.url})


@pytest.fixture
def site(server, monkeypatch, tmp_path):
    """The whole pipeline, in which the bundled reader is unsure of all and finds nothing."""
    server.forms = dict(FORMS)
    monkeypatch.setenv("ELIGO_SECOND_READER_URL", server.url)
    monkeypatch.setenv("ELIGO_SECOND_READER_MODEL", f"site-{tmp_path.name}")
    monkeypatch.setattr("eligo.annotation.passages.settle", lambda *_: Settled([TRUE], [0.3]))
    monkeypatch.setattr("eligo.annotation.second_reader.cache.AnswerCache._exchange", lambda *_: None)
    return server


def test_the_result_says_who_read_what(site):
    document = annotate("Exclusion Criteria:\n* Gout\n* Asthma")
    assert [(c.form, c.reader, c.doubtful) for c in document.criteria] == [
        ('not has("Gout")', "model", True),
        ("True", "bundled", True),
    ]
    assert document.criteria[0].logic.op == "not"
    assert document.versions["second_reader"].startswith("site-")
    assert [warning.partition(":")[0] for warning in document.warnings] == [
        "The second reader did not read criterion 2"
    ]


def test_an_outage_costs_a_warning_and_is_not_remembered(site):
    site.faults = [lambda handler: handler.reply(400)]
    down, up = (annotate("Exclusion Criteria:\n* Gout") for _ in range(2))
    assert (down.status, down.criteria[0].reader, up.criteria[0].reader, up.warnings) == ("ok", "bundled", "model", ())
    assert "answered 400" in down.warnings[0]


def test_a_step_that_is_run_again_without_the_cache_keeps_its_answers(site, monkeypatch):
    def fail_once(*_, **__):
        site.forms = {"Gout": "True"}
        once.undo()
        raise OSError("The disk is full.")

    trials = [{"id": "a", "text": "Exclusion Criteria:\n* Gout"}]
    with closing(open_database(Settings.from_environment())) as database, monkeypatch.context() as once:
        job, _ = submit(database, OPERATOR, parse_request("annotate", {"documents": trials}), local=True)
        once.setattr("eligo.jobs.annotation_steps.Counter", fail_once)
        while waiting := queued_steps(database, job):
            run_step(database, claim_step(database, waiting[0], "test"))
        (document,) = StoredResult(database, job, "annotate").annotated("ignore")
    assert (document.criteria[0].form, site.forms, len(site.requests)) == (FORMS["Gout"], {"Gout": "True"}, 1)
