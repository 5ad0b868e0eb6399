"""One step: take clusters or a scheme, apply the changes, and store the outcome if there were any."""

from dataclasses import replace

import msgspec

from eligo.categories.builtin import NONE
from eligo.categories.clustering.stored import StoredTree
from eligo.categories.clustering.summary import Cut
from eligo.categories.schemes import editing
from eligo.categories.schemes.scheme import BUILTIN, Scheme
from eligo.categories.schemes.sheet import apply_sheet
from eligo.core.errors import InputError
from eligo.jobs.cluster.results import saved_by
from eligo.jobs.contract import Context, JobResult, Outcome, Payload
from eligo.jobs.scheme.options import SchemeOptions
from eligo.jobs.scheme.results import card_of, scheme_of


def start(context: Context, options: SchemeOptions, payload: Payload) -> Outcome:
    names_clusters = bool(options.categories) or context.has("sheet")
    scheme = before = _starting_point(context, suggested_names=not names_clusters)
    if context.has("sheet"):
        with context.files("sheet") as files:
            for name, path in files:
                with path.open("rb") as stream:
                    scheme = apply_sheet(scheme, stream, name, limits=context.settings.limits)
    for name, clusters in options.categories.items():
        scheme = editing.assign(scheme, name, clusters)
    if options.drop:
        scheme = editing.assign(scheme, NONE, options.drop)
    for name, members in options.merge.items():
        scheme = editing.merge(scheme, name, members)
    for name, members in options.groups.items():
        scheme = editing.group(scheme, name, members)
    if options.edits:
        scheme = editing.revise(scheme, {known: (edit.name, edit.group) for known, edit in options.edits.items()})

    content, card = scheme.encode(), card_of(scheme)
    summary = {"categories": len(scheme.categories), "labelled": card["labelled"]}
    if options.name or context.has("input") or scheme != before:
        base = context.resource("scheme")
        summary["scheme"] = context.publish("scheme", content, card, options.name or (base.name if base else None))
    return Outcome(output=content, summary=summary)


def scheme_from_job(job: JobResult, *, suggested_names: bool = True) -> Scheme | None:
    """A scheme job's scheme, or a cluster job's tree with its sizeable clusters under their suggested names."""
    if job.kind == "scheme":
        return scheme_of(job)
    if job.kind != "cluster":
        return None
    saved = saved_by(job)
    stored = StoredTree.decode(job.load(saved.tree))
    criteria = tuple(replace(criterion, terms=()) for criterion in stored.criteria)
    scheme = Scheme(tree=stored.tree, criteria=criteria, lexicon=stored.versions["lexicon"])
    if suggested_names:
        cut = msgspec.json.decode(job.load(saved.formats["json"]), type=Cut)
        for cluster in cut.clusters[: cut.sizeable]:
            scheme = editing.assign(scheme, cluster.name[: editing.MAX_NAME], [cluster.id])
    return scheme


def stored_scheme(context: Context) -> Scheme | None:
    """What the job's `scheme` option named."""
    resource = context.resource("scheme")
    return Scheme.decode(context.path(resource.artifact).read_bytes()) if resource else None


def _starting_point(context: Context, *, suggested_names: bool) -> Scheme:
    if not context.has("input"):
        return stored_scheme(context) or BUILTIN
    if context.resource("scheme"):
        raise InputError("Give a cluster job to start a scheme from, or a scheme to change, not both.")
    earlier = context.earlier()
    if scheme := earlier and scheme_from_job(earlier, suggested_names=suggested_names):
        return scheme
    raise InputError("A scheme is made from a cluster job. Cluster the trials, then give that job's id.")
