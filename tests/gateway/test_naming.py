"""From clusters to a scheme and a model on the pages, where what a person types is kept and comes back as typed."""

import re
from html import unescape

import pytest

from tests.gateway.forms import Form, job_of, link, upload, words
from tests.trials import trials

LABS = "Labs & tests (HbA1c, eGFR)"


@pytest.fixture
def opened(http, work):
    """The page of the job that a form has started."""

    def open_page(answer):
        while unfinished := [job["id"] for job in http.get("/v1/jobs").json["items"] if not job["finished_at"]]:
            work(unfinished[-1])
        return http.get(f"/jobs/{job_of(answer)}", follow_redirects=True)

    return open_page


@pytest.fixture
def clusters(http, opened):
    job = http.post("/v1/jobs/cluster", json={"documents": trials(8), "clusters": 4, "min_size": 3}).json["id"]
    return opened(http.post(f"/jobs/{job}/rename"))


def name_fields(form):
    return [f"name.{cluster}" for cluster in form.fields.getlist("cluster")]


def cut(form, **typed):
    return form.send(typed, form.action.replace("/scheme", "/cut"))


def check_counts(http, page):
    counts = re.findall(r'<a class="count" href="([^"]*)">([\d,]+)', page.text)
    for address, number in counts:
        listed, address = 0, unescape(address)
        while address:
            found = http.get(address)
            listed += found.text.count('<li class="found">')
            address = 'rel="next"' in found.text and link(found, "Next")
        assert listed == int(number)
    return len(counts)


def test_names_and_the_minimum_size_follow_into_another_cut_and_back(http, clusters, opened):
    form = Form(http, clusters)
    assert f"weakest merge has a correlation of {form.fields['threshold']}" in words(clusters)
    first, second, *_ = name_fields(form)
    typed = {first: "Mine", first.replace("name", "group"): "Ours", second: "Yours", "name": "draft"}
    same = opened(cut(form, by="threshold", **typed))
    assert name_fields(Form(http, same)) == name_fields(form)

    whole = opened(cut(Form(http, same), by="clusters", clusters="1"))
    assert re.search("1 cluster of .* that you named “Yours”", words(whole))
    finer = Form(http, opened(cut(Form(http, whole), by="clusters", clusters="12", min_size="1")))
    assert {"Mine", "Yours"} < {finer.fields[field] for field in name_fields(finer)}
    back = Form(http, opened(cut(finer, by="clusters", clusters="4")))
    assert {field: back.fields[field] for field in typed} == typed
    assert (Form(http, same).fields["min_size"], back.fields["min_size"]) == ("3", "1")
    assert Form(http, cut(back, by="clusters", clusters="0")).focused == "clusters"


def test_names_are_checked_beside_their_fields_and_a_saved_scheme_is_edited(http, clusters, opened):
    form = Form(http, clusters)
    a, b, c, *_ = names = name_fields(form)
    group_a, group_b, group_c = (field.replace("name", "group") for field in (a, b, c))
    cleared = dict.fromkeys(names, "") | {"name": "mine"}
    for typed, field in (
        ({}, a),
        ({a: "Labs", group_a: "One", b: "labs", group_b: "Two"}, group_b),
        ({a: "Labs", b: "?!"}, b),
        ({a: "Labs", "train": ""}, a),
        ({a: "Labs", "name": "builtin"}, "name"),
    ):
        refused = Form(http, form.send(cleared | typed))
        assert (refused.focused, list(refused.errors), refused.fields[c]) == (field, [field], "")

    def stored():
        return [(each["name"], each["group"]) for each in http.get("/v1/schemes/mine").json["card"]["categories"]]

    typed = {a: "Labs", group_a: "Lab", b: "labs", group_b: "lab", c: "Other", group_c: "LAB"}
    scheme = Form(http, opened(form.send(cleared | typed)))
    assert stored() == [("Labs", "Lab"), ("Other", "Lab")]
    opened(scheme.send({"name.labs": "LABS", "group.other": ""}))
    assert stored() == [("LABS", "Lab"), ("Other", None)]
    opened(Form(http, http.get(link(http.get("/catalog"), "Edit it"))).send({"name.labs": "other"}))
    assert stored() == [("other", "Lab")]


def test_a_model_from_few_trials_gives_back_the_names_that_were_typed(http, clusters, opened):
    form = Form(http, clusters)
    typed = {field: LABS if number % 2 else "Other things" for number, field in enumerate(name_fields(form))}
    sent = [form.send(typed | {"name": "mine", "train": ""}) for _ in range(2)]
    trained = opened(sent[0])
    assert (job_of(sent[0]), http.get("/v1/models").json["total"]) == (job_of(sent[1]), 1)
    assert "8 trials, so there are 8 folds, not 10" in words(trained)
    assert f"Predicted → Other things {LABS}" in words(trained) or f"Predicted → {LABS}" in words(trained)
    text = trials(1)[0]["text"]
    annotated = opened(Form(http, http.get(link(trained, "Annotate with it"))).send({"input.text": text}))
    assert (LABS in words(annotated), "labs_tests" in words(annotated)) == (True, False)


def test_a_test_file_shares_the_columns_and_each_confusion_opens_its_criteria(http, opened):
    def table(labels):
        rows = (f"{number},{text} {number},{label}\n" for number, (text, label) in enumerate(labels * 5))
        return upload("data.csv", "id,words,label\n" + "".join(rows))

    right = [("Asthma", "disease"), ("Aspirin", "drug"), ("Asthma", "disease"), ("Aspirin", "drug")]
    typed = {"input.file": table([*right, ("Asthma", "drug")]), "test.file": table([("Aspirin", "disease")])}
    form = Form(http, http.get("/new/train_categories"))
    page = opened(form.send(typed | {"input.text_column": "words", "features": "words", "folds": "2"}))
    assert "from 25 criteria in 2 categories" in words(page)
    assert "in both the input and the test set" not in words(page)
    assert re.search(
        "Confusion in cross-validation .* 25 criteria .* Confusion on the test set .* 5 criteria", words(page)
    )
    assert check_counts(http, page) >= 2

    unvalidated = opened(
        form.send({"input.file": table(right), "input.text_column": "words", "features": "words", "folds": "0"})
    )
    assert re.findall(r"download\?format=(\w+)", unvalidated.text) == ["json"]


def test_each_count_of_an_evaluation_opens_what_it_counted(http, opened):
    def side(kind, category, start):
        criterion = {"start": 0, "end": 22, "categories": [{"id": category}]}
        entities = [{"type": kind, "spans": [[start, 13]]}, {"type": "Condition", "spans": [[18, 22]]}]
        return {"text": "Severe asthma and gout", "criteria": [criterion], "entities": entities}

    gold = [side("Condition", "disease", 7)] * 45
    predicted = [side("Drug" if n % 2 else "Condition", "drug" if n else "disease", 7 * (n % 3 > 0)) for n in range(45)]
    body = {
        name: {"documents": [each | {"id": str(number)} for number, each in enumerate(documents)]}
        for name, documents in (("gold", gold), ("predicted", predicted))
    }
    job = http.post("/v1/jobs/evaluate", json=body | {"resamples": 0}).json["id"]
    page = opened(http.post(f"/jobs/{job}/rename"))
    assert check_counts(http, page) > 8
    assert "44 criteria reference: Disease" in words(http.get(link(page, "44<")))
