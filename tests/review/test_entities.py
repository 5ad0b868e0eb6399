from dataclasses import replace

import pytest

from eligo.meaning.interpreting import interpret
from eligo.review.corrections import Edit, EntityCorrection
from eligo.review.reviewing import edited
from tests.meaning.stated import Stated, exclusion, inclusion, stated

EITHER = 'not (has("gout") or has("asthma"))'
BOTH = 'has("gout") and has("asthma")'


def correct(found, **changes):
    entities = tuple(replace(changes[e.text], id=e.id) for e in found.document.entities if e.text in changes)
    found = Stated(edited(found.document, Edit(criterion=0, entities=entities)))
    assert interpret(found.document) == found.document
    return found


@pytest.mark.parametrize(
    ("under", "marked", "form", "roles", "tree"),
    [
        (exclusion, "[gout] or [asthma]", EITHER, {"gout": "allowed"}, "not(asthma)"),
        (exclusion, "[gout] or [asthma]", EITHER, {"gout": "required"}, "and(not(asthma), gout)"),
        (exclusion, "[gout] or [asthma]", EITHER, {"gout": "unclear"}, "not(or(<unclear>, asthma))"),
        (exclusion, "[gout] or [asthma]", EITHER, {"gout": "required", "asthma": "required"}, "or(gout, asthma)"),
        (exclusion, "[Age:N] < 18 or [gout]", 'not (age("< 18") or has("gout"))', {"Age": "allowed"}, "not(gout)"),
        (inclusion, "[Women:N] with [gout]", 'female and has("gout")', {"Women": "allowed"}, "gout"),
        (exclusion, "No [biopsy:P]", 'not has("biopsy")', {"biopsy": "required"}, "biopsy"),
        (inclusion, "[gout] and [asthma]", BOTH, {"gout": "forbidden"}, "and(asthma, not(gout))"),
        (inclusion, "[gout] is allowed", "True", {"gout": "forbidden"}, "not(gout)"),
        (inclusion, "[gout] with or without [asthma]", 'has("gout")', {"asthma": "required"}, "and(gout, asthma)"),
        (
            stated,
            "[gout] and [asthma]",
            f"unsure({BOTH})",
            {"gout": "required", "asthma": "required"},
            "and(gout, asthma)",
        ),
    ],
)
def test_a_role_that_a_person_set_is_kept_and_shapes_the_tree(under, marked, form, roles, tree):
    found = correct(under(marked, form), **{name: EntityCorrection(role=role) for name, role in roles.items()})
    assert {entity.text: entity.role for entity in found.document.entities if entity.corrected} == roles
    assert found.tree() == tree


def test_words_whose_entity_is_removed_are_left_to_a_person():
    found = correct(exclusion("[gout] or [asthma]", EITHER), asthma=EntityCorrection(removed=True))
    assert (found.tree(), found.roles) == ("not(or(gout, <no_entity>))", {"gout": "forbidden"})


def typed(found, **types):
    entities = tuple(replace(e, type=types.get(e.id, e.type)) for e in found.document.entities)
    return Stated(replace(found.document, entities=entities))


@pytest.mark.parametrize(
    ("marked", "form", "kind", "left"),
    [
        ("[Hemoglobin:M] [< 9 g/dL:Q]", 'not has("Hemoglobin", value="< 9")', "Value", 'not ask("Hemoglobin")'),
        ("[Anemia] [grade 3:Q]", 'not has("Anemia", value="[3, 3]")', "Value", 'not has("Anemia")'),
        ("[Age:N] [< 18 years:Q]", 'not age("< 18")', "Value", 'not ask("< 18 years")'),
        ("[Stroke] [within 30 days:Q]", 'not has("Stroke", within=30)', "Temporal", 'not has("Stroke")'),
        ("[Asthma], [severe:Q]", 'not has("Asthma", only=["severe"])', "Qualifier", 'not has("Asthma")'),
        ("[Cancer] except [sarcoma:Q]", 'not has("Cancer", but=["sarcoma"])', "Condition", 'not has("Cancer")'),
    ],
)
def test_what_a_removed_entity_said_leaves_the_form(marked, form, kind, left):
    document = typed(exclusion(marked, form), T2=kind).document
    changed = edited(document, Edit(criterion=0, entities=(EntityCorrection(id="T2", removed=True),)))
    assert (changed.criteria[0].form, changed.criteria[0].confidence) == (left, 1)


def test_an_example_that_is_allowed_becomes_an_exception():
    found = exclusion("[NSAIDs:D] such as [aspirin:D]", 'not has("NSAIDs", like=["aspirin"])')
    assert (
        correct(found, aspirin=EntityCorrection(role="allowed")).criterion.form == 'not has("NSAIDs", but=["aspirin"])'
    )


def test_a_thing_that_is_turned_round_keeps_all_its_limits():
    form = 'not (has("BMI", value="< 18") or has("BMI", value="> 30") or has("gout"))'
    found = correct(exclusion("[BMI:M] < 18 or > 30, or [gout]", form), BMI=EntityCorrection(role="required"))
    assert found.tree() == "and(not(gout), or(BMI (,18), BMI (30,)))"


@pytest.mark.parametrize(
    ("form", "entity"),
    [
        ('not has("rash")', "rash"),
        ('not has("Mild rash", within=30)', "Mild rash"),
    ],
)
def test_words_that_a_person_leaves_out_of_a_thing_leave_its_entity(form, entity):
    found = exclusion("[Mild rash]", 'not has("Mild rash")')
    assert [own.text for own in edited(found.document, Edit(criterion=0, form=form)).entities] == [entity]
