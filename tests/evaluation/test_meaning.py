from dataclasses import replace

import pytest

from eligo.documents.criterion import CategoryScore, Criterion
from eligo.documents.entity import Concept
from eligo.documents.quantities import Value, Window
from eligo.evaluation.evaluating import evaluate
from eligo.evaluation.rendering.page import render_page
from eligo.evaluation.report import decode, encode
from tests.evaluation.markup import document, report
from tests.formats.files import lines, read
from tests.meaning.stated import tagged

SENTENCE = "No [stroke] and [HbA1c|Measurement] over 7% within 30 days; [gout]"


def with_entities(*changes, marked=SENTENCE, **fields):
    plain = document(marked, **fields)
    return replace(plain, entities=tuple(replace(e, **c) for e, c in zip(plain.entities, changes, strict=True)))


def with_quantities(**quantities):
    plain = document(SENTENCE)
    return replace(plain, criteria=(Criterion(start=0, end=len(plain.text), **quantities),))


def counts(score):
    return score.hits, score.predicted, score.gold


def test_flipped_roles_and_negation_show():
    gold = with_entities({"role": "forbidden", "negated": True}, {"role": "required"}, {})
    flipped = with_entities({"role": "required"}, {"role": "forbidden", "negated": True}, {"role": "required"})
    found = report(gold, flipped)
    assert (found.strict.f1, found.meaning.roles.items, found.meaning.roles.accuracy) == (1, 2, 0)
    assert counts(found.meaning.negation) == (0, 1, 1)
    assert "role is wrong for 2 of 2" in found.notes[0]
    assert "Roles confused" in render_page(found)
    assert (report(gold, gold).meaning.roles.accuracy, report(gold, gold).meaning.negation.f1) == (1, 1)


def test_what_the_gold_lacks_is_named_and_not_scored():
    found = report(document(SENTENCE), with_entities({"role": "forbidden", "negated": True}, {}, {}))
    assert found.not_scored == (
        "roles",
        "negation",
        "values",
        "windows",
        "concepts",
        "forms",
        "relations",
        "categories",
    )
    assert "Not scored, as there are none to compare: roles, negation" in render_page(found)


def test_concepts():
    def coded(*ids, match=None):
        return {"concepts": tuple(Concept(id=i, name="", vocabulary="", score=1 / int(i), match=match) for i in ids)}

    gold = with_entities(coded("1", "2"), coded("3"), coded("4"))
    predicted = with_entities(coded("2"), coded("3", "5"), coded("4", match="suggested"))
    assert counts(report(gold, predicted).meaning.concepts) == (1, 2, 3)


@pytest.mark.parametrize(
    ("change", "hits"),
    [({}, 1), ({"low": 7.5}, 0), ({"low_inclusive": True}, 0), ({"unit": "mmol/mol"}, 0), ({"entity": "T1"}, 0)],
)
def test_values(change, hits):
    value = Value(low=7, low_inclusive=False, unit="%", entity="T3")
    found = report(with_quantities(values=(value,)), with_quantities(values=(replace(value, **change),) * 2))
    assert counts(found.meaning.values) == (hits, 2, 1)


@pytest.mark.parametrize(
    ("said", "hits"), [({"days": 30.4}, 1), ({"days": 28}, 0), ({"days": 30, "direction": "after"}, 0)]
)
def test_windows(said, hits):
    found = report(with_quantities(windows=(Window(days=30),)), with_quantities(windows=(Window(**said),)))
    assert counts(found.meaning.windows) == (hits, 1, 1)


def outcome(text, reference, *forms):
    (gold,) = read(lines({"id": "trial", "section": "inclusion", "text": text, "form": reference}))
    found = report(gold, tagged(text, *forms))
    assert decode(encode(found)) == found
    (name,) = (name for name, count in found.meaning.forms.outcomes.items() if count)
    return name


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ('has("gout") or has("Asthma")', "exact"),
        ('has("Asthma") and has("gout")', "turns_away"),
        ("True", "admits"),
        ('unsure(has("Asthma"))', "safe"),
        (None, "unread"),
        ('has("acne")', "unread"),
    ],
)
def test_forms_by_their_verdicts(form, expected):
    assert outcome("Asthma or gout", 'has("Asthma") or has("gout")', form) == expected


def test_a_form_that_the_other_side_cut_into_several():
    assert (
        outcome("- Asthma\n- Gout \\> 1 year", 'has("Asthma") and has("Gout")', 'has("Asthma")', 'has("Gout")')
        == "exact"
    )
    nested = "- One of:\n    - Asthma\n    - Gout", 'has("Asthma") or has("Gout")'
    assert outcome(*nested, "item(1) or item(2)", 'has("Asthma")', 'has("Gout")') == "exact"
    assert outcome(*nested, "True", 'has("Asthma")', 'has("Gout")') == "turns_away"


def test_any_of_the_golds_forms_will_do():
    assert outcome("Asthma, gout", 'has("Asthma") and has("gout"), has("Asthma")', 'has("Asthma")') == "exact"


def test_a_job_against_itself_says_what_was_reviewed():
    own = replace(tagged("- [Asthma]\n- [Gout]", 'has("Asthma")', 'has("Gout")'), versions={"model": "1"})
    first, second = own.criteria
    corrected = replace(own, criteria=(replace(first, form='not has("Asthma")', reader="person"), second))
    found = report(corrected, own)
    assert "A person has reviewed 1 of 2 criteria" in found.notes[0]
    assert (found.strict.gold, found.meaning.forms.outcomes["exact"]) == (2, 1)
    assert found.reviewed_only == report(corrected, own, reviewed_only=True)
    assert (found.reviewed_only.strict.gold, found.reviewed_only.meaning.forms.outcomes["exact"]) == (1, 0)
    assert report(own, own).reviewed_only.strict.f1 is None
    assert decode(encode(found)) == found


def test_a_removed_entity_and_a_changed_category_count_as_reviewed():
    own = replace(tagged("- [Asthma] in [winter]\n- [Gout]\n- [Flu]", *["True"] * 3), versions={"model": "1"})
    first, second, third = own.criteria
    criteria = first, replace(second, categories=(CategoryScore(id="allergy"),)), third
    corrected = replace(own, criteria=criteria, entities=tuple(e for e in own.entities if e.text != "winter"))
    found = report(corrected, own)
    assert (found.review.reviewed, counts(found.reviewed_only.strict)) == (2, (2, 3, 2))
    assert report(corrected, replace(own, versions={"model": "2"})).review.reviewed == 0


def test_a_baseline_is_said_to_be_compared_on_entities_alone():
    gold = [with_entities({"role": "forbidden"}, {}, {})]
    assert "compared on entities alone" in " ".join(evaluate(gold, gold, baseline=gold).notes)


def test_notes_on_tags_and_white_space():
    tags = read("No O O\nheart I-Drug I-Condition\n", "a.conll")
    notes = " ".join(report(tags, tags).notes)
    assert "gold side that an I- tag begins: 1" in notes
    assert "more than one tag column" in notes
    assert "differ only by white space: 1." in report("[heart failure ]or [gout]", "[heart failure] or [gout]").notes[0]
    guessed = read(lines({"id": "d0", "text": "gout", "entities": [{"text": t, "type": "X"} for t in ("gout", "flu")]}))
    assert "not in the text, and are not scored: 1." in report("[gout|X]", guessed).notes[0]
