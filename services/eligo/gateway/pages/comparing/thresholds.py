"""The limits that a job's trials set on a measure."""

from collections import Counter
from collections.abc import Iterable, Sequence

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eligo.comparing.profiles import Profile
from eligo.comparing.tables import as_csv
from eligo.comparing.thresholds import Limit, LimitsByMeasure, Measure, Thresholds
from eligo.comparing.topics import measure_named
from eligo.gateway.attachments import attachment, file_name
from eligo.gateway.pages.comparing.counted import counted, counting_job, trials_page
from eligo.store.jobs import Job

blueprint = Blueprint("page_thresholds", __name__, url_prefix="/jobs/<job_id>/thresholds")

_MOST_MEASURES = 25
_SIDES = {"lower": "a lower limit of", "upper": "an upper limit of", "limits": "the limit"}


@blueprint.get("")
def show(job_id: str) -> str:
    return result(counting_job(job_id, "thresholds"))


def result(job: Job) -> str:
    found, unit, measures = _asked(job)
    thing = measure_named(found.measure or "").thing
    return render_template(
        "thresholds.html",
        job=job,
        found=found,
        unit=unit,
        units=thing.units if thing else (),
        measures=measures[:_MOST_MEASURES],
        ends={"lower": _rising(found.lower), "upper": _rising(found.upper)},
        key_of=_key,
    )


@blueprint.get("/trials")
def trials(job_id: str) -> str:
    """Those that limit the measure or, with `side` and `limit`, that set one limit."""
    job = counting_job(job_id, "thresholds")
    found, unit, _ = _asked(job)
    limits, title = found.limits, f"limit {found.measure}"
    if (side := request.args.get("side", "")) in _SIDES:
        limits = tuple(each for each in getattr(found, side) if _key(each) == request.args.get("limit"))
        title = f"set {_SIDES[side]} {limits[0].words} on {found.measure}" if limits else "set that limit now"
    back = url_for(".show", job_id=job.id, measure=found.measure, unit=unit)
    return trials_page(job, title, (each for limit in limits for each in limit.evidence), back=back)


@blueprint.get("/table")
def table(job_id: str) -> ResponseReturnValue:
    found, _, _ = _asked(job := counting_job(job_id, "thresholds"))
    name = file_name(job.title, "thresholds", found.measure or "", extension="csv")
    return attachment(as_csv(found), "text/csv", name)


def _asked(job: Job) -> tuple[Thresholds, str | None, Sequence[Measure]]:
    """The measure of the address, else of the job, else the commonest; its unit; and all measures."""
    limits, measures = counted(job, _count, limits_only=True)
    asked = request.args if request.args.get("measure", "").strip() else job.options
    name, unit = asked.get("measure") or next((each.name for each in measures), None), asked.get("unit") or None
    return limits.thresholds(name, unit), unit, measures


def _count(profiles: Iterable[Profile]) -> tuple[LimitsByMeasure, Sequence[Measure]]:
    limits = LimitsByMeasure(profiles)
    return limits, limits.thresholds().measures


def _key(limit: Limit) -> str:
    """Not its rank, which a correction can change between the page and the click."""
    low, high = ("" if end is None else repr(end) for end in (limit.low, limit.high))
    bounds = f"{'[' if limit.low_inclusive else '('}{low},{high}{']' if limit.high_inclusive else ')'}"
    return f"{bounds}{limit.unit or ''}{limit.relative_to or ''}"


def _after(end: Limit) -> bool:
    """Of two ends with one number: "> 7" lies above "≥ 7", and "≤ 7" above "< 7"."""
    return bool(end.high_inclusive) if end.low is None else not end.low_inclusive


def _rising(ends: Sequence[Limit]) -> list[Limit]:
    """By number, within each unit, so that the bars show the spread. The commonest unit is first."""
    units = Counter((end.unit, end.relative_to) for end in ends for _ in end.trials)
    rank = {unit: at for at, (unit, _) in enumerate(units.most_common())}
    return sorted(ends, key=lambda end: (rank[end.unit, end.relative_to], end.low or end.high or 0, _after(end)))
