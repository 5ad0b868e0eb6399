"""Starting jobs from the pages: what went wrong is said where a person looks, and nothing is lost or doubled."""

import ast
import json
import re
from pathlib import Path

import pytest
from sqlalchemy import update

import eligo.jobs
from eligo.gateway.pages.wording import in_page_words
from eligo.jobs.contract import Resource
from eligo.jobs.registry import KINDS
from eligo.store import artifacts
from eligo.store.access import OPERATOR
from eligo.store.catalog import add_resource
from eligo.store.claims import claim_step, queued_steps
from eligo.store.jobs import get_job
from eligo.store.keys import create_key
from eligo.store.retention import delete_expired
from eligo.store.tables import datasets, jobs
from tests.gateway.forms import Form, job_of, link, upload, words
from tests.trials import trials

BROWSER = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
TEXT = "Inclusion Criteria:\n* Asthma"


def new(http, kind="annotate"):
    return Form(http, http.get(f"/new/{kind}"))


def count(http, collection):
    return http.get(f"/v1/{collection}").json["total"]


def test_a_file_that_is_cut_off_says_so_and_counts_what_was_read(http, work):
    whole = json.dumps([*trials(3), {"id": "blank", "text": ""}, *trials(5)[3:]])
    job = job_of(new(http).send({"input.file": upload("export.json", whole[: whole.index("trial-3") + 40])}))
    work(job)
    landed = words(http.get(f"/jobs/{job}", follow_redirects=True))
    assert "3 trials, 15 criteria" in landed
    assert (
        "Not counted: 1 record that failed, and 1 without criteria. blank: It holds no criteria. export.json" in landed
    )
    assert "partly read 3 trials in" in words(http.get("/"))
    assert "2 records gave no criteria. Record 4 · blank" in words(http.get(f"/jobs/{job}/unread"))
    assert "blank</a>" not in http.get(f"/jobs/{job}/trials").text


def test_a_job_that_read_nothing_is_no_success(http, work):
    job = job_of(new(http).send({"input.file": [upload(f"{number}.rtf", "{\\rtf1") for number in range(7)]}))
    work(job)
    landed = http.get(f"/jobs/{job}")
    assert "Nothing could be read. Not counted: 7 records that failed. 0.rtf: is an RTF document" in words(landed)
    assert "6.rtf: is an RTF document" in words(http.get(link(landed, "7 with their causes")))
    assert ("nothing read" in words(http.get("/")), "✓" in words(http.get("/"))) == (True, False)
    assert new(http, "cluster").options.getlist("input.job") == ["None"]


def test_a_failed_job_leads_back_to_its_form_with_the_file_and_its_columns(http, work):
    table = upload("ours.csv", 'trial,title,who can join\nA,First,"Asthma"\n')
    failed = job_of(new(http).send({"input.file": table, "split": "lines", "title": "Ward 7"}))
    work(failed)
    page = http.get(f"/jobs/{failed}")
    assert "Name the right one with “Criteria column”" in words(page)
    form = Form(http, http.get(link(page, "Choose the column")))
    assert form.options.getlist("input.text_column") == ["Default", "trial", "title", "who can join"]
    assert (form.focused, list(form.errors)) == ("input.text_column", ["input.text_column"])
    work(job := job_of(form.send({"input.text_column": "who can join"})))
    again = http.get(f"/v1/jobs/{job}").json
    assert (again["title"], again["options"]["split"], again["summary"]["criteria"]) == ("Ward 7", "lines", 1)
    assert (
        http.get(f"/jobs/{job}/download?format=rules-csv")
        .headers["Content-Disposition"]
        .endswith('"A-annotated-rules.csv"')
    )
    assert count(http, "datasets") == 0


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in ("cohort", "scheme")])
def test_a_form_that_is_filled_in_again_makes_the_same_job(http, database, kind):
    form = new(http, kind)
    sources = {"evaluate": ("gold", "predicted"), "diff": ("old", "new"), "compare": ("input", "peers")}
    files = {f"{name}.file": upload(f"{name}.txt", TEXT) for name in sources.get(kind, ["input"])}
    own = {"evaluate": {"merge": "A+B", "label_map": "a=b"}, "diff": {"carry_reviews": None}, "cluster": {"seed": "3"}}
    first = job_of(form.send(files | own.get(kind, {})))
    second = job_of(Form(http, http.get(f"/new/{kind}?again={first}")).send())
    made = [get_job(database, OPERATOR, job) for job in (first, second)]
    assert first != second
    assert (made[0].options, made[0].sources, made[0].title) == (made[1].options, made[1].sources, made[1].title)


@pytest.mark.parametrize(
    ("kind", "typed", "field", "message"),
    [
        ("train_categories", {"folds": "500"}, "folds", "Give a whole number, at least 0 and at most 100."),
        ("train_categories", {"folds": "1", "seed": "4"}, "folds", "at least 2 folds"),
        ("cluster", {"threshold": "nan"}, "threshold", "Give a number, at least -1 and at most 1."),
        ("cluster", {"threshold": "0,5", "clusters": "3"}, "threshold", "not both"),
        ("annotate", {"input.nct_ids": "NCT00000102 NCT12"}, "input.nct_ids", "“NCT12” is no NCT id"),
        ("annotate", {"input.text": TEXT}, "input.file", "one of these only"),
        ("cohort", {}, "vocabulary", "needed"),
        ("compare", {}, "peers.nct_ids", "Nothing was given"),
        ("lexicon", {"name": "a b"}, "name", "up to 64 letters"),
    ],
)
def test_an_error_stands_beside_its_field_and_the_files_are_kept(http, kind, typed, field, message):
    refused = new(http, kind).send(typed | {"input.file": upload("mine.txt", TEXT)})
    assert "Use mine.txt" in words(refused, 422)
    form = Form(http, refused)
    assert (form.focused, list(form.errors)) == (field, [field])
    assert message in form.errors[field]
    assert {name: form.fields[name] for name in typed} == typed


def test_a_missing_column_is_laid_to_its_field_and_a_mended_file_takes_the_old_one_s_place(http, work, database):
    work(failed := job_of(new(http, "train_categories").send({"input.file": upload("a.csv", "text,kind\nGout,x\n")})))
    form = Form(http, http.get(f"/new/train_categories?again={failed}"))
    assert (form.focused, form.options.getlist("label_column")) == ("label_column", ["Default", "text", "kind"])
    mended = get_job(database, OPERATOR, job_of(form.send({"input.file": upload("a.csv", "text,label\nGout,x\n")})))
    [(_, digest)] = mended.sources["input"]["files"]
    assert artifacts.load(database, digest).startswith(b"text,label")


def test_a_refused_form_s_file_serves_the_next_try_or_goes_after_a_day(http, database):
    forms = [Form(http, new(http).send({"input.file": upload("a.txt", TEXT), "input.nct_ids": "x"})) for _ in "ab"]
    assert get_job(database, OPERATOR, job_of(forms[0].send({"input.nct_ids": ""}))).title == "a.txt"
    http.post("/v1/datasets", data=b"Asthma")
    with database.write() as sql:
        sql.execute(update(datasets).values(created_at=0))
    assert (count(http, "datasets"), delete_expired(database), count(http, "datasets")) == (2, 1, 1)
    assert "no longer kept" in Form(http, forms[1].send({"input.nct_ids": ""})).errors["input.file"]


def test_no_message_sends_a_person_to_the_command_line():
    """Screening and attrition have no page, and the ledger's own errors stop the gateway before it has any."""
    elsewhere = ("screening", "api", "attrition.py", "reporting.py", "database.py")
    commands, seen = re.compile(r"(?<![\w-])--[a-z]{3}|\beligo [a-z]+ ?|pip install"), 0
    for path in Path(eligo.jobs.__file__).parents[1].rglob("*.py"):
        if set(path.parts[-3:]).isdisjoint(elsewhere):
            tree = ast.parse(path.read_text()) if commands.search(path.read_text()) else ast.Pass()
            inner = {id(part) for node in ast.walk(tree) if isinstance(node, ast.JoinedStr) for part in node.values}
            inner |= {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
            for node in ast.walk(tree):
                if isinstance(node, ast.Constant | ast.JoinedStr) and id(node) not in inner:
                    message = "".join(
                        str(getattr(part, "value", "")) if isinstance(part, ast.Constant) else "x"
                        for part in getattr(node, "values", [node])
                    )
                    seen += bool(commands.search(message))
                    assert not commands.search(in_page_words(message)), path
    assert seen > 10


def test_a_form_sent_twice_makes_one_job_and_a_button_pressed_twice_no_error(http):
    form = new(http)
    [job] = {job_of(form.send({"input.file": upload("a.txt", TEXT)})) for _ in range(2)}
    assert job_of(form.send({"input.file": upload("b.txt", TEXT)})) != job
    for action, state in (("cancel", "cancelled"), ("retry", "queued")):
        assert [job_of(http.post(f"/jobs/{job}/{action}")) for _ in range(2)] == [job, job]
        assert http.get(f"/v1/jobs/{job}").json["state"] == state
    assert [http.post(f"/jobs/{job}/delete").location for _ in range(2)] == ["/", "/"]


def test_the_pause_before_a_retry_is_not_running_time(http, database):
    job = job_of(new(http).send({"input.text": TEXT}))

    def run_for(seconds):
        claim_step(database, queued_steps(database, job)[0], "test")
        with database.write() as sql:
            sql.execute(
                update(jobs).values(running_since=jobs.c.running_since - seconds, started_at=1, done=1, total=2)
            )

    run_for(600)
    http.post(f"/jobs/{job}/cancel")
    http.post(f"/jobs/{job}/retry")
    run_for(1200)
    assert "30 min left" in words(http.get(f"/jobs/{job}"))


def test_jobs_are_named_after_their_input_or_as_a_person_says(http):
    def title(**body):
        return http.post("/v1/jobs/annotate", json=body).json["title"]

    pasted = job_of(new(http).send({"input.text": "Inclusion Criteria:\n1. Severe <b>asthma"}))
    assert title(job=pasted) == "Pasted text: Severe <b>asthma"
    assert (title(documents=trials(3)), title(documents=trials(1), title=" Ours\n")) == ("trial-0 and 2 more", "Ours")
    http.post(f"/jobs/{pasted}/rename", data={"title": "Draft <2>"})
    assert re.search(rf"Draft <2> Annotate 20\d\d-\d\d-\d\d \d\d:\d\d UTC · {pasted}", words(http.get("/")))


def test_lists_offer_only_what_fits_and_tell_like_names_apart(http, database):
    with database.write() as sql:
        for number, task in enumerate(("categories", "categories", "entities")):
            model = Resource(id=f"model-{number}", shelf="model", name="exp", card={"task": task}, artifact="0")
            add_resource(sql, "ann", model)
    offered = new(http).options
    assert [len(set(offered.getlist(option))) for option in ("model", "category_model", "vocabulary")] == [4, 3, 1]
    assert re.fullmatch(r"exp · entities · .* UTC · by ann · model-2", new(http, "cohort").options.getlist("model")[1])


def test_a_browser_gets_a_page_wherever_it_goes_wrong(http):
    job = job_of(new(http).send({"input.text": TEXT}))
    assert http.get("/jobs").location == "/"
    assert "All jobs" in words(http.get("/nowhere", headers=BROWSER), 404)
    assert "← The job" in words(http.get(f"/jobs/{job}/download"), 409)
    assert "has no result" in words(http.get(f"/v1/jobs/{job}/result", headers=BROWSER), 409)
    assert http.get(f"/v1/jobs/{job}/result", headers={"Accept": "text/html, */*"}).json["error"]["code"] == "conflict"
    assert http.get("/?page=9&state=queued").location == "/?state=queued"


def test_signing_in_goes_on_to_the_link_or_the_form(http, database):
    form, key = new(http), create_key(database, "ann", admin=False)

    def sign_in(page):
        signing = Form(http, Form(http, page, "key").send({"key": "wrong"}), "key")
        answer = signing.send({"key": key})
        if answer.status_code == 307:
            answer = signing.send({"key": key}, answer.location)
        answer = http.get(answer.location) if answer.status_code == 303 else answer
        http.post("/sign-out")
        return answer

    for address in ("/new/cluster?seed=4", "/v1/jobs?limit=1"):
        assert sign_in(http.get(address, headers=BROWSER, follow_redirects=True)).request.full_path == address
    for elsewhere in ("//localhost:1/", "/\\localhost:1", "/\t/localhost:1", "http://localhost:1/"):
        assert http.post("/sign-in", query_string={"next": elsewhere}, data={"key": key}).location == "/"
    http.post("/sign-out")
    assert "Pasted text: Asthma" in words(sign_in(form.send({"input.text": TEXT})))
    without_file = Form(
        http, sign_in(form.send({"input.text": "Gout", "concept_overrides.file": upload("o.csv", "a")}))
    )
    assert without_file.fields["input.text"] == "Gout"
    assert "Choose o.csv again" in without_file.errors["concept_overrides.file"]


def test_the_api_page_leads_back_and_its_examples_are_accepted(http):
    assert link(http.get("/docs"), "← Back") == "/"
    answers = {}
    for path, methods in http.get("/openapi.json").json["paths"].items():
        content = methods.get("post", {}).get("requestBody", {}).get("content", {}).get("application/json", {})
        for name, example in content.get("examples", {}).items():
            answers[name] = http.post(f"{path}?wait=0", json=example["value"]).json
    refused = {name: answer["error"]["message"] for name, answer in answers.items() if "state" not in answer}
    assert answers.keys() == set(KINDS)
    assert refused.keys() == {"cohort", "lexicon", "train_categories", "train_entities"}
    assert all(re.match("There is no (dataset|lexicon) ", message) for message in refused.values())
