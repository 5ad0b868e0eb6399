"""The parts of the bundled model's recipe that make a smaller model from a larger one."""

import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from eligo.tagger.archive import BUNDLED
from eligo.tagger.training.bases import build_network, tagger_base
from eligo.tagger.training.batches import Batch
from tools.train_bundled import narrowing
from tools.train_bundled.guessing import guessed
from tools.train_bundled.imitating import aligned, imitate

TEXTS = [
    f"{lead} {drug} within {days} days"
    for lead in ("Prior", "No", "Allergy to")
    for drug in ("zorpamumab", "quexitinib or zorpamumab", "warfarin")
    for days in (7, 30)
]


@pytest.fixture(scope="module")
def wide():
    torch.set_num_threads(1)
    return tagger_base(BUNDLED, "bundled")


def window_of(base, text):
    ((sample,),) = narrowing.windows_of(base, [text])
    return sample.window


def test_a_frequent_word_becomes_one_piece_that_stands_for_its_first_and_last(wide):
    whole = narrowing.with_whole_words(wide, TEXTS)
    own, other = window_of(whole, "No zorpamumab now"), window_of(wide, "No zorpamumab now")

    assert len(own.pieces) == 5 < len(other.pieces)
    end = len(other.pieces) - 1
    assert aligned(own, other).tolist() == [[0, 0], [1, 1], [2, end - 2], [end - 1, end - 1], [end, end]]
    assert (whole.has_new_pieces, wide.has_new_pieces) == (True, False)


def test_imitation_brings_a_pruned_encoder_nearer_to_the_whole_one(wide, monkeypatch):
    monkeypatch.setattr(narrowing, "KEPT_LAYERS", (0, 2))
    monkeypatch.setattr(narrowing, "KEPT_UNITS", 64)

    @torch.no_grad()
    def states(base):
        (samples,) = narrowing.windows_of(base, TEXTS[:1])
        return build_network(base, wide.earlier.spec.labels, 0).eval()(*Batch(samples, narrowing.CPU).inputs())

    narrow = narrowing.pruned(wide, TEXTS)
    before = (states(narrow) - states(wide)).square().mean()
    after = (states(imitate(wide, narrow, TEXTS, 8, bfloat16=False)) - states(wide)).square().mean()

    assert [layer.intermediate.dense.weight.shape[0] for layer in narrow.encoder.encoder.layer] == [64, 64]
    assert after < 0.7 * before


def test_taggers_that_agree_guess_as_one_does(bundled):
    text = "Hemoglobin < 9 g/dL"
    one, two = guessed([bundled], "trial", text), guessed([bundled, bundled], "trial", text)
    types = {entity.id: entity.type for entity in two.entities}

    np.testing.assert_allclose([e.score for e in one.entities], [e.score for e in two.entities])
    likely = [(r.type, types[r.source], types[r.target]) for r in two.relations if r.score > 0.5]
    assert (likely, two.categories) == ([("Has_value", "Measurement", "Value")], ("lab",))
