"""What several taggers together say of an unlabelled criterion, as an example to learn from."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from eligo.documents.entity import Entity, Relation
from eligo.tagger.decoding import Candidate
from eligo.tagger.mentions import WindowMention, candidate_pairs
from eligo.tagger.spec import GROUPING_RELATIONS
from eligo.tagger.tagger import EncoderPass, Tagger
from eligo.tagger.training.batches import BOUNDARY_SMOOTHING, LIKELY
from eligo.tagger.training.examples import TrainingExample

FAINTEST = 0.03
SURE_CATEGORY = 0.7


def guessed(taggers: Sequence[Tagger], trial: str, text: str) -> TrainingExample | None:
    """Every mention and relation that seems possible, with the mean score as its target.

    The first tagger alone places gaps and gives categories. None unless all read the same words in one window.
    """
    passes = [tagger.read(text, FAINTEST) for tagger in taggers]
    if {len(own) for own in passes} != {1} or len({len(own.window.words) for (own,) in passes}) > 1:
        return None
    readings = [own for (own,) in passes]
    first, window, labels = taggers[0], readings[0].window, taggers[0].spec.labels
    mentions = sorted((first.mention(readings[0], own) for own in _pooled(readings)), key=lambda own: own[:3])
    entities = [
        Entity(id=f"T{number}", type=labels.entity_types[own.label], spans=own.spans(window), score=own.score)
        for number, own in enumerate(mentions)
    ]
    likely = {entity.id: own for entity, own in zip(entities, mentions, strict=True) if own.score >= LIKELY}
    (said,) = first.categories_each(passes[:1])
    return TrainingExample(
        trial=trial,
        text=text,
        annotated=True,
        entities=tuple(entities),
        relations=tuple(_relations(taggers, readings, likely)),
        categories=tuple(category.id for category in said) if said[0].score >= SURE_CATEGORY else (),
    )


def _pooled(readings: Sequence[EncoderPass]) -> list[Candidate]:
    """The scores were learnt from smoothed targets and are about to be smoothed again, so that is undone."""
    scores: Counter[tuple] = Counter()
    for reading in readings:
        for score, *stretch in reading.candidates:
            scores[*stretch] += score / len(readings) / (1 - BOUNDARY_SMOOTHING)
    return [Candidate(min(1, score), *stretch) for stretch, score in scores.items() if score >= FAINTEST]


def _relations(
    taggers: Sequence[Tagger], readings: Sequence[EncoderPass], likely: dict[str, WindowMention]
) -> Iterator[Relation]:
    """The likeliest type for each pair. A group is learnt as certain, so it must be more likely than not."""
    if len(likely) < 2:
        return
    ids, mentions = list(likely), list(likely.values())
    each = [tagger.link_scores(reading, mentions) for tagger, reading in zip(taggers, readings, strict=True)]
    for source, target, scores in zip(*candidate_pairs(len(ids))[:2], np.mean(each, axis=0)[:, 1:], strict=True):
        kind, score = taggers[0].spec.labels.relation_types[scores.argmax()], float(scores.max())
        if score >= (0.5 if kind in GROUPING_RELATIONS else FAINTEST):
            yield Relation(type=kind, source=ids[source], target=ids[target], score=score)
