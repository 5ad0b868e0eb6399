"""Scores for relations. One is right if its type and both of its ends are."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import comb

from eligo.evaluation.judging import Judged
from eligo.evaluation.mentions import Key
from eligo.evaluation.protocols import Annotations, ScoredRelation
from eligo.evaluation.report import RelationScores
from eligo.evaluation.scores import Score, scores_by_label

# AND has no direction. OR makes groups, which are compared pair by pair, however they were chained.
_UNDIRECTED = "and"
_GROUPING = "or"


def relation_scores(documents: Sequence[Judged]) -> RelationScores | None:
    """Over the relations between scored entities. None unless both sides have some."""
    gold: Counter[str] = Counter()
    predicted: Counter[str] = Counter()
    strict: Counter[str] = Counter()
    relaxed: Counter[str] = Counter()
    for document in documents:
        theirs, ours = _Graph(document.gold), _Graph(document.predicted)
        gold.update(theirs.counts())
        predicted.update(ours.counts())
        strict.update(ours.hits(theirs, {key: key for key in ours.nodes}))
        # An entity that stands twice on a side may have two matches. Its closest one, the first, counts.
        aligned: dict[Key, Key] = {}
        for match in reversed(document.alignment.matches):
            if match.correct:
                aligned[match.prediction.key] = match.reference.key
        relaxed.update(ours.hits(theirs, aligned))
    if not gold.total() or not predicted.total():
        return None
    return RelationScores(
        strict=Score.of(strict.total(), predicted.total(), gold.total()),
        relaxed=Score.of(relaxed.total(), predicted.total(), gold.total()),
        by_type=scores_by_label(strict, predicted, gold),
    )


class _Graph:
    def __init__(self, side: Annotations) -> None:
        self.nodes = {mention.key for mention in side.scored}
        self._edges = {
            _normal(link.type, link.source, link.target)
            for link in side.links
            if link.type.casefold() != _GROUPING and link.source in self.nodes and link.target in self.nodes
        }
        grouping = [link for link in side.links if link.type.casefold() == _GROUPING]
        self._grouping_name = grouping[0].type if grouping else _GROUPING
        self._group_of = {node: group for node, group in _groups(grouping).items() if node in self.nodes}

    def counts(self) -> Counter[str]:
        return Counter(link.type for link in self._edges) + self._pairs(self._group_of.values())

    def hits(self, gold: "_Graph", counterpart: Mapping[Key, Key]) -> Counter[str]:
        """How many of these relations the gold has between the counterparts of their ends, by type."""
        edges = {
            _normal(link.type, counterpart[link.source], counterpart[link.target])
            for link in self._edges
            if link.source in counterpart and link.target in counterpart
        }
        groups = {counterpart[node]: group for node, group in self._group_of.items() if node in counterpart}
        together = ((group, gold._group_of[node]) for node, group in groups.items() if node in gold._group_of)
        return Counter(link.type for link in edges & gold._edges) + self._pairs(together)

    def _pairs(self, groups: Iterable[Hashable]) -> Counter[str]:
        return Counter({self._grouping_name: sum(comb(size, 2) for size in Counter(groups).values())})


def _normal(name: str, source: Key, target: Key) -> ScoredRelation:
    return (
        ScoredRelation(name, *sorted((source, target)))
        if name.casefold() == _UNDIRECTED
        else ScoredRelation(name, source, target)
    )


def _groups(links: Iterable[ScoredRelation]) -> dict[Key, int]:
    """A number for each linked entity, the same for all that are connected."""
    neighbours: dict[Key, list[Key]] = defaultdict(list)
    for link in links:
        neighbours[link.source].append(link.target)
        neighbours[link.target].append(link.source)
    group_of: dict[Key, int] = {}
    for group, first in enumerate(neighbours):
        waiting = [first]
        while waiting:
            if (node := waiting.pop()) not in group_of:
                group_of[node] = group
                waiting += neighbours[node]
    return group_of
