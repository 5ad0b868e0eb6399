"""Whatever the words, the result hangs together."""

from dataclasses import fields, is_dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eligo.api import annotate
from eligo.formats.jsonl import decode, encode
from eligo.meaning.interpreting import interpret

LISTED = r"""
    no|not|without|unable to|stop|non-|must|must not|is allowed|are excluded|is not allowed|except|other than|unless
    such as|defined as|if|for women|men|but|or|and|,|;|:|.|(|)|[|]|/|-|\>|≤|=|at least|within|between|to
    of the following|2|18|1.5|160/100|x 10^9/L|x ULN|mg/dL|%|years|weeks|old|since|before|screening|stage|IIIB|grade
    ECOG|Child-Pugh B|negative|positive|planned|family history of|partner|that may|allergy to|with|patients|stroke
    aspirin|İ|²|٣
"""
PIECES = [piece for row in LISTED.strip().splitlines() for piece in row.strip().split("|")]
PIECES += ["\n* ", "\n  * ", "\nAllowed:\n* "]


headings = st.sampled_from(["Inclusion Criteria:\n* ", "Exclusion Criteria:\n* ", ""])
texts = st.tuples(headings, st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=24).map(" ".join)).map(
    "".join
)


def parts(record):
    """The record and all the records inside it."""
    yield record
    for field in fields(record):
        value = getattr(record, field.name)
        for inner in value if isinstance(value, tuple) else (value,):
            if is_dataclass(inner):
                yield from parts(inner)


def check(document):
    assert document.status != "error"
    known = {None, *(entity.id for entity in document.entities)}
    for index, criterion in enumerate(document.criteria):
        assert 0 <= criterion.confidence <= 1
        assert criterion.part_of is None or criterion.part_of < index
        for part in parts(criterion):
            start, end = getattr(part, "span", None) or (getattr(part, "start", 0), getattr(part, "end", 1))
            assert 0 <= start < end <= len(document.text)
            assert {getattr(part, "entity", None), *getattr(part, "entities", ())} <= known
            if getattr(part, "low", None) is not None and part.high is not None:
                assert part.low <= part.high
        for node in parts(criterion.logic):
            assert node.value is None or node.value < len(criterion.values)
            assert node.duration is None or criterion.durations[node.duration].kind == "washout"
            assert node.criterion is None or document.criteria[node.criterion].part_of == index
    assert decode(encode(document)) == document


@settings(max_examples=200)
@given(texts)
def test_offsets_and_references_hold(text):
    document = annotate({"text": text, "registry": {"minimum_age": "18 Years", "sex": "ALL"}})
    check(document)
    assert [c.logic.op for c in interpret(document).criteria] == [c.logic.op for c in document.criteria]
    assert len(interpret(document).entities) == len(document.entities)


@pytest.mark.parametrize("piece", ["(", "no gout or ", "except if ", "1, ", "9", "stage I-", "women must "])
def test_a_long_run_of_one_thing_is_read(piece):
    check(annotate("Exclusion Criteria:\n* Fever " + piece * 400))


def test_a_criterion_too_long_to_be_read_as_one_is_left_whole_to_a_person():
    document = annotate("Exclusion Criteria:\n* No gout" + " or asthma" * 800)
    (criterion,) = document.criteria
    assert (criterion.logic.reason, criterion.logic.span) == ("unclear", (criterion.start, criterion.end))
    assert (criterion.confidence, {entity.role for entity in document.entities}) == (0, {"unclear"})
