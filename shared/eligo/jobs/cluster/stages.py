"""Split, find the terms in parallel, build the tree, and cut it. Given an earlier cluster job, only cut."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import msgspec
import numpy as np

from eligo.categories.choices import DEFAULT_THRESHOLD, PAPER_CLUSTERS
from eligo.categories.clustering.describing import describe_clusters, type_vectors
from eligo.categories.clustering.linkage import build_tree
from eligo.categories.clustering.stored import StoredTree
from eligo.categories.clustering.summary import Cut
from eligo.categories.examples import Example, examples_of, sample
from eligo.categories.schemes.sheet import cut_sheet
from eligo.core.errors import InputError
from eligo.documents.criterion import Criterion
from eligo.documents.phrasing import counted
from eligo.documents.splitting import split
from eligo.formats.tables import write_csv
from eligo.jobs.cluster.options import ClusterOptions, check_threshold
from eligo.jobs.cluster.results import Saved, saved_by
from eligo.jobs.contract import Context, JobResult, Outcome, Payload, Step
from eligo.jobs.term_steps import find_terms, found_terms, load_array, plan_terms, save_array

__all__ = ["cut", "find_terms", "link", "start"]

# SciPy keeps two copies of every pair's distance: 3.2 GB at this size.
MAX_FOR_SCIPY = 20_000
# Sentence vectors are dense and seldom equal, so each merge reads all of them.
MAX_FOR_SENTENCES = 30_000
_CRITERIA_FOR_A_SIZEABLE_ONE = 500
_MOST_ERRORS_SHOWN = 20
_LEFT_OUT = " is left out: "


class _Input:
    """The criteria of the job's documents, and what reading them showed."""

    def __init__(self, context: Context, options: ClusterOptions) -> None:
        self._context, self._options = context, options
        self.lexicons: set[str | None] = set()
        self.errors = 0
        self.warnings: list[str] = []

    def __iter__(self) -> Iterator[Example]:
        for document in self._context.documents():
            self._context.progress(0)
            if document.status == "ok" and not document.criteria:
                try:
                    document = replace(document, versions={}, criteria=self._split(document.text))
                except InputError as error:
                    document = replace(document, status="error", error=str(error))
            if document.status == "error":
                self.errors += 1
                self.warnings += [f"{document.id}{_LEFT_OUT}{document.error}"] * (self.errors <= _MOST_ERRORS_SHOWN)
            elif document.criteria:
                self.lexicons.add(document.versions.get("lexicon"))
                yield from (replace(example, categories=()) for example in examples_of(document))

    def _split(self, text: str) -> tuple[Criterion, ...]:
        limits = self._context.settings.limits
        return split(text, self._options.split, max_criteria=limits.criteria, max_depth=limits.list_depth)


def start(context: Context, options: ClusterOptions, payload: Payload) -> Outcome:
    if (earlier := context.earlier()) and earlier.kind == "cluster":
        return _cut_again(context, options, earlier)
    limit, method = _limit(context, options)
    source = _Input(context, options)
    if options.sample and options.sample <= limit:
        criteria = sample(source, options.sample, options.seed)
    else:
        criteria = list(islice(source, limit + 1))
    if len(criteria) > limit:
        raise InputError(
            f"There are more criteria than the {limit:,} that {method} can take. Ask for a smaller sample."
        )
    if len(criteria) < 2:
        found = f"Clustering needs at least 2 criteria, and the input has {len(criteria)}."
        raise InputError(" ".join([found, *source.warnings[:1]]))
    # An annotate job's terms are kept, so that they are those of its lexicon.
    found_with = source.lexicons.pop() if len(source.lexicons) == 1 and not options.lexicon else None
    terms = plan_terms(context, criteria, found_with=found_with, vectors=options.features == "sentences")
    linking = Step("link", {"warnings": source.warnings}, weight=len(criteria))
    return Outcome(then=[terms, [linking]], summary={"errors": source.errors})


def link(context: Context, options: ClusterOptions, payload: Payload) -> Outcome:
    chunks = list(found_terms(context))
    criteria = [example for chunk in chunks for example in chunk.examples]
    sentences = [load_array(context, chunk.vectors) for chunk in chunks if chunk.vectors]
    vectors = np.concatenate(sentences) if sentences else type_vectors(criteria)
    linkage = options.linkage_or_default
    tree = build_tree(vectors, linkage, lambda done, total: context.progress(len(criteria) * done // total))
    stored = StoredTree(
        linkage=linkage, features=options.features or "types", versions=chunks[0].versions, tree=tree, criteria=criteria
    )
    files = {"tree": context.save(stored.encode()), "vectors": save_array(context, vectors) if sentences else None}
    return Outcome(then=[[Step("cut", {**files, "warnings": payload["warnings"]})]])


def cut(context: Context, options: ClusterOptions, payload: Payload) -> Outcome:
    stored = StoredTree.decode(context.load(payload["tree"]))
    _check_fits(stored, options)
    tree, criteria = stored.tree, stored.criteria
    min_size = options.min_size or max(2, round(tree.leaves / _CRITERIA_FOR_A_SIZEABLE_ONE))
    threshold = options.threshold
    if threshold is None and not options.clusters and (stored.linkage, stored.features) == ("centroid", "types"):
        threshold = DEFAULT_THRESHOLD
    if options.clusters:
        merges = tree.merges_leaving(options.clusters)
    elif threshold is not None:
        merges = tree.merges_above(threshold)
    else:
        merges = tree.merges_with_sizeable(PAPER_CLUSTERS, min_size)

    cluster_of = tree.cut(merges)
    clusters = describe_clusters(criteria, cluster_of, payload["vectors"] and load_array(context, payload["vectors"]))
    warnings = list(payload["warnings"])
    if options.clusters and len(clusters) < options.clusters:
        warnings.append(
            f"The criteria have only {counted(len(clusters), 'different vector')}, and equal ones are never parted."
        )
    summary = Cut(
        linkage=stored.linkage,
        features=stored.features,
        versions=stored.versions,
        threshold=threshold,
        criteria=tree.leaves,
        trials=len({criterion.trial for criterion in criteria}),
        unclustered=len(tree.unclustered),
        min_size=min_size,
        sizeable=sum(cluster.size >= min_size for cluster in clusters),
        warnings=warnings,
        clusters=clusters,
    )
    rows = ((leaf, each.trial, each.text, cluster_of[leaf]) for leaf, each in enumerate(criteria))
    files = {
        "json": msgspec.json.encode(summary) + b"\n",
        "sheet": b"".join(cut_sheet(summary)),
        "criteria": b"".join(write_csv(("leaf", "trial", "text", "cluster"), rows)),
        "linkage": "".join(" ".join(map(repr, row)) + "\n" for row in tree.linkage_rows()).encode(),
    }
    formats = {name: context.save(content) for name, content in files.items()}
    return Outcome(
        output=msgspec.json.encode(Saved(tree=payload["tree"], vectors=payload["vectors"], formats=formats)),
        summary={"criteria": tree.leaves, "clusters": len(clusters), "sizeable": summary.sizeable},
    )


def _cut_again(context: Context, options: ClusterOptions, earlier: JobResult) -> Outcome:
    if options.sample or options.lexicon:
        raise InputError(
            "A cluster job's tree can only be cut again. For a sample or another lexicon, give the trials."
        )
    saved = saved_by(earlier)
    # Saving the same content again stores nothing. It keeps the tree for as long as either job exists.
    files = {"tree": saved.tree, "vectors": saved.vectors}
    held = {name: digest and context.save(earlier.load(digest)) for name, digest in files.items()}
    warnings = msgspec.json.decode(earlier.load(saved.formats["json"]), type=Cut).warnings
    left_out = [warning for warning in warnings if _LEFT_OUT in warning]
    return Outcome(then=[[Step("cut", {**held, "warnings": left_out})]])


def _check_fits(stored: StoredTree, options: ClusterOptions) -> None:
    if options.linkage not in (None, stored.linkage) or options.features not in (None, stored.features):
        raise InputError(
            f"That job's tree has {stored.linkage} linkage on {stored.features}, and can only be cut again. "
            "For another method, give the trials or their annotate job."
        )
    try:
        check_threshold(stored.linkage, options.threshold)
    except ValueError as error:
        raise InputError(str(error)) from None


def _limit(context: Context, options: ClusterOptions) -> tuple[int, str]:
    limits = [(context.settings.limits.cluster_criteria, "a cluster job (ELIGO_MAX_CLUSTER_CRITERIA)")]
    if options.linkage_or_default != "centroid":
        limits.append((MAX_FOR_SCIPY, f"{options.linkage_or_default} linkage"))
    if options.features == "sentences":
        limits.append((MAX_FOR_SENTENCES, "clustering by sentence vectors"))
    return min(limits)
