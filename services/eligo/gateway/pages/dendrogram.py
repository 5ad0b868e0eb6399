"""The top of a cluster tree, as lines to draw: the merges that join some chosen clusters."""

from collections.abc import Collection
from dataclasses import dataclass

from eligo.categories.clustering.tree import ClusterTree


@dataclass(frozen=True, slots=True)
class TreePoint:
    distance: float
    row: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Dendrogram:
    """`rows` are the clusters from top to bottom. Each fork is its two branches' ends and the distance of the merge."""

    rows: list[int]
    forks: list[tuple[TreePoint, TreePoint, float]]
    nearest: float
    farthest: float


def top_of(tree: ClusterTree, clusters: Collection[int]) -> Dendrogram:
    under = {cluster: [cluster] for cluster in clusters}
    # A node with chosen clusters on one side only is no fork: it stands for the branch that goes through it.
    stands_for = {cluster: cluster for cluster in clusters}
    joins: dict[int, tuple[int, int, float]] = {}
    for node, (left, right, distance) in enumerate(tree.merges, tree.leaves):
        sides = [stands_for[side] for side in (left, right) if side in stands_for]
        if len(sides) == 2:
            joins[node] = sides[0], sides[1], distance
            under[node] = under.pop(sides[0]) + under.pop(sides[1])
        if sides:
            stands_for[node] = node if node in joins else sides[0]
    rows = [cluster for branch in under.values() for cluster in branch]
    distances = [distance for _, _, distance in joins.values()] or [1.0]
    nearest = min(distances) - 0.1 * (max(distances) - min(distances) or 1)
    ends = {cluster: TreePoint(nearest, row) for row, cluster in enumerate(rows)}
    forks = []
    for node, (left, right, distance) in joins.items():
        forks.append((ends[left], ends[right], distance))
        ends[node] = TreePoint(distance, (ends[left].row + ends[right].row) / 2)
    return Dendrogram(rows=rows, forks=forks, nearest=nearest, farthest=max(distances))
