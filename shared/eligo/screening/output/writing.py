"""One writer for each format. Each gives its bytes as the results come."""

import textwrap
from collections.abc import Callable, Iterator, Mapping
from itertools import chain, islice

import msgspec

from eligo.core.templates import html_template
from eligo.formats.tables import write_csv
from eligo.screening.checks import CriterionCheck
from eligo.screening.results import PatientVerdict
from eligo.screening.screener import Ranking, Screener

_WIDTH = 120
_RESULTS_IN_A_CHUNK = 200


def _checks(screener: Screener) -> Mapping[tuple[str, int], CriterionCheck]:
    return {(trial.id, check.number): check for trial in screener.trials for check in trial.checks}


def _results(screener: Screener) -> Iterator[PatientVerdict]:
    return chain.from_iterable(group.results for group in screener.groups())


def _first_reason(result: PatientVerdict) -> str:
    """Why the patient fails, or the first thing to check."""
    if result.verdict != "pass":
        for criterion in result.criteria:
            if criterion.verdict == result.verdict:
                return f"{criterion.number}: {criterion.because}"
    return ""


def as_table(screener: Screener, *, details: bool) -> Iterator[bytes]:
    checks = _checks(screener)
    for number, group in enumerate(screener.groups()):
        lines = _table_lines(group, "patient" if screener.by == "trial" else "trial", checks if details else None)
        yield "\n".join(chain([""] * bool(number), lines, [""])).encode()


def _table_lines(group: Ranking, ranked: str, checks: Mapping[tuple[str, int], CriterionCheck] | None) -> Iterator[str]:
    names = [" ".join(f"{getattr(r, ranked)}{f' ({r.arm})' if r.arm else ''}".split()) for r in group.results]
    width = max(map(len, (ranked, *names)))
    yield f"{group.name}: {', '.join(f'{count:,} {verdict}' for verdict, count in group.counts.items())}"
    yield f"  {ranked.title():{width}}  Verdict  To check{'' if checks else '  First reason'}"
    for name, result in zip(names, group.results, strict=True):
        line = f"  {name:{width}}  {result.verdict:7}  {result.to_check:8}"
        if checks is None:
            reason, room = _first_reason(result), max(60, _WIDTH - len(line) - 2)
            yield f"{line}  {reason if len(reason) <= room else f'{reason[: room - 1]}…'}".rstrip()
            continue
        yield line
        for criterion in result.criteria:
            text = textwrap.shorten(checks[result.trial, criterion.number].text, _WIDTH - 17, placeholder="…")
            yield f"    {criterion.number:3} {criterion.verdict:7}  {text}"
            yield textwrap.fill(criterion.because, _WIDTH, initial_indent=" " * 19, subsequent_indent=" " * 19)


def as_csv(screener: Screener, *, details: bool) -> Iterator[bytes]:
    if not details:
        pairs = ((r.patient, r.trial, r.arm, r.verdict, r.to_check, _first_reason(r)) for r in _results(screener))
        return write_csv(("patient", "trial", "arm", "verdict", "to_check", "because"), pairs)
    checks = _checks(screener)
    rows = (
        (r.patient, r.trial, r.arm, r.verdict, c.number, checks[r.trial, c.number].text, c.verdict, c.because)
        for r in _results(screener)
        for c in r.criteria
    )
    return write_csv(("patient", "trial", "arm", "verdict", "number", "text", "criterion_verdict", "because"), rows)


def as_json(screener: Screener, *, details: bool) -> Iterator[bytes]:
    """It always has the details. Each criterion's text stands once, under `trials`."""
    choices, results = screener.choices, _results(screener)
    trials = [
        {"id": trial.id, "criteria": [*{c.number: _described(c) for c in trial.checks}.values()]}
        for trial in screener.trials
    ]
    settings = {name: getattr(choices, name) for name in ("on", "absent", "min_confidence", "stale_after")}
    rest = {**settings, "unmatched": screener.unmatched, "warnings": screener.failed + screener.warnings}
    yield msgspec.json.encode({**rest, "trials": trials})[:-1] + b',"results":['
    separator = b""
    while some := list(islice(results, _RESULTS_IN_A_CHUNK)):
        yield separator
        yield msgspec.json.encode(some)[1:-1]
        separator = b",\n"
    yield b"]}\n"


def _described(check: CriterionCheck) -> dict[str, object]:
    return {"number": check.number, "section": check.section, "text": check.text}


def as_html(screener: Screener, *, details: bool) -> Iterator[bytes]:
    """A checklist, which always has the details. It loads nothing and runs no script."""
    page = html_template(__package__, "checklist.html").stream(screener=screener, checks=_checks(screener))
    page.enable_buffering(_RESULTS_IN_A_CHUNK)
    return map(str.encode, page)


WRITERS: Mapping[str, Callable[..., Iterator[bytes]]] = {
    "table": as_table,
    "csv": as_csv,
    "json": as_json,
    "html": as_html,
}
