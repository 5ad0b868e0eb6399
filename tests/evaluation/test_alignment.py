from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eligo.core.errors import InputError
from eligo.evaluation.alignment import align
from eligo.evaluation.characters import characters, without
from eligo.evaluation.mentions import ScoredMention
from tests.evaluation.markup import counts, report

SPANS = st.lists(st.tuples(st.integers(0, 20), st.integers(1, 8)), min_size=1, max_size=3).map(
    lambda pieces: [(start, start + length) for start, length in pieces]
)
MENTIONS = st.lists(st.builds(ScoredMention, type=st.sampled_from("AB"), spans=SPANS.map(characters)), max_size=7)


def as_set(spans):
    return {offset for start, end in spans for offset in range(start, end)}


def outcome(alignment):
    return (
        sorted((match.reference.key, match.prediction.key, match.kind) for match in alignment.matches),
        [mention.key for mention in alignment.missing],
        [mention.key for mention in alignment.spurious],
    )


def by_definition(references, predictions):
    """Take the best pair that is left, again and again, on real sets of characters."""
    references, predictions = sorted(each.key for each in references), sorted(each.key for each in predictions)
    matches = []

    def rank(pair):
        one, other = as_set(pair[0][0]), as_set(pair[1][0])
        return -Fraction(len(one & other), len(one | other)), pair[0][1] != pair[1][1], pair

    while pairs := [(r, p) for r in references for p in predictions if as_set(r[0]) & as_set(p[0])]:
        reference, prediction = min(pairs, key=rank)
        references.remove(reference)
        predictions.remove(prediction)
        theirs, ours = as_set(reference[0]), as_set(prediction[0])
        kind = "exact" if ours == theirs else "extra" if ours > theirs else "partial" if ours < theirs else "crossing"
        matches.append((reference, prediction, kind))
    return sorted(matches), references, predictions


@given(MENTIONS, MENTIONS)
def test_alignment_follows_its_definition(references, predictions):
    assert outcome(align(references, predictions)) == by_definition(references, predictions)


@given(MENTIONS, MENTIONS, st.randoms())
def test_input_order_does_not_matter(references, predictions, random):
    expected = outcome(align(references, predictions))
    random.shuffle(references)
    random.shuffle(predictions)
    assert outcome(align(references, predictions)) == expected


@given(SPANS, SPANS)
def test_spans_behave_as_sets_of_characters(some, others):
    assert as_set(characters(some)) == as_set(some)
    assert without(characters(some), characters(others)) == characters(
        (offset, offset + 1) for offset in as_set(some) - as_set(others)
    )


@pytest.mark.parametrize(
    ("gold", "predicted", "expected"),
    [
        ("[chest pain]", "[chest pain]", {"exact": 1}),
        ("[chest#a][ pain#a]", "[chest pain]", {"exact": 1}),
        ("chest [pain]", "[chest pain]", {"extra": 1}),
        ("[chest pain]", "chest [pain]", {"partial": 1}),
        ("[acute chest] pain", "acute [chest pain]", {"crossing": 1}),
        ("[liver#a] or kidney [failure#a]", "[liver or kidney failure]", {"extra": 1}),
        ("[liver#a] or kidney [failure#a]", "liver or [kidney] failure", {"missing": 1, "spurious": 1}),
        ("[pre]operative", "pre[operative]", {"missing": 1, "spurious": 1}),
        ("[chest pain]", "[chest] [pain]", {"partial": 1, "spurious": 1}),
        ("[[asthma]]", "[asthma]", {"exact": 1, "missing": 1}),
    ],
)
def test_kinds_of_match(gold, predicted, expected):
    assert counts(report(gold, predicted).matches) == expected


def test_the_same_type_wins_a_tie():
    assert report("[[gestation|Condition]|Measurement] 2", "[gestation 2|Measurement]").matches["extra"].correct == 1


def test_a_higher_ratio_wins_over_the_same_type():
    found = report("[[insulin|Drug] pump|Device]", "[insulin pump|Drug]")
    assert (found.matches["exact"].incorrect, found.relaxed.hits) == (1, 0)


def test_ten_thousand_entities_under_one_long_one():
    references = [ScoredMention(type="A", spans=((5 * n, 5 * n + 4),)) for n in range(10_000)]
    predictions = [ScoredMention(type="A", spans=((5 * n, 5 * n + 3),)) for n in range(10_000)]
    whole = ScoredMention(type="A", spans=((0, 50_000),))
    alignment = align(references, [whole, *predictions])
    assert (len(alignment.matches), alignment.spurious) == (10_000, [whole])


def test_entities_that_all_overlap_are_refused():
    references = [ScoredMention(type="A", spans=((0, 2 * n + 1),)) for n in range(1_001)]
    predictions = [ScoredMention(type="A", spans=((0, 2 * n + 2),)) for n in range(1_001)]
    with pytest.raises(InputError, match="1,002,001 pairs of entities overlap"):
        align(references, predictions)
