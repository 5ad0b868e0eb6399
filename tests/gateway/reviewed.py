"""An annotate job whose reading is stated, so that reviewing it does not depend on a model's weights."""

import json
from dataclasses import replace
from html.parser import HTMLParser
from types import SimpleNamespace
from unittest.mock import patch

from werkzeug.datastructures import MultiDict

from eligo.documents.criterion import CategoryScore
from tests.lexicon.omop.made_up import write_athena
from tests.meaning.stated import stated

TEXT = """Inclusion Criteria:

* [Asthma] or [eczema] with or without [gout]
* [Hemoglobin:M] ≥ 9 g/dL. Aged 18 to 75 years
* One of the following:
  * [Psoriasis]
  * [Lupus]

Exclusion Criteria:

* 🏠 <b>Severe</b> [stroke] or epilepsy within 6 months, except lacunar stroke
"""
READINGS = [
    ('has("Asthma") or has("eczema")', 0.9),
    ('has("Hemoglobin", value=">= 9") and age("[18, 75]")', 0.95),
    ("item(1) or item(2)", 0.6),
    ('has("Psoriasis")', 0.7),
    ('has("Lupus")', 0.85),
    ('not has("stroke")', 0.3),
]


def annotated(id):
    document = stated(TEXT, *(form for form, _ in READINGS)).document
    criteria = tuple(
        replace(criterion, confidence=confidence, reader="bundled", categories=(CategoryScore(id="disease"),))
        for criterion, (_, confidence) in zip(document.criteria, READINGS, strict=True)
    )
    return replace(document, id=id, criteria=criteria, versions={"tagger": "stated"})


def stated_job(http, work, ids=("a", "b")):
    documents = [{"id": id, "text": annotated(id).text} for id in ids]
    job = http.post("/v1/jobs/annotate", json={"documents": documents}).json["id"]
    annotator = SimpleNamespace(annotate=lambda document, *_, **__: annotated(document.id))
    with patch("eligo.jobs.annotation_steps.annotator_for", return_value=annotator):
        work(job)
    return job


def imported_vocabulary(http, work, folder):
    write_athena(folder)
    files = sorted(folder.rglob("CONCEPT*.csv"))
    datasets = [http.post(f"/v1/datasets?name={file.name}", data=file.read_bytes()).json["id"] for file in files]
    work(http.post("/v1/jobs/lexicon", json={"datasets": datasets}).json["id"])
    return http.get("/v1/lexicons").json["items"][0]["id"]


def criteria(http, job, trial=1):
    return http.get(f"/v1/jobs/{job}/trials/{trial}").json["criteria"]


def corrected(http, job):
    return [json.loads(line) for line in http.get(f"/v1/jobs/{job}/result?corrections=apply").data.splitlines()]


class Editor(HTMLParser):
    """The editor's page as a browser without scripts holds it."""

    def __init__(self, http, url):
        super().__init__()
        self._http, self._url = http, url
        self._load(http.get(url))

    def _load(self, response):
        self.response, self.fields, self._open = response, MultiDict(), None
        self.feed(response.text)

    def press(self, action, **typed):
        """In the name of a field, `_` stands for a dot."""
        for name, value in typed.items():
            self.fields[name.replace("_", ".")] = value
        self._load(self._http.post(self._url, data=MultiDict([*self.fields.items(multi=True), ("action", action)])))
        return self

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag in ("select", "textarea"):
            self._open = given["name"]
        elif tag == "input" and (given.get("type") not in ("checkbox", "radio") or "checked" in given):
            self.fields.add(given["name"], given.get("value", "on"))
        self._option = given if tag in ("option", "textarea") else None

    def handle_data(self, data):
        option, self._option = getattr(self, "_option", None), None
        if option is not None and ("selected" in option or self._open not in self.fields):
            self.fields[self._open] = option.get("value", data)
