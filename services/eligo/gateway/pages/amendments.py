"""A diff job's page."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from flask import render_template, request

from eligo.gateway.pages.browsing import Pager, result_of
from eligo.jobs.diff.results import trials_of
from eligo.review.amendments.report import Difference
from eligo.store.jobs import Job

# Matching words takes time that may grow with the square of their number.
_LONGEST_MARKED = 4_000
_PIECE = re.compile(r"\d+(?:[.,]\d+)*|\w+|\s+|.", re.DOTALL)


def show(job: Job) -> str:
    pager, everything = Pager.asked(10), request.args.get("show") == "all"
    shown, total = [], 0
    for trial in trials_of(result_of(job)):
        if everything or trial.change != "same" or trial.warnings or trial.reviews:
            shown += [trial] * (pager.slice.start <= total < pager.slice.stop)
            total += 1
    return render_template(
        "amendments.html", job=job, trials=shown, total=total, pager=pager, everything=everything, marked=_marked
    )


def _marked(row: Difference, side: int) -> Iterator[tuple[str, bool]]:
    """The old text (0) or the new (1) in stretches, each with whether the other text lacks it."""
    texts = row.old or "", row.new or ""
    if row.change != "changed" or max(map(len, texts)) > _LONGEST_MARKED:
        yield texts[side], False
        return
    pieces = [_PIECE.findall(text) for text in texts]
    old, new = ([piece.casefold() for piece in own] for own in pieces)
    for kind, *ends in SequenceMatcher(str.isspace, old, new, autojunk=False).get_opcodes():
        if text := "".join(pieces[side][ends[2 * side] : ends[2 * side + 1]]):
            yield text, kind != "equal"
