"""The bundled reader, on model-written criteria that it was not trained on. A learned model will not pass each one."""

from pathlib import Path

import pytest

from benchmarks.forms import figures, judge, read_rows
from eligo.api import annotate

HERE = Path(__file__).parent


def test_the_floor_on_a_sample():
    measured = figures([judge(row) for row in read_rows(HERE / "sample_forms.jsonl")])
    assert measured["exact"] >= 0.9
    assert measured["turns_away"] <= 0.03
    assert measured["exact_if_unmarked"] >= 0.95
    assert measured["unmarked"] >= 0.8


@pytest.mark.parametrize("name", ["fault_forms.jsonl", "reworded_fault_forms.jsonl"])
def test_known_faults_are_read_rightly_or_marked(name):
    judged = [judge(row) for row in read_rows(HERE / name)]
    unmarked = [one for one in judged if not one.doubtful]
    assert [one for one in unmarked if one.outcome in ("turns_away", "admits")] == []
    assert sum(one.outcome == "exact" for one in judged) >= 20


def test_the_floor_on_other_wordings_of_those_faults():
    measured = figures([judge(row) for row in read_rows(HERE / "held_out_fault_forms.jsonl")])
    assert measured["exact"] >= 0.68
    assert measured["turns_away_unmarked"] <= 0.04


def things(text):
    return {entity.text: entity for entity in annotate(text).entities}


@pytest.mark.parametrize(
    ("text", "negated", "affirmed", "cue"),
    [
        ("No history of gout or psoriasis", "psoriasis", None, "No"),
        ("Cirrhosis without varices", "varices", "Cirrhosis", "without"),
        ("No cancer other than melanoma", "cancer", "melanoma", "No"),
        ("HIV negative", "HIV", None, "negative"),
        ("Use of digoxin is not allowed", "digoxin", None, "is not allowed"),
    ],
)
def test_negation_and_its_cue(text, negated, affirmed, cue):
    found = things(text)
    assert text[slice(*found[negated].negation_cue)] == cue
    assert (found[negated].negated, affirmed and found[affirmed].negated) == (True, affirmed and False)


def test_another_persons_and_planned_things():
    assert things("Exclusion Criteria:\n* Family history of glaucoma")["glaucoma"].subject == "relative"
    assert things("Exclusion Criteria:\n* Planned colectomy")["colectomy"].planned


def test_without_a_section_only_explicit_wording_is_applied():
    bare, explicit = annotate("Uncontrolled gout\nNo prior chemotherapy", split="lines").criteria
    assert (bare.form, bare.logic.op) == ('unsure(has("gout", only=["Uncontrolled"]))', "text")
    assert (explicit.form, explicit.doubtful) == ('not has("chemotherapy")', True)


def test_a_reading_does_not_depend_on_the_criteria_around_it():
    text = "Stroke or unstable angina within 6 months, unless treated " + "and stable " * 15
    alone = annotate(f"Exclusion Criteria:\n* {text}").criteria[0]
    among = annotate("Exclusion Criteria:\n" + "".join(f"* BMI > {n}\n" for n in range(40)) + f"* {text}").criteria[-1]
    assert (alone.form, alone.confidence) == (among.form, among.confidence)


def test_a_result_names_its_splitter_and_reader():
    document = annotate("Inclusion Criteria:\n* Gout")
    assert document.versions["splitter"]
    assert (document.versions["reader"], document.criteria[0].reader) == (document.versions["tagger"], "bundled")
