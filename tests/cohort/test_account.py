"""Nothing is dropped in silence, and nothing in doubt turns a patient away."""

import itertools
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eligo.cohort import rules
from eligo.cohort.building import CohortBuilder
from eligo.cohort.choices import CohortChoices
from eligo.cohort.leaves import Leaves
from eligo.cohort.nodes import Group, NotNode
from eligo.cohort.overrides import Override
from eligo.cohort.trial import TrialIndex
from eligo.documents.document import Document
from eligo.documents.logic import Logic
from eligo.lexicon.omop.linking import load_linker
from eligo.lexicon.omop.units import Units
from eligo.review.corrections import Edit
from eligo.review.reviewing import edited
from tests.cohort.cdm import criteria, trial

UNCONTROLLED = '{Q:Uncontrolled} {C:hypertension} => not has("hypertension", only=["Uncontrolled"])'


def entry(build, line, **choices):
    """The section does not count, since a form is true of those who pass."""
    return build(criteria([line]), **choices)[0].account[0]


def said(found):
    return " ".join(note.text for note in found.notes)


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ('{C:Asthma} or {C:byssinosis} => has("Asthma") or has("byssinosis")', "“byssinosis” has no concept"),
        ('{C:Asthma} with {C:byssinosis} => not (has("Asthma") and has("byssinosis"))', "“byssinosis” has no concept"),
        ('Suspected {C:asthma} => has("asthma", only=["Suspected"])', "Suspected"),
        ('Uses {O:contraception} => ask("Uses contraception")', "contraception"),
        ('{C:Asthma} => unsure(has("Asthma"))', "is unclear"),
        ('{C:Upsets} (e.g. asthma) => has("Upsets", like=["asthma"])', "“Upsets” has no concept"),
        ('No bad {C:upsets}, as asthma => not has("upsets", only=["bad"], like=["asthma"])', "does not say “bad”"),
        ("{C:MS}", "Multiple sclerosis"),
        ('{M:Hemoglobin} > 9 => has("Hemoglobin", value="> 9")', "has no unit"),
        ('{M:LVEF} ≤ 0.40 => has("LVEF", value="<= 0.4")', "a fraction"),
        ('{M:ALT} 2 x ULN => has("ALT", value="[2, 2] ULN")', "lost its sign"),
        ('{M:BMI} 25 kg/m2 => has("BMI", value="[25, 25]")', "lost its sign"),
        ("{D:Corticosteroids}", "only the common ingredients"),
        ('Adequate {M:hemoglobin} => has("hemoglobin", only=["Adequate"])', "no threshold"),
        ('Up to 2 lines of {P:chemotherapy} => has("chemotherapy", only=["Up to 2 lines"])', "cannot be checked"),
        (UNCONTROLLED, "does not say “Uncontrolled”"),
        ('{C:Stroke} with lasting deficit => not has("Stroke", only=["with lasting deficit"])', "lasting deficit"),
        ('{C:Asthma} untreated for 2 years => not has("Asthma", only=["untreated for 2 years"])', "untreated"),
        ('Active or recurrent {C:angina} => not has("angina", only=["Active or recurrent"])', "recurrent"),
        ('{M:Hemoglobin} ≥ 9 mg/dL => has("Hemoglobin", value=">= 9")', "a slip in the unit"),
        ('{M:ALT} ≤ 2 x ULN unless benign => has("ALT", value="<= 2 ULN", but=["benign"])', "the exception"),
        ('{C:Severe asthma} => not has("Severe asthma")', "only the broader concept"),
        ('{C:Epilepsy}, unless controlled => not has("Epilepsy", but=["controlled"])', "the exception"),
        ('{C:Cancer} other than {C:keloid} => not has("Cancer", but=["keloid"])', "the exception"),
        ('{C:Cancer} except {C:asthma} or moles => not has("Cancer", but=["asthma", "moles"])', "the exception"),
        ('{D:Prednisone} > 10 mg daily => not has("Prednisone", only=["> 10 mg daily"])', "is not checked"),
        ('Grade 3 or higher {C:anemia} => not has("anemia", value=">= 3")', "does not show"),
        ('{C:Stroke} within 2 days of onset => not has("Stroke", only=["within 2 days of onset"])', "another event"),
    ],
)
def test_a_part_in_doubt_goes_to_chart_review(build, line, why):
    found = entry(build, line)
    assert (found.status, found.effect, found.rule) == ("review", "widens", None)
    assert why in said(found)


@pytest.mark.parametrize(
    ("line", "test"),
    [
        ('{Q:Brittle} {C:asthma} => has("asthma", only=["Brittle"])', "] up to index"),
        ('{C:Asthma} worse within 2 weeks => has("Asthma", only=["worse within 2 weeks"])', "] up to index"),
        ('Stage IV {C:breast cancer} => has("breast cancer", value="[4, 4]")', "Malignant tumor of breast"),
        ('No prior {D:corticosteroids} => not has("corticosteroids")', "no prednisone"),
        ('{S:Age} 6 months to 17 years => age("[0.5, 17]")', "age ≥ 0 and ≤ 17"),
        ('No prior {C:asthma} or {C:byssinosis} => not (has("asthma") or has("byssinosis"))', "no Asthma"),
        (
            "No prior {Q:fulminant} or {Q:severe} {C:hepatic impairment} => "
            'not has("hepatic impairment", only=["fulminant or severe"])',
            "no Severe hepatic impairment",
        ),
        (
            '{Q:Fulminant} or {Q:severe} {C:cytopenia} => has("cytopenia", only=["Fulminant or severe"])',
            "Cytopenia [",
        ),
        ('No prior {C:skin cancer} => not has("skin cancer")', "no Basal cell carcinoma"),
        (
            'No prior {C:anemia} unless due to {C:cancer} => not has("anemia", but=["due to cancer"])',
            "unless Malignant neoplastic disease",
        ),
    ],
)
def test_leaving_a_part_out_is_said_to_widen(build, line, test):
    found = entry(build, line)
    assert (found.status, found.effect) == ("partial", "widens")
    assert test in found.test
    assert "partial" in found.rule


@pytest.mark.parametrize(
    ("line", "test"),
    [
        ('No {Q:severe} {C:cytopenia} => not has("cytopenia", only=["severe"])', "no Severe cytopenia"),
        ('No recent {C:stroke} (within 7 days) => not has("stroke", within=7, only=["recent"])', "the 7 days"),
        ('{C:Asthma} for at least 30 days => has("Asthma", only=["for at least 30 days"])', "30 or more days"),
        ('{C:Wheeziness} (asthma) => has("Wheeziness", same=["asthma"])', "Asthma"),
        ('No {C:frailty}, ECOG 3-4 => not has("frailty", value="[3, 4]")', "no ECOG performance status"),
        ('{M:eGFR} ≥ 60 => has("eGFR", value=">= 60")', "≥ 60 mL/min"),
        ('No prescribed {D:warfarin} => not has("warfarin", only=["prescribed"])', "no warfarin"),
        ('{M:HbA1c} > 7 => has("HbA1c", value="> 7")', "> 7 %"),
        ('Documented {C:asthma} => has("asthma", only=["Documented"])', "Asthma"),
        ('{Q:Severe} {C:cytopenia} => has("cytopenia")', "Cytopenia ["),
    ],
)
def test_words_that_a_concept_or_a_time_covers_cost_nothing(build, line, test):
    found = entry(build, line)
    assert (found.status, test in found.test) == ("translated", True)


@pytest.mark.parametrize(
    ("line", "period", "effect", "flagged"),
    [
        ("History of {C:angina}", "up to index", "none", False),
        ('Prior or current {D:warfarin} => not has("warfarin", only=["current"])', "up to index", "none", False),
        ("{C:Angina}", "up to index", "narrows", False),
        ("{C:Angina} at the time of randomization", "90 days", "narrows", True),
        ('{C:Angina} at screening => not has("Angina", only=["at screening"])', "90 days", "narrows", True),
        ('Prior stroke or active {C:angina} => not has("angina", only=["active"])', "90 days", "narrows", True),
        ("{D:Warfarin} prior to surgery", "90 days", "narrows", True),
        ('{C:Acute upsets}, e.g. angina => not has("Acute upsets", like=["angina"])', "90 days", "either", True),
        ('Prior {C:upsets}, e.g. angina => not has("upsets", like=["angina"])', "up to index", "either", True),
        ('{M:LVEF} < 40% at screening => not has("LVEF", value="< 40")', "365 days", "either", True),
        ('{M:LVEF} < 40% => not has("LVEF", value="< 40")', "365 days", "either", False),
        ("{C:Pregnant}", "90 days", "narrows", True),
    ],
)
def test_a_bar_without_a_window_says_whom_its_default_may_turn_away(build, line, period, effect, flagged):
    (found,) = build(criteria(exclusion=[line]))[0].account
    assert (period in found.test, found.effect, found.flagged) == (True, effect, flagged)


def test_a_doubtful_reading_goes_to_chart_review_and_is_quoted(build):
    line = 'No {C:asthma} => not has("asthma") @ 0.6'
    found = entry(build, line)
    assert (found.status, found.effect, found.confidence) == ("review", "widens", 0.6)
    assert "doubtful, with confidence 0.6: not asthma" in said(found)
    let_in = entry(build, line, review_below=0.6)
    assert (let_in.status, let_in.flagged) == ("translated", True)
    assert entry(build, "{C:Asthma} @ 0.6", review_below=0.6).status == "review"
    kept = entry(build, line, approximations="keep")
    assert (kept.status, kept.effect, kept.flagged) == ("translated", "either", True)


@pytest.mark.parametrize("approximations", ["widen", "keep"])
def test_a_doubtful_reading_is_not_said_to_ask_nothing(build, approximations):
    assert entry(build, "Asthma maybe => True @ 0.5", approximations=approximations).status == "review"


@pytest.mark.parametrize("edit", [Edit(criterion=0, accept=True), Edit(criterion=0, form='has("Asthma", within=9)')])
def test_a_reading_that_a_person_accepted_or_set_is_trusted(vocabulary_file, edit):
    reviewed = edited(trial(criteria(["{C?:Asthma} @ 0.2"])), edit)
    (found,) = CohortBuilder(load_linker(vocabulary_file), CohortChoices()).build(reviewed)[0].account
    assert (found.status, found.flagged) == ("translated", False)


def test_under_a_doubtful_lead_in_only_what_needs_no_record_is_applied_and_that_flagged(build):
    items = ["    * {C:Asthma}", '    * {M:LVEF} > 50% => has("LVEF", value="> 50")', "    * {C:Angina} @ 0.5"]
    (cohort,) = build(criteria(["Fit: => item(1) and item(2) and item(3) @ 0.4", *items]))
    assert [(e.status, e.flagged) for e in cohort.account] == [
        ("review", False),
        ("review", False),
        ("translated", True),
        ("review", False),
    ]


def test_a_result_stored_before_there_was_confidence_is_flagged_and_keeps_its_qualifiers(vocabulary_file):
    document = trial(criteria(exclusion=["{C:Asthma}", '{Q:Uncontrolled} {C:hypertension} => not has("hypertension")']))
    stored = tuple(replace(criterion, form=None, confidence=None, reader=None) for criterion in document.criteria)
    builder = CohortBuilder(load_linker(vocabulary_file), CohortChoices())
    (cohort,) = builder.build(replace(document, criteria=stored))
    assert [(e.status, e.flagged) for e in cohort.account] == [("translated", True), ("review", False)]
    assert "unscored" in said(cohort.account[0])
    (changed,) = builder.build(replace(document, criteria=stored), [Override(criterion="2", window="90")])
    assert changed.account[1].status == "review"


@pytest.mark.parametrize(
    ("section", "marked", "status"),
    [
        ("exclusion", 'Untreated {C:asthma} => not has("asthma")', "review"),
        ("exclusion", 'Known history of {C:asthma} => not has("asthma")', "translated"),
        ("exclusion", '{C:Asthma} or latent {C:epilepsy} => not (has("Asthma") or has("epilepsy"))', "partial"),
        ("inclusion", 'The same rules hold for {C:asthma} => has("asthma")', "review"),
        ("inclusion", 'Women must agree to fast => female and ask("agree to fast")', "review"),
    ],
)
def test_a_stored_reading_does_not_turn_people_away_past_unread_words(vocabulary_file, section, marked, status):
    document = trial(criteria(**{section: [marked]}))
    stored = tuple(replace(criterion, form=None, confidence=None, reader=None) for criterion in document.criteria)
    (cohort,) = CohortBuilder(load_linker(vocabulary_file), CohortChoices()).build(replace(document, criteria=stored))
    assert cohort.account[0].status == status


def test_a_substudy_does_not_take_the_place_of_the_main_study(build):
    cohorts = build("Inclusion Criteria:\n\n* {C:Asthma}\n\nCriteria for the imaging substudy:\n\n* {C:Anemia}")
    assert [(bool(c.arm), len(c.expression["InclusionRules"])) for c in cohorts] == [(False, 1), (True, 2)]


def test_a_label_for_several_arms_belongs_to_each(build):
    lines = ["Arm 1: {C:asthma}", "Arm 2: {C:epilepsy}", "Arm 3: {C:angina}", "Arms 1 and 2: {C:anemia}"]
    cohorts = build(criteria(lines))
    assert {c.arm: [e.criterion for e in c.account if e.rule] for c in cohorts} == {
        "Arm 1": ["1", "4"],
        "Arm 2": ["2", "4"],
        "Arm 3": ["3"],
    }


def test_a_kept_approximation_is_said_to_narrow(build):
    found = entry(build, UNCONTROLLED, approximations="keep")
    assert (found.status, found.effect) == ("partial", "narrows")
    either = '{C:Asthma} or {C:byssinosis} => has("Asthma") or has("byssinosis")'
    assert entry(build, either, approximations="keep").status == "review"


def test_what_the_choices_about_values_do_is_said(build):
    wanted, barred = ("{M:LVEF} > 50% => " + sign + 'has("LVEF", value="> 50")' for sign in ("", "not "))
    assert entry(build, wanted).effect == "widens"
    assert entry(build, wanted, missing_measurement="fail", missing_unit="fail").effect == "narrows"
    assert entry(build, barred).effect == "either"
    assert entry(build, barred, values="latest").effect == "widens"


def test_an_upper_age_is_said_to_narrow_since_only_the_year_of_birth_counts(build):
    assert entry(build, 'Not over 65 years of age => not age("> 65")').effect == "narrows"
    assert entry(build, 'Aged 18 years or more => age(">= 18")').effect == "none"


def test_a_rule_answers_for_an_item_that_narrows(build):
    lines = ["Either: => item(1) or item(2)", "    * {C:Asthma}", '    * Age < 65 years => age("< 65")']
    assert build(criteria(lines))[0].account[0].effect == "narrows"


def test_a_sex_that_the_registry_contradicts_is_not_asked_for(build):
    assert entry(build, "{S:Women} => female", registry={"sex": "ALL"}).status == "review"
    assert entry(build, "{S:Women} => female", registry={"sex": "FEMALE"}).status == "translated"


@pytest.mark.parametrize(
    ("bar", "status"),
    [
        ("Prior {C:malignancy}", "review"),
        ('{C:Cancer} within 5 years => not has("Cancer", within=1825)', "review"),
        ('{C:Cancer} except {C:basal cell carcinoma} => not has("Cancer", but=["basal cell carcinoma"])', "review"),
        ('{C:Cancer} except {C:breast cancer} => not has("Cancer", but=["breast cancer"])', "translated"),
        ('{C:Breast cancer} within 30 days => not has("Breast cancer", within=30)', "translated"),
        ("{C:Basal cell carcinoma}", "translated"),
    ],
)
def test_an_exclusion_never_takes_in_the_trials_own_disease(build, bar, status):
    (cohort,) = build(criteria(["{C:Breast cancer}"], [bar]))
    assert [e.status for e in cohort.account] == ["translated", status]


@pytest.mark.parametrize(("confidence", "flagged"), [(0.5, True), (0.9, False)])
def test_a_diagnosis_after_a_doubtful_list_is_flagged_as_maybe_one_of_its_items(build, confidence, flagged):
    lines = [f"One of: => item(1) @ {confidence}", '    * Bad luck => ask("Bad luck")', "{C:Asthma}"]
    assert build(criteria(lines))[0].account[-1].flagged == flagged


@pytest.mark.parametrize("other", ["{C:Byssinosis}", "{C:Epilepsy} @ 0.5"])
def test_an_item_is_not_applied_without_its_alternatives(build, other):
    (cohort,) = build(criteria(["One of the following: => item(1) or item(2)", "    * {C:Asthma}", f"    * {other}"]))
    assert [e.status for e in cohort.account] == ["review"] * 3


def test_an_allowance_on_a_line_of_its_own_is_an_exception_to_what_bars(build):
    (cohort,) = build(
        criteria(exclusion=["History of {C:cancer}", "{C:Asthma}", "{C:Basal cell carcinoma} is allowed => True"])
    )
    assert [("except Basal cell carcinoma" in (entry.test or "")) for entry in cohort.account] == [True, False, False]


def test_a_run_of_required_diagnoses_is_flagged_as_maybe_alternatives(build):
    (cohort,) = build(criteria(['{S:Age} ≥ 18 years => age(">= 18")', "{C:Asthma}", "{C:Epilepsy}", "{C:Angina}"]))
    assert [entry.flagged for entry in cohort.account] == [False, True, True, True]


def test_a_rule_that_the_tagger_is_unsure_of_is_flagged(build):
    found = entry(build, "{C?:Asthma}")
    assert (found.status, found.flagged, found.rule) == ("translated", True, "1 (unsure): Asthma")
    assert not entry(build, "{C?:Asthma}", min_confidence=0.5).flagged


def test_a_description_fits_the_column_that_atlas_stores_it_in(build):
    things = [f"ßyssinosis {'ü' * length}" for length in range(30, 50)]
    form = " and ".join(f"has({thing!r})" for thing in ["Asthma", *things])
    (cohort,) = build(criteria([f"{{C:Asthma}} and {' and '.join(things)} => {form}", *["{C:Angina}"] * 200]))
    descriptions = [rule["description"] for rule in cohort.expression["InclusionRules"]]
    assert [990 < len(text.encode()) <= 1000 for text in (descriptions[0], descriptions[-1])] == [True, True]
    assert "Test: Asthma" in descriptions[0]


@pytest.mark.parametrize("text", ["", criteria(['Able to sing in tune => ask("Able to sing in tune")'])])
def test_a_trial_without_real_criteria_is_refused(build, text):
    (cohort,) = build(text, registry={"minimum_age": "18 Years"})
    assert cohort.expression is None
    assert "would be everyone" in cohort.refusal


def test_an_unreadable_record_is_refused_with_its_error(vocabulary_file):
    broken = Document(id="a", text="", status="error", error="trials.csv, line 3: cut off")
    (cohort,) = CohortBuilder(load_linker(vocabulary_file), CohortChoices()).build(broken)
    assert cohort.refusal == broken.error


def test_logic_that_points_at_nothing_is_refused(vocabulary_file):
    document = trial(criteria(["{C:Asthma}"]))
    edited = replace(document.criteria[0], logic=Logic(op="has", entity="T1", value=3))
    (cohort,) = CohortBuilder(load_linker(vocabulary_file), CohortChoices()).build(
        replace(document, criteria=(edited,))
    )
    assert "that it lacks" in cohort.refusal


KNOWN, THINGS = {"Asthma": "T1", "Epilepsy": "T2"}, ("T1", "T2", "T3", "T4")
TREES = st.recursive(
    st.sampled_from([*(Logic(op="has", entity=entity) for entity in THINGS), Logic(op="true")]),
    lambda tree: st.one_of(
        st.builds(Logic, op=st.just("not"), children=st.tuples(tree)),
        st.builds(Logic, op=st.just("if"), children=st.tuples(tree, tree) | st.tuples(tree, tree, tree)),
        st.builds(
            Logic, op=st.sampled_from(["and", "or", "at_least"]), k=st.just(2), children=st.tuples(tree, tree, tree)
        ),
    ),
    max_leaves=8,
)


def is_true(logic, has):
    values = [is_true(child, has) for child in logic.children]
    if logic.op == "if":
        return values[1] if values[0] else all(values[2:])
    simple = {"true": True, "has": logic.entity in has, "not": not any(values)}
    return (simple | {"and": all(values), "or": any(values), "at_least": sum(values) >= 2})[logic.op]


def passes(node, has):
    if isinstance(node, Group):
        return sum(passes(member, has) for member in node.members) >= node.need
    return not passes(node.node, has) if isinstance(node, NotNode) else KNOWN[node.concepts.concepts[0].name] in has


@pytest.fixture(scope="module")
def linked(vocabulary_file):
    linker = load_linker(vocabulary_file)
    return linker, linker.link(trial(criteria(["{C:Asthma}, {C:epilepsy}, {C:byssinosis}, {C:koilonychia} => True"])))


@given(TREES)
def test_a_rule_passes_everyone_whom_its_logic_might_and_is_exact_when_all_is_known(linked, logic):
    linker, document = linked
    case = TrialIndex(replace(document, criteria=(replace(document.criteria[0], logic=logic),)))
    translation = rules.Translation(case, Leaves(case, linker, Units([]), CohortChoices()), CohortChoices())
    (rule,) = translation.rules().values()
    for has in (set(some) for size in range(5) for some in itertools.combinations(THINGS, size)):
        passed = rule == rules.ALWAYS or passes(rules.as_node(rule), has)
        assert passed == is_true(logic, has) or (passed and translation.notes[0])
