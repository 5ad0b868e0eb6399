"""From the network's scores to mentions, relations and categories."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from eligo.documents.criterion import CategoryScore
from eligo.tagger.encoding import Floats, candidate_spans
from eligo.tagger.mentions import WindowMention, candidate_pairs
from eligo.tagger.spec import GROUPING_RELATIONS, Calibration, ScoreThresholds

LOWEST_SCORE = 0.1
# However sure the mentions are, a relation between them must not be far less likely than none.
LOWEST_LINK_SCORE = 0.35
# Only a barely trained model proposes more, and choosing among them takes time that grows with their square.
MAX_CANDIDATES_A_WORD = 4
NO_CRITERION = "none"


class Candidate(NamedTuple):
    score: float
    first: int
    last: int
    label: int
    gapped: bool


class WindowRelation(NamedTuple):
    """`source` and `target` index a window's mentions."""

    type: str
    source: int
    target: int
    score: float


def candidates_of(scores: Floats, words: int, lowest: float = LOWEST_SCORE) -> list[Candidate]:
    """The stretches worth a thought, best first. `scores` has a row for each of `candidate_spans(words)`."""
    first, last = candidate_spans(words)
    types = scores.shape[1] // 2
    rows, columns = np.divmod((scores > lowest).ravel().nonzero()[0], scores.shape[1])
    found = zip(
        scores[rows, columns].tolist(), first[rows].tolist(), last[rows].tolist(), columns.tolist(), strict=True
    )
    candidates = [
        Candidate(score, a, b, column % types, column >= types)
        for score, a, b, column in found
        if column < types or b - a > 1
    ]
    return sorted(candidates, reverse=True)[: MAX_CANDIDATES_A_WORD * words]


def choose(candidates: Sequence[Candidate], thresholds: ScoreThresholds) -> list[Candidate]:
    """Take the best first. The more a candidate is at odds with those taken, the higher the score it needs."""
    chosen: list[Candidate] = []
    for candidate in candidates:
        needed = thresholds.entity
        for better in chosen:
            if better.first <= candidate.last and candidate.first <= better.last:
                needed = max(needed, _needed_beside(better, candidate, thresholds))
        if candidate.score >= needed:
            chosen.append(candidate)
    return chosen


def _needed_beside(better: Candidate, other: Candidate, thresholds: ScoreThresholds) -> float:
    if (better.first, better.last) == (other.first, other.last):
        return thresholds.rival
    if better.gapped or other.gapped:
        return thresholds.gapped
    crossing = (better.first - other.first) * (better.last - other.last) > 0
    return thresholds.rival if crossing or better.label == other.label else thresholds.nested


def links_of(
    scores: Floats, mentions: Sequence[WindowMention], types: Sequence[str], threshold: float
) -> Iterator[WindowRelation]:
    """The likeliest relation of each pair, if likely enough. A group's members are chained in the text's order.

    `scores` has, for each of `candidate_pairs`, the chance of no relation and then that of each type.
    """
    source, target, _ = candidate_pairs(len(mentions))
    passing = scores[:, 1:] >= max(threshold, LOWEST_LINK_SCORE)
    rows, kinds = passing.nonzero()
    likely = scores[rows, kinds + 1].tolist(), source[rows].tolist(), target[rows].tolist(), kinds.tolist()
    found = [(p * mentions[a].score * mentions[b].score, a, b, kind) for p, a, b, kind in zip(*likely, strict=True)]
    related: set[frozenset[int]] = set()
    groups: dict[tuple[str, int], dict[int, float]] = {}
    for score, a, b, kind in sorted(found, reverse=True):
        if score < threshold or frozenset((a, b)) in related:
            continue
        related.add(frozenset((a, b)))
        name = types[kind]
        if name in GROUPING_RELATIONS:
            members = {a: score, b: score} | groups.get((name, a), {}) | groups.get((name, b), {})
            groups.update({(name, member): members for member in members})
        else:
            yield WindowRelation(name, a, b, score)
    for (name, member), members in groups.items():
        following = min((other for other in members if other > member), default=None)
        if following is not None:
            yield WindowRelation(name, member, following, min(members[member], members[following]))


def main_log_odds(network: Floats, ngrams: Floats, calibration: Calibration) -> Floats:
    """The log odds that each category is the main one, along the last axis."""
    evidence = calibration.network * network + calibration.ngrams * ngrams
    weights = np.exp(evidence - evidence.max(axis=-1, keepdims=True))
    odds: Floats = np.log((weights + 1e-6) / (weights.sum(axis=-1, keepdims=True) - weights + 1e-6))
    return odds


def categories_of_each(
    logits: Floats, ngrams: Floats, names: Sequence[str], calibration: Calibration
) -> list[tuple[CategoryScore, ...]]:
    """For each row, the main category, then the others that more likely apply than not, each with that chance."""
    main = main_log_odds(logits[:, : len(names)], ngrams, calibration)
    own, as_main, bias = calibration.applies
    chances = (1 + np.tanh((own * logits[:, len(names) :] + as_main * main + bias) / 2)) / 2
    return [
        _ranked(scores, first, names) for scores, first in zip(chances.tolist(), main.argmax(1).tolist(), strict=True)
    ]


def _ranked(scores: Sequence[float], first: int, names: Sequence[str]) -> tuple[CategoryScore, ...]:
    others = [i for i, score in enumerate(scores) if score > 0.5 and i != first]
    others = [i for i in others if NO_CRITERION not in (names[first], names[i])]
    order = [first, *sorted(others, key=lambda i: -scores[i])]
    return tuple([CategoryScore(id=names[i], score=round(scores[i], 3)) for i in order])
