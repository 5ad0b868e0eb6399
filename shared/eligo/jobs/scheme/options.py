"""What a scheme job may be told."""

from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from eligo.jobs.contract import JobKind

BUILTIN_NAME = "builtin"


@dataclass(frozen=True, slots=True, kw_only=True)
class CategoryEdit:
    name: Annotated[str, Meta(description="Categories with one name become one. Empty: the category goes.")]
    group: Annotated[str, Meta(description="Empty: it is in no group.")]


@dataclass(frozen=True, slots=True, kw_only=True)
class SchemeOptions:
    """Changes apply in this order: the `sheet` source, `categories`, `drop`, `merge`, `groups`, `edits`."""

    name: Annotated[
        Annotated[str, Meta(min_length=1, max_length=100)] | None,
        Meta(description="The name to store it under. By default, that of the scheme being changed."),
    ] = None
    scheme: Annotated[
        str | None, Meta(description="A scheme to change or export. With no cluster job either: the paper's.")
    ] = None
    categories: Annotated[
        dict[str, tuple[int, ...]], Meta(description="For each category's name, the ids of clusters to put in it.")
    ] = field(default_factory=dict)
    drop: Annotated[tuple[int, ...], Meta(description="Clusters that hold no criteria. They are labelled `none`.")] = ()
    merge: Annotated[
        dict[str, tuple[str, ...]],
        Meta(description="For each new name, the categories to make into one, or to rename."),
    ] = field(default_factory=dict)
    groups: Annotated[dict[str, tuple[str, ...]], Meta(description="For each group, categories to put in it.")] = field(
        default_factory=dict
    )
    edits: Annotated[
        dict[str, CategoryEdit], Meta(description="For categories by their ids, a new name and group, all at once.")
    ] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.name == BUILTIN_NAME:
            raise ValueError(f"{BUILTIN_NAME!r} is the paper's scheme, which cannot be replaced. Choose another name.")
        places: dict[int, str] = {}
        for name, clusters in [*self.categories.items(), ("none", self.drop)]:
            for cluster in clusters:
                if places.setdefault(cluster, name) != name:
                    raise ValueError(f"Cluster {cluster} cannot be both {places[cluster]!r} and {name!r}.")


KIND = JobKind(
    route="scheme",
    summary="Merge, name and group a cluster job's clusters; or change or export a scheme.",
    options=SchemeOptions,
    sources=(),
    optional_sources=("input", "sheet"),
    resources={"scheme": "scheme"},
    queue="interactive",
)
