"""The editor, the queue and the corrections' routes, without a browser."""

import io
import re
from html import unescape
from types import SimpleNamespace

import pytest

from eligo.annotation.components import load_components
from eligo.api import screen
from eligo.core.settings import Settings
from eligo.formats import jsonl
from eligo.tagger.training.form_examples import form_examples
from tests.gateway.reviewed import READINGS, Editor, corrected, criteria, imported_vocabulary, stated_job
from tests.meaning.stated import stated
from tests.review.test_exported import GOUT_REQUIRED, rewritten

FORMS = [form for form, _ in READINGS]
on_each_database = pytest.mark.parametrize("each_database", ["SQLite", "PostgreSQL"], indirect=True)


@pytest.fixture
def job(http, work):
    return stated_job(http, work)


@pytest.fixture
def editor(http, job):
    return lambda line, query="": Editor(http, f"/jobs/{job}/trials/1/criteria/{line}{query}")


@pytest.fixture
def correct(http, job):
    return lambda line, **change: http.post(f"/v1/jobs/{job}/trials/1/criteria/{line}", json=change)


def words(response):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def forms(http, job):
    return [criterion["form"] for criterion in criteria(http, job)]


def test_the_lists_show_each_rule_and_mark_what_needs_a_look(http, job):
    trial = words(http.get(f"/jobs/{job}/trials/1"))
    assert "any of: Asthma eczema 90% confident" in trial
    assert "not stroke ⚑ needs a look · 30% confident" in trial
    assert "6 of 6 left · 3 need a look" in trial
    doubtful = words(http.get(f"/jobs/{job}/criteria?review=needs a look"))
    assert ("6 criteria" in doubtful, "not stroke" in doubtful, "Hemoglobin" in doubtful) == (True, True, False)
    assert "a 6 ⚑ 3 0" in words(http.get(f"/jobs/{job}/trials"))


def test_words_become_a_thing_a_qualifier_an_exception_and_a_window(http, job, editor):
    page = editor(6).press("thing", words="epilepsy within 6 months").press("only", words="severe")
    page.press("but", words="lacunar stroke", to="1").press("preview", p1_window="1 year")
    assert "none of: Severe stroke in the last 365 days (except lacunar stroke) epilepsy" in words(page.response)
    assert forms(http, job) == FORMS
    assert page.press("save").response.status_code == 303
    assert forms(http, job)[5] == (
        'not (has("stroke", within=365, only=["Severe"], but=["lacunar stroke"]) or has("epilepsy", within=180))'
    )


@pytest.mark.parametrize(
    ("line", "presses", "form"),
    [
        (1, [("preview", {"p0_join": "none of"})], 'not (has("Asthma") or has("eczema"))'),
        (1, [("preview", {"p2_negated": "yes"})], 'has("Asthma") or not has("eczema")'),
        (1, [("preview", {"T3_role": "required"})], '(has("Asthma") or has("eczema")) and has("gout")'),
        (1, [("thing", {"words": "gout"}), ("out 3", {})], '(has("Asthma") or has("eczema")) and has("gout")'),
        (1, [("thing", {"words": "gout"}), ("in 3", {})], 'has("Asthma") or (has("eczema") and has("gout"))'),
        (
            1,
            [("thing", {"words": "gout"}), ("preview", {"p0_join": "at least", "p0_k": "2"})],
            'at_least(2, has("Asthma"), has("eczema"), has("gout"))',
        ),
        (
            1,
            [("thing", {"words": "gout"}), ("in 3", {}), ("flatten 0", {})],
            'has("Asthma") or has("eczema") or has("gout")',
        ),
        (1, [("none", {}), ("thing", {"words": "gout"})], 'has("gout")'),
        (1, [("if 2", {})], 'has("eczema") if has("Asthma") else True'),
        (1, [("up 2", {}), ("to-ask 2", {})], 'has("eczema") or ask("Asthma")'),
        (1, [("preview", {"form": 'has("gout")'}), ("thing", {"words": "eczema"})], 'has("gout") and has("eczema")'),
        (2, [("remove 2", {"p1_limit": "> 10"})], 'has("Hemoglobin", value="> 10", unit="g/dL")'),
        (
            2,
            [("remove 2", {"p1_limit": "90 to 120", "p1_unit": "g/l"})],
            'has("Hemoglobin", value="[90, 120]", unit="g/L")',
        ),
        (2, [("remove 2", {"p1_limit": "≥ 1", "p1_unit": "× LLN"})], 'has("Hemoglobin", value=">= 1 LLN")'),
        (2, [("remove 1", {"p2_limit": "over 21"})], 'age("> 21")'),
        (2, [("to-ask 1", {})], 'ask("Hemoglobin ≥ 9 g/dL") and age("[18, 75]")'),
        (2, [("none", {})], "True"),
        (3, [("preview", {"p0_join": "all of"})], "item(1) and item(2)"),
    ],
)
def test_the_rule_is_rearranged(http, job, editor, line, presses, form):
    page = editor(line)
    for action, typed in [*presses, ("save", {})]:
        assert page.press(action, **typed).response.status_code < 400, words(page.response)
    saved = criteria(http, job)[line - 1]
    assert (saved["form"], saved["confidence"], saved["reader"]) == (form, 1, "person")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"p1_limit": "1..8"}, "is not one limit"),
        ({"p1_unit": "bushels"}, "is not one limit"),
        ({"p1_window": "soon"}, "is not a window"),
        ({"form": 'has("cancer"'}, "cannot be read"),
        ({"T4_concept": "317009"}, "There is no concept"),
    ],
)
def test_what_cannot_be_read_is_refused_and_nothing_typed_is_lost(http, job, editor, typed, cause):
    page = editor(2).press("save", p2_limit="> 21", **typed)
    assert (page.response.status_code, cause in words(page.response), forms(http, job)) == (422, True, FORMS)
    assert page.fields["p2.limit"] == "> 21"
    assert all(page.fields[name.replace("_", ".")] == value for name, value in typed.items() if "concept" not in name)


def test_a_line_that_gets_a_rule_again_is_a_criterion_again(http, job, editor):
    editor(1).press("none").press("save")
    editor(1).press("thing", words="gout").press("save")
    assert [criteria(http, job)[0][name] for name in ("form", "categories")] == ['has("gout")', ["disease"]]


def test_a_split_is_shown_before_it_is_saved_and_a_join_takes_it_back(http, job, editor):
    page = editor(2).press("split", words="Aged")
    assert "3. Aged 18 to 75 years age ≥ 18 and ≤ 75 years" in words(page.response)
    assert forms(http, job) == FORMS
    page.press("save-split")
    assert forms(http, job)[1:3] == ['has("Hemoglobin", value=">= 9")', 'age("[18, 75]")']
    assert "a 7 ⚑ 5 0" in words(http.get(f"/jobs/{job}/trials"))
    editor(2).press("join").press("save-join")
    assert forms(http, job) == FORMS


def test_the_second_to_save_is_told_and_loses_nothing(http, job, editor):
    first, second, elsewhere = editor(1), editor(1), editor(6)
    first.press("save", p0_join="all of")
    second.press("thing", words="gout").press("save")
    assert (second.response.status_code, forms(http, job)[0]) == (409, 'has("Asthma") and has("eczema")')
    assert "operator changed this criterion" in words(second.response)
    second.press("save")
    assert forms(http, job)[0] == 'has("Asthma") or has("eczema") or has("gout")'
    editor(2).press("save-split", words="Aged")
    elsewhere.press("save", p0_negated="no")
    assert forms(http, job)[6] == 'has("stroke")'


def test_a_skipped_criterion_waits_for_the_next_round_and_holds_back_its_lead_in(http, job):
    url, seen = http.get(f"/jobs/{job}/review/next?trial=1").location, []
    while "/criteria/" in url:
        seen.append(int(re.search(r"criteria/(\d+)", url)[1]))
        page = Editor(http, url)
        skip = unescape(re.search(r'href="([^"]*)" data-key="s"', page.response.text)[1])
        url = http.get(skip if seen[-1] == 4 else page.press("save").response.location).location
    assert seen == [6, 4, 5, 1, 2]
    assert "criteria/4?" in http.get(f"/jobs/{job}/review/next?trial=1").location


def test_a_lead_in_says_what_accepting_it_takes_in_and_can_be_saved_alone(http, job, editor):
    page = editor(3)
    assert re.search("Psoriasis ⚑ needs a look.*Accept with its 2 items", words(page.response))
    page.press("save-line", p0_join="all of")
    found = [(own["form"], own["accepted"], own["confidence"]) for own in criteria(http, job)[2:4]]
    assert found == [("item(1) and item(2)", True, 0.7), ('has("Psoriasis")', False, 0.7)]


class TestOnEachDatabase:
    @pytest.fixture
    def settings(self, each_database):
        return Settings.from_environment()

    def test_the_queue_goes_from_the_least_confident_on_and_can_be_undone(self, http, job):
        url, seen = http.get(f"/jobs/{job}/review/next?trial=1").location, []
        while "/criteria/" in url:
            seen.append(int(re.search(r"criteria/(\d+)", url)[1]))
            url = http.get(Editor(http, url).press("save").response.location).location
        assert seen == [6, 4, 3, 1, 2]
        assert [(own["confidence"], own["corrected"]) for own in criteria(http, job)] == [(1, False)] * 6
        assert "Every criterion is accepted" in words(http.get(url))
        assert re.search(r"6 of 12 left.*Accepted by operator, 2\d{3}-", words(http.get(f"/jobs/{job}/review")))
        assert "trials/2/criteria/6?queue=job" in http.get(f"/jobs/{job}/review/next").location
        assert http.post(f"/jobs/{job}/review/undo/3?trial=1").location.endswith("criteria/3?queue=trial")
        assert [own["confidence"] for own in criteria(http, job)] == [1, 1, 0.6, 1, 0.85, 1]
        assert http.post(f"/jobs/{job}/review/undo/3").status_code == 409

    def test_the_route_corrects_previews_refuses_and_keeps_a_history(self, http, job, correct):
        before = http.get(f"/v1/jobs/{job}/result").data
        revision = criteria(http, job)[0]["revision"]
        assert correct(1, form='has("gout")', preview=True).json["criteria"][0]["rule"] == "gout"
        assert correct(1, form='has("gout")', revision=revision).json["criteria"][0]["author"] == "operator"
        assert correct(1, accept=True, revision=revision).status_code == 409
        wrong = [{"form": "1 +"}, {"categories": ["x"]}, {"entities": [{"id": "T1", "type": "x"}]}, {"split": -1}]
        assert [correct(1, **change).status_code for change in wrong] == [422] * 4
        assert correct(7, accept=True).status_code == 404
        correct(1, categories=["drug"])
        history = http.get(f"/v1/jobs/{job}/corrections").json
        assert [(event["number"], event["action"]) for event in history["items"]] == [
            (2, "corrected"),
            (1, "corrected"),
        ]
        assert [http.post(f"/v1/jobs/{job}/corrections/{n}/undo").status_code for n in (1, 2, 1)] == [409, 200, 200]
        assert http.get(f"/v1/jobs/{job}/result?corrections=apply").data == before


def test_corrections_reach_every_download_and_the_thresholds_but_not_the_default_result(http, job, correct):
    assert "≥ 9" in words(http.get(f"/jobs/{job}/thresholds?measure=hemoglobin"))
    for trial in (1, 2):
        http.post(f"/v1/jobs/{job}/trials/{trial}/criteria/2", json={"categories": ["none"]})
    assert "≥ 9" not in words(http.get(f"/jobs/{job}/thresholds?measure=hemoglobin"))
    menus = http.get(f"/jobs/{job}/trials/1").text + http.get(f"/jobs/{job}/trials").text
    links = [unescape(link) for link in re.findall(r'href="([^"]*/download[^"]*format=[^"]*)"', menus)]
    assert len(links) >= 2 * len(http.get(f"/v1/jobs/{job}").json["formats"])
    before = [http.get(link).data for link in links]
    correct(6, form='not has("epilepsy")')
    after = [http.get(link) for link in links]
    assert all(new.status_code == 200 and new.data != old for old, new in zip(before, after, strict=True))
    assert b'has(\\"epilepsy' not in http.get(f"/v1/jobs/{job}/result").data


def test_a_missed_thing_reaches_search_prevalence_screening_and_training(http, job, correct):
    correct(6, form='not has("epilepsy")', categories=["allergy"])
    assert "1 criterion" in words(http.get(f"/jobs/{job}/criteria?concept=epilepsy&category=allergy"))
    assert "Allergy 1 " in words(http.get(f"/jobs/{job}/prevalence"))
    trials = [jsonl.decode(line) for line in http.get(f"/v1/jobs/{job}/result?corrections=apply").data.splitlines()]
    results = screen(trials, [{"patient": "p", "name": "epilepsy"}]).results
    assert {result.trial: result.verdict for result in results} == {"a": "fail", "b": "unknown"}
    assert [example.guessed for example in form_examples(trials[0])] == [True, True, True, False]


def test_concepts_are_searched_by_name_and_a_trial_remembers_its_cohort(http, job, work, editor, tmp_path):
    vocabulary = imported_vocabulary(http, work, tmp_path)
    http.post(f"/jobs/{job}/trials/1/cohort", data={"vocabulary": vocabulary})
    work(http.get("/v1/jobs?kind=cohort").json["items"][0]["id"])
    page = http.get(f"/jobs/{job}/trials/1")
    assert ("Download the SQL" in page.text, "stale" in page.text) == (True, False)
    assert re.search(r'criteria/6" aria-label="Correct the rule of criterion 6"', page.text)

    assert editor(1).press("save", T2_concept="99999").response.status_code == 422
    page = editor(1).press("preview", T2_search="epileps")
    [concept] = re.findall(r'name="T2.concept" value="(\d+)"> Epilepsy ', page.response.text)
    page.press("save", T2_concept=concept, T2_remember="on")
    assert [each["name"] for each in corrected(http, job)[0]["entities"][1]["concepts"]] == ["Epilepsy"]
    assert "This cohort is stale" in http.get(f"/jobs/{job}/trials/1").text
    [kept] = http.get(f"/v1/lexicons/{vocabulary}").json["card"]["accepted"]
    assert (kept["text"], kept["concept_ids"]) == ("eczema", [int(concept)])


def test_an_accepted_suggestion_is_a_site_override_for_later_trials(http, work, tmp_path, monkeypatch):
    vocabulary = imported_vocabulary(http, work, tmp_path)

    document = stated(
        "Exclusion Criteria:\n* [Epileptiform]\n* [Asthmoid]\n", 'not has("Epileptiform")', 'not has("Asthmoid")'
    ).document

    def annotator_for(files, settings):
        return SimpleNamespace(annotate=lambda *_: load_components(files, settings.cache).linker.link(document))

    monkeypatch.setattr("eligo.jobs.annotation_steps.annotator_for", annotator_for)

    def annotated():
        body = {"id": "a", "text": document.text}
        job = http.post("/v1/jobs/annotate", json={"documents": [body], "vocabulary": vocabulary}).json["id"]
        work(job)
        return job, [[(c["name"], c["match"]) for c in own["entities"][0]["concepts"]] for own in criteria(http, job)]

    job, offered = annotated()
    assert (offered[0][0], offered[1][0]) == (("Epilepsy", "suggested"), ("Asthma", "suggested"))
    first, second = (own["entities"][0] for own in criteria(http, job))
    Editor(http, f"/jobs/{job}/trials/1/criteria/1").press("save")
    assert annotated()[1] == offered
    Editor(http, f"/jobs/{job}/trials/1/criteria/1").press("save", T1_concept=first["concepts"][0]["id"])
    change = {"id": second["id"], "concepts": [second["concepts"][0]["id"]]}
    http.post(f"/v1/jobs/{job}/trials/1/criteria/2", json={"entities": [change]})
    assert annotated()[1] == [[("Epilepsy", "override")], [("Asthma", "override")]]


def test_an_edited_export_becomes_corrections_and_leaves_those_made_since(http, job, correct):
    def send(*changes):
        file = io.BytesIO(rewritten(export, *changes)), "edited.zip"
        return http.post(f"/v1/jobs/{job}/corrections", data={"file": file})

    export = http.get(f"/v1/jobs/{job}/result?format=brat").data
    correct(6, form='has("stroke") or has("epilepsy")')
    assert send().json == {"trials": 2, "criteria": 0, "passed_over": 0}
    assert send(GOUT_REQUIRED, ("T1\tCondition", "T1\tNonsense")).status_code == 422
    assert forms(http, job)[0] == FORMS[0]
    assert send(GOUT_REQUIRED, (r"\Z", "A90\tPlanned T1\n")).json == {"trials": 2, "criteria": 2, "passed_over": 2}
    assert forms(http, job)[::5] == [
        '(has("Asthma") or has("eczema")) and has("gout")',
        'has("stroke") or has("epilepsy")',
    ]
