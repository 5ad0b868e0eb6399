"""The sheet in which a person names clusters: a row for each, with the columns `category` and `group` to fill in."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import BinaryIO

from eligo.categories.clustering.summary import Cut
from eligo.categories.schemes import editing
from eligo.categories.schemes.scheme import Scheme, category_id
from eligo.core.errors import InputError
from eligo.core.limits import DEFAULT_LIMITS, Limits
from eligo.formats.tables import TableRow, read_table, write_csv

_COLUMNS = {
    "cluster": ("cluster", "cluster id"),
    "size": ("size",),
    "category": ("category", "name"),
    "group": ("group", "topic group"),
}
# A spreadsheet may show 9873 as 9,873 or 9 873 or 9873.0.
_WHOLE_NUMBER = re.compile(r"(\d{1,3}(?:[,.'\s]\d{3}){1,2}|\d{1,9})(?:[.,]0{1,2})?")


def cut_sheet(cut: Cut) -> Iterator[bytes]:
    """The sizeable clusters come with their suggested names, and the others without."""
    rows = (
        (
            cluster.id,
            cluster.size,
            cluster.name if cluster.size >= cut.min_size else "",
            "",
            "; ".join(f"{found.name} {found.share:.0%}" for found in cluster.semantic_types[:3]),
            "; ".join(term.text for term in cluster.terms),
            " // ".join(criterion.text[:200] for criterion in cluster.typical[:3]),
        )
        for cluster in cut.clusters
    )
    return write_csv(("cluster", "size", "category", "group", "semantic_types", "terms", "examples"), rows)


def scheme_sheet(scheme: Scheme) -> Iterator[bytes]:
    """A category without clusters has one row, whose `cluster` is empty."""
    sizes = scheme.tree.sizes() if scheme.tree else []
    example = dict(zip(scheme.cluster_of(), (criterion.text for criterion in scheme.criteria), strict=True))
    rows: list[tuple[object, ...]] = []
    for category in scheme.categories:
        named = (category.name, category.group)
        rows += [(cluster, sizes[cluster], *named, example.get(cluster)) for cluster in category.clusters]
        rows += [] if category.clusters else [(None, None, *named, None)]
    return write_csv(("cluster", "size", "category", "group", "examples"), rows)


def apply_sheet(scheme: Scheme, stream: BinaryIO, name: str, *, limits: Limits = DEFAULT_LIMITS) -> Scheme:
    """Rows with the same category merge. A cluster whose category is empty gets none, and so labels nothing.

    The scheme's own categories and groups take the sheet's spelling, and lose a group that it leaves empty.
    """
    sizes = scheme.tree.sizes() if scheme.tree else []
    category_of: dict[int, str] = {}
    # For each category and group as typed: the first row that has them, and the clusters of all that do.
    entries: dict[tuple[str, str], tuple[TableRow, list[int]]] = {}
    required = ("cluster", "category") if scheme.tree else ("category",)
    for row in read_table(stream, name, _COLUMNS, required, limits=limits):
        category = row.cells["category"]
        _, clusters = entries.setdefault((category, row.cells.get("group", "")), (row, []))
        with _at(row):
            if (cluster := _cluster_in(row, scheme, sizes)) is not None:
                if category_id(category_of.setdefault(cluster, category)) != category_id(category):
                    raise InputError(f"cluster {cluster} is {category_of[cluster]!r} in an earlier row.")
                clusters.append(cluster)
    if not entries:
        raise InputError(f"{name}: the sheet has a header but no rows.")

    before = scheme
    groups: dict[str, str] = {}
    for (category, group), (row, clusters) in entries.items():
        with _at(row):
            scheme = editing.assign(scheme, category, clusters) if category else editing.unassign(scheme, clusters)
            if group and (found := scheme.find(category)):
                if category_id(groups.setdefault(found.id, group)) != category_id(group):
                    raise InputError(f"{category!r} is in the group {groups[found.id]!r} in an earlier row.")
                scheme = editing.group(scheme, group, [category])
    return _as_typed(scheme, before, [row for row, _ in entries.values()], groups)


def _as_typed(scheme: Scheme, before: Scheme, rows: Sequence[TableRow], groups: Mapping[str, str]) -> Scheme:
    """Of several rows of a category or group, one may be respelt and the others left as they were."""
    spelt = set(before.groups.values())
    respelt = {category_id(group): group for row in rows if (group := row.cells.get("group")) and group not in spelt}
    known = set(map(category_id, spelt))
    edits = {}
    for category in scheme.categories:
        name, group = category.name, category.group or ""
        if own := [row for row in rows if category.answers_to(row.cells["category"])] if before.find(name) else []:
            typed = (row.cells["category"] for row in own)
            name = next((each for each in typed if each != name and editing.is_spelling(each, category)), name)
            group = "" if "group" in own[0].cells and category.id not in groups else group
        edits[category.id] = name, respelt.get(category_id(group), group) if category_id(group) in known else group
    return editing.revise(scheme, edits)


@contextmanager
def _at(row: TableRow) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{row.place}: {error}") from None


def _cluster_in(row: TableRow, scheme: Scheme, sizes: list[int]) -> int | None:
    if (cluster := _number(row, "cluster")) is None:
        if row.cells.get("size"):
            raise InputError("the row has a size but no cluster.")
        return None
    editing.check_clusters(scheme, [cluster])
    if (size := _number(row, "size")) not in (None, sizes[cluster]):
        raise InputError(
            f"cluster {cluster} has {sizes[cluster]} criteria, not {size}. Is this sheet from another cluster job?"
        )
    return cluster


def _number(row: TableRow, column: str) -> int | None:
    if not (cell := row.cells.get(column)):
        return None
    if not (match := _WHOLE_NUMBER.fullmatch(cell)):
        raise InputError(f"the {column} must be a whole number, not {cell[:40]!r}.")
    return int(re.sub(r"\D", "", match[1]))
