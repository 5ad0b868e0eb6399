"""The recipe's stages. Each says what to start from and what to train it on."""

import shutil
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from eligo.tagger.archive import write_archive
from eligo.tagger.loading import load_tagger
from eligo.tagger.training.bases import Base, pretrained_base, tagger_base
from eligo.tagger.training.corpus import choose_labels
from eligo.tagger.training.examples import TrainingExample, split_by_trial
from eligo.tagger.training.fitting import Course, fit_tagger
from eligo.tagger.training.form_examples import FormExample
from eligo.tagger.training.hints import learn_hints
from eligo.tagger.training.loop import Schedule
from tools.train_bundled import data as sources
from tools.train_bundled import forms, narrowing
from tools.train_bundled.guessing import guessed
from tools.train_bundled.imitating import imitate
from tools.train_bundled.variations import variations

BASE = "sentence-transformers/all-MiniLM-L6-v2"
SECOND_BASE = "intfloat/e5-small-v2"
GUESSED_CRITERIA = 32_000
IMITATED_CRITERIA = 100_000
PRUNING_CRITERIA = 500
VARIATIONS = 2960

Plan = tuple[Base, Course]


@dataclass
class Log:
    """Shows progress, and keeps the checkpoint in a file."""

    path: Path
    started: float = field(default_factory=time.monotonic)
    shown: int = 0

    def progress(self, done: int, total: int | None = None) -> None:
        if done >= self.shown + 100:
            print(f"{self.path.stem}: step {done} of {total}, {time.monotonic() - self.started:.0f} s", file=sys.stderr)
            self.shown = done

    def checkpoint(self) -> Path | None:
        return self.path if self.path.exists() else None

    def save_checkpoint(self, content: Path) -> None:
        Path(shutil.move(content, self.path.with_suffix(".partial"))).replace(self.path)


@dataclass(frozen=True)
class Recipe:
    data: Path
    work: Path
    bfloat16: bool

    def model(self, stage: str) -> Path:
        return self.work / f"{stage}.zip"

    def base(self, stage: str) -> Base:
        return tagger_base(self.model(stage), f"{BASE}, by way of teachers")

    def fit(self, stage: str, base: Base, course: Course) -> None:
        course = replace(course, schedule=replace(course.schedule, bfloat16=self.bfloat16))
        write_archive(fit_tagger(base, course, Log(self.work / f"{stage}.checkpoint")), self.model(stage))

    def tagged(self, dev_share: float = 0.05) -> tuple[list[TrainingExample], list[TrainingExample]]:
        """Training and dev examples. A smaller share's dev trials are among a larger one's."""
        train, dev = split_by_trial(sources.labelled_trials(self.data), dev_share, seed=0)
        return train + sources.rare_categories(), dev

    def guesses(self, *stages: str) -> list[TrainingExample]:
        taggers, (train, dev) = [load_tagger(self.model(stage)) for stage in stages], self.tagged()
        texts = sources.registry_criteria(self.data, GUESSED_CRITERIA, known=train + dev)
        return [example for trial, text in texts if (example := guessed(taggers, trial, text))]

    @cached_property
    def _forms(self) -> Sequence[list[FormExample]]:
        texts, held_out = forms.registry_texts(self.data), forms.dev_trials(self.data)
        labelled = list(forms.examples_of(forms.labelled_rows(self.data, texts)))
        train = [example for example in labelled if example.trial not in held_out]
        return (
            train + list(forms.examples_of(forms.read_rows(forms.HERE / "written_forms.jsonl"))),
            list(forms.examples_of(forms.cue_rows(texts, held_out))),
            list(forms.examples_of(variations(train, VARIATIONS, seed=0))),
            [example for example in labelled if example.trial in held_out],
        )

    def form_course(self, base: Base, epochs: int, schedule: Schedule) -> Course:
        """The labelled and the written forms in every epoch, with a share of the variations and of the cued lines."""
        train, cued, varied, dev = self._forms
        return Course(
            labels=replace(base.earlier.spec.labels, forms=True),
            passes=[train + cued[epoch % 2 :: 2] + varied[epoch % 3 :: 3] for epoch in range(epochs)],
            dev=dev,
            schedule=schedule,
        )

    def whole_course(self, base: Base, epochs: int, rate: float, guesses: Sequence[TrainingExample] = ()) -> Course:
        """Forms, entities, relations and categories together, with half of the guesses in each epoch."""
        rates = {"learning_rate": rate, "head_learning_rate": 2 * rate, "form_learning_rate": 3 * rate}
        course = self.form_course(base, epochs, Schedule(**rates, batch_pieces=1024, seed=epochs))
        train, dev = self.tagged()
        passes = [[*own, *train, *guesses[epoch % 2 :: 2]] for epoch, own in enumerate(course.passes)]
        return replace(course, passes=passes, dev=[*course.dev, *dev])


def tagger(recipe: Recipe) -> Plan:
    """From the stock encoder, on Chia and the categories, with the Leaf corpus as a second task at first."""
    (train, dev), leaf = recipe.tagged(0.1), sources.leaf_corpus(recipe.data)
    texts = [trial.text for trial in sources.registry_trials(recipe.data)] + [example.text for example in train + leaf]
    base = replace(pretrained_base(BASE, BASE), hints=learn_hints(texts, sources.typed_terms(recipe.data)))
    labels = choose_labels(train, entity_types=sources.CHIA_TYPES, relation_types=sources.CHIA_RELATIONS)
    return base, Course(labels=labels, passes=[train + leaf] * 2 + [train] * 5, dev=dev, schedule=Schedule())


def self_taught(recipe: Recipe) -> Plan:
    base, (train, dev), guesses = recipe.base("tagger"), recipe.tagged(), recipe.guesses("tagger")
    schedule = Schedule(learning_rate=1e-4, head_learning_rate=7e-4, seed=1)
    passes = [train + guesses[part::3] for part in range(3)]
    return base, Course(labels=base.earlier.spec.labels, passes=passes, dev=dev, schedule=schedule)


def heads(recipe: Recipe) -> Plan:
    base = recipe.base("self-taught")
    return base, recipe.form_course(base, 5, Schedule(forms_only=True, batch_pieces=1024))


def teacher(recipe: Recipe) -> Plan:
    base = recipe.base("heads")
    rates = {"learning_rate": 1.6e-4, "head_learning_rate": 1e-4, "form_learning_rate": 8e-4}
    return base, recipe.form_course(base, 7, Schedule(**rates, frozen_layers=2, batch_pieces=768, seed=1))


def second_teacher(recipe: Recipe) -> Plan:
    first, (train, dev) = recipe.base("tagger"), recipe.tagged()
    base = replace(pretrained_base(SECOND_BASE, SECOND_BASE), hints=first.hints)
    passes = [[example for example in train if example.annotated]] * 5
    return base, Course(labels=first.earlier.spec.labels, passes=passes, dev=dev, schedule=Schedule(batch_pieces=448))


def student(recipe: Recipe) -> Plan:
    wide, texts = recipe.base("teacher"), forms.unlabelled_criteria(recipe.data)
    narrow = narrowing.pruned(narrowing.with_whole_words(wide, texts), texts[:PRUNING_CRITERIA])
    longer = [text for text in texts if len(text) > 40][:IMITATED_CRITERIA]
    base = imitate(wide, narrow, longer, epochs=2, bfloat16=recipe.bfloat16)
    return base, recipe.whole_course(base, 3, 2.5e-4)


def bundled(recipe: Recipe) -> Plan:
    base = recipe.base("student")
    return base, recipe.whole_course(base, 3, 1.8e-4, recipe.guesses("teacher", "second-teacher"))


STAGES = {
    "tagger": tagger,
    "self-taught": self_taught,
    "heads": heads,
    "teacher": teacher,
    "second-teacher": second_teacher,
    "student": student,
    "bundled": bundled,
}
