"""Make the bundled tagger: `python -m tools.train_bundled DATA WORK`. docs/tagger.md explains the steps.

Each stage leaves its model in WORK and is not run again. A stage that was stopped goes on from its checkpoint.
"""

import argparse
import shutil
import sys
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

import torch

from eligo.tagger.archive import write_archive
from eligo.tagger.loading import load_tagger
from eligo.tagger.spec import Labels
from eligo.tagger.training.bases import pretrained_base, tagger_base
from eligo.tagger.training.corpus import choose_labels
from eligo.tagger.training.examples import TrainingExample, split_by_trial
from eligo.tagger.training.fitting import Course, fit_tagger
from eligo.tagger.training.hints import learn_hints
from eligo.tagger.training.loop import Schedule
from tools.train_bundled import data as sources
from tools.train_bundled import forms, guessing
from tools.train_bundled.variations import variations

BASE = "sentence-transformers/all-MiniLM-L6-v2"
REGISTRY_CRITERIA = 32_000
VARIATIONS = 2960
HEADS_ALONE = Schedule(forms_only=True, batch_pieces=1024)
WITH_ENCODER = Schedule(
    learning_rate=1.6e-4, head_learning_rate=1e-4, form_learning_rate=8e-4, frozen_layers=2, batch_pieces=768, seed=1
)
AGAIN = replace(WITH_ENCODER, learning_rate=1.1e-4, head_learning_rate=7e-5, form_learning_rate=5e-4, seed=2)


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


def train_and_dev(data: Path, share: float) -> tuple[list[TrainingExample], list[TrainingExample]]:
    train, dev = split_by_trial(sources.labelled_trials(data), share, seed=0)
    return train + sources.rare_categories(), dev


def teacher(data: Path, target: Path) -> None:
    """From the stock encoder, on Chia and the categories, with the Leaf corpus as a second task at first."""
    train, dev = train_and_dev(data, 0.1)
    leaf = sources.leaf_corpus(data)
    texts = [trial.text for trial in sources.registry_trials(data)] + [example.text for example in train + leaf]
    base = replace(pretrained_base(BASE, BASE), hints=learn_hints(texts, sources.typed_terms(data)))
    course = Course(
        labels=choose_labels(train, entity_types=sources.CHIA_TYPES, relation_types=sources.CHIA_RELATIONS),
        passes=[train + leaf] * 2 + [train] * 5,
        dev=dev,
        schedule=Schedule(),
    )
    write_archive(fit_tagger(base, course, Log(target.with_suffix(".checkpoint"))), target)


def student(data: Path, teacher: Path, target: Path) -> None:
    """The teacher, trained further on the same data and on registry criteria that it has labelled itself."""
    # With one seed, these dev trials are half of the teacher's.
    train, dev = train_and_dev(data, 0.05)
    tagger = load_tagger(teacher)
    texts = sources.registry_criteria(data, REGISTRY_CRITERIA, known=train + dev)
    guessed = [guessing.with_categories(tagger, trial, text) for trial, text in texts]
    course = Course(
        labels=tagger.spec.labels,
        passes=[train + guessed[part::3] for part in range(3)],
        dev=dev,
        schedule=Schedule(learning_rate=1e-4, head_learning_rate=7e-4, seed=1),
    )
    base = tagger_base(teacher, f"{BASE}, by way of a teacher")
    write_archive(fit_tagger(base, course, Log(target.with_suffix(".checkpoint"))), target)


def form_course(data: Path, labels: Labels, epochs: int, schedule: Schedule) -> Course:
    """The labelled and the written forms in every epoch, with a share of the variations and of the lines with cues."""
    texts, held_out = forms.registry_texts(data), forms.dev_trials(data)
    labelled = list(forms.examples_of(forms.labelled_rows(data, texts)))
    train = [example for example in labelled if example.trial not in held_out]
    cued = list(forms.examples_of(forms.cue_rows(texts, held_out)))
    varied = list(forms.examples_of(variations(train, VARIATIONS, seed=0)))
    train += forms.examples_of(forms.read_rows(forms.HERE / "written_forms.jsonl"))
    return Course(
        labels=replace(labels, forms=True),
        passes=[train + cued[epoch % 2 :: 2] + varied[epoch % 3 :: 3] for epoch in range(epochs)],
        dev=[example for example in labelled if example.trial in held_out],
        schedule=schedule,
    )


def reader(data: Path, earlier: Path, target: Path, epochs: int, schedule: Schedule) -> None:
    base = tagger_base(earlier, f"{BASE}, by way of a teacher")
    course = form_course(data, base.earlier.spec.labels, epochs, schedule)
    write_archive(fit_tagger(base, course, Log(target.with_suffix(".checkpoint"))), target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    torch.set_flush_denormal(True)
    stages = ("teacher", "student", "heads", "reader", "bundled")
    first, second, third, fourth, last = (arguments.work / f"{name}.zip" for name in stages)
    if not first.exists() and not second.exists():
        teacher(arguments.data, first)
    if not second.exists():
        student(arguments.data, first, second)
    if not third.exists():
        reader(arguments.data, second, third, 5, HEADS_ALONE)
    if not fourth.exists():
        reader(arguments.data, third, fourth, 4, WITH_ENCODER)
    if not last.exists():
        reader(arguments.data, fourth, last, 3, AGAIN)


if __name__ == "__main__":
    main()
