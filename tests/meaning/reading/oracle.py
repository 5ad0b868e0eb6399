"""A network that gives the answers it would be taught: the way from a form and back is tested without weights."""

import numpy as np

from eligo.meaning.reading.answers import answers_of
from eligo.meaning.reading.layout import JOINS, NUMBER_USES, PARTS, SIGN_PAIRS, SIGNS, WORD_ANSWERS


def logits(answers, classes, sureness=12.0):
    return np.eye(classes, dtype=np.float32)[np.maximum(answers, 0)] * sureness


class Oracle:
    def __init__(self, label, passage):
        self.answers = answers = answers_of(label, passage)
        given = {"kind": answers.kinds, "use": answers.uses}
        self.words = np.hstack([logits(given.get(name, answers.kinds * 0), n) for name, n in WORD_ANSWERS.items()])

    def _rows(self, anchors):
        return [self.answers.anchors.index(word) for word in anchors]

    def parts(self, anchors, pairs):
        return logits(self.answers.parts[self._rows(anchors)][pairs[:, 0], pairs[:, 1]], len(PARTS))

    def numbers(self, anchors, amounts, pairs):
        return logits(self.answers.numbers[self._rows(anchors)].ravel(), len(NUMBER_USES))

    def joins(self, spots, pairs):
        taught = self.answers.spots
        rows = [
            min(range(len(taught)), key=lambda at: (taught[at].anchor != a, taught[at].word != w)) for w, a in spots
        ]
        joins = logits(self.answers.joins[np.ix_(rows, rows)][pairs[:, 0], pairs[:, 1]], len(JOINS))
        return logits(self.answers.signs[rows], len(SIGNS)), np.tile(joins, SIGN_PAIRS)
