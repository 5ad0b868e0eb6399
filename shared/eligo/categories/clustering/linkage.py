"""Building the tree of a set of vectors, by the paper's linkage or one of SciPy's."""

from collections.abc import Callable, Iterator

import numpy as np

from eligo.categories.arrays import Floats, Integers
from eligo.categories.choices import Linkage
from eligo.categories.clustering.centroid import centroid_merges, standardized
from eligo.categories.clustering.tree import ClusterTree

Merge = tuple[int, int, float]


def build_tree(
    vectors: Floats, linkage: Linkage = "centroid", progress: Callable[[int, int], None] = lambda done, total: None
) -> ClusterTree:
    """Cluster the rows. The clusters do not depend on the order of the rows."""
    varies = np.ptp(vectors, axis=1) > 0
    copies: dict[bytes, list[int]] = {}
    for row in np.flatnonzero(varies).tolist():
        copies.setdefault(vectors[row].tobytes(), []).append(row)
    # Sorting makes ties, which are common between such sparse vectors, fall the same way for any order of input.
    groups = [copies[key] for key in sorted(copies)]
    del copies

    merges: list[Merge] = []

    def merge(left: int, right: int, distance: float) -> int:
        merges.append((min(left, right), max(left, right), max(distance, 0.0)))
        return len(vectors) + len(merges) - 1

    if linkage == "centroid":
        nodes = []
        for first, *others in groups:
            node = first
            for other in others:
                node = merge(node, other, 0.0)
            nodes.append(node)
        sizes = np.array([len(group) for group in groups])
        steps = _centroid(vectors[[group[0] for group in groups]], sizes, progress)
    else:
        nodes = [row for group in groups for row in group]
        steps = _scipy(vectors[nodes], linkage)
    if len(nodes) > 1:
        for left, right, distance in steps:
            nodes.append(merge(nodes[left], nodes[right], distance))
    return ClusterTree(leaves=len(vectors), merges=tuple(merges), unclustered=tuple(np.flatnonzero(~varies).tolist()))


def _centroid(vectors: Floats, sizes: Integers, progress: Callable[[int, int], None]) -> Iterator[Merge]:
    for left, right, correlation in centroid_merges(vectors, sizes, progress):
        yield left, right, 1 - correlation


def _scipy(vectors: Floats, linkage: Linkage) -> Iterator[Merge]:
    """Both work on standardized vectors, between which the squared distance is 2 × (1 − correlation)."""
    # Imported here, since the paper's linkage should not pay for the memory of these modules.
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import pdist

    distances = pdist(standardized(vectors), "euclidean" if linkage == "ward" else "sqeuclidean")
    if linkage == "average":
        distances /= 2
    for left, right, distance, _ in hierarchy.linkage(distances, linkage).tolist():
        yield int(left), int(right), distance
