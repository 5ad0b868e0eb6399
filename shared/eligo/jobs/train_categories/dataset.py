"""Gathering the labelled criteria that a training job was given."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice

from eligo.categories.builtin import CATEGORIES, GROUP_OF, NONE
from eligo.categories.examples import Example, sample
from eligo.categories.labelled import labelled_in, read_labelled, with_one_spelling
from eligo.core.errors import InputError
from eligo.jobs.contract import Context
from eligo.jobs.scheme.stages import scheme_from_job, stored_scheme
from eligo.jobs.train_categories.options import TrainCategoriesOptions

MAX_EXAMPLES = 100_000
# NNge compares each example with every box, and holds a bound for every word in every box.
MAX_FOR_NNGE = 20_000


@dataclass(frozen=True, slots=True, kw_only=True)
class LabelledCriteria:
    """`lexicon` is the version of the one that a scheme's clusters were made with. `names` are the scheme's, by id."""

    training: list[Example]
    test: list[Example]
    groups: dict[str, str]
    names: dict[str, str]
    lexicon: str | None
    warnings: list[str]


def gather(context: Context, options: TrainCategoriesOptions) -> LabelledCriteria:
    earlier = context.earlier()
    clustered = scheme_from_job(earlier) if earlier else None
    scheme = stored_scheme(context) or clustered
    if context.has("input"):
        given = _labelled(context, options, "input") if clustered is None else clustered.labelled()
    elif scheme and scheme.tree:
        given, clustered = scheme.labelled(), scheme
    else:
        raise InputError("There is nothing to learn from. Give labelled criteria, or a scheme made from clusters.")

    warnings: list[str] = []
    limit = MAX_FOR_NNGE if options.experiment or options.classifier == "nnge" else MAX_EXAMPLES
    if options.sample and options.sample <= limit:
        given = sample((each for each in given if each.text and each.categories), options.sample, options.seed)
    training = _usable(given, limit, "input", warnings)
    test = (
        _usable(_labelled(context, options, "test"), MAX_EXAMPLES, "test set", warnings) if context.has("test") else []
    )

    both = scheme.relabel(training + test) if scheme else with_one_spelling(training + test)
    training, test = both[: len(training)], both[len(training) :]
    labels = {label for example in training for label in example.categories}
    groups = scheme.groups if scheme else GROUP_OF if labels <= {NONE, *CATEGORIES} else {}
    if shared := {example.trial for example in training} & {example.trial for example in test if example.trial}:
        warnings.append(
            f"Trials in both the input and the test set flatter the test scores. There are {len(shared):,}."
        )
    return LabelledCriteria(
        training=training,
        test=test,
        groups={label: group for label, group in groups.items() if label in labels},
        names={each.id: each.name for each in scheme.categories if each.id in labels} if scheme else {},
        lexicon=clustered.lexicon if clustered else None,
        warnings=warnings,
    )


def _labelled(context: Context, options: TrainCategoriesOptions, source: str) -> Iterable[Example]:
    if earlier := context.earlier(source):
        scheme = scheme_from_job(earlier)
        yield from scheme.labelled() if scheme else labelled_in(context.documents(source))
    else:
        with context.files(source) as files:
            reading, limits = context.reading(source), context.settings.limits
            yield from read_labelled(files, reading, options.label_column, limits=limits)


def _usable(given: Iterable[Example], limit: int, what: str, warnings: list[str]) -> list[Example]:
    examples = list(islice(given, limit + 1))
    if len(examples) > limit:
        method = "NNge, which an experiment includes," if limit == MAX_FOR_NNGE else "training"
        raise InputError(f"The {what} has more criteria than the {limit:,} that {method} can take. Ask for a sample.")
    usable = [example for example in examples if example.text and example.categories]
    if not usable:
        raise InputError(f"The {what} has no criterion with both a text and a category.")
    if len(usable) < len(examples):
        warnings.append(
            f"Criteria of the {what} that lack a text or a category are left out: {len(examples) - len(usable):,}."
        )
    # An `id` that only numbers the rows is no trial's.
    numbered = all(example.trial.isdecimal() for example in usable)
    if numbered and len({example.trial for example in usable}) == len(usable):
        return [replace(example, trial="") for example in usable]
    return usable


def fold_keys(examples: Iterable[Example]) -> list[str]:
    """What keeps criteria in one fold. One that names no trial goes alone."""
    return [example.trial or f"\n{position}" for position, example in enumerate(examples)]
