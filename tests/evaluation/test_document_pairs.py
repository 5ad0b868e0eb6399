from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.evaluation.report import encode
from tests.evaluation.markup import corpus, document, report

LINES = "[Asthma]\r\n[Chest pain]\r\n[Gout]\r\n[Renal failure]\r\n[Stroke]\r\n"


def notices(found):
    return [(notice.document, notice.problem, notice.handling) for notice in found.documents.notices]


def test_documents_on_one_side_are_listed_with_their_handling():
    gold = [document("[flu]", id="both"), document("[gout]", id="ours")]
    predicted = [document("[flu]", id="both"), document("[rash]", id="theirs")]
    found = report(gold, predicted)
    assert notices(found) == [
        ("ours", "gold_only", "scored, with its references as missing"),
        ("theirs", "predicted_only", "left out"),
    ]
    assert (found.strict.precision, found.strict.recall) == (1, 0.5)

    skipped = report(gold, predicted, gold_only="skip")
    assert (notices(skipped)[0], skipped.strict.recall) == (("ours", "gold_only", "left out"), 1)


def test_no_document_in_common_is_an_error():
    with pytest.raises(InputError, match=r"no document in common.*'a'.*'b'"):
        report(document("[flu]", id="a"), document("[gout]", id="b"))
    with pytest.raises(InputError, match="from character 0 the gold has 'flu'"):
        report("[flu]", "[gout]")


def test_a_document_whose_text_differs_is_left_out():
    found = report(["[flu]", "ALT [≥ 3|Value]"], ["[flu]", "ALT [= 3|Value]"])
    assert (notices(found), found.strict.gold) == ([("d1", "different_text", "left out")], 1)
    assert found.documents.notices[0].detail == "from character 4 the gold has '≥ 3' and this has '= 3'"


def test_documents_with_other_ids_are_paired_by_text():
    found = report(document("[flu]", id="NCT01234567"), document("[flu]", id="1"))
    assert (found.strict.f1, notices(found)) == (1, [("NCT01234567", "different_id", "scored, paired by its text")])


@given(st.lists(st.tuples(*[st.sampled_from(["", " ", "\r\n", "\t  "])] * 2), min_size=6, max_size=6))
def test_offsets_are_moved_when_only_white_space_differs(gaps):
    pieces = ["😀", "[HbA1c|Measurement]", "[>", "7|Value]", "([type", "2])"]
    gold, predicted = (
        "".join(gap + piece for gap, piece in zip(side, pieces, strict=True)) for side in zip(*gaps, strict=True)
    )
    assert report(gold, predicted).strict.hits == 3


@pytest.mark.parametrize("side", ["gold", "predicted"])
def test_text_stripped_of_its_carriage_returns_stops_the_job(side):
    whole = document(LINES + "and more")
    sides = {"gold": whole, "predicted": whole, side: replace(whole, text=whole.text.replace("\r", ""))}
    with pytest.raises(InputError, match=f"4 of 5 {side} spans .* carriage returns were stripped"):
        report(**sides)


def test_other_line_ends_with_offsets_to_match_are_scored():
    found = report(LINES, LINES.replace("\r", ""))
    assert (found.strict.f1, found.documents.notices[0].detail) == (1, "carriage returns were stripped")


@pytest.mark.parametrize(
    "broken",
    [
        Document(id="d1", text="", status="error", error="p.jsonl, line 2: not valid JSON"),
        Document(id="d1", text="gout", entities=(Entity(type="Condition", spans=((0, 5),)),)),
    ],
)
def test_an_unreadable_prediction_is_listed_and_does_not_raise_the_score(broken):
    found = report(["[flu]", "[gout]"], ["[flu]", broken])
    assert ([problem for _, problem, _ in notices(found)], found.strict.recall) == (["unreadable", "gold_only"], 0.5)


def test_two_documents_with_one_id_are_refused():
    with pytest.raises(InputError, match="Two gold documents have the id 'd'"):
        report([document("flu"), document("gout")], "flu")


def test_the_report_does_not_depend_on_the_order_of_documents_or_entities():
    gold = corpus(["[[insulin|Drug] pump|Device]", "[mild|Qualifier] [[gout]|Observation]", "[flu] or [rash]"])
    predicted = corpus(["[[insulin pump|Drug]|Procedure]", "[mild gout|Drug]", "[flu or rash]"])

    def backwards(documents):
        return [replace(each, entities=each.entities[::-1]) for each in reversed(documents)]

    assert encode(report(gold, predicted)) == encode(report(backwards(gold), backwards(predicted)))
