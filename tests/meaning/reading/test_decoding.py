import numpy as np
import pytest

from eligo.meaning.forms.parsing import parse_label
from eligo.meaning.forms.printing import print_form
from eligo.meaning.forms.types import Unsure
from eligo.meaning.reading.confidence import DOUBTS, Trust
from eligo.meaning.reading.decoding import decode_each
from eligo.meaning.reading.settling import settle
from tests.meaning.reading.oracle import Oracle
from tests.meaning.stated import passage_of


def taught(text, form, section="inclusion"):
    passage = passage_of(text, section)
    return passage, decode_each([(passage, Oracle(parse_label(form, passage), passage))])[0]


def printed(text, form, section="inclusion"):
    passage, guess = taught(text, form, section)
    return [print_form(own, passage, line) for line, own in enumerate(guess.forms)]


@pytest.mark.parametrize("section", ["inclusion", "exclusion"])
@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("Aspirin is allowed", "True"),
        (
            "Severe liver or kidney failure",
            'has("liver … failure", only=["Severe"]) or has("kidney failure", only=["Severe"])',
        ),
        ("Mild or severe gout", 'has("gout", only=["Mild"]) or has("gout", only=["severe"])'),
        ("BMI < 18 or > 30", 'not (has("BMI", value="< 18") or has("BMI", value="> 30"))'),
        ("Drugs within 4 weeks (6 weeks for some)", 'not (has("Drugs", within=28) or has("Drugs", within=42))'),
        ("Gout and no fever, or cough", '(has("Gout") and not has("fever")) or has("cough")'),
        ("Women must consent", 'ask("consent") if female else True'),
        ("Hb > 10 for men and > 9 for others", 'has("Hb", value="> 10") if male else has("Hb", value="> 9")'),
        (
            "AST and ALT < 3 x ULN (< 5 x ULN with metastases)",
            '(has("AST", value="< 5 ULN") and has("ALT", value="< 5 ULN")) if has("metastases") '
            'else (has("AST", value="< 3 ULN") and has("ALT", value="< 3 ULN"))',
        ),
        ("At least two of: fever, cough, rash", 'at_least(2, has("fever"), has("cough"), has("rash"))'),
        ("At least two of: fever, cough, rash", 'not at_least(2, has("fever"), has("cough"), has("rash"))'),
        ("Toxicity resolved to grade 1 or less, bar alopecia", 'not has("Toxicity", value="> 1", but=["alopecia"])'),
        ("Adults with cancer (CA), e.g. sarcoma", 'age(">= 18") and has("cancer", like=["sarcoma"], same=["CA"])'),
        ("Aged 6 months or more", 'age(">= 0.5")'),
    ],
)
def test_a_form_comes_back_from_the_answers_that_it_teaches(text, form, section):
    assert printed(text, form, section) == [form]


def test_each_nested_item_gets_its_own_part_of_the_form():
    text = "Within 6 months:\n  * stroke or angina\n  * Note: ask the sponsor\n  * surgery"
    form = 'not (has("stroke", within=180) or has("angina", within=180) or has("surgery", within=180))'
    assert printed(text, form, "exclusion") == [
        "item(1) and item(3)",
        'not (has("stroke", within=180) or has("angina", within=180))',
        "True",
        'not has("surgery", within=180)',
    ]


def test_a_bar_on_two_of_four_items_lets_one_fail():
    text = "Two or more of the following:\n  * gout\n  * fever\n  * cough\n  * rash"
    form = 'not at_least(2, has("gout"), has("fever"), has("cough"), has("rash"))'
    assert printed(text, form, "exclusion")[:2] == [
        "at_least(3, item(1), item(2), item(3), item(4))",
        'not has("gout")',
    ]


@pytest.mark.parametrize(
    ("doubt", "text", "form"),
    [
        ("unread words", "Gout needing weekly injections", 'has("Gout")'),
        ("unused number", "Gout > 3", 'has("Gout")'),
        ("garbled number", "Gout < 1..8", 'has("Gout")'),
        ("cues", "No gout", 'has("gout")'),
        ("cues", "Gout", 'not has("Gout")'),
        ("foregone", "Gout < 3, > 5", 'has("Gout", value="< 3") and has("Gout", value="> 5")'),
    ],
)
def test_each_check_lowers_the_confidence_of_a_sure_network(doubt, text, form, trust):
    (doubts,), (none,) = taught(text, form)[1].doubts, taught("Gout", 'has("Gout")')[1].doubts
    without = np.where(np.array(DOUBTS) == doubt, 0, doubts)
    assert none[DOUBTS.index(doubt)] == 0
    assert trust.exact.chance(doubts) < trust.exact.chance(without)


@pytest.fixture(scope="module")
def trust():
    from eligo.tagger.archive import BUNDLED, read_archive

    return read_archive(BUNDLED).spec.trust


def test_a_reading_likelier_to_harm_than_to_be_right_is_not_applied():
    passage, guess = taught("Gout", 'has("Gout")')
    assert settle(passage, guess, Trust()).forms == guess.forms
    guess.doubts[0, DOUBTS.index("signs")] = 20
    assert settle(passage, guess, Trust()).forms == [Unsure(guess.forms[0])]


def test_a_lead_in_is_no_surer_than_its_items():
    passage, guess = taught("Both of:\n  * gout\n  * fever", 'has("gout") and has("fever")')
    guess.doubts[2, DOUBTS.index("signs")] = 0.5
    lead_in, sure, doubted = settle(passage, guess, Trust()).confidences
    assert lead_in <= doubted < sure
