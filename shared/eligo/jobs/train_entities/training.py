"""The job's options and sources as a base and a course. This module needs the `train` extra."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from eligo.core.errors import InputError
from eligo.jobs.contract import Context
from eligo.jobs.train_entities.options import BUNDLED, TrainEntitiesOptions
from eligo.tagger import archive
from eligo.tagger.base_files import unpack_base
from eligo.tagger.tagger import Tagger
from eligo.tagger.training.bases import Base, pretrained_base, tagger_base
from eligo.tagger.training.corpus import choose_labels, read_examples
from eligo.tagger.training.examples import TrainingExample, split_by_trial
from eligo.tagger.training.fitting import Course, fit_tagger
from eligo.tagger.training.form_examples import FormExample, form_examples
from eligo.tagger.training.hints import learn_hints
from eligo.tagger.training.loop import ADAPTING, Schedule

FEWEST_FORMS = 2000
_HUB_NAME = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)?", re.ASCII)


def train(context: Context, options: TrainEntitiesOptions, scratch: Path) -> archive.Archive:
    examples = read_examples(
        context.documents(), entity_types=options.entity_types, set_aside=options.set_aside, mode=options.split
    )
    forms = [example for document in context.documents() for example in form_examples(document)]
    base = _base(context, options, scratch)
    earlier = base.earlier.spec.labels if base.earlier else None
    # Heads that start empty are of use only with enough forms to learn from and to calibrate on.
    if not (earlier and earlier.forms) and sum(not form.guessed for form in forms) < FEWEST_FORMS:
        if forms and not examples:
            raise InputError(
                f"This base cannot read forms yet, and needs {FEWEST_FORMS:,} to learn. Start from `bundled`."
            )
        forms = []
    if forms and earlier and not any(example.annotated for example in examples):
        examples = []
    both: list[TrainingExample | FormExample] = [*examples, *forms]
    taught, dev = split_by_trial(both, options.dev_share, options.seed)
    training = [example for example in taught if isinstance(example, TrainingExample)]
    forms = [example for example in taught if isinstance(example, FormExample)]
    if earlier and forms and not examples:
        labels = earlier
    else:
        asked = {"entity_types": options.entity_types, "relation_types": options.relation_types}
        labels = choose_labels(training, **asked, earlier=earlier)
    if context.has("unlabelled"):
        if base.earlier:
            raise InputError("A tagger keeps the word vectors it has. Unlabelled text needs an encoder as the base.")
        base = replace(base, hints=learn_hints(document.text for document in context.documents("unlabelled")))
    if base.earlier and set(labels.categories) & set(base.earlier.spec.labels.categories):
        training = _rehearsing_categories(training, Tagger(base.earlier, base.name), context)
    schedule = replace(ADAPTING if base.earlier else Schedule(), batch_pieces=options.batch_pieces, seed=options.seed)
    course = Course(
        labels=replace(labels, forms=bool(forms)),
        passes=[[*training, *forms]] * options.epochs,
        dev=dev,
        schedule=replace(schedule, learning_rate=options.learning_rate or schedule.learning_rate),
        checkpoint_seconds=options.checkpoint_seconds,
    )
    return fit_tagger(base, course, context)


def _base(context: Context, options: TrainEntitiesOptions, scratch: Path) -> Base:
    if context.has("base_files"):
        if options.base or options.base_model:
            raise InputError("Give one base: `base`, `base_model` or `base_files`.")
        with context.files("base_files") as files:
            unpack_base(files, scratch / "base", most_bytes=context.settings.limits.upload_bytes)
            return pretrained_base(scratch / "base", files[0][0].removesuffix(".zip"))
    if model := context.resource("base_model"):
        if model.card.get("task") != "entities":
            raise InputError(f"{model.name} is not an entity model, so a tagger cannot start from it.")
        return tagger_base(context.path(model.artifact), model.id)
    if options.base is None or options.base == BUNDLED:
        return tagger_base(archive.BUNDLED, BUNDLED)
    check_allowed(options.base, context.settings.allowed_bases)
    return pretrained_base(options.base, options.base)


def check_allowed(name: str, allowed_bases: str) -> None:
    """`*` allows any name on the hub. A folder on the worker is allowed only where the operator lists it."""
    allowed = [entry.strip() for entry in allowed_bases.split(",")]
    if name in allowed and name != "*":
        return
    if "*" not in allowed:
        raise InputError(
            f"The base {name!r} is not allowed here. Use {', '.join([BUNDLED, *allowed])}, upload the model's "
            "folder, or ask the operator to add it to ELIGO_ALLOWED_BASES."
        )
    if not _HUB_NAME.fullmatch(name) or Path(name).exists():
        raise InputError(f"The base {name!r} is neither a folder that was uploaded nor the name of a model on the hub.")


def _rehearsing_categories(
    examples: Sequence[TrainingExample], earlier: Tagger, context: Context
) -> list[TrainingExample]:
    """Give unlabelled criteria the earlier model's categories, or the encoder would drift away from that head."""
    rehearsed = []
    for example in examples:
        context.progress(0)
        categories = example.categories or tuple(category.id for category in earlier.tag(example.text).categories)
        rehearsed.append(replace(example, categories=categories))
    return rehearsed
