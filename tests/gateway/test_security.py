import subprocess

import pytest
from click.testing import CliRunner

from eligo.cli.main import main
from eligo.store.keys import create_key, revoke_key
from tests.running import ELIGO

BODY = {"documents": [{"id": "a", "text": "Asthma"}]}


@pytest.fixture
def bearer(database):
    return lambda name, admin=False: {"Authorization": f"Bearer {create_key(database, name, admin=admin)}"}


def test_keys_are_made_and_revoked_from_the_command_line(http, settings):
    assert http.get("/v1/jobs").status_code == 200
    key = CliRunner().invoke(main, ["keys", "create", "registry"]).stdout.strip()
    headers = {"Authorization": f"Bearer {key}"}
    assert (http.get("/v1/jobs").status_code, http.get("/v1/jobs", headers=headers).status_code) == (401, 200)
    assert not any(key.encode() in path.read_bytes() for path in settings.data.glob("eligo.db*"))
    assert CliRunner().invoke(main, ["keys", "create", "registry"]).exit_code == 1
    assert CliRunner().invoke(main, ["keys", "revoke", "registry"]).exit_code == 0
    assert "revoked" in CliRunner().invoke(main, ["keys", "list"]).stdout
    assert (http.get("/v1/jobs").status_code, http.get("/v1/jobs", headers=headers).status_code) == (401, 401)


def test_without_a_key_only_probes_documentation_and_sign_in_answer(app, http, bearer):
    bearer("someone")
    answering = set()
    for rule in app.url_map.iter_rules():
        path = rule.build({name: {"collection": "models", "unit": "trials"}.get(name, "1") for name in rule.arguments})[
            1
        ]
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            with http.open(path, method=method) as response:
                if response.status_code != 401 and not response.headers.get("Location", "").startswith("/sign-in"):
                    answering.add(path)
    assert answering == {"/healthz", "/readyz", "/openapi.json", "/docs", "/docs/assets/1", "/static/1", "/sign-in"}


def test_a_key_sees_only_its_own_and_an_admin_key_all(http, bearer):
    mine, theirs, admin = bearer("mine"), bearer("theirs"), bearer("admin", admin=True)
    dataset = http.post("/v1/datasets", data=b"Asthma", headers=mine).json["id"]
    job = http.post("/v1/jobs/annotate", json=BODY, headers=mine | {"Idempotency-Key": "k"}).json["id"]
    for collection, item in (("jobs", job), ("datasets", dataset)):
        totals = [http.get(f"/v1/{collection}", headers=key).json["total"] for key in (mine, theirs, admin)]
        assert totals == [1, 0, 1]
        for method in ("GET", "DELETE"):
            assert http.open(f"/v1/{collection}/{item}", method=method, headers=theirs).status_code == 404
    assert http.post(f"/v1/jobs/{job}/cancel", headers=theirs).status_code == 404
    assert http.get(f"/v1/jobs/{job}/result", headers=theirs).status_code == 404
    assert job not in http.get("/", headers=theirs).text
    for source in ({"dataset": dataset}, {"job": job}):
        assert http.post("/v1/jobs/annotate", json=source, headers=theirs).status_code == 422
    assert http.post("/v1/jobs/annotate", json=BODY, headers=theirs | {"Idempotency-Key": "k"}).json["id"] != job


@pytest.fixture
def import_lexicon(http, work):
    files = {
        "MRCONSO.RRF": "C0000001|ENG|P|L1|PF|S1|Y|A1||||MSH|MH|D1|Zebra stripes|0|N||\n",
        "MRSTY.RRF": "C0000001|T047|B2.2.1.2.1|Disease or Syndrome|AT1||\n",
    }

    def run(key):
        uploads = [http.post(f"/v1/datasets?name={n}", data=text, headers=key).json["id"] for n, text in files.items()]
        work(http.post("/v1/jobs/lexicon", json={"datasets": uploads, "name": "site"}, headers=key).json["id"])
        return http.get("/v1/lexicons/site", headers=key).json["id"]

    return run


def test_an_admin_sees_owners_and_must_choose_between_those_who_share_a_name(http, bearer, import_lexicon):
    admin = bearer("admin", admin=True)
    ids = {name: import_lexicon(bearer(name)) for name in ("north", "south")}

    def owners(collection):
        return sorted({item["owner"] for item in http.get(f"/v1/{collection}", headers=admin).json["items"]})

    refused = [http.open("/v1/lexicons/site", method=method, headers=admin) for method in ("GET", "DELETE")]
    for answer in (*refused, http.post("/v1/jobs/annotate", json=BODY | {"lexicon": "site"}, headers=admin)):
        assert answer.status_code == 409
        assert all(f"{id_} ({name})" in answer.json["error"]["message"] for name, id_ in ids.items())
    assert owners("lexicons") == owners("jobs") == owners("datasets") == ["north", "south"]
    listed = [CliRunner().invoke(main, [kind, "list"], env={"COLUMNS": "200"}).stdout for kind in ("lexicon", "jobs")]
    assert all(name in shown for name in ids for shown in (*listed, http.get("/catalog", headers=admin).text))
    import_lexicon(admin)
    for named, left in (("site", ["north", "south"]), (ids["north"], ["south"]), ("site", [])):
        assert http.delete(f"/v1/lexicons/{named}", headers=admin).status_code == 204
        assert owners("lexicons") == left


def test_metrics_count_only_the_jobs_that_the_key_sees(http, bearer):
    mine, theirs, admin = bearer("mine"), bearer("theirs"), bearer("admin", admin=True)
    for key in (mine, theirs, theirs):
        http.post("/v1/jobs/annotate", json=BODY, headers=key)
    for key, count in ((mine, 1), (admin, 3)):
        metrics = http.get("/metrics", headers=key).text
        assert f'eligo_jobs{{kind="annotate",state="queued"}} {count}.0' in metrics
        assert f'eligo_queue_backlog{{queue="interactive"}} {count}.0' in metrics


def test_the_first_key_says_what_it_hides_and_can_adopt_it(http):
    http.post("/v1/jobs/annotate", json=BODY, headers={"Idempotency-Key": "k"})
    http.post("/v1/datasets", data=b"Asthma")
    made = CliRunner().invoke(main, ["keys", "create", "ward"])
    assert "without a key (2). `eligo keys adopt ward`" in " ".join(made.stderr.split())
    key = {"Authorization": f"Bearer {made.stdout.strip()}"}
    http.post("/v1/jobs/annotate", json=BODY, headers=key | {"Idempotency-Key": "k"})
    assert [CliRunner().invoke(main, ["keys", "adopt", name]).exit_code for name in ("wart", "ward")] == [1, 0]
    assert [http.get(f"/v1/{collection}", headers=key).json["total"] for collection in ("jobs", "datasets")] == [2, 1]


def test_a_key_sees_only_its_own_lexicons(http, bearer, import_lexicon):
    mine, theirs = bearer("mine"), bearer("theirs")
    import_lexicon(mine)
    for key, found, accepted in ((mine, 200, 202), (theirs, 404, 422)):
        assert http.get("/v1/lexicons/site", headers=key).status_code == found
        assert http.post("/v1/jobs/annotate", json=BODY | {"lexicon": "site"}, headers=key).status_code == accepted


def test_signing_in_lasts_until_signing_out_or_until_the_key_is_replaced(http, database):
    key = create_key(database, "ward.7", admin=False)
    assert http.post("/sign-in", data={"key": "eligo_wrong"}).status_code == 401
    cookie = http.post("/sign-in", data={"key": key}).headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert key not in cookie
    assert http.get("/").status_code == 200
    token = http.get_cookie("eligo_session").value
    http.post("/sign-out")
    http.set_cookie("eligo_session", token)
    assert http.get("/").headers["Location"] == "/sign-in"
    http.post("/sign-in", data={"key": key})
    revoke_key(database, "ward.7")
    create_key(database, "ward.7", admin=False)
    assert http.get("/").headers["Location"] == "/sign-in"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Origin": "http://localhost:9"}, 403),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://localhost"}, 202),
        ({"Sec-Fetch-Site": "same-origin"}, 202),
        ({"Host": "rebound.example"}, 400),
        ({"Host": "localhost.rebound.example"}, 400),
        ({"Host": "[::1]:8000"}, 202),
    ],
)
def test_other_sites_cannot_send_requests(http, headers, status):
    assert http.post("/v1/jobs/annotate", json=BODY, headers=headers).status_code == status


def test_pages_run_only_their_own_scripts(http):
    assert "script-src 'self';" in http.get("/").headers["Content-Security-Policy"]


@pytest.mark.parametrize("command", ["gateway", "up"])
def test_the_service_will_not_listen_beyond_loopback_without_a_key(command):
    refused = subprocess.run([*ELIGO, command, "--host", "0.0.0.0"], capture_output=True, text=True, timeout=60)
    assert refused.returncode == 1
    assert "eligo keys create" in refused.stderr
