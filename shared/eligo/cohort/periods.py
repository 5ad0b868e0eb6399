"""The days in which records of a thing count."""

import math
from dataclasses import dataclass, field

from eligo.cohort.account import Note
from eligo.cohort.choices import MOST_DAYS, CohortChoices
from eligo.cohort.nodes import Period
from eligo.cohort.trial import Doubt, NotComputableError, Sought, TrialIndex
from eligo.documents.quantities import Duration, Window
from eligo.lexicon.things import thing_of
from eligo.meaning.qualifiers import tense_of

# These all stand for the index date: nobody has been screened or dosed yet.
_INDEX = (None, "screening", "baseline", "enrollment", "randomization", "consent", "first_dose")
# Records of these have a dependable end.
_LASTING = ("Drug", "Device", "Visit")


@dataclass(slots=True)
class Timing:
    """`assumed` is set where the period is a default, and not the criterion's own."""

    period: Period
    doubts: list[Doubt] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    assumed: bool = False


def timing_of(
    trial: TrialIndex, sought: Sought, domain: str, measured: bool, wanted: bool, choices: CohortChoices
) -> Timing:
    earliest, doubts = _window(trial, sought, wanted)
    latest = 0
    for duration in sought.said(Duration):
        quoted = trial.quote(duration)
        if sought.leaf.duration is not None and duration == sought.criterion.durations[sought.leaf.duration]:
            earliest = _washout(duration, quoted)
        elif duration.kind == "life_expectancy" or duration.direction == "after":
            raise NotComputableError(f"{quoted} lies in the future, or is counted from another event")
        elif duration.reference not in _INDEX or measured or duration.kind == "washout":
            doubts.append(Doubt("more", f"{quoted} is not applied"))
        else:
            latest = max(latest, math.floor(duration.low or 0) + (duration.low_inclusive is False))
            if duration.high is not None and duration.kind == "elapsed" and earliest is None:
                earliest = math.floor(duration.high) - (duration.high_inclusive is False)
            elif duration.high is not None or (duration.kind == "duration" and domain != "Condition"):
                doubts.append(Doubt("more", f"of {quoted}, only when it began is checked"))
    if earliest is not None and earliest < latest:
        doubts.append(Doubt("more", f"how long {trial.quote(*sought.entity.spans)} has lasted is not checked"))
        latest = 0
    if earliest is not None or latest:
        if earliest is not None and earliest >= MOST_DAYS:
            earliest = MOST_DAYS if measured else None
        return Timing(Period(earliest, min(latest, MOST_DAYS), overlap=domain in _LASTING), doubts)
    days, notes = _default(trial, sought, domain, measured, wanted, choices)
    if wanted and not measured and (doubts or sought.unmet):
        days, notes = choices.look_back, []
    return Timing(Period(days, overlap=domain in _LASTING), doubts, notes, assumed=True)


def _washout(washout: Duration, quoted: str) -> int:
    """The days that are too recent: "at least 28 days since" admits day 28."""
    # "4 weeks since surgery" names the event itself as its reference; "4 weeks before surgery" names another.
    if washout.low is None or (washout.direction == "before" and washout.reference not in _INDEX):
        raise NotComputableError(f"{quoted} is not counted from the index date")
    return max(0, math.floor(washout.low) if washout.low_inclusive is False else math.ceil(washout.low) - 1)


def _window(trial: TrialIndex, sought: Sought, wanted: bool) -> tuple[int | None, list[Doubt]]:
    windows = sought.said(Window)
    usable = [window for window in windows if window.direction != "after" and window.reference in _INDEX]
    others = [window for window in windows if window not in usable]
    quoted, future = trial.quote(*others), any(window.reference != "other" for window in others)
    if future and not usable:
        raise NotComputableError(f"{quoted} lies after the index date")
    if not usable:
        return None, [Doubt("more", f"{quoted} is counted from another event")] if others else []
    doubts = [Doubt("fewer" if future else "other", f"{quoted} is not applied")] if others else []
    lengths = sorted({round(window.days, 2) for window in usable})
    if len(lengths) > 1:
        which = "longest" if wanted else "shortest"
        doubts.append(Doubt("more" if wanted else "fewer", f"of several windows, the {which} is used for everyone"))
    return math.ceil(lengths[-1]) if wanted else math.floor(lengths[0]), doubts


def _default(
    trial: TrialIndex, sought: Sought, domain: str, measured: bool, wanted: bool, choices: CohortChoices
) -> tuple[int | None, list[Note]]:
    """Whoever once took warfarin or was pregnant is not barred for life, but an old diagnosis still counts."""
    tense = tense_of(trial.document, sought.criterion, sought.entity, sought.leaf.qualifiers)
    quoted, current = trial.quote(*sought.entity.spans), choices.current_look_back
    if measured:
        days, stale = choices.measurement_look_back, tense == "current" and not wanted and choices.values == "any"
        return days, [Note("unsure", f"today's {quoted} is meant, but any in {days} days bars", "narrows")] * stale
    if wanted and (tense, domain) == ("current", "Drug"):
        return current, [Note("assumed", f"any record of {quoted} in {current} days shows that it goes on", "widens")]
    if wanted or tense == "past":
        why = f"a record of {quoted} older than the look-back does not count"
        limited = [Note("assumed", why, "narrows" if wanted else "widens")]
        return choices.look_back, limited * (choices.look_back is not None)
    if (
        tense == "current"
        or domain in ("Drug", "Visit")
        or ((named := thing_of(sought.entity)) and named.thing.passing)
    ):
        return current, [
            Note("unsure", f"any record of {quoted} in {current} days bars, even if it is over", "narrows")
        ]
    return choices.look_back, [Note("assumed", f"an old record of {quoted} bars too", "narrows")]
