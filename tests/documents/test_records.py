import copy
import dataclasses
import pickle
import pprint

import pytest

from eligo.api import Concept, Document, Entity

ENTITY = Entity(type="Drug", spans=((0, 7),), concepts=(Concept(id="1", name="aspirin", vocabulary="V"),))


def test_a_result_is_a_dataclass_to_the_standard_library():
    assert dataclasses.is_dataclass(ENTITY)
    assert dataclasses.replace(ENTITY, type="Device").type == "Device"
    assert dataclasses.asdict(ENTITY)["concepts"][0]["name"] == "aspirin"
    assert "aspirin" in pprint.pformat(ENTITY, width=20)


def test_fields_keep_their_order_types_and_defaults():
    fields = {field.name: field for field in dataclasses.fields(Document)}

    assert list(fields)[:3] == ["id", "text", "status"]
    assert (fields["id"].type, fields["id"].default) == (str, dataclasses.MISSING)
    assert (fields["status"].default, fields["registry"].default_factory) == ("ok", dict)


def test_a_result_is_frozen_and_can_be_copied():
    with pytest.raises(AttributeError):
        ENTITY.type = "Device"
    assert {ENTITY} == {copy.deepcopy(ENTITY), pickle.loads(pickle.dumps(ENTITY))}
