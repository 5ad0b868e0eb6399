"""The order in which criteria were merged, and cutting it into clusters."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class ClusterTree:
    """Numbered as SciPy does: the criteria are nodes 0 to `leaves - 1`, and merge `i` makes node `leaves + i`.

    A merge is two nodes and their distance: 1 minus the correlation, or Ward's distance. Criteria whose vector is empty
    or constant correlate with nothing. They are `unclustered`: in no merge, and in no cluster of any cut.
    """

    leaves: int
    merges: tuple[tuple[int, int, float], ...]
    unclustered: tuple[int, ...] = ()

    @property
    def nodes(self) -> int:
        return self.leaves + len(self.merges)

    def merges_above(self, threshold: float) -> int:
        """How many merges come before the first whose correlation is under the threshold.

        A mean can correlate better with a third cluster than its halves did with each other. Such a later merge
        does not count, since it rests on one that fell short.
        """
        limit = 1 - threshold + 1e-9
        return next((i for i, (_, _, distance) in enumerate(self.merges) if distance > limit), len(self.merges))

    def merges_leaving(self, clusters: int) -> int:
        """How many merges leave that many clusters, or fewer: criteria with the same vector are never parted."""
        return max(len(self.merges) + 1 - clusters, self.merges_above(1.0))

    def merges_with_sizeable(self, wanted: int, min_size: int) -> int:
        """The coarsest cut with `wanted` clusters of `min_size` criteria or more, or with as many as any cut has."""
        sizes = self.sizes()
        sizeable = [sum(size >= min_size for size in sizes[: self.leaves]) - (min_size <= 1) * len(self.unclustered)]
        for node, (left, right, _) in enumerate(self.merges, self.leaves):
            lost = (sizes[left] >= min_size) + (sizes[right] >= min_size)
            sizeable.append(sizeable[-1] + (sizes[node] >= min_size) - lost)
        cuts = range(self.merges_above(1.0), len(sizeable))
        return max(cuts, key=lambda made: (min(sizeable[made], wanted), made))

    def sizes(self) -> list[int]:
        """The number of criteria under each node."""
        sizes = [1] * self.leaves
        for left, right, _ in self.merges:
            sizes.append(sizes[left] + sizes[right])
        return sizes

    def cut(self, merges: int) -> list[int | None]:
        """Each criterion's cluster after the first `merges` merges. A cluster's id is its node, whatever the cut."""
        used = {node for left, right, _ in self.merges[:merges] for node in (left, right)}.union(self.unclustered)
        return self.assign(node for node in range(self.leaves + merges) if node not in used)

    def assign(self, nodes: Iterable[int]) -> list[int | None]:
        """For each criterion, the smallest of these nodes that holds it."""
        owner: list[int | None] = [None] * self.nodes
        for node in nodes:
            owner[node] = node
        for node in reversed(range(self.leaves, self.nodes)):
            for child in self.merges[node - self.leaves][:2]:
                if owner[child] is None:
                    owner[child] = owner[node]
        return owner[: self.leaves]

    def linkage_rows(self) -> Iterator[tuple[int, int, float, int]]:
        """SciPy's linkage matrix. It needs one root, so the unclustered criteria join last, beyond any other merge."""
        sizes = self.sizes()
        for node, (left, right, distance) in enumerate(self.merges, self.leaves):
            yield left, right, distance, sizes[node]
        beyond = max((distance for _, _, distance in self.merges), default=0.0) + 2
        roots = {node for node in self.cut(len(self.merges)) if node is not None}
        root, *rest = [*roots, *self.unclustered]
        size = sizes[root]
        for node, leaf in enumerate(rest, self.nodes):
            size += 1
            yield min(leaf, root), max(leaf, root), beyond, size
            root = node
