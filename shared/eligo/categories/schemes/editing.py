"""Changing a scheme. Each function returns a new one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from eligo.categories.builtin import NONE
from eligo.categories.choices import MAX_CATEGORIES
from eligo.categories.schemes.scheme import BUILTIN, NO_CRITERION, Category, Scheme, category_id
from eligo.core.errors import InputError

MAX_NAME = 200


def assign(scheme: Scheme, name: str, clusters: Sequence[int]) -> Scheme:
    """Move clusters into a category, which is made if need be."""
    target = scheme.find(name) or new_category(name)
    target = replace(target, clusters=tuple(sorted({*target.clusters, *clusters})))
    return _with(unassign(scheme, clusters), target)


def unassign(scheme: Scheme, clusters: Sequence[int]) -> Scheme:
    """Take clusters out of their categories. A category that loses its last cluster goes."""
    check_clusters(scheme, clusters)
    leaving, kept = set(clusters), []
    for category in scheme.categories:
        left = tuple(cluster for cluster in category.clusters if cluster not in leaving)
        if left or not category.clusters:
            kept.append(replace(category, clusters=left))
    return replace(scheme, categories=tuple(kept))


def merge(scheme: Scheme, name: str, members: Sequence[str]) -> Scheme:
    """Make one category of several. With one member, this renames it."""
    merged = [_existing(scheme, member) for member in members]
    rest = replace(scheme, categories=tuple(category for category in scheme.categories if category not in merged))
    target = rest.find(name) or new_category(name)
    parts = [target, *merged]
    earlier_ids = {known for part in parts for known in (part.id, category_id(part.name), *part.includes)}
    target = replace(
        target,
        group=None if target.id == NONE else next((part.group for part in parts if part.group), None),
        clusters=tuple(sorted({cluster for part in parts for cluster in part.clusters})),
        includes=tuple(sorted(earlier_ids - {target.id, category_id(target.name)})),
    )
    return _with(rest, target)


def group(scheme: Scheme, name: str, members: Iterable[str]) -> Scheme:
    """Put categories in a group, spelt as the scheme already spells it. `none` belongs to no group."""
    name = checked_name(name)
    name = next((known for known in scheme.groups.values() if category_id(known) == category_id(name)), name)
    for member in members:
        if (category := _existing(scheme, member)).id != NONE:
            scheme = _with(scheme, replace(category, group=name))
    return scheme


def revise(scheme: Scheme, edits: Mapping[str, tuple[str, str]]) -> Scheme:
    """Give categories a new name and group, all at once, so that two can change places.

    Those that get one name become one, and one whose name is empty goes. An empty group is none.
    """
    typed = {_existing(scheme, category).id: edit for category, edit in edits.items()}
    made: dict[str, Category] = {}
    spellings: dict[str, str] = {}
    for old in scheme.categories:
        name, group = typed.get(old.id, (old.name, old.group or ""))
        if not name.strip():
            continue
        new = replace(old, name=checked_name(name)) if is_spelling(name, old) else new_category(name)
        new = made.get(new.id) or replace(new, group=None, clusters=(), includes=())
        group = spellings.setdefault(category_id(group), checked_name(group)) if group.strip() else ""
        if new.group and group not in ("", new.group):
            raise InputError(f"The category {new.name!r} cannot be in both {new.group!r} and {group!r}.")
        made[new.id] = replace(
            new,
            group=None if new.id == NONE else new.group or group or None,
            clusters=tuple(sorted({*new.clusters, *old.clusters})),
            includes=(*new.includes, old.id, category_id(old.name), *old.includes),
        )
    in_use = {known for category in made.values() for known in (category.id, category_id(category.name))}
    kept = (replace(each, includes=tuple(sorted(set(each.includes) - in_use))) for each in made.values())
    return replace(scheme, categories=tuple(kept))


def is_spelling(name: str, category: Category) -> bool:
    return category_id(name) == category_id(category.name)


def _with(scheme: Scheme, changed: Category) -> Scheme:
    categories = {category.id: category for category in scheme.categories} | {changed.id: changed}
    if len(categories) > MAX_CATEGORIES:
        raise InputError(f"A scheme can have {MAX_CATEGORIES} categories at most. Merge some, or cut the tree higher.")
    return replace(scheme, categories=tuple(categories.values()))


def new_category(name: str) -> Category:
    """The id or name of one of the paper's categories stands for it, with its group."""
    if NO_CRITERION.answers_to(name):
        return NO_CRITERION
    return BUILTIN.find(name) or Category(id=category_id(name), name=checked_name(name))


def checked_name(name: str) -> str:
    if not category_id(name) or len(name) > MAX_NAME:
        raise InputError(
            f"{name[:40]!r} cannot be a name: it needs a letter or digit, and at most {MAX_NAME} characters."
        )
    return "".join(filter(str.isprintable, " ".join(name.split())))


def _existing(scheme: Scheme, name: str) -> Category:
    if category := scheme.find(name):
        return category
    known = ", ".join(category.id for category in scheme.categories) or "nothing yet"
    raise InputError(f"The scheme has no category {name!r}. It has: {known}.")


def check_clusters(scheme: Scheme, clusters: Sequence[int]) -> None:
    for cluster in clusters:
        if scheme.tree is None:
            raise InputError(f"There is no cluster {cluster}: this scheme was not made from a cluster job.")
        if not 0 <= cluster < scheme.tree.nodes:
            raise InputError(f"There is no cluster {cluster} in this tree. Use the ids that the cluster job shows.")
