"""Thresholds, the prevalence of things and a draft's comparison, for the terminal."""

import math
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from eligo.cli.showing.terminal import printable
from eligo.comparing.concepts import VERBS, ConceptPrevalence, Share
from eligo.comparing.drafts import Comparison, Likeness, Standing
from eligo.comparing.tables import phrase_left_out, phrase_likeness, phrase_standing, plot
from eligo.comparing.thresholds import Limit, Thresholds
from eligo.documents.phrasing import phrase_number

_MOST_ROWS = 40
_MOST_IDS = 4
# A heading such as "endocrine disease" owes nearly all its count to its kinds, and would crowd them out.
_OWN_SHARE = 0.2
_BLOCKS = " ▁▂▃▄▅▆▇█"
_DOUBTFUL = "Doubtful: trials in which every reading that was counted needs a look."


def print_thresholds(found: Thresholds, console: Console) -> None:
    if found.limits:
        console.print(
            printable(f"{found.measure}: limited in {found.trials:,} of {found.total:,} trials"), style="bold"
        )
        _print(console, ("A candidate must be", "Trials", "Conditional", "Doubtful", "In"), map(_limit, found.limits))
        for side, ends in (("Lower", found.lower), ("Upper", found.upper)):
            if ends and ends != found.limits:
                console.print(printable(f"{side} ends: {', '.join(f'{e.words} ({len(e.trials):,})' for e in ends)}"))
        console.print(
            f"Conditional: for some candidates only, or one of several ways to pass.\n{_DOUBTFUL}", style="dim"
        )
    elif found.measure or not found.measures:
        console.print(printable(f"No trial sets a limit{f' on {found.measure}' if found.measure else ''}."))
    if found.measures:
        rows = ((each.name, f"{each.trials:,}", f"{each.doubtful:,}") for each in found.measures[:_MOST_ROWS])
        _print(console, ("Other measures of a like name" if found.measure else "Measure", "Trials", "Doubtful"), rows)
        _say_the_rest(console, len(found.measures))


def print_concepts(found: ConceptPrevalence, console: Console) -> None:
    console.print(f"The share of {found.trials:,} trials that name each thing or a kind of it", style="bold")
    named = [concept for concept in found.concepts if concept.named >= _OWN_SHARE * concept.trials]
    rows = ((each.name, *(_share(getattr(each, verb)) for verb in VERBS)) for each in named[:_MOST_ROWS])
    _print(console, ("Thing", *map(str.capitalize, VERBS)), rows)
    _say_the_rest(console, len(found.concepts), min(len(named), _MOST_ROWS))
    outright = "Outright: all of the thing, at any time, for every candidate."
    console.print(f"In brackets: trials/outright/doubtful.\n{outright}\n{_DOUBTFUL}", style="dim")


def print_comparison(found: Comparison, console: Console) -> None:
    console.print(printable(f"{found.draft} among {found.peers:,} peers"), style="bold")
    for warning in found.warnings:
        console.print(printable(f"Warning: {warning}"))
    if found.left_out:
        console.print(phrase_left_out(found))
    for criterion in found.criteria:
        alike = "" if criterion.peers is None else f"  [peers with its like: {criterion.peers:,}]"
        check = "  [check this reading]" * criterion.doubtful
        console.print(
            printable(f"\n{criterion.number}. ({criterion.section}) {criterion.text}{alike}{check}"), style="bold"
        )
        for test in criterion.tests:
            console.print(printable(f"    {_likeness(test)}"))
            for standing in test.standings:
                console.print(
                    printable(f"        {standing.words}: {phrase_standing(standing)}  {_plot(standing)}".rstrip())
                )
    console.print(f"\nWhat {found.common:.0%} or more of the peers have, and the draft lacks", style="bold")
    console.print(printable("\n".join(f"    {_likeness(each)}" for each in found.lacking) or "    Nothing."))


def _likeness(test: Likeness) -> str:
    notes = [f"{test.share:.0%}", *([f"{test.doubtful:,} doubtful"] if test.doubtful else [])]
    usual = f", most often {test.usual}" if test.usual else ""
    return f"{phrase_likeness(test)}: {test.peers:,} ({', '.join(notes)}){usual}"


def _plot(standing: Standing) -> str:
    """The draft's bar is in brackets."""
    if not standing.peers:
        return ""
    bars = plot(standing)
    blocks = ((_BLOCKS[math.ceil(bar.height * (len(_BLOCKS) - 1))], bar.draft) for bar in bars)
    drawn = "".join(f"[{block}]" if own else block for block, own in blocks)
    return f"{phrase_number(bars[0].low)} {drawn} {phrase_number(bars[-1].high)}"


def _limit(limit: Limit) -> tuple[str, ...]:
    more = f" and {len(limit.trials) - _MOST_IDS:,} more" if len(limit.trials) > _MOST_IDS else ""
    counts = (f"{count:,}" for count in (len(limit.trials), limit.conditional, limit.doubtful))
    return limit.words, *counts, ", ".join(limit.trials[:_MOST_IDS]) + more


def _share(share: Share) -> str:
    return f"{share.share:.1%} ({share.trials:,}/{share.outright:,}/{share.doubtful:,})" if share.trials else ""


def _say_the_rest(console: Console, count: int, shown: int = _MOST_ROWS) -> None:
    if count > shown:
        console.print(f"--format csv or json has the other {count - shown:,}.")


def _print(console: Console, heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for head in heads:
        table.add_column(head, justify="left" if head in (heads[0], "In") else "right", overflow="fold")
    for row in rows:
        table.add_row(*map(printable, row))
    console.print(table)
