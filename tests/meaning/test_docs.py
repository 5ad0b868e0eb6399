"""The examples in docs/meaning.md are what Eligo gives."""

import re
from pathlib import Path

import pytest

from tests.meaning.stated import exclusion, inclusion, interval

PAGE = (Path(__file__).parents[2] / "docs" / "meaning.md").read_text(encoding="utf-8")
UNDER = {"Inclusion": inclusion, "Exclusion": exclusion}


def rows(header):
    table = re.search(rf"^\| {re.escape(header)} \|\n.*\n((?:\|.*\n)+)", PAGE, re.MULTILINE)[1]
    return [[cell.strip(" `").replace("\\", "") for cell in row.strip("|").split("|")] for row in table.splitlines()]


@pytest.mark.parametrize(("section", "marked", "form", "roles"), rows("Section | Text | Form | Roles"))
def test_roles(section, marked, form, roles):
    assert ", ".join(UNDER[section](marked, form).roles.values()) == roles


@pytest.mark.parametrize(("text", "values"), rows("Text | Values"))
def test_values(text, values):
    found = inclusion(text, "True").criterion.values
    assert "; ".join(f"{interval(v)} {v.relative_to or v.unit or ' '.join(v.levels)}".strip() for v in found) == values


@pytest.mark.parametrize(("marked", "form", "tree"), rows("Text | Form | Tree"))
def test_trees(marked, form, tree):
    assert inclusion(marked, form).tree() == tree
