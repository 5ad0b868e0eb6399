from dataclasses import replace

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eligo.core.errors import ConflictError, InputError
from eligo.documents.criterion import CategoryScore
from eligo.documents.entity import Concept
from eligo.formats import jsonl
from eligo.meaning.interpreting import interpret
from eligo.review.corrections import Edit, EntityCorrection
from eligo.review.reviewing import Review
from eligo.review.stored import stored_review
from tests.meaning.stated import stated

TEXT = """Inclusion Criteria:

* Women aged over 18 with [asthma]. [Hemoglobin:M] ≥ 9 g/dL
* One of the following:
  * [gout] or [eczema]
  * [anemia]
  * willing to fast and able to walk
* [Psoriasis], or
* [Lupus]

Exclusion Criteria:

* [Stroke] within 30 days, or epilepsy
"""
FORMS = [
    'female and age("> 18") and has("asthma") and has("Hemoglobin", value=">= 9")',
    "item(1) or item(2) or item(3)",
    'has("gout") or has("eczema")',
    'has("anemia")',
    'ask("willing to fast and able to walk")',
    'has("Psoriasis")',
    'has("Lupus")',
    'unsure(not has("Stroke", within=30))',
]
DOCUMENT = stated(TEXT, *FORMS).document
DOCUMENT = replace(DOCUMENT, criteria=tuple(replace(c, confidence=0.5, reader="bundled") for c in DOCUMENT.criteria))
FRESH = Review(DOCUMENT)


def forms(review):
    return [criterion.form for criterion in review.document.criteria]


def confidences(review):
    return [criterion.confidence for criterion in review.document.criteria]


def split(index, words):
    return Edit(criterion=index, split=DOCUMENT.text.index(words))


def test_a_new_form_is_a_persons_and_gives_a_missed_thing_its_entity():
    review = FRESH.revised(Edit(criterion=7, form='not (has("Stroke") or has("epilepsy"))'), author="ann", at=5)
    criterion, entity = review.document.criteria[7], review.document.entities[-1]
    assert (criterion.confidence, criterion.reader, entity.text, entity.role) == (1, "person", "epilepsy", "forbidden")
    assert (entity.type, [concept.name for concept in entity.concepts]) == ("Condition", ["epilepsy"])
    assert (review.correction(7).author, review.correction(7).at) == ("ann", 5)
    assert review.document.criteria[:7] == DOCUMENT.criteria[:7]


def test_accepting_applies_a_guess_and_takes_in_nested_items():
    review = FRESH.revised(Edit(criterion=7, accept=True), Edit(criterion=1, accept=True))
    assert forms(review)[7] == 'not has("Stroke", within=30)'
    assert confidences(review) == [0.5, 1, 1, 1, 1, 0.5, 0.5, 1]
    assert review.document.criteria[1].reader == "bundled"
    assert confidences(review.revised(Edit(criterion=3, reset=True)))[1:5] == [0.5, 1, 0.5, 1]


def test_a_category_alone_does_not_vouch_for_the_rule_but_no_criterion_empties_it():
    def filed(category):
        return FRESH.revised(Edit(criterion=0, categories=(CategoryScore(id=category),))).document.criteria[0]

    assert (filed("age").form, filed("age").confidence) == (FORMS[0], 0.5)
    assert (filed("none").form, filed("none").logic.op, filed("none").confidence) == ("True", "true", 1)


def test_a_line_that_is_no_criterion_neither_breaks_up_its_list_nor_passes_it():
    def marked(index):
        return FRESH.revised(Edit(criterion=index, categories=(CategoryScore(id="none"),)))

    assert (forms(marked(1))[1], marked(1).document.criteria[3].part_of) == (FORMS[1], 1)
    assert forms(marked(4))[1] == "item(1) or item(2)"
    assert forms(marked(6))[5] == 'has("Psoriasis")'
    assert marked(4).revised(Edit(criterion=4, reset=True)).document == DOCUMENT


def test_a_thing_that_is_retyped_as_a_qualifier_is_no_longer_looked_for():
    review = FRESH.revised(Edit(criterion=3, entities=(EntityCorrection(id="T5", type="Qualifier"),)))
    assert (forms(review)[3], len(review.document.entities)) == ('ask("anemia")', len(DOCUMENT.entities))


def test_a_role_does_not_make_a_record_of_a_plan():
    document = stated("Exclusion Criteria:\n* Planned [surgery:P]", "True").document
    document = replace(document, entities=(replace(document.entities[0], planned=True),))
    review = Review(document).revised(Edit(criterion=0, entities=(EntityCorrection(id="T1", role="forbidden"),)))
    assert forms(review) == ['not ask("surgery")']


def test_a_role_that_was_set_gives_way_to_a_later_form():
    review = FRESH.revised(Edit(criterion=3, entities=(EntityCorrection(id="T5", role="forbidden"),)))
    assert review.revised(Edit(criterion=3, form='has("anemia")')).document.entities[4].role == "required"


def test_an_entity_is_added_given_a_concept_moved_and_removed_by_its_place():
    start = DOCUMENT.text.index("epilepsy")
    there = EntityCorrection(spans=((start, start + 8),))
    concepts = (Concept(id="7", name="Epilepsy", vocabulary="OMOP"),)
    review = FRESH.revised(
        Edit(criterion=7, entities=(replace(there, type="Condition", role="forbidden"),)),
        Edit(criterion=7, entities=(replace(there, concepts=concepts),)),
    )
    [added] = review.document.entities[len(DOCUMENT.entities) :]
    assert (added.text, added.type, added.concepts, added.criterion) == ("epilepsy", "Condition", concepts, 7)
    assert forms(review)[7].endswith('and not has("epilepsy")')
    moved = review.revised(
        Edit(criterion=7, entities=(EntityCorrection(id=added.id, spans=((start - 3, start + 8),)),))
    )
    assert moved.document.entities[-1].text == "or epilepsy"
    gone = review.revised(Edit(criterion=7, entities=(replace(there, removed=True),)))
    assert len(gone.document.entities) == len(DOCUMENT.entities)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (Edit(criterion=0, form='has("cancer")'), "does not say"),
        (Edit(criterion=0, form="__import__('os')"), "not in the notation"),
        (Edit(criterion=7, form="following(1)"), "fewer than 1"),
        (Edit(criterion=0, entities=(EntityCorrection(id="T5", removed=True),)), "has no entity T5"),
        (Edit(criterion=0, entities=(EntityCorrection(spans=((0, 5),)),)), "within its criterion"),
        (split(0, "omen"), "inside a word"),
        (split(0, "Women"), "not before the first"),
        (Edit(criterion=6, join=True), "last under its heading"),
    ],
)
def test_an_edit_that_does_not_fit_is_refused(edit, cause):
    with pytest.raises(InputError, match=cause):
        FRESH.revised(edit)


def test_the_second_of_two_people_is_told_unless_theirs_is_another_criterion():
    first = FRESH.revised(Edit(criterion=0, form="female", revision=FRESH.revision(0)), author="ann")
    with pytest.raises(ConflictError, match="ann has changed criterion 1"):
        first.revised(Edit(criterion=0, form="male", revision=FRESH.revision(0)))
    assert forms(first.revised(Edit(criterion=3, form="True", revision=FRESH.revision(3))))[0] == "female"


def test_each_half_of_a_split_takes_its_own_things_and_needs_a_look():
    review = FRESH.revised(split(0, "Hemoglobin"))
    assert forms(review)[:2] == ['female and age("> 18") and has("asthma")', 'has("Hemoglobin", value=">= 9")']
    assert confidences(review)[:3] == [0, 0, 0.5]
    assert [c.parent for c in review.document.criteria][:5] == [None, None, None, 2, 2]
    assert [leaf.criterion for leaf in review.document.criteria[2].logic.leaves()] == [3, 4, 5]
    assert [entity.criterion for entity in review.document.entities][:3] == [0, 1, 3]


def test_a_lead_in_follows_its_items_as_they_are_split_and_joined():
    parted = FRESH.revised(split(4, "able"))
    assert forms(parted)[1] == "item(1) or item(2) or item(3) or item(4)"
    assert forms(parted)[4:6] == ['ask("willing to fast and")', 'ask("able to walk")']
    merged = FRESH.revised(Edit(criterion=2, join=True))
    assert forms(merged)[1:3] == ["item(1) or item(2)", 'has("gout") or has("eczema") or has("anemia")']
    assert forms(FRESH.revised(Edit(criterion=1, join=True)))[1] == 'has("gout") or has("eczema") or item(1) or item(2)'
    assert forms(FRESH.revised(Edit(criterion=5, join=True)))[5] == 'has("Psoriasis") or has("Lupus")'
    assert parted.revised(Edit(criterion=5, reset=True)).document == DOCUMENT


def test_format_1_is_read_and_a_later_format_is_refused():
    stored = {"format_version": 1, "categories": {"3": [{"id": "drug"}]}, "entities": {"T3": {"role": "allowed"}}}
    review = stored_review(DOCUMENT, stored, author="ann", at=5)
    assert (forms(review)[2], review.document.criteria[3].categories[0].id) == ('has("eczema")', "drug")
    assert not review.correction(2).accepted
    with pytest.raises(InputError, match="format 3"):
        stored_review(DOCUMENT, {"format_version": 3}, author="", at=0)


@settings(max_examples=40)
@given(st.data())
def test_any_run_of_edits_gives_a_sound_document_that_is_stored_whole_and_can_be_undone(data):
    reviews = [FRESH]
    for _ in range(data.draw(st.integers(1, 5))):
        document = reviews[-1].document
        index = data.draw(st.integers(0, len(document.criteria) - 1))
        own = document.criteria[index]
        starts = [at + 1 for at in range(own.start, own.end) if document.text[at] == " "]
        ids = [entity.id for entity in document.entities if entity.criterion == index]
        choices = [{"join": True}, {"accept": True}, {"reset": True}, *({"split": at} for at in starts[:4])]
        choices += [{"entities": (EntityCorrection(id=id, **how),)} for id in ids[:1] for how in CHANGES]
        try:
            reviews.append(reviews[-1].revised(Edit(criterion=index, **data.draw(st.sampled_from(choices)))))
        except InputError as error:
            assert any(cause in str(error) for cause in ("last under", "Split a"))  # noqa: PT017
    review = reviews[-1]
    assert jsonl.decode(jsonl.encode(review.document)) == review.document
    assert [c.logic for c in interpret(review.document).criteria] == [c.logic for c in review.document.criteria]
    stored = msgspec.json.decode(msgspec.json.encode(review.corrections))
    assert stored_review(DOCUMENT, stored, author="", at=0).document == review.document
    for earlier in reversed(reviews[:-1]):
        now, then = review.corrections.criteria, earlier.corrections.criteria
        review = review.replaced(tuple(c for c in now if c not in then), tuple(c for c in then if c not in now))
    assert review.document == DOCUMENT


CHANGES = [{"removed": True}, {"role": "forbidden"}, {"type": "Drug"}]
