import pytest

from eligo.documents.corrections import Corrections, EntityCorrection
from eligo.meaning.corrections import corrected
from eligo.meaning.interpreting import interpret
from tests.meaning.stated import Stated, exclusion, inclusion, stated

EITHER = 'not (has("gout") or has("asthma"))'
BOTH = 'has("gout") and has("asthma")'


def correct(found, **changes):
    entities = {e.id: changes[e.text] for e in found.document.entities if e.text in changes}
    found = Stated(corrected(found.document, Corrections(entities=entities)))
    assert interpret(found.document) == found.document
    return found


@pytest.mark.parametrize(
    ("under", "marked", "form", "roles", "tree"),
    [
        (exclusion, "[gout] or [asthma]", EITHER, {"gout": "allowed"}, "not(asthma)"),
        (exclusion, "[gout] or [asthma]", EITHER, {"gout": "required"}, "and(not(asthma), gout)"),
        (exclusion, "[gout] or [asthma]", EITHER, {"gout": "unclear"}, "not(or(<unclear>, asthma))"),
        (exclusion, "[gout] or [asthma]", EITHER, {"gout": "required", "asthma": "required"}, "or(gout, asthma)"),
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
