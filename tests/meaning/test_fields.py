"""Logic, roles, exemptions and attachments follow from the form."""

from dataclasses import replace

import pytest

from eligo.documents.entity import Relation
from eligo.meaning.context import in_context
from eligo.meaning.interpreting import interpret, meanings_of
from tests.meaning.stated import Stated, exclusion, inclusion, interval, stated, tagged


@pytest.mark.parametrize(
    ("marked", "form", "tree", "roles"),
    [
        (
            "[Stroke] or [angina]",
            'not (has("Stroke") or has("angina"))',
            "not(or(Stroke, angina))",
            "forbidden forbidden",
        ),
        ("Uncontrolled [gout]", 'not has("gout", only=["Uncontrolled"])', "not(gout +Uncontrolled)", "forbidden"),
        ("Liver [failure]", 'not has("Liver failure")', "not(failure +Liver)", "forbidden"),
        ("No [consent:O]", 'has("consent")', "consent", "required"),
        ("[Cancer] other than [melanoma]", 'not has("Cancer", but=["melanoma"])', "not(Cancer)", "forbidden allowed"),
        ("[Tumor] except [lymphoma]", 'has("Tumor", but=["lymphoma"])', "Tumor", "required forbidden"),
        ("[Drugs:D] such as [aspirin:D]", 'not has("Drugs", like=["aspirin"])', "not(Drugs)", "forbidden forbidden"),
        ("[Aspirin:D] is allowed", "True", "true", "allowed"),
        ("[Gout] with or without [rash]", 'has("Gout")', "Gout", "required allowed"),
        ("[Menopause] is defined as [amenorrhea]", "True", "true", "unclear unclear"),
        ("Men must have [PSA:M] < 4", 'has("PSA", value="< 4") if male else True', "if(male, PSA (,4))", "required"),
        ("[Age:N] under 18", 'not age("< 18")', "not(age (,18))", "forbidden"),
        ("Unable to undergo [MRI:P]", 'not ask("Unable to undergo MRI")', "not(<mentioned>)", "forbidden"),
        ("Perhaps [gout]", 'unsure(not has("gout"))', "<unclear>", "forbidden"),
        (
            "[a], [b], [c]",
            'at_least(2, has("a"), has("b"), has("c"))',
            "at_least2(a, b, c)",
            "required required required",
        ),
    ],
)
def test_tree_and_roles(marked, form, tree, roles):
    found = exclusion(marked, form)
    assert (found.tree(), " ".join(entity.role for entity in found.document.entities)) == (tree, roles)
    assert found.criterion.form == form
    assert interpret(found.document) == found.document


def test_the_wording_that_decided_a_role_is_its_cue():
    barred, plain = inclusion("[Gout] is not allowed", 'not has("Gout")'), inclusion("[Gout]", 'has("Gout")')
    assert barred.words(barred.document.entities[0].role_cue) == "is not allowed"
    assert plain.document.entities[0].role_cue is None


def test_a_thing_that_the_tagger_missed_or_ran_together_gets_an_entity():
    found = exclusion(
        "[Liver or kidney failure] or BMI > 40",
        'not (has("Liver … failure") or has("kidney failure") or has("BMI", value="> 40"))',
    )
    added = found.document.entities[1:]
    assert found.tree() == "not(or(Liver failure, kidney failure, BMI (40,)))"
    assert [(entity.type, entity.score) for entity in added] == [("Condition", None)] * 2 + [("Measurement", None)]


def test_a_guess_adds_no_entity():
    assert exclusion("Porphyria", 'unsure(not has("Porphyria"))').document.entities == ()


def test_numbers_are_said_of_the_things_that_the_form_gives_them_to():
    form = 'has("AST", value="<= 3 ULN") and has("ALT", value="<= 3 ULN", within=14)'
    form += ' and has("insulin", only=["> 20 mg", "for 3 months"])'
    found = inclusion("[AST:M] and [ALT:M] \\<= 3 x ULN within 14 days, on [insulin:D] > 20 mg for 3 months", form)
    criterion = found.criterion
    said = [*criterion.values, *criterion.windows, *criterion.doses, *criterion.durations]
    assert [found.names(part.entities) for part in said] == [["AST", "ALT"], ["ALT"], ["insulin"], ["insulin"]]
    assert (found.names([criterion.values[0].entity]), found.quote(criterion.values[0])) == (["ALT"], "\\<= 3 x ULN")


def test_a_restated_value_goes_with_the_one_it_restates():
    found = inclusion("[Hb:M] > 9 g/dL (5.6 mmol/L)", 'has("Hb", value="> 9")')
    assert [(value.restates, found.names(value.entities)) for value in found.criterion.values] == [
        (None, ["Hb"]),
        (0, ["Hb"]),
    ]


def test_two_windows_of_one_thing_do_not_share_an_entity():
    form = 'not (has("Drugs", within=28) or has("Drugs", within=42, only=["mitomycin"]))'
    found = exclusion("[Drugs:D] within 4 weeks (6 weeks for mitomycin)", form)
    first, second = (leaf.entity for leaf in found.criterion.logic.leaves())
    assert [(window.days, window.entities) for window in found.criterion.windows] == [(28, (first,)), (42, (second,))]
    assert first != second


def test_a_bound_or_window_that_a_person_typed_is_listed_beside_the_texts():
    found = inclusion("[Hb:M] > 9 g/dL", 'has("Hb", value=">= 10", within=7)')
    assert [(interval(v), v.unit, len(v.entities)) for v in found.criterion.values] == [
        ("(9,)", "g/dL", 0),
        ("[10,)", "g/dL", 1),
    ]
    assert (found.tree(), found.criterion.windows[0].days) == ("Hb [10,)", 7)


def test_a_result_belongs_to_the_test_that_it_qualifies():
    found = inclusion("Negative [pregnancy test:M]", 'has("pregnancy test", only=["Negative"])')
    assert [(r.outcome, found.names(r.entities)) for r in found.criterion.results] == [("negative", ["pregnancy test"])]
    assert inclusion("[HIV] negative", 'not has("HIV")').criterion.results == ()


@pytest.mark.parametrize(
    ("marked", "but", "cue", "allowed", "plain"),
    [
        (
            "[Cancer] other than [melanoma] or [lymphoma]",
            '"melanoma", "lymphoma"',
            "other than",
            ["melanoma", "lymphoma"],
            True,
        ),
        ("[Cancer], unless stable", '"stable"', "unless", [], False),
        ("[Cancer]. Treated [melanoma] is allowed", '"Treated melanoma"', "is allowed", ["melanoma"], False),
    ],
)
def test_exemptions(marked, but, cue, allowed, plain):
    found = exclusion(marked, f'not has("Cancer", but=[{but}])')
    (exemption,) = found.criterion.exemptions
    assert (found.words(exemption.cue), found.names(exemption.of)) == (cue, ["Cancer"])
    assert (found.names(exemption.entities), exemption.plain) == (allowed, plain)


def test_whom_a_criterion_or_a_threshold_is_for():
    whole = inclusion("Women need [Hb:M] > 9", 'has("Hb", value="> 9") if female else True')
    form = 'has("ALT", value="<= 5 ULN") if has("metastases") else has("ALT", value="<= 3 ULN")'
    part = inclusion("[ALT:M] ≤ 3 x ULN (≤ 5 x ULN if [metastases])", form)
    assert [(whole.quote(proviso), proviso.sex) for proviso in whole.criterion.applies_to] == [("Women", "female")]
    assert [value.applies_to and part.quote(value.applies_to) for value in part.criterion.values] == [
        None,
        "metastases",
    ]
    assert (part.criterion.applies_to, part.roles["metastases"]) == ((), "allowed")


def test_a_relation_that_the_form_contradicts_is_dropped():
    form = 'not (has("gout", only=["Severe"]) or has("rash"))'
    document = tagged("Exclusion Criteria:\n* [Severe:Q] [gout] or [rash]", form)
    kept, wrong = (Relation(type="Has_qualifier", source=source, target="T1") for source in ("T2", "T3"))
    assert interpret(replace(document, relations=(kept, wrong))).relations == (kept,)


def test_nested_items_take_their_lead_ins_window_and_its_exceptions_stand_in_them():
    text = "Within 6 months:\n  * [stroke]\n  * [cancer]\n    * [melanoma] is allowed"
    found = exclusion(
        text, "item(1) and item(2)", 'not has("stroke", within=180)', 'not has("cancer", but=["melanoma"])', "True"
    )
    _, stroke, _, melanoma = found.document.criteria
    assert (found.tree(), [c.part_of for c in found.document.criteria]) == ("and(#1, #2)", [None, 0, 0, None])
    assert [(found.quote(w), found.names(w.entities)) for w in stroke.windows] == [("Within 6 months", ["stroke"])]
    assert found.names(melanoma.exemptions[0].of) == ["cancer"]


def test_criteria_joined_by_or_are_alternatives_under_inclusion_only():
    text, forms = (
        "[Gout], or\n* [Asthma], or\n* [Rash]\n* [Fever]",
        [f'has("{name}")' for name in ("Gout", "Asthma", "Rash", "Fever")],
    )
    found = inclusion(text, *forms)
    assert (found.tree(), found.criterion.form) == ("or(Gout, #1, #2)", 'has("Gout") or following(1) or following(2)')
    assert [criterion.part_of for criterion in found.document.criteria] == [None, 0, 0, None]
    assert interpret(found.document) == found.document
    assert exclusion(text, *forms).tree() == "Gout"


def test_a_criterion_that_is_no_longer_taken_in_applies_by_itself():
    document = inclusion("[Gout], or\n* [Asthma]", 'has("Gout")', 'has("Asthma")').document
    parted = replace(document, criteria=(replace(document.criteria[0], form='has("Gout")'), document.criteria[1]))
    assert interpret(parted).criteria[1].part_of is None


@pytest.mark.parametrize(
    ("heading", "form", "role"),
    [
        ("Allowed", "True", "allowed"),
        ("Donor:", 'not ask("Aspirin")', "forbidden"),
        ("Excluded within 30 days of entry:", 'not has("Aspirin", within=30)', "forbidden"),
    ],
)
def test_a_heading_shapes_the_forms_under_it(heading, form, role):
    document = tagged("Exclusion Criteria:\n* [Aspirin:D]", 'not has("Aspirin")')
    text = f"{heading}\n{document.text}"
    moved = len(heading) + 1
    (criterion,), (entity,) = document.criteria, document.entities
    criterion = replace(criterion, start=criterion.start + moved, end=criterion.end + moved, headings=(heading,))
    entity = replace(entity, spans=((entity.start + moved, entity.end + moved),))
    document = replace(document, text=text, criteria=(criterion,), entities=(entity,))
    found = Stated(interpret(document, in_context(document, meanings_of(document))))
    assert (found.criterion.form, found.roles) == (form, {"Aspirin": role})
    assert [found.quote(window) for window in found.criterion.windows] == ["within 30 days"] * ("30" in heading)


def test_without_a_section_a_guess_gives_no_role():
    assert stated("[Gout]", 'unsure(has("Gout"))').roles == {"Gout": "unclear"}


def test_a_result_stored_without_forms_gets_those_of_its_logic():
    form = 'not (has("Hb", value="< 9", within=14) or has("cancer", but=["except melanoma"]) or age("> 80") or female)'
    document = exclusion("[Hb:M] < 9 within 14 days, [cancer] except [melanoma], age > 80, or women", form).document
    released = replace(document, criteria=tuple(replace(criterion, form=None) for criterion in document.criteria))
    assert interpret(released).criteria[0].form == form


def test_an_entity_that_is_added_later_keeps_the_cue_of_the_one_it_comes_from():
    document = inclusion("No [heart or liver failure]", 'not has("heart or liver failure")').document
    cue = (document.text.index("No"), document.text.index("No") + 2)
    criteria = (replace(document.criteria[0], form='not (has("heart") or has("liver failure"))'),)
    entities = (replace(document.entities[0], negated=True, negation_cue=cue),)
    found = interpret(replace(document, criteria=criteria, entities=entities))
    assert len(found.entities) > 1
    assert {entity.negation_cue for entity in found.entities} == {cue}
