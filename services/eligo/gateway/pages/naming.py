"""The fields in which categories are named and grouped, on a cluster job's page and on a scheme's."""

from collections.abc import Iterable
from typing import NamedTuple

from flask import request

from eligo.categories.builtin import NONE
from eligo.categories.schemes.editing import checked_name, new_category
from eligo.categories.schemes.scheme import category_id
from eligo.core.errors import InputError
from eligo.gateway.pages.forms import Errors


class NamedCluster(NamedTuple):
    name: str
    group: str = ""
    dropped: bool = False


def typed_names(rows: Iterable[str]) -> dict[str, NamedCluster]:
    dropped = set(request.form.getlist("drop"))

    def typed(field: str) -> str:
        return " ".join(request.form.get(field, "").split())

    return {row: NamedCluster(typed(f"name.{row}"), typed(f"group.{row}"), row in dropped) for row in rows}


def check_names(rows: dict[str, NamedCluster], errors: Errors) -> set[str]:
    """The ids of the categories that the rows make. Names that differ only in how they are typed are one name."""
    groups: dict[str, str] = {}
    for row, (name, group, dropped) in rows.items():
        if not name or dropped:
            continue
        with errors.at(f"name.{row}"):
            category = new_category(name).id
            with errors.at(f"group.{row}"):
                first = groups[category] = groups.get(category) or group
                if group and category_id(checked_name(group)) != category_id(first):
                    raise InputError(f"An earlier row puts “{name}” in “{first}”. A category has one group.")
    if not errors and not groups.keys() - {NONE}:
        errors[f"name.{next(iter(rows))}" if rows else ""] = "Nothing has a name. Name at least one category."
    return set(groups)
