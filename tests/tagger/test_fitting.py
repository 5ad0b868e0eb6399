import shutil
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from eligo.documents.entity import Entity, Relation
from eligo.tagger.archive import write_archive
from eligo.tagger.encoding import TextEncoder
from eligo.tagger.spec import Labels
from eligo.tagger.tagger import Tagger
from eligo.tagger.training.bases import ENCODER_TYPES, build_network, pretrained_base, tagger_base
from eligo.tagger.training.batches import Batch, samples_of
from eligo.tagger.training.corpus import choose_labels, read_examples
from eligo.tagger.training.examples import TrainingExample, split_by_trial
from eligo.tagger.training.fitting import Course, fit_tagger
from eligo.tagger.training.hints import learn_hints
from eligo.tagger.training.loop import Schedule, Trainer


class KilledError(Exception):
    pass


class Supervisor:
    def __init__(self, path=None, kill_at=None):
        self.path, self.kill_at = path, kill_at

    def progress(self, done, total=None):
        if done == self.kill_at:
            raise KilledError

    def checkpoint(self):
        return self.path if self.path and self.path.exists() else None

    def save_checkpoint(self, content):
        shutil.copyfile(content, self.path)


@pytest.fixture(scope="module")
def course(toy_trials):
    train, dev = split_by_trial(read_examples(toy_trials), share=0.1, seed=0)
    schedule = Schedule(learning_rate=5e-3, head_learning_rate=5e-3, batch_pieces=64)
    return Course(labels=choose_labels(train), passes=[train] * 10, dev=dev, schedule=schedule)


@pytest.fixture(scope="module")
def trained(tiny_encoder, course):
    return fit_tagger(pretrained_base(tiny_encoder, "tiny"), course, Supervisor())


def described(tagging):
    names = {entity.id: f"{entity.type}:{entity.text}" for entity in tagging.entities}
    return set(names.values()), {(names[r.source], r.type, names[r.target]) for r in tagging.relations}


def test_it_learns_nested_and_discontinuous_mentions(trained):
    entities, relations = described(Tagger(trained, "").tag("lung or heart failure"))
    assert entities == {"Illness:lung failure", "Illness:heart failure", "Organ:heart"}
    assert relations == {("Illness:lung failure", "OR", "Illness:heart failure")}


def test_it_learns_two_types_on_one_span_and_categories(trained):
    tagging = Tagger(trained, "").tag("serum sodium above 4")
    entities, relations = described(tagging)
    assert entities == {"Test:sodium", "Substance:sodium", "Limit:above 4"}
    assert relations == {("Test:sodium", "Has_limit", "Limit:above 4")}
    assert [category.id for category in tagging.categories] == ["lab"]


def test_the_card_measures_the_dev_trials(trained):
    assert trained.card["data"]["dev"] == {"trials": 6, "criteria": 12, "entities": 36, "forms": 0}
    assert trained.card["dev"]["entities"]["support"] == 36
    assert trained.card["dev"]["entities"]["f1"] > 0.9


def test_a_resumed_run_ends_with_the_same_model_and_another_seed_does_not(tiny_encoder, course, tmp_path):
    short = replace(course, passes=course.passes[:1], dev=[])

    def graphs(course, supervisor):
        return fit_tagger(pretrained_base(tiny_encoder, "tiny"), course, supervisor)

    unbroken = graphs(short, Supervisor())
    with pytest.raises(KilledError):
        graphs(replace(short, checkpoint_seconds=0), Supervisor(tmp_path / "checkpoint", kill_at=10))
    resumed = graphs(short, Supervisor(tmp_path / "checkpoint"))

    assert resumed.card["training"]["resumed_at"] == 9
    assert resumed.graphs == unbroken.graphs
    assert graphs(replace(short, schedule=replace(short.schedule, seed=1)), Supervisor()).graphs != unbroken.graphs


def test_adapting_keeps_what_was_learnt_under_new_labels(trained, course, tmp_path):
    write_archive(trained, tmp_path / "model.zip")
    labels = Labels(
        entity_types=("Gene", *reversed(course.labels.entity_types)),
        relation_types=course.labels.relation_types[::-1],
        categories=course.labels.categories[::-1],
    )
    still = Schedule(learning_rate=1e-9, head_learning_rate=1e-9)
    adapting = Course(labels=labels, passes=[course.dev], dev=[], schedule=still)
    adapted = fit_tagger(tagger_base(tmp_path / "model.zip", "earlier"), adapting, Supervisor())

    for text in ("lung or heart failure", "sodium above 4"):
        before, after = Tagger(trained, "").tag(text), Tagger(adapted, "").tag(text)
        assert described(after) == described(before)
        assert after.categories[0].id == before.categories[0].id


@pytest.mark.parametrize("family", ENCODER_TYPES)
def test_the_int8_graph_follows_the_network_at_any_length(make_encoder, course, family, tmp_path):
    base = pretrained_base(make_encoder(family, units=128), family)
    archive = fit_tagger(base, replace(course, passes=[course.dev[:2]], dev=[]), Supervisor())
    write_archive(archive, tmp_path / "model.zip")
    network = build_network(tagger_base(tmp_path / "model.zip", family), course.labels, 0).eval()

    for text in ("liver", "liver or kidney failure, " * 20):
        for reading in Tagger(archive, "").read(text):
            inputs = (reading.window.pieces, reading.window.shapes, reading.window.hints)
            expected = network(*(torch.from_numpy(column)[None] for column in inputs))[0]
            np.testing.assert_allclose(reading.states, expected.detach().numpy(), atol=0.1)


def test_unannotated_stretches_are_left_out_of_the_loss(make_tokenizer):
    entity = Entity(type="Organ", spans=((0, 5),))
    example = TrainingExample(
        trial="", text="liver known failure", annotated=True, entities=(entity,), unannotated=((6, 11),)
    )
    samples = list(samples_of(example, TextEncoder(make_tokenizer(), [], 40), Labels(entity_types=("Organ",))))
    _, _, first, last, targets = Batch(samples, torch.device("cpu")).spans(types=1)
    assert (first.tolist(), last.tolist(), targets[:, 0].round().tolist()) == ([0, 2], [0, 2], [1, 0])


def test_words_used_alike_get_like_hints():
    drugs, ills = (["".join((kind, a, b)) for a in "abcdefg" for b in "abcdefg"] for kind in ("drug", "ill"))
    texts = [f"takes {drug} daily {n}" for drug in drugs for n in range(3)]
    texts += [f"history of {ill} {n}" for ill in ills for n in range(3)]
    hints = learn_hints(texts, [("rare fever", "T047"), ("odd pox", "T047"), ("aspirin", "T121")])
    vector = dict(zip(hints.words, hints.vectors[1:], strict=True))

    assert vector["drugaa"] @ vector["drugbb"] > 2 * vector["drugaa"] @ vector["illaa"]
    assert vector["fever"] @ vector["pox"] > 1 > vector["fever"] @ vector["aspirin"]
    assert not hints.vectors[0].any()


def test_a_guessed_relation_is_learnt_as_likely_as_it_is_between_the_likely_mentions(make_tokenizer):
    guesses = ("T1", (0, 5), 0.9), ("T2", (6, 11), 0.1), ("T3", (12, 19), 0.8)
    entities = tuple(Entity(id=name, type="Organ", spans=(span,), score=score) for name, span, score in guesses)
    relations = (Relation(type="Near", source="T1", target="T3", score=0.75),)
    example = TrainingExample(
        trial="", text="liver known failure", annotated=True, entities=entities, relations=relations
    )
    labels = Labels(entity_types=("Organ",), relation_types=("Near",))
    samples = list(samples_of(example, TextEncoder(make_tokenizer(), [], 40), labels))
    _, pairs, targets = Batch(samples, torch.device("cpu")).links(classes=2)
    assert (pairs[:, :2].tolist(), targets.tolist()) == ([[0, 1], [1, 0]], [[0.25, 0.75], [1, 0]])


def test_bfloat16_hardly_changes_the_loss(tiny_encoder, course):
    def first_losses(schedule):
        base = pretrained_base(tiny_encoder, "tiny")
        encoder = TextEncoder(base.tokenizer, [], 40)
        batch = [sample for example in course.dev for sample in samples_of(example, encoder, course.labels)]
        torch.manual_seed(0)
        return list(Trainer(build_network(base, course.labels, 0), [batch] * 3, schedule, base.mask_piece).steps())

    whole, halved = first_losses(course.schedule), first_losses(replace(course.schedule, bfloat16=True))
    assert halved != whole
    assert halved == pytest.approx(whole, rel=0.05)
