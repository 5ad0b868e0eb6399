from dataclasses import replace

import pytest

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.documents.entity import Entity, Relation
from eligo.tagger.spec import Labels
from eligo.tagger.training.corpus import choose_labels, read_examples
from eligo.tagger.training.examples import TrainingExample, split_by_trial, trial_of


def document(text, *mentions):
    spans = [(kind, ((text.index(words), text.index(words) + len(words)),)) for kind, words in mentions]
    return Document(id="a", text=text, entities=tuple(Entity(type=kind, spans=span) for kind, span in spans))


def test_offsets_follow_the_clean_text():
    (_, example) = read_examples([document("1. Adults\r\n2. Age  \\>  18\r\n", ("Value", "\\>  18"))])
    assert [example.text[start:end] for start, end in example.entities[0].spans] == ["> 18"]


def test_a_stretch_set_aside_is_unannotated_unless_it_holds_entities():
    mentions = ("Skipped", "Signed consent"), ("Skipped", "Has asthma"), ("Condition", "asthma")
    consent, asthma = read_examples([document("Signed consent\nHas asthma", *mentions)], set_aside=["Skipped"])
    assert (consent.unannotated, consent.entities) == (((0, 14),), ())
    assert (asthma.unannotated, len(asthma.entities)) == ((), 1)


def test_a_document_without_entities_does_not_teach_that_there_are_none():
    assert read_examples([document("Asthma")]) == []


def test_a_corpus_without_relations_does_not_teach_that_there_are_none():
    assert read_examples([document("Asthma", ("Condition", "Asthma"))])[0].relations is None


def test_a_bad_record_stops_training():
    with pytest.raises(InputError, match="line 3"):
        read_examples([Document(id="a", text="", status="error", error="gold.jsonl, line 3: not JSON")])


@pytest.mark.parametrize("names", [("NCT00000001_inc", "corpus/nct00000001_exc"), ("site-4_inc", "site-4-Exclusion")])
def test_sections_of_a_trial_are_one_trial(names):
    assert trial_of(names[0]) == trial_of(names[1]) != trial_of("site-5_inc")


@pytest.mark.parametrize(("trials", "share", "held"), [(20, 0.1, 2), (3, 0.1, 1), (1, 0.5, 0), (20, 0, 0)])
def test_no_trial_is_on_both_sides(trials, share, held):
    train, dev = split_by_trial([TrainingExample(trial=str(n % trials), text="") for n in range(60)], share, seed=1)
    assert len({example.trial for example in dev}) == held
    assert len({example.trial for example in train}) == trials - held


EARLIER = Labels(entity_types=("Drug", "Condition"), relation_types=("OR",), categories=("lab",))


@pytest.mark.parametrize(
    ("types", "expected"),
    [
        (["Condition", "Gene"], replace(EARLIER, entity_types=("Drug", "Condition", "Gene"))),
        (["GENE"], replace(EARLIER, entity_types=("GENE",), relation_types=())),
    ],
)
def test_an_earlier_models_labels_are_kept_for_a_corpus_in_its_schema(types, expected):
    examples = read_examples([document("BRCA1", *((kind, "BRCA1") for kind in types))])
    assert choose_labels(examples, earlier=EARLIER) == expected


def test_a_type_that_the_corpus_lacks_is_refused():
    with pytest.raises(InputError, match="no entity of type 'drug'"):
        choose_labels(read_examples([document("Aspirin", ("Drug", "Aspirin"))]), entity_types=["drug"])


def test_a_relation_score_in_a_corrected_file_does_not_weaken_the_answer():
    entities = Entity(id="T1", type="Test", spans=((0, 2),)), Entity(id="T2", type="Limit", spans=((3, 6),))
    relation = Relation(type="Has_limit", source="T1", target="T2", score=0.4)
    (example,) = read_examples([Document(id="a", text="Hb > 9", entities=entities, relations=(relation,))])
    assert example.relations == (replace(relation, score=None),)
