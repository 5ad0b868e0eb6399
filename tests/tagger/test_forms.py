"""Training the heads for forms."""

import json
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("torch")

import torch
from onnxruntime import InferenceSession

from eligo.meaning.forms.printing import print_form
from eligo.meaning.reading.confidence import DOUBTS, WEIGHTS, Trust
from eligo.meaning.reading.layout import word_features
from eligo.tagger.archive import BUNDLED
from eligo.tagger.encoding import word_pieces
from eligo.tagger.tagger import Tagger
from eligo.tagger.training.bases import build_network, tagger_base
from eligo.tagger.training.fitting import Course, fit_tagger
from eligo.tagger.training.form_examples import form_examples
from eligo.tagger.training.loop import Schedule
from eligo.tagger.training.trust import Tried, fit_trust, form_figures
from tests.meaning.stated import exclusion, passage_of
from tests.tagger.test_fitting import Supervisor
from tests.tagger.test_train_job import eligo, train

DRUGS = ("aspirin", "warfarin", "insulin", "digoxin", "heparin", "lithium")


def test_the_int8_graph_follows_the_heads_that_training_recovers_from_it(bundled):
    base = tagger_base(BUNDLED, "bundled")
    heads = build_network(base, base.earlier.spec.labels, 0).eval().forms
    passage = passage_of("No stroke or severe angina within 6 months, unless treated")
    ((window, states),) = bundled.tag(passage.text).encoded
    inputs = states, *word_pieces(passage, [[window]]), word_features(passage)
    expected, _ = heads.read_one(*map(torch.from_numpy, inputs))
    graph = InferenceSession(base.earlier.graphs["words"])
    vectors, _ = graph.run(None, dict(zip(("states", "first", "last", "features"), inputs, strict=True)))
    np.testing.assert_allclose(vectors, expected.detach().numpy(), atol=0.25)


def test_a_site_teaches_it_a_wording_of_its_own_and_keeps_its_entities(tmp_path):
    def trial(drug):
        text = f"Exclusion Criteria:\n* Zorp {drug}"
        return {"id": drug, "text": text, "criteria": [{"start": 22, "end": len(text), "section": "exclusion"}]}

    def annotated(*model):
        return json.loads(eligo("annotate", tmp_path / "new.jsonl", "--format", "jsonl", *model).stdout)

    trials = [trial(drug) for drug in DRUGS]
    for each in trials:
        each["criteria"][0]["form"] = f'has("{each["id"]}")'
    (tmp_path / "reviews.jsonl").write_text("".join(json.dumps(each) + "\n" for each in trials))
    (tmp_path / "new.jsonl").write_text(
        json.dumps({"id": "new", "text": "Exclusion Criteria:\n* Zorp metformin\n* Hemoglobin < 9 g/dL"})
    )
    card = json.loads(train(tmp_path / "reviews.jsonl", "--epochs", 12, "--dev-share", 0.2, "--format", "json"))
    before, after = annotated(), annotated("--model", card["model"])

    assert (card["data"]["train"]["forms"], card["dev"]["forms"]["exact"]) == (5, 1)
    assert before["criteria"][0]["form"] != after["criteria"][0]["form"] == 'has("metformin")'
    assert after["versions"]["reader"] == after["versions"]["tagger"] != before["versions"]["tagger"]
    assert [e["type"] for e in after["entities"] if e["criterion"] == 1] == ["Measurement", "Value"]


def test_training_only_the_heads_leaves_every_other_weight_alone(tmp_path):
    base = tagger_base(BUNDLED, "bundled")
    found = exclusion("Either of:\n  * gout\n  * fever", "item(1) and item(2)", 'not has("gout")', 'not has("fever")')
    (example,) = form_examples(found.document)
    course = Course(labels=base.earlier.spec.labels, passes=[[example]], dev=[], schedule=Schedule(forms_only=True))
    trained = fit_tagger(base, course, Supervisor())
    one, other = (Tagger(archive, "").tag("Severe gout or fever") for archive in (base.earlier, trained))

    assert print_form(example.label.forms[0], example.passage) == 'not has("gout") and not has("fever")'
    assert one.entities == other.entities
    assert trained.graphs["words"] != base.earlier.graphs["words"]


@pytest.mark.parametrize(
    ("form", "reader", "confidence", "guessed"),
    [
        ('not has("gout")', "bundled", 0.9, [True]),
        ('not has("gout")', "bundled", 1, [False]),
        ('not has("gout")', None, None, [False]),
        ('unsure(not has("gout"))', "bundled", 0.1, []),
    ],
)
def test_the_readers_own_guesses_are_rehearsed_but_measure_nothing(form, reader, confidence, guessed):
    document = exclusion("gout", form).document
    document = replace(document, criteria=(replace(document.criteria[0], reader=reader, confidence=confidence),))
    assert [example.guessed for example in form_examples(document)] == guessed


def test_confidence_is_fitted_to_how_often_readings_are_right():
    rng, tried = np.random.default_rng(0), []
    for doubt in rng.exponential(1, 3000):
        doubts = np.where(np.array(DOUBTS) == "joins", doubt, 0)
        tried.append(Tried(doubts, "exact" if rng.random() < 1 / (1 + 8 * doubt**2) else "turns_away"))
    trust = fit_trust(tried[:1500], Trust())

    assert form_figures(tried[1500:], trust)["calibration_error"] < 0.05
    assert form_figures(tried[1500:], Trust())["calibration_error"] > 0.1
    assert all(trust.exact.weights[name] >= least for name, (_, least) in WEIGHTS.items())
    assert fit_trust(tried[:50], Trust()) == Trust()
