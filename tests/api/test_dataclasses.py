"""Results are frozen dataclasses in every way that a program can tell, as in the first release."""

import copy
import dataclasses
import json
import multiprocessing
import pickle
import typing

import marshmallow
import msgspec
import pytest

from eligo import api
from eligo.api import Concept, Criterion, Document, Entity, Logic, Relation
from eligo.core.records import Record

ENTITY = Entity(type="Drug", spans=((0, 7),), concepts=(Concept(id="1", name="aspirin", vocabulary="V"),))
DOCUMENT = Document(id="1", text="aspirin", criteria=(Criterion(start=0, end=7),), entities=(ENTITY,))
# Made with commit 3dc59e6.
RELEASED_PICKLE = (
    b"\x80\x02celigo.documents.document\nDocument\nq\x00)\x81q\x01]q\x02(X\x01\x00\x00\x001q\x03X\x06\x00\x00\x00Asthma"
    b"q\x04X\x02\x00\x00\x00okq\x05N)}q\x06}q\x07celigo.documents.criterion\nCriterion\nq\x08)\x81q\t]q\n(K\x00K\x06X"
    b"\x00\x00\x00\x00q\x0bX\x07\x00\x00\x00unknownq\x0c)NN))}q\r)))))))))celigo.documents.logic\nLogic\nq\x0e)\x81q"
    b"\x0f]q\x10(X\x03\x00\x00\x00hasq\x11)NX\x02\x00\x00\x00T1q\x12NNNNNNebNeb\x85q\x13))Neb."
)


def test_no_result_holds_a_record():
    waiting, seen = [getattr(api, name) for name in api.__all__], set()
    while waiting:
        waiting += typing.get_args(kind := waiting.pop())
        if dataclasses.is_dataclass(kind) and kind not in seen:
            seen.add(kind)
            waiting += typing.get_type_hints(kind).values()
    assert {"Document", "Term", "Exemption", "Standoff"} <= {kind.__name__ for kind in seen}
    assert [kind for kind in seen if issubclass(kind, Record)] == []


def test_what_annotating_gives_is_frozen_and_of_the_public_classes():
    document = api.annotate("Aspirin for migraine")
    for result, kind in ((document, Document), (document.criteria[0], Criterion), (document.entities[0], Entity)):
        assert type(result) is kind
        with pytest.raises(dataclasses.FrozenInstanceError):
            result.text = ""
        with pytest.raises(dataclasses.FrozenInstanceError):
            del result.text


def test_the_functions_of_dataclasses():
    relation = Relation(type="OR", source="T1", target="T2")
    assert [field.name for field in dataclasses.fields(relation)] == ["type", "source", "target", "score"]
    assert dataclasses.astuple(dataclasses.replace(relation, score=0.5)) == ("OR", "T1", "T2", 0.5)
    assert dataclasses.asdict(DOCUMENT)["entities"][0]["concepts"][0]["name"] == "aspirin"
    assert repr(relation) == "Relation(type='OR', source='T1', target='T2', score=None)"
    with pytest.raises(TypeError):
        Relation("OR", "T1", "T2")


@pytest.mark.parametrize("slots", [False, True])
def test_a_subclass_has_fields_and_checks_of_its_own(slots):
    @dataclasses.dataclass(frozen=True, slots=slots)
    class Reviewed(Entity):
        reviewers: list[str] = dataclasses.field(default_factory=list)

        def __post_init__(self):
            object.__setattr__(self, "type", self.type.title())

    assert dataclasses.astuple(Reviewed(type="drug", spans=()))[1::15] == ("Drug", [])


def test_copies_are_equal():
    assert {ENTITY} == {copy.copy(ENTITY), copy.deepcopy(ENTITY), pickle.loads(pickle.dumps(ENTITY))}
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(copy.copy, [DOCUMENT]) == [DOCUMENT]


def test_the_first_release_s_pickles_open():
    criterion = Criterion(start=0, end=6, logic=Logic(op="has", entity="T1"))
    assert pickle.loads(RELEASED_PICKLE) == Document(id="1", text="Asthma", criteria=(criterion,))


def test_a_result_can_be_matched():
    match DOCUMENT:
        case Document(entities=[Entity(type="Drug", spans=[span])]):
            assert span == (0, 7)
        case _:
            pytest.fail("no match")


def test_libraries_read_and_make_results():
    assert msgspec.json.decode(json.dumps(dataclasses.asdict(DOCUMENT)), type=Document) == DOCUMENT
    assert marshmallow.Schema.from_dict({"type": marshmallow.fields.String()})().dump(ENTITY) == {"type": "Drug"}


def test_entities_make_a_data_frame():
    assert list(pytest.importorskip("pandas").DataFrame([ENTITY])["type"]) == ["Drug"]
