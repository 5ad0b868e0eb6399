"""What becomes of an answer. The bundled reading is stated, so no model runs."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eligo.annotation.second_reader.checking import checked_form
from eligo.annotation.second_reader.dividing import by_line
from eligo.annotation.second_reader.prompt import EXAMPLES
from eligo.annotation.second_reader.weighing import weighed
from eligo.core.errors import InputError
from eligo.documents.criterion import DOUBTFUL_BELOW
from eligo.meaning.families import families_of
from eligo.meaning.forms.parsing import parse_form
from eligo.meaning.forms.printing import print_form
from eligo.meaning.forms.types import leaves, whole
from eligo.meaning.forms.verdicts import truth
from eligo.meaning.interpreting import Meaning, interpret
from eligo.meaning.passage import PassageOutline, read_passage
from eligo.meaning.reading.settling import Settled
from tests.meaning.stated import passage_of, tagged

LIMITS = passage_of(
    "Aged 18 to 65, with ferritin ≥ 30 ng/mL, ALT ≤ 3 x ULN and two of gout, acne or asthma in 6 months"
)
LIST = "Any of these:\n  * Stroke or seizure\n  * Age over 80\n  * Cancer, if it is:\n    * metastatic\n    * untreated"


def opinion_of(text, bundled, confidences, answer, section="exclusion"):
    passage = (
        passage_of(text, section) if section != "unknown" else read_passage(PassageOutline(section, ((text, None),)))
    )
    first = Settled([parse_form(form, passage, line) for line, form in enumerate(bundled)], confidences)
    opinion = weighed(passage, first, checked_form(answer, passage))
    forms = [print_form(form, passage, line) for line, form in enumerate(opinion.settled.forms)]
    return list(zip(forms, opinion.readers, opinion.settled.confidences, strict=True))


@pytest.mark.parametrize(("outline", "form"), EXAMPLES.items())
def test_the_prompts_examples_would_be_taken(outline, form):
    passage = read_passage(outline)
    assert checked_form(form, passage) == parse_form(form, passage)


@pytest.mark.parametrize(
    "form",
    [
        'age(">= 18") and age("<= 65")',
        'not has("ferritin", value="< 30", unit="ng/mL")',
        'has("ALT", value="<= 3 ULN")',
        'at_least(2, has("gout"), has("acne"), has("asthma", within=182))',
    ],
)
@pytest.mark.parametrize("wrapped", ["{}\n", "`{}`", "Here:\n```python\n{}\n```", '<think>has("x")?</think>\n{}'])
def test_a_form_of_the_text_is_taken_however_it_is_wrapped(form, wrapped):
    assert checked_form(wrapped.format(form), LIMITS) == parse_form(form, LIMITS)


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "The candidate must be an adult.",
        'has("psoriasis")',
        'has("gout", only=["severe"])',
        'has("gout", but=["≥ 3"])',
        'has("ferritin", value=">= 300")',
        'has("ferritin", value="> 30")',
        'has("ferritin", value="[30, 1000]")',
        'has("ferritin", value=">= 30", unit="mg/dL")',
        'has("ALT", value="<= 3")',
        'has("gout", within=90)',
        'age("[18, 66]")',
        'at_least(4, has("gout"), has("acne"), has("asthma"), male, has("ALT"))',
        "following(1)",
        "not True",
        'has("gout") and not has("gout")',
        " or ".join(['has("gout")'] * 101),
        "(" * 5000,
    ],
    ids=lambda answer: answer[:40],
)
def test_anything_else_is_refused(answer):
    with pytest.raises(InputError):
        checked_form(answer, LIMITS)


def test_an_answer_is_never_run(tmp_path):
    with pytest.raises(InputError):
        checked_form(f"open({str(tmp_path / 'made')!r}, 'w')", LIMITS)
    assert not (tmp_path / "made").exists()


def test_agreement_halves_the_odds_of_an_error_and_applies_a_guess():
    bundled = 'not (has("Stroke") or has("gout"))'
    answer = 'not has("gout") and not has("Stroke")'
    assert opinion_of("Stroke or gout", [bundled], [0.75], answer) == [(bundled, "bundled", 0.857)]
    assert opinion_of("Stroke or gout", [f"unsure({bundled})"], [0.2], answer) == [(bundled, "bundled", 0.333)]


@pytest.mark.parametrize("confidence", [0.01, 0.5, 0.79, 0.999])
@pytest.mark.parametrize(
    "answer", ['not has("gout", only=["Severe"])', 'has("gout")', 'not ask("Severe gout")', "True"]
)
def test_a_form_that_disagrees_stays_marked_for_a_look(answer, confidence):
    ((form, reader, own),) = opinion_of("Severe gout", ['not has("gout")'], [confidence], answer)
    assert (form, reader) == (answer, "model")
    assert own <= min(confidence, 0.5) < DOUBTFUL_BELOW


def test_opposite_questions_do_not_agree():
    assert opinion_of("Unable to swallow", ['ask("Unable")'], [0.7], 'not ask("Unable")')[0][1] == "model"


def test_without_a_section_the_models_form_is_a_guess_too():
    ((form, _, _),) = opinion_of("Gout", ['unsure(has("Gout"))'], [0.4], 'not has("Gout")', "unknown")
    assert form == 'unsure(not has("Gout"))'


def test_each_item_gets_its_part_and_is_weighed_alone():
    bundled = [
        "item(1) and item(2) and item(3)",
        'not (has("Stroke") or has("seizure"))',
        'age("> 80")',
        "item(1) and item(2)",
        'not has("Cancer", only=["metastatic"])',
        'not has("Cancer", only=["untreated"])',
    ]
    answer = (
        'not (has("Stroke") or has("seizure") or age("> 80") or has("Cancer", only=["metastatic"]) '
        'or has("Cancer", only=["untreated"]))'
    )
    found = opinion_of(LIST, bundled, [0.4, 0.9, 0.7, 0.6, 0.8, 0.8], answer)
    assert found[:3] == [(bundled[0], "model", 0.3), (bundled[1], "bundled", 0.947), ('not age("> 80")', "model", 0.3)]
    assert found[3:] == [(form, "bundled", c) for form, c in zip(bundled[3:], [0.75, 0.889, 0.889], strict=True)]


QUOTES = st.sampled_from(["Stroke", "seizure", "Cancer", "metastatic", "Any", "Stroke … untreated", ":", "80"])
FORMS = st.recursive(
    st.sampled_from(['age("> 80")', "female", "True"])
    | st.builds('has("{}", value="> 80")'.format, QUOTES)
    | st.builds('has("{}", only=["{}"], but=["{}"])'.format, QUOTES, QUOTES, QUOTES)
    | st.builds('{}("{}")'.format, st.sampled_from(["has", "ask"]), QUOTES),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["not ({})", "({}) or ({})", "({}) and ({}) and ({})", "({}) if ({}) else ({})"]),
        *[inner] * 3,
    ),
    max_leaves=9,
)


@given(FORMS, st.randoms(use_true_random=False))
def test_any_form_means_the_same_by_line_and_can_be_interpreted(answer, random):
    document = tagged(f"Exclusion Criteria:\n\n* {LIST}")
    (family,) = families_of(document)
    passage = read_passage(family.outline)
    form = parse_form(answer, passage)
    forms = by_line(form, passage)
    for _ in range(20):
        facts = {leaf: random.random() < 0.5 for leaf in leaves(form)}
        assert truth(whole(forms, passage.items), facts.get) == truth(form, facts.get)
    assert all(criterion.logic for criterion in interpret(document, [Meaning(family, passage, forms)]).criteria)
