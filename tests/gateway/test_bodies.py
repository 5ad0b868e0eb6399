"""The reader of bodies agrees with the `json` module, on what is JSON and on what it says."""

import json

import pytest
from flask import Flask
from hypothesis import given, settings
from hypothesis import strategies as st
from werkzeug.exceptions import BadRequest

from eligo.gateway.api.bodies import read_body
from eligo.jobs.inline import InlineDocuments

APP = Flask(__name__)
NAMES = st.text('a"\\\n≥,:]', max_size=3)
VALUES = st.recursive(
    st.none() | st.integers() | NAMES,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=4,
)
SOURCES = st.fixed_dictionaries(
    {}, optional={"documents": st.lists(st.dictionaries(NAMES, VALUES, max_size=2), max_size=3), "a": VALUES}
)
BODIES = st.builds(lambda top, gold: top | {"gold": gold}, SOURCES, SOURCES)


def read(text):
    with APP.test_request_context(data=text.encode()):
        return read_body()


def plain(value):
    if isinstance(value, InlineDocuments):
        documents = [json.loads(line) for line in value.jsonl.splitlines()]
        assert value.sorted_json == json.dumps(documents, sort_keys=True).encode()
        return documents
    return {name: plain(inner) for name, inner in value.items()} if isinstance(value, dict) else value


@settings(max_examples=40)
@given(BODIES, st.sampled_from([None, 0, 2]), st.booleans())
def test_a_body_is_read_as_it_was_written(body, indent, ascii_only):
    assert plain(read(f" {json.dumps(body, indent=indent, ensure_ascii=ascii_only)}\n")) == body


def test_documents_of_several_batches_keep_their_order():
    body = {"documents": [{"text": "", "id": number} for number in range(2001)]}
    assert plain(read(json.dumps(body))) == body


@pytest.mark.parametrize(
    "text",
    [
        "",
        "{",
        '{"a" 1}',
        '{"a": 1,}',
        "{a: 1}",
        '{"a": 1]',
        '{"a": 1} {}',
        '{"documents": [{} {}]}',
        '{"documents": [{},]}',
        '{"documents": [{}}',
        '{"gold": {"documents": [{}',
    ],
)
def test_what_is_not_json_is_refused_at_its_place(text):
    with pytest.raises(json.JSONDecodeError) as expected:
        json.loads(text)
    with pytest.raises(BadRequest) as refused:
        read(text)
    assert abs(int(refused.value.description.split("(char ")[1][:-1]) - expected.value.pos) <= 1
