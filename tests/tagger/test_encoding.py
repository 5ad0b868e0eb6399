from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

from eligo.tagger.encoding import MAX_MENTION_WORDS, TextEncoder, candidate_spans

WINDOW = 40
texts = st.one_of(st.text(), st.text("ab1 .≥é\u0301肝\ud800", max_size=400))


@pytest.fixture(scope="module")
def encoder(make_tokenizer):
    return TextEncoder(make_tokenizer(), ["liver"], WINDOW)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("over 18years", ["over", "18", "years"]),
        ("HbA1c≥7.5", ["HbA", "1", "c", "≥", "7", ".", "5"]),
        ("Sjögren [SEP]", ["Sjögren", "[", "SEP", "]"]),
        (" \u200b ", []),
    ],
)
def test_words_are_runs_of_letters_or_digits(encoder, text, words):
    assert [text[word.start : word.end] for window in encoder.windows(text) for word in window.words] == words


def test_comparison_signs_look_alike(encoder):
    assert len({tuple(next(encoder.windows(f"age {sign}18")).pieces) for sign in "=≥≤⩾"}) == 1


def test_hints_are_found_in_any_case(encoder):
    assert next(encoder.windows("LIVER failure")).hints.tolist() == [0, 1, 0, 0]


@given(text=texts)
def test_windows_fit_and_share_out_the_text(encoder, text):
    windows = list(encoder.windows(text))
    owned = [word for window in windows for word in window.words if word.start in window.owned]

    assert all(len(window.pieces) <= WINDOW for window in windows)
    assert all(window.first[0] > 0 and window.last[-1] < len(window.pieces) - 1 for window in windows)
    assert all(0 <= word.start < word.end <= len(text) for word in owned)
    assert all(one.end <= other.start for one, other in pairwise(owned))
    letters = {place for place, character in enumerate(text) if character.isascii() and character.isalnum()}
    assert letters <= {place for word in owned for place in range(word.start, word.end)}


def _byte_level():
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    tokenizer.train_from_iterator(["a b ab ba"], trainers.BpeTrainer(initial_alphabet=alphabet, show_progress=False))
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 1), ("<s>", 0))
    return tokenizer


@pytest.fixture(scope="module", params=[[], ["ab"], ["a b"], None], ids=["plain", "word", "phrase", "bytes"])
def any_encoder(request, make_tokenizer):
    tokenizer = _byte_level() if request.param is None else make_tokenizer()
    tokenizer.add_tokens(request.param or [])
    return TextEncoder(tokenizer, [], 500)


@given(text=st.text("ab1 .é\u0301\n肝", max_size=60))
def test_remembered_words_have_the_pieces_that_the_whole_text_has(any_encoder, text):
    text = f"a b {text} ab"
    (window,) = any_encoder.windows(text)

    assert window.pieces.tolist() == any_encoder.tokenizer.encode(text).ids


def test_candidate_spans_grow_with_the_text_and_no_faster():
    first, last = candidate_spans(100)
    expected = [(a, b) for a in range(100) for b in range(a, min(a + MAX_MENTION_WORDS, 100))]
    assert list(zip(first.tolist(), last.tolist(), strict=True)) == expected
