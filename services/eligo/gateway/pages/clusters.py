"""A cluster job: cutting its tree again, and naming its clusters into a scheme to train from."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec
from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from eligo.categories.builtin import NONE
from eligo.categories.clustering.stored import StoredTree
from eligo.categories.clustering.summary import Cluster, Cut
from eligo.categories.clustering.tree import ClusterTree
from eligo.gateway.backend import database
from eligo.gateway.pages.browsing import result_of, see_job, succeeded_job
from eligo.gateway.pages.controls import controls_for
from eligo.gateway.pages.dendrogram import top_of
from eligo.gateway.pages.forms import WHOLE_FORM, Errors, start_once
from eligo.gateway.pages.naming import NamedCluster, check_names, typed_names
from eligo.jobs.cluster.options import ClusterOptions
from eligo.jobs.cluster.results import saved_by
from eligo.jobs.scheme.options import SchemeOptions
from eligo.store.jobs import Job, keep_typed, typed_for

blueprint = Blueprint("page_clusters", __name__, url_prefix="/jobs/<job_id>")

_MOST_DRAWN = 30
_MOST_LISTED = 150


@dataclass(frozen=True, slots=True, kw_only=True)
class _Typed:
    """What a person has typed, over all cuts of a tree. A cluster's id means the same criteria in each."""

    name: str = ""
    clusters: dict[int, NamedCluster] = field(default_factory=dict)


class _Clusters:
    def __init__(self, job: Job) -> None:
        result = result_of(job)
        saved = saved_by(result)
        self.cut = cut = msgspec.json.decode(result.load(saved.formats["json"]), type=Cut)
        self.tree = StoredTree.decode(result.load(saved.tree)).tree
        self.listed = {each.id: each for each in cut.clusters[: min(cut.sizeable or len(cut.clusters), _MOST_LISTED)]}
        self.typed = msgspec.convert(typed_for(database(), job.id) or {}, _Typed, str_keys=True)
        self.held = _names_held(self.tree, self.listed, self.typed.clusters)

    def named(self, cluster: Cluster) -> NamedCluster | None:
        """What was typed for it, or in another cut for most of its criteria."""
        most = (named for named, size in self.held[cluster.id].items() if 2 * size > cluster.size)
        return self.typed.clusters.get(cluster.id) or next(most, None)

    def with_form(self) -> _Typed:
        """A suggested name that was left alone is not kept: another cut suggests its own."""
        sent = typed_names(request.form.getlist("cluster"))
        rows = ((each, sent[str(each.id)]) for each in self.listed.values() if str(each.id) in sent)
        changed = {each.id: row for each, row in rows if row != (self.named(each) or NamedCluster(each.name))}
        return _Typed(name=request.form.get("name", self.typed.name)[:200], clusters=self.typed.clusters | changed)

    @property
    def level(self) -> float:
        """The threshold, or for a cut that was made otherwise, the correlation of its weakest merge."""
        if self.cut.threshold is not None:
            return self.cut.threshold
        made = self.tree.merges[: len(self.tree.merges) + 1 - len(self.cut.clusters)]
        return math.floor(100 * (1 - max((distance for _, _, distance in made), default=0)) + 1e-7) / 100


def show(job: Job, errors: Errors | None = None) -> str:
    clusters = _Clusters(job)
    return render_template(
        "clusters.html",
        job=job,
        clusters=clusters,
        dendrogram=top_of(clusters.tree, list(clusters.listed)[:_MOST_DRAWN]),
        errors=errors,
    )


@blueprint.post("/cut")
def cut_again(job_id: str) -> ResponseReturnValue:
    job, errors = succeeded_job(job_id, "cluster"), Errors()
    typed = _keep_form(job)
    by = "clusters" if request.form.get("by") == "clusters" or "threshold" not in request.form else "threshold"
    cut = errors.read(each for each in controls_for(ClusterOptions) if each.option in (by, "min_size"))
    if by not in cut:
        errors.setdefault(by, "Give a number.")
    if not errors:
        with errors.at(WHOLE_FORM):
            again = start_once("cluster", {"job": job.id, **cut})
            keep_typed(database(), again, typed)
            return see_job(again)
    return show(job, errors), 422


@blueprint.post("/scheme")
def make_scheme(job_id: str) -> ResponseReturnValue:
    job, errors, training = succeeded_job(job_id, "cluster"), Errors(), "train" in request.form
    _keep_form(job)
    rows = typed_names(map(str, request.form.getlist("cluster", type=int)))
    categories = check_names(rows, errors) | {NONE for row in rows.values() if row.dropped}
    if training and not errors and len(categories) < 2:
        errors[f"name.{next(iter(rows))}"] = "A model needs at least two categories to tell apart."
    name = errors.read(each for each in controls_for(SchemeOptions) if each.option == "name")
    errors.check(name, SchemeOptions)
    if not errors:
        with errors.at(WHOLE_FORM):
            started = start_once("scheme", {"job": job.id, **name, **_naming(rows)})
            if training:
                started = start_once("train_categories", {"job": started, **name, "fewer_folds": True})
            return see_job(started)
    return show(job, errors), 422


def _keep_form(job: Job) -> Any:
    typed = msgspec.to_builtins(_Clusters(job).with_form(), str_keys=True)
    keep_typed(database(), job.id, typed)
    return typed


def _naming(rows: Mapping[str, NamedCluster]) -> dict[str, Any]:
    categories: dict[str, list[int]] = defaultdict(list)
    groups: dict[str, list[str]] = defaultdict(list)
    for cluster, (name, group, dropped) in rows.items():
        if name and not dropped:
            categories[name].append(int(cluster))
            if group:
                groups[group].append(name)
    return {"categories": categories, "groups": groups, "drop": [int(row) for row in rows if rows[row].dropped]}


def _names_held(
    tree: ClusterTree, listed: Mapping[int, Cluster], typed: Mapping[int, NamedCluster]
) -> dict[int, Counter[NamedCluster]]:
    """For each listed cluster, how many of its criteria were given each name."""
    held: dict[int, Counter[NamedCluster]] = {cluster: Counter() for cluster in listed}
    for cluster, named in zip(tree.assign(listed), tree.assign(typed), strict=True):
        if cluster is not None and named is not None:
            held[cluster][typed[named]] += 1
    return held
