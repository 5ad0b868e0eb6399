"""Running a model's heads for forms on the states that its encoder gave a passage's lines."""

from collections.abc import Mapping, Sequence

import numpy as np
from onnxruntime import InferenceSession

from eligo.core.records import Record
from eligo.meaning.passage import Passage
from eligo.meaning.reading.decoding import MOST_WORDS, Guess, decode_each
from eligo.meaning.reading.layout import word_features
from eligo.tagger.encoding import EncoderWindow, Floats, Indices, word_pieces

# Each window of a line, with its states.
Encoded = Sequence[tuple[EncoderWindow, Floats]]


class _Scores(Record, frozen=True):
    sessions: Mapping[str, InferenceSession]
    vectors: Floats
    words: Floats

    def _run(self, graph: str, **inputs: Indices) -> list[Floats]:
        return list(self.sessions[graph].run(None, {"vectors": self.vectors, **inputs}))

    def parts(self, anchors: Indices, pairs: Indices) -> Floats:
        return self._run("parts", anchors=anchors, pairs=pairs)[0]

    def numbers(self, anchors: Indices, amounts: Indices, pairs: Indices) -> Floats:
        return self._run("numbers", anchors=anchors, amounts=amounts, pairs=pairs)[0]

    def joins(self, spots: Indices, pairs: Indices) -> tuple[Floats, Floats]:
        signs, joins = self._run("joins", spots=spots, pairs=pairs)
        return signs, joins


def guess_forms(
    sessions: Mapping[str, InferenceSession], passages: Sequence[tuple[Passage, Sequence[Encoded]]]
) -> list[Guess | None]:
    """None for a passage that has no words, or is too long to be read as one."""
    inputs = {at: own for at, (passage, lines) in enumerate(passages) if (own := _inputs(passage, lines))}
    scored = [(passages[at][0], _Scores(sessions, *sessions["words"].run(None, own))) for at, own in inputs.items()]
    guesses = dict(zip(inputs, decode_each(scored), strict=True))
    return [guesses.get(at) for at in range(len(passages))]


def _inputs(passage: Passage, lines: Sequence[Encoded]) -> dict[str, np.ndarray] | None:
    if not (any(lines) and 0 < len(passage.words) <= MOST_WORDS):
        return None
    first, last = word_pieces(passage, [[window for window, _ in line] for line in lines])
    states = [states for line in lines for _, states in line]
    joined = states[0] if len(states) == 1 else np.concatenate(states)
    return {"states": joined, "first": first, "last": last, "features": word_features(passage)}
