import pytest

from eligo.documents.criterion import CategoryScore
from eligo.documents.entity import Concept
from eligo.review.amendments.carrying import carried, count_carried
from eligo.review.amendments.differences import differences
from eligo.review.corrections import Edit, EntityCorrection
from eligo.review.reviewing import Review
from tests.review.amendments.trials import trial

OLD = """Inclusion Criteria:
1. Hb >= 10 g/dL | has("Hb", value=">= 10")
2. Severe  [asthma] or [gout]. | has("asthma") and has("gout")
3. One of these: | item(1) or item(2)
   * [Acne] | has("Acne")
   * [Eczema] | has("Eczema")
4. [Migraine] | has("Migraine")"""
NEW = """

Inclusion Criteria:
- One of these: | item(1) or item(2)
  - [Eczema] | has("Eczema")
  - [Acne] | has("Acne")
- severe [asthma] or [gout] | has("asthma") and has("gout")
- [Migraine] | has("Migraine")
- Hb >= 9 g/dL | has("Hb", value=">= 9")"""
EITHER = 'has("asthma", only=["Severe"]) or has("gout")'


def reviewed(*edits, text=OLD):
    return Review(trial(text, 0.5)).revised(*edits, author="ann", at=7.0)


def new_version(text=NEW):
    return Review(trial(text, 0.5))


def accepted(review):
    return [criterion.text for criterion in review.document.criteria if criterion.confidence == 1]


def test_reviews_go_to_unchanged_criteria_with_their_author_and_time():
    old = reviewed(*(Edit(criterion=at, accept=True) for at in (0, 2)), Edit(criterion=1, form=EITHER))
    new = carried(old, new_version())
    assert accepted(new) == ["One of these:", "Eczema", "Acne", "severe asthma or gout"]
    assert (new.document.criteria[3].form, new.document.criteria[3].reader) == (EITHER.lower(), "person")
    assert {(own.author, own.at) for own in new.corrections.criteria} == {("ann", 7.0)}
    assert (count_carried(old, new), carried(old, new).corrections) == (4, new.corrections)


def test_what_was_accepted_holds_though_the_new_version_is_read_otherwise():
    new = carried(reviewed(Edit(criterion=5, accept=True)), new_version(NEW.replace('has("Migraine")', "True")))
    assert (new.document.criteria[4].form, new.document.criteria[4].confidence) == ('has("Migraine")', 1)


def test_a_form_names_the_same_items_in_their_new_order():
    new = carried(reviewed(Edit(criterion=2, form="item(1) if item(2) else True")), new_version())
    assert new.document.criteria[0].form == "item(2) if item(1) else True"


@pytest.mark.parametrize(
    ("before", "after", "left"),
    [
        ("One of", "All of", []),
        ("Inclusion", "Exclusion", []),
        ("[Acne] |", "Mild [Acne] |", ["Eczema"]),
        ('has("Acne")', 'has("Acne")\n  - Rosacea | has("Rosacea")', ["Eczema", "Acne"]),
    ],
)
def test_no_review_holds_where_its_list_has_changed(before, after, left):
    new = carried(reviewed(Edit(criterion=2, accept=True)), new_version(NEW.replace(before, after)))
    assert accepted(new) == left


def test_an_alternative_that_is_added_after_a_criterion_is_not_lost():
    new = new_version(NEW.replace("- Hb", "- OR Hb"))
    assert "following(1)" in carried(reviewed(Edit(criterion=5, accept=True)), new).document.criteria[4].form


def test_work_on_the_new_version_is_kept():
    new = new_version().revised(Edit(criterion=3, form='has("gout")'), author="bob", at=9.0)
    assert carried(reviewed(Edit(criterion=1, form=EITHER)), new).corrections == new.corrections


def test_categories_and_entities_are_carried():
    concept, category = Concept(id="1", name="Gout", vocabulary="OMOP", match="override"), CategoryScore(id="own")
    changes = (
        EntityCorrection(id="T1", removed=True),
        EntityCorrection(id="T2", type="Observation", concepts=(concept,)),
    )
    old = reviewed(Edit(criterion=1, entities=changes, categories=(category,)))
    new = carried(old, new_version()).document
    assert [(e.text, e.type, e.concepts) for e in new.entities if e.criterion == 3] == [
        ("gout", "Observation", (concept,))
    ]
    assert (new.criteria[3].form, new.criteria[3].categories) == (old.document.criteria[1].form, (category,))


def test_criteria_are_split_and_joined_alike_and_so_stay_the_same():
    text = OLD + '\n5. [Vertigo] | has("Vertigo")'
    at = trial(text).text.index("or gout")
    old = reviewed(Edit(criterion=5, join=True), Edit(criterion=1, split=at), Edit(criterion=2, accept=True), text=text)
    new = carried(old, new_version(NEW.replace("- Hb", '- [Vertigo] | has("Vertigo")\n- Hb')))
    assert accepted(new) == ["or gout"]
    assert [row.new for row in differences(old, new).criteria if row.change != "same"] == ["Hb >= 9 g/dL"]
