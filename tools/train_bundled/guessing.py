"""What a tagger says of an unlabelled criterion, as an example to learn from. The criterion fits one window."""

from dataclasses import replace

from eligo.tagger.spec import ScoreThresholds
from eligo.tagger.tagger import Tagger
from eligo.tagger.training.batches import BOUNDARY_SMOOTHING
from eligo.tagger.training.examples import TrainingExample

GENEROUS = ScoreThresholds(entity=0, nested=0, gapped=0, rival=0, relation=1)


def with_categories(tagger: Tagger, trial: str, text: str) -> TrainingExample:
    """Every mention that the tagger thinks possible, with its score as the target, and categories if it is sure."""
    (reading,) = tagger.read(text)
    found, _ = tagger.extract(text, [reading], GENEROUS)
    entities = tuple(replace(entity, score=_unsmoothed(entity.score or 0)) for entity in found)
    said = tagger.categories([reading.category_logits], reading.window.pieces)
    categories = tuple(category.id for category in said) if said[0].score >= 0.7 else ()
    return TrainingExample(trial=trial, text=text, annotated=True, entities=entities, categories=categories)


def _unsmoothed(score: float) -> float:
    """The scores were learnt from smoothed targets, and are about to be smoothed again."""
    return min(1, score / (1 - BOUNDARY_SMOOTHING))
