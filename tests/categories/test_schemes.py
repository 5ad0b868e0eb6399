import io
from dataclasses import replace

import pytest

from eligo.categories.clustering.tree import ClusterTree
from eligo.categories.examples import Example
from eligo.categories.schemes.editing import assign, group, merge, revise
from eligo.categories.schemes.scheme import BUILTIN, Scheme, category_id
from eligo.categories.schemes.sheet import apply_sheet, scheme_sheet
from eligo.core.errors import InputError

# Cluster 5 holds a and b, 6 holds c and d, and 7 holds both. Nothing holds e.
BLANK = Scheme(
    tree=ClusterTree(leaves=5, merges=((0, 1, 0.1), (2, 3, 0.2), (5, 6, 0.9)), unclustered=(4,)),
    criteria=tuple(Example(trial="t", text=text) for text in "abcde"),
)


def labels(scheme):
    return {example.text: example.categories[0] for example in scheme.labelled()}


def from_sheet(text, scheme=BLANK):
    return apply_sheet(scheme, io.BytesIO(text.encode()), "sheet.csv")


def test_the_builtin_scheme_is_the_papers():
    assert (len(BUILTIN.categories), len(set(BUILTIN.groups.values()))) == (27, 6)


def test_names_that_differ_only_in_how_they_are_typed_are_one_category():
    assert len({category_id(name) for name in ("Diët plan", "DIE\u0308T-plan.", " ｄｉëｔ  plan")}) == 1


def test_a_cluster_inside_another_is_carved_out_of_it():
    scheme = assign(assign(BLANK, "Heart risk", [7]), "none", [2])
    assert labels(scheme) == {"a": "heart_risk", "b": "heart_risk", "c": "none", "d": "heart_risk"}


def test_a_name_of_the_papers_brings_its_id_and_group():
    assert assign(BLANK, "diagnostic or lab results", [5]).groups == {"lab": "Diagnostic or Lab Test"}


def test_moving_its_last_cluster_ends_a_category():
    assert [category.id for category in assign(assign(BLANK, "old", [5]), "new", [5]).categories] == ["new"]


def test_merging_keeps_clusters_the_group_and_the_old_labels():
    scheme = merge(group(assign(assign(BLANK, "x", [5]), "y", [6]), "Letters", ["y"]), "Both", ["x", "Y"])
    assert (set(labels(scheme).values()), scheme.groups) == ({"both"}, {"both": "Letters"})
    (example,) = merge(scheme, "all", ["both"]).relabel([Example(trial="", text="", categories=("x", "y", "none"))])
    assert example.categories == ("all", "none")


def test_a_scheme_comes_back_from_its_file_and_its_sheet():
    scheme = group(assign(assign(BLANK, "=Risk, high", [5, 2]), "none", [3]), "Mine", ["risk_high"])
    assert Scheme.decode(scheme.encode()) == scheme
    assert from_sheet(b"".join(scheme_sheet(scheme)).decode()) == scheme
    with pytest.raises(InputError, match="format 2"):
        Scheme.decode(replace(scheme, format_version=2).encode())


def test_a_sheet_merges_equal_names_and_skips_empty_ones():
    scheme = from_sheet("Cluster;Category;Group\n5.0;Labs;Tests\n2;labs ;tests\n3;;\n")
    assert (labels(scheme), scheme.groups) == (dict.fromkeys("abc", "labs"), {"labs": "Tests"})
    assert labels(from_sheet("cluster,category\n5,\n", scheme)) == {"c": "labs"}


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("cluster,size,category\n5,9,x\n", "line 2: cluster 5 has 2 criteria, not 9"),
        ("cluster,category\n5,x\n5,y\n", "line 3: cluster 5 is 'x' in an earlier row"),
        ("cluster,category,group\n5,x,A\n6,x,B\n", "line 3: 'x' is in the group 'A'"),
        ("cluster,size,category\n,2,x\n", "a size but no cluster"),
        ("cluster,category\n8,x\n", "no cluster 8"),
        ("cluster,category\nfive,x\n", "whole number"),
        ("cluster,category\n5,???\n", "cannot be a name"),
        ("cluster,size\n5,2\n", "no column named 'category'"),
    ],
)
def test_a_wrong_sheet_is_refused(sheet, message):
    with pytest.raises(InputError, match=message):
        from_sheet(sheet)


def test_a_sheet_clears_a_group_and_respells_a_category_and_a_group():
    scheme = from_sheet("cluster,category,group\n5,labs,tests\n2,Drugs,tests\n3,Age,\n")
    assert scheme.groups == {"labs": "tests", "drugs": "tests", "age": "Demographics"}
    edited = from_sheet("cluster,category,group\n5,LABS,tests\n2,Drugs,Tests\n3,Age,\n", scheme)
    assert [(each.name, each.group) for each in edited.categories] == [
        ("LABS", "Tests"),
        ("Drugs", "Tests"),
        ("Age", None),
    ]
    assert from_sheet("cluster,category\n5,labs\n", scheme).groups == scheme.groups


def test_categories_are_revised_all_at_once():
    scheme = assign(assign(assign(BLANK, "x", [5]), "y", [2]), "z", [3])
    swapped = revise(scheme, {"x": ("y", "One"), "y": ("x", "one"), "z": ("", "")})
    assert (labels(swapped), swapped.groups) == ({"a": "y", "b": "y", "c": "x"}, {"y": "One", "x": "One"})
    merged = revise(scheme, {"x": ("Both", ""), "y": ("both", "Two")})
    assert (merged.find("y").name, merged.groups) == ("Both", {"both": "Two"})
    with pytest.raises(InputError, match="both 'One' and 'Two'"):
        revise(scheme, {"x": ("y", "One"), "y": ("y", "Two")})
