import csv
import io
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eligo.core.errors import InputError
from eligo.documents.criterion import Criterion
from eligo.documents.demands import demands_of
from eligo.documents.document import Document
from eligo.documents.logic import Logic
from eligo.formats.writing import WRITERS
from tests.meaning.stated import exclusion, inclusion


def rows_of(*documents):
    return list(csv.DictReader(io.StringIO(b"".join(WRITERS["rules-csv"].write(documents)).decode("utf-8-sig"))))


def cells(stated, *columns):
    return [tuple(row[column] for column in columns) for row in rows_of(stated.document)]


def test_no_part_of_a_barred_conjunction_is_necessary():
    found = exclusion(
        "Women under 51 without a [pregnancy test:M]", 'not (female and age("< 51") and not has("pregnancy test"))'
    )
    assert [(d.words, d.wanted, d.necessary) for d in demands_of(found.document)] == [
        ("female", False, False),
        ("age", False, False),
        ("pregnancy test", True, False),
    ]


def test_the_test_of_an_if_says_whom_each_branch_is_for():
    found = inclusion(
        "[ALT:M] ≤ 3 x ULN (≤ 5 x ULN with [liver metastases])",
        'has("ALT", value="<= 5 ULN") if has("liver metastases") else has("ALT", value="<= 3 ULN")',
    )
    assert cells(found, "words", "high", "relative_to", "only_for", "necessary") == [
        ("ALT", "5", "ULN", "liver metastases", "true"),
        ("ALT", "3", "ULN", "not liver metastases", "true"),
    ]


def test_nested_items_take_the_necessity_and_the_doubt_of_their_lead_in():
    found = inclusion(
        "One of:\n  * [Asthma]\n  * [COPD]", "item(1) or item(2)", 'has("Asthma")', 'has("COPD")'
    ).document
    lead_in, *items = found.criteria
    doubted = replace(found, criteria=(replace(lead_in, confidence=0.5), *(replace(c, confidence=1) for c in items)))
    assert [(d.criterion, d.necessary, d.doubtful) for d in demands_of(doubted)] == [(1, False, True), (2, False, True)]


def test_a_barred_limit_is_turned_to_the_numbers_that_pass():
    found = exclusion("[HbA1c:M] > 9.5% in the last 3 months", 'not has("HbA1c", value="> 9.5", within=90)')
    assert cells(found, "must", "low", "high", "high_inclusive", "unit", "days", "number") == [
        ("meet if any", "", "9.5", "true", "%", "90", "1")
    ]


def test_a_barred_range_is_two_ways_to_pass_one_test():
    found = exclusion("[BMI:M] 25 to 30", 'not has("BMI", value="[25, 30]")')
    assert cells(found, "test", "low", "high", "necessary") == [("1", "", "25", "false"), ("1", "30", "", "false")]


def test_a_washout_is_a_bar_with_days_and_keeps_its_qualifiers_and_exceptions():
    found = inclusion(
        "At least 4 weeks since systemic [steroids:D], except [inhalers:D]",
        'not has("steroids", within=28, only=["systemic"], but=["inhalers"])',
    )
    assert cells(found, "must", "words", "days", "qualifiers", "exceptions") == [
        ("lack", "systemic steroids", "28", "systemic", "except inhalers")
    ]


def test_a_document_without_tests_has_a_row_and_a_formula_stays_text():
    [row] = rows_of(Document(id="=1+1", text="", status="error", error="Unreadable"))
    assert (row["id"], row["status"], row["error"], row["test"]) == ("'=1+1", "error", "Unreadable", "")


def with_logic(logic):
    return Document(id="t", text="abcd", criteria=(Criterion(start=0, end=4, text="abcd", logic=logic),))


def test_logic_that_was_edited_badly_is_refused_or_walked_once():
    with pytest.raises(InputError, match="not there"):
        demands_of(with_logic(Logic(op="has", value=3)))
    assert demands_of(with_logic(Logic(op="criterion", criterion=0))) == []


def branches(children):
    several = st.lists(children, min_size=2, max_size=3)
    counted = st.tuples(several, st.integers(1, 3)).map(lambda pair: (min(pair[1], len(pair[0])), pair[0]))
    return (
        st.tuples(st.just("not"), children.map(lambda c: [c]))
        | st.tuples(st.sampled_from(["and", "or"]), several)
        | counted
    )


@given(st.recursive(st.none(), branches, max_leaves=6))
def test_a_test_is_necessary_just_when_failing_it_alone_fails_the_candidate(shape):
    count = iter(range(100))

    def built(node):
        if node is None:
            return Logic(op="text", span=((at := next(count)), at + 1))
        op, k = ("at_least", node[0]) if isinstance(node[0], int) else (node[0], None)
        return Logic(op=op, k=k, children=tuple(map(built, node[1])))

    def holds(node, truths):
        if node.op == "text":
            return truths[node.span[0]]
        true = sum(holds(child, truths) for child in node.children)
        return not true if node.op == "not" else true >= {"and": len(node.children), "or": 1}.get(node.op, node.k)

    logic = built(shape)
    demands = demands_of(with_logic(logic))
    best = [demand.wanted for demand in demands]
    assert holds(logic, best)
    for at, demand in enumerate(demands):
        assert demand.necessary != holds(logic, [truth != (at == other) for other, truth in enumerate(best)])


def test_a_document_draws_its_words_as_text_with_roles_rules_and_doubts():
    found = exclusion("<script> or severe [asthma]", 'not has("asthma", only=["severe"])').document
    html = replace(found, id="<i>", criteria=(replace(found.criteria[0], confidence=0.4),))._repr_html_()
    assert "<script>" not in html
    assert "<i>" not in html
    for shown in ("&lt;script&gt;", 'title="Condition, forbidden"', "not severe asthma", "Check this"):
        assert shown in html
    assert "a &lt; b" in Document(id="raw", text="a < b")._repr_html_()
