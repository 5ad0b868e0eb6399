import pytest
from hypothesis import given
from hypothesis import strategies as st

from eligo.core.errors import InputError
from eligo.meaning.forms.parsing import parse_form, parse_label
from eligo.meaning.forms.printing import print_form
from eligo.meaning.forms.types import TRUE, Age, Ask, AtLeast, Has, If, Not, OfSex, Range, Unsure, leaves
from tests.meaning.stated import passage_of

TEXT = passage_of('Severe gout, "mild" gout or İliac pain\\; pain of grade 2, severe 5µg… gout')
WORDS = TEXT.words
spans = st.tuples(st.integers(0, len(WORDS) - 1), st.integers(1, 3)).map(
    lambda at: (WORDS.span(at[0], min(at[0] + at[1], len(WORDS))),)
)
phrases = spans.filter(lambda phrase: "…" not in TEXT.text[slice(*phrase[0])])
numbers = st.floats(-1e12, 1e12).map(lambda number: float(f"{number:.9g}"))
ranges = (
    st.builds(Range, numbers, st.none(), st.booleans(), st.none())
    | st.builds(Range, st.none(), numbers, st.none(), st.booleans())
    | st.tuples(numbers, numbers).map(lambda ends: Range(min(ends), max(ends), True, False))
)
some = st.lists(phrases, max_size=2).map(tuple)
forms = st.recursive(
    st.builds(Has, phrases, st.none() | ranges, st.sampled_from([None, 0.5, 180.0]), some, some, some, some)
    | st.builds(Ask, phrases)
    | st.builds(Age, ranges)
    | st.sampled_from([TRUE, OfSex("female"), OfSex("male")]),
    lambda inner: (
        st.builds(Not, inner)
        | st.builds(Unsure, inner)
        | st.builds(If, inner, inner, inner)
        | st.builds(AtLeast, st.integers(1, 3), st.tuples(inner, inner, inner))
    ),
    max_leaves=6,
)


@given(forms)
def test_a_printed_form_parses_to_itself(form):
    assert parse_form(print_form(form, TEXT), TEXT) == form


@given(st.text(alphabet='hasnotrd()[]"=,<>1.… gu\n\0\\', max_size=30))
def test_anything_else_is_a_form_or_a_clear_error(written):
    try:
        assert print_form(parse_form(written, TEXT), TEXT)
    except InputError as error:
        assert str(error).endswith(".")  # noqa: PT017


def test_repeated_words_are_told_apart_by_what_is_said_of_them():
    passage = passage_of("Pneumonitis that needed steroids, or current pneumonitis", "exclusion")
    written = 'not (has("pneumonitis", only=["current"]) or has("Pneumonitis", only=["needed steroids"]))'
    form = parse_form(written, passage)
    assert [leaf.name[0][0] for leaf in leaves(form)] == [45, 0]
    assert print_form(form, passage) == written


def test_words_are_numbered_only_where_they_would_be_mistaken():
    passage = passage_of("gout, or severe gout")
    assert print_form(parse_form('has(nth("gout", 1), only=["severe"])', passage), passage).startswith("has(nth(")


def test_a_label_may_give_several_forms_and_moot_things():
    label = parse_label('has("liver … failure"), True, moot("kidney")', passage_of("Liver or kidney failure"))
    assert label.forms == (Has(((0, 5), (16, 23))), TRUE)
    assert label.moot == (((9, 15),),)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("__import__('os').system('true')", "not in the notation"),
        ("has(", "cannot be read"),
        ("", "empty"),
        ('has("asthma")', "does not say"),
        ('has("out")', "whole words"),
        ('has(nth("gout", 4))', "3 times"),
        ('has("gout", value="about 3")', "no range"),
        ('has("gout", value="[5, 3]")', "no range"),
        ('has("gout", value="> 1e999")', "too large"),
        ('has("gout", within=-3)', "number of days"),
        ('has("gout", within=True)', "number of days"),
        ('has("gout", only="severe")', "is a list"),
        ('has("gout", after=3)', "no after"),
        ('has("gout", unit="g")', "needs a value"),
        ('at_least(3, has("gout"), female)', "from 1 to 2"),
        ("item(1)", "0 nested items"),
        ("not " * 100 + "female", "nested"),
        ("(" * 5000, "cannot be read"),
    ],
)
def test_a_form_that_does_not_fit_says_why(written, message):
    with pytest.raises(InputError, match=message):
        parse_form(written, TEXT)
