"""From examples and a base to a finished model: train, quantize, then tune and measure the int8 model itself."""

import random
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any, Protocol

import numpy as np
import torch

from eligo.core.errors import InputError
from eligo.tagger.archive import Archive
from eligo.tagger.encoding import TextEncoder
from eligo.tagger.spec import Labels, Spec
from eligo.tagger.tagger import Tagger
from eligo.tagger.training.bases import Base, build_network
from eligo.tagger.training.batches import Sample, plan_batches, samples_of
from eligo.tagger.training.examples import TrainingExample, commonest_first
from eligo.tagger.training.export import export_graphs
from eligo.tagger.training.form_batches import FormSample, form_samples
from eligo.tagger.training.form_examples import FormExample
from eligo.tagger.training.loop import Schedule, Trainer
from eligo.tagger.training.trust import Tried, fit_trust, form_figures, try_reading
from eligo.tagger.training.tuning import CategoryEvidence, DevText, count_matches, figures, fit_ngrams, tune_thresholds


class Supervisor(Protocol):
    """Whoever runs the training. A job's `Context` is one."""

    def progress(self, done: int, total: int | None = None) -> None: ...

    def checkpoint(self) -> Path | None: ...

    def save_checkpoint(self, content: Path) -> None: ...


@dataclass(frozen=True, slots=True, kw_only=True)
class Course:
    """`passes` holds the examples of each epoch. The `dev` examples are in none of them.

    Where they are all forms, the base's own entities, relations and categories are rehearsed beside them.
    """

    labels: Labels
    passes: Sequence[Sequence[TrainingExample | FormExample]]
    dev: Sequence[TrainingExample | FormExample]
    schedule: Schedule
    checkpoint_seconds: float = 120

    @property
    def examples(self) -> list[TrainingExample | FormExample]:
        return list({id(example): example for examples in self.passes for example in examples}.values())


def fit_tagger(base: Base, course: Course, supervisor: Supervisor) -> Archive:
    encoder = TextEncoder(base.tokenizer, base.hints.words, base.window_pieces)
    examples = [example for example in course.examples if isinstance(example, TrainingExample)]
    auxiliary = Labels(entity_types=commonest_first(e.type for x in examples if x.auxiliary for e in x.entities))
    samples = {id(x): list(samples_of(x, encoder, auxiliary if x.auxiliary else course.labels)) for x in examples}
    rehearsed = Tagger(base.earlier, base.name) if base.earlier and not examples else None
    taught: dict[int, Sequence[Sample | FormSample]] = dict(samples)
    for example in course.examples:
        if isinstance(example, FormExample):
            supervisor.progress(0)
            taught[id(example)] = form_samples(example, encoder, rehearsed)
    rng = random.Random(course.schedule.seed)
    batches: list[list[Sample | FormSample]] = []
    for epoch in course.passes:
        batches += plan_batches([s for x in epoch for s in taught[id(x)]], course.schedule.batch_pieces, rng)

    torch.manual_seed(course.schedule.seed)
    network = build_network(base, course.labels, len(auxiliary.entity_types))
    trainer = Trainer(network, batches, course.schedule, base.mask_piece)
    resumed_at = _train(trainer, supervisor, course.checkpoint_seconds)

    spec = Spec(labels=course.labels, window_pieces=base.window_pieces)
    if base.earlier:
        spec = replace(spec, thresholds=base.earlier.spec.thresholds, trust=base.earlier.spec.trust)
    if base.earlier and base.earlier.spec.labels.categories == course.labels.categories and not base.has_new_pieces:
        spec, ngram_weights = replace(spec, calibration=base.earlier.spec.calibration), base.earlier.ngram_weights
    else:
        ngram_weights = _fit_ngrams([parts for parts in samples.values() if parts], len(course.labels.categories))
    configuration = network.encoder.config.to_diff_dict()
    archive = Archive(
        spec=spec,
        graphs=export_graphs(trainer.finish()),
        tokenizer=base.tokenizer.to_str(),
        encoder={key: value for key, value in configuration.items() if key != "_name_or_path"},
        hint_words=base.hints.words,
        ngram_weights=ngram_weights,
        card=_card(base, course, {"steps": len(batches), "resumed_at": resumed_at, "device": trainer.device.type}),
    )
    return tuned(archive, course.dev, lambda: supervisor.progress(len(batches), len(batches)))


def _train(trainer: Trainer, supervisor: Supervisor, checkpoint_seconds: float) -> int:
    """Run the steps that are left, and say how many an earlier run had done."""
    if checkpoint := supervisor.checkpoint():
        trainer.restore(checkpoint)
    resumed_at, saved = trainer.done, monotonic()
    for loss in trainer.steps():
        if not np.isfinite(loss):
            raise InputError(f"Training diverged at step {trainer.done}. Try a lower learning rate.")
        supervisor.progress(trainer.done, len(trainer.batches))
        if monotonic() - saved >= checkpoint_seconds:
            with TemporaryDirectory() as folder:
                trainer.save(Path(folder, "checkpoint.safetensors"))
                supervisor.save_checkpoint(Path(folder, "checkpoint.safetensors"))
            saved = monotonic()
    return resumed_at


def _fit_ngrams(texts: Sequence[Sequence[Sample]], categories: int) -> np.ndarray:
    labelled = [parts for parts in texts if parts[0].categories]
    pieces = [np.concatenate([sample.window.pieces for sample in parts]) for parts in labelled]
    return fit_ngrams(pieces, [parts[0].categories[0] for parts in labelled], categories)


def tuned(
    archive: Archive, dev: Sequence[TrainingExample | FormExample], still_wanted: Callable[[], None] = lambda: None
) -> Archive:
    """The model with thresholds and calibration fitted to the dev examples, and its figures on them in its card."""
    tagger = Tagger(archive, version="untuned")
    texts: list[DevText] = []
    tried: list[Tried] = []
    for example in dev:
        still_wanted()
        if isinstance(example, TrainingExample):
            texts.append(DevText(example, tagger.read(example.text)))
        else:
            tried += filter(None, [try_reading(tagger, example)])
    thresholds = tune_thresholds(tagger, texts)
    evidence = CategoryEvidence(texts, archive.spec.labels.categories, archive.ngram_weights)
    calibration = evidence.calibrate(archive.spec.calibration)
    measured: dict[str, Any] = {
        part: figures(counts.values()) | {"by_type": {name: figures([counts[name]]) for name in sorted(counts)}}
        for part, counts in count_matches(tagger, texts, thresholds).items()
        if counts
    }
    if categories := evidence.figures(calibration):
        measured["categories"] = categories
    trust = fit_trust(tried, archive.spec.trust)
    if tried:
        measured["forms"] = form_figures(tried, trust)
    spec = replace(archive.spec, thresholds=thresholds, calibration=calibration, trust=trust)
    return replace(archive, spec=spec, card={**archive.card, "thresholds": asdict(thresholds), "dev": measured})


def _card(base: Base, course: Course, run: dict[str, Any]) -> dict[str, Any]:
    def size(examples: Sequence[TrainingExample | FormExample]) -> dict[str, int]:
        tagged = [example for example in examples if isinstance(example, TrainingExample)]
        return {
            "trials": len({example.trial for example in examples}),
            "criteria": len(tagged),
            "entities": sum(len(example.entities) for example in tagged),
            "forms": sum(isinstance(example, FormExample) and example.label is not None for example in examples),
        }

    return {
        "task": "entities",
        "base": base.name,
        **asdict(course.labels),
        "data": {"train": size(course.examples), "dev": size(course.dev)},
        "training": {"epochs": len(course.passes), **asdict(course.schedule), **run},
        "made_with": {package: version(package) for package in ("eligo", "torch", "transformers")},
    }
