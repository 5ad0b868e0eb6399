"""Corrections as the first release stored them, on results that have logic but no forms."""

from dataclasses import replace

import pytest

from eligo.documents.entity import Relation
from eligo.documents.logic import Logic
from eligo.review.corrections import Edit
from eligo.review.reviewing import Review
from eligo.review.stored import stored_review
from eligo.tagger.training.form_examples import form_examples
from tests.meaning.stated import Stated, exclusion, inclusion

REMOVED, ALLOWED = {"removed": True}, {"role": "allowed"}
LIST = "[Implants], any of:\n  * [pacemaker]\n  * [stent]"
LIST_FORMS = ('not has("Implants") and item(1) and item(2)', 'not has("pacemaker")', 'not has("stent")')


def formless(stated):
    return replace(stated.document, criteria=tuple(replace(c, form=None) for c in stated.document.criteria))


def trees(stated, categories=None, **changes):
    stored = {"format_version": 1, "entities": changes, "categories": categories or {}}
    review = stored_review(formless(stated), stored, author="ann", at=5)
    assert not any(own.accepted for own in review.corrections.criteria)
    assert all(criterion.doubtful for criterion in review.document.criteria)
    return [Stated(review.document).tree(index) for index in range(len(review.document.criteria))]


@pytest.mark.parametrize("change", [REMOVED, {"type": "Qualifier"}])
@pytest.mark.parametrize(("between", "tree"), [("on", "not(Cirrhosis)"), ("with", "not(and(Cirrhosis, <no_entity>))")])
def test_what_is_no_thing_leaves_its_neighbours_phrase_or_else_is_asked(change, between, tree):
    read = exclusion(f"[Cirrhosis] {between} [biopsy:P]", 'not (has("Cirrhosis") and has("biopsy"))')
    assert trees(read, T2=change) == [tree]


def retyped(stated, **types):
    entities = tuple(replace(e, type=types.get(e.id, e.type)) for e in stated.document.entities)
    return Stated(replace(stated.document, entities=entities))


def test_a_removed_window_stays_and_a_thing_without_its_limit_is_asked():
    read = exclusion("[Stroke] [within 6 months:Q]", 'not has("Stroke", within=180)')
    stored = {"entities": {"T2": REMOVED}}
    [criterion] = stored_review(formless(retyped(read, T2="Temporal")), stored, author="", at=0).document.criteria
    assert criterion.form == 'not has("Stroke", within=180)'
    read = exclusion("[Neuropathy] of [grade > 2:Q]", 'not has("Neuropathy", value="> 2")')
    assert trees(retyped(read, T2="Value"), T2=REMOVED) == ["not(<mentioned>)"]


@pytest.mark.parametrize(
    ("marked", "form", "tree"),
    [
        ("[Gout:Q] or [acne]", 'not (ask("Gout") or has("acne"))', "not(or(Gout, acne))"),
        ("[Diabetic:Q] [acne]", 'not has("acne")', "not(and(Diabetic, acne))"),
        ("[Gout:Q] or [acne]", 'not has("acne")', "<unclear>"),
    ],
)
def test_a_qualifier_that_became_a_thing_is_tested_where_its_place_is_plain(marked, form, tree):
    assert trees(exclusion(marked, form), T1={"type": "Condition"}) == [tree]


def test_the_role_of_a_sentences_things_is_that_of_its_examples_and_items():
    examples = exclusion("[Lung disease] ([asthma])", 'not (has("Lung disease") or has("asthma"))')
    assert trees(examples, T1=ALLOWED) == ["true"]
    assert trees(examples, T2=ALLOWED) == ["not(Lung disease)"]
    assert trees(exclusion(LIST, *LIST_FORMS), T1=ALLOWED) == ["true"] * 3
    assert trees(exclusion(LIST, *LIST_FORMS), T1={"role": "required"})[0] == "not(and(not(Implants), #1, #2))"
    assert trees(inclusion("[Gout] and age > 18", 'has("Gout") and age("> 18")'), T1=ALLOWED) == ["age (18,)"]


def test_a_lead_in_that_was_no_criterion_still_joins_its_items():
    read = inclusion("One of:\n  * [gout]\n  * [acne]", "item(1) or item(2)", 'has("gout")', 'has("acne")')
    assert trees(read, {"0": [{"id": "none"}]}) == ["or(#1, #2)", "gout", "acne"]


def test_accepting_keeps_the_qualifiers_that_the_tagger_found():
    document = formless(exclusion("[Severe:Q] [asthma]", 'not has("asthma")'))
    document = replace(document, relations=(Relation(type="Has_qualifier", source="T2", target="T1"),))
    assert Stated(Review(document).revised(Edit(criterion=0, accept=True)).document).tree() == "not(asthma +Severe)"


def test_items_that_were_applied_to_nobody_stay_so_when_one_is_corrected():
    read = exclusion(LIST, *LIST_FORMS)
    lead_in, *items = read.document.criteria
    unread = replace(lead_in, logic=Logic(op="text", reason="unclear"))
    document = formless(Stated(replace(read.document, criteria=(unread, *items))))
    review = stored_review(document, {"entities": {"T2": {"type": "Device"}}}, author="", at=0)
    assert [criterion.part_of for criterion in review.document.criteria] == [None, 0, 0]
    assert {leaf.op for leaf in review.document.criteria[0].logic.leaves()} == {"text"}


def test_a_stored_reading_teaches_the_reader_only_once_it_is_accepted():
    document = formless(exclusion("[Asthma]", 'not has("Asthma")'))
    review = stored_review(document, {"categories": {"0": [{"id": "allergy"}]}}, author="", at=0)
    assert list(form_examples(review.document)) == []
    [example] = form_examples(review.revised(Edit(criterion=0, accept=True)).document)
    assert not example.guessed
