"""Against a local server that answers as the v2 API does."""

import json
import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from eligo.core.errors import EligoError
from eligo.formats.registry_api import fetch_documents
from tests.formats.files import statuses, study, texts

IDS = [f"NCT{number:08}" for number in range(1, 151)]
OLD_ID = "NCT00009000"
STUDIES = {id: study(id, f"Criteria of {id}", aliases=[OLD_ID] * (id == IDS[0]), sex="ALL") for id in IDS}
PAGE = 40


class Registry(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        self.server.requests.append(query)
        self.server.headers, self.server.asked = self.headers, self.path
        id = address.path.removeprefix("/api/v2/studies/")
        if self.server.troubles:
            self.answer(*self.server.troubles.pop(0))
        elif address.path == "/api/v2/studies":
            asked = {IDS[0] if id == OLD_ID else id for id in query["filter.ids"].split(",")}
            found = [STUDIES[id] for id in sorted(asked & STUDIES.keys(), reverse=True)]
            start = int(query.get("pageToken", 0))
            more = {"nextPageToken": str(start + PAGE)} if start + PAGE < len(found) else {}
            self.answer(200, {}, {"studies": found[start : start + PAGE], **more})
        elif id == OLD_ID:
            self.answer(301, {"Location": f"/api/v2/studies/{IDS[0]}"})
        else:
            self.answer(200 if id in STUDIES else 404, {}, STUDIES.get(id))

    def answer(self, status, headers, body=None):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def registry(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Registry) as server:
        server.requests, server.troubles = [], []
        server.url = f"http://127.0.0.1:{server.server_port}/api/v2"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def fetch(ids, url):
    return list(fetch_documents(ids, url, first_wait_seconds=0))


def test_batches_and_pages_come_back_in_the_order_asked(registry):
    documents = fetch(IDS, registry.url + "/")
    assert texts(documents) == [(id, f"Criteria of {id}") for id in IDS]
    assert documents[0].registry == {"sex": "ALL"}
    assert [query.get("pageToken") for query in registry.requests] == [None, "40", "80", None, "40"]


def test_eligo_names_itself_and_signs_in_to_a_mirror(registry):
    fetch(IDS[:1], registry.url)
    assert registry.headers["User-Agent"].startswith("Eligo/")
    assert "Authorization" not in registry.headers

    registry.troubles = [(401, {})]
    with pytest.raises(EligoError, match=f"at {registry.url} answered 401"):
        fetch(IDS[:1], registry.url.replace("//", "//site:p%40ss@"))
    assert registry.headers["Authorization"] == f"Basic {b64encode(b'site:p@ss').decode()}"


def test_a_proxy_is_used(registry, monkeypatch):
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", registry.url.removesuffix("/api/v2"))
    assert statuses(fetch(IDS[:1], registry.url.replace("127.0.0.1", "localhost"))) == ["ok"]
    assert registry.asked.startswith("http://localhost")  # Only a proxy is sent the whole address.


@pytest.mark.parametrize("url", ["127.0.0.1/api/v2", "file:///nowhere", "http://", "http://127.0.0.1:port", "http://["])
def test_an_address_that_is_none(url):
    with pytest.raises(EligoError, match="is not a web address"):
        fetch(IDS[:1], url)


def test_a_reply_that_was_cut_short_is_asked_for_again(registry):
    registry.troubles = [(200, {"Content-Length": "1000"})]
    assert statuses(fetch(IDS[:1], registry.url)) == ["ok"]


def test_an_empty_page_is_not_the_last(registry):
    registry.troubles = [(200, {}, {"studies": [], "nextPageToken": "0"})]
    assert statuses(fetch(IDS[:1], registry.url)) == ["ok"]


@pytest.mark.parametrize("troubles", [[], [(400, {})], [(404, {})]], ids=["batch", "400", "404"])
def test_unknown_old_and_repeated_ids(registry, troubles):
    registry.troubles = list(troubles)
    documents = fetch(["NCT99999999", OLD_ID, "../x", IDS[1].lower(), IDS[1]], registry.url)
    assert statuses(documents) == ["error", "ok", "error", "ok", "ok"]
    assert documents[0].error == "NCT99999999: not found in ClinicalTrials.gov."
    assert (documents[1].id, documents[1].text) == (OLD_ID, f"Criteria of {IDS[0]}")
    assert f"now lists this trial as {IDS[0]}" in documents[1].warnings[0]
    assert "duplicate id" in documents[4].warnings[0]


def test_being_told_to_wait(registry, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    registry.troubles = [
        (429, {"Retry-After": "7"}),
        (503, {}),
        (429, {"Retry-After": "Mon, 01 Jan 2001 00:00:00 GMT"}),
    ]
    assert statuses(fetch_documents(IDS[:1], registry.url)) == ["ok"]
    assert waits == [7, 2, 0]


@pytest.mark.parametrize(
    ("troubles", "cause"),
    [
        ([(429, {})] * 7, "still answers 429"),
        ([(429, {"Retry-After": "3600"})], "3600 seconds"),
        ([(403, {})], "answered 403"),
        ([(200, {}, "a login page")], "does not answer as the v2 API"),
        ([(404, {})] * 2, "answered 404"),
    ],
)
def test_a_registry_that_does_not_serve(registry, troubles, cause):
    registry.troubles = list(troubles)
    with pytest.raises(EligoError, match=f"{cause}.*ELIGO_REGISTRY_URL"):
        fetch(IDS[:1], registry.url)


def test_a_redirect_to_another_origin_is_not_followed(registry):
    registry.troubles = [(302, {"Location": registry.url.replace("http:", "https:") + "/studies"})]
    with pytest.raises(EligoError, match="answered 302"):
        fetch(IDS[:1], registry.url)


def test_a_registry_that_has_stopped(registry):
    registry.shutdown()
    registry.server_close()
    with pytest.raises(EligoError, match="cannot be reached"):
        fetch(IDS[:1], registry.url)
