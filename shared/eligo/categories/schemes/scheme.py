"""A scheme as it is kept, and the labels that it gives."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import msgspec

from eligo.categories import builtin
from eligo.categories.clustering.tree import ClusterTree
from eligo.categories.examples import Example
from eligo.categories.versions import decode_versioned
from eligo.core.errors import InputError

FORMAT_VERSION = 1


def category_id(name: str) -> str:
    """Names that differ only in case, spacing or punctuation are one category. Signs such as + and < do count."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    kept = (sign if unicodedata.category(sign)[0] in "LMN" or sign in "+<>≤≥" else " " for sign in folded)
    return "_".join("".join(kept).split())


@dataclass(frozen=True, slots=True, kw_only=True)
class Category:
    """`includes` are the ids of categories that were merged into this one, so that their labels still apply."""

    id: str
    name: str
    group: str | None = None
    clusters: tuple[int, ...] = ()
    includes: tuple[str, ...] = ()

    def answers_to(self, name: str) -> bool:
        return category_id(name) in (self.id, category_id(self.name), *self.includes)


NO_CRITERION = Category(id=builtin.NONE, name="Not a criterion")


@dataclass(frozen=True, slots=True, kw_only=True)
class Scheme:
    """One made from clusters carries their `tree` and its `criteria`, and so outlives the cluster job."""

    format_version: int = FORMAT_VERSION
    categories: tuple[Category, ...] = ()
    tree: ClusterTree | None = None
    criteria: tuple[Example, ...] = ()
    lexicon: str | None = None

    def encode(self) -> bytes:
        return msgspec.json.encode(self)

    @classmethod
    def decode(cls, content: bytes) -> "Scheme":
        return decode_versioned(content, cls, "category scheme", FORMAT_VERSION)

    @property
    def groups(self) -> dict[str, str]:
        return {category.id: category.group for category in self.categories if category.group}

    def find(self, name: str) -> Category | None:
        return next((category for category in self.categories if category.answers_to(name)), None)

    def cluster_of(self) -> list[int | None]:
        """Each criterion's cluster among the scheme's. Where one lies inside another, the smaller wins."""
        if self.tree is None:
            return []
        return self.tree.assign(cluster for category in self.categories for cluster in category.clusters)

    def labelled(self) -> Iterator[Example]:
        """The criteria of the named clusters. Those of dropped clusters are labelled `none`."""
        category_of = {cluster: category.id for category in self.categories for cluster in category.clusters}
        for criterion, cluster in zip(self.criteria, self.cluster_of(), strict=True):
            if cluster is not None:
                yield replace(criterion, categories=(category_of[cluster],))

    def sizes(self) -> Counter[str]:
        return Counter(example.categories[0] for example in self.labelled())

    def relabel(self, examples: Iterable[Example]) -> list[Example]:
        """Put labels in this scheme's terms, following its merges."""
        examples = list(examples)
        with_none = replace(self, categories=(*self.categories, NO_CRITERION))
        found = {label: with_none.find(label) for label in {label for each in examples for label in each.categories}}
        ids = {label: category.id for label, category in found.items() if category}
        if unknown := sorted(found.keys() - ids.keys()):
            raise InputError(f"The scheme has no category for the labels {', '.join(map(repr, unknown[:10]))}.")
        return [
            replace(each, categories=tuple(dict.fromkeys(map(ids.__getitem__, each.categories)))) for each in examples
        ]


BUILTIN = Scheme(
    categories=tuple(Category(id=each.id, name=each.name, group=each.group) for each in builtin.CATEGORIES.values())
)
