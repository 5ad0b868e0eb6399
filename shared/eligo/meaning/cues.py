"""The phrases that negate, allow, bar or except. The reader sees them as clues, and results give them as evidence."""

from collections.abc import Sequence

from eligo.core.records import Record
from eligo.meaning.quantities.amount import Amount
from eligo.meaning.vocabulary.cues import CUES, CueKind


class Cue(Record, frozen=True):
    """Words `first` to `stop`."""

    kind: CueKind
    first: int
    stop: int


def find_cues(folded: list[str], amounts: Sequence[Amount]) -> list[Cue]:
    """Amounts are blanked first, so that the "no" of "no more than 2" starts nothing."""
    folded = folded.copy()
    for amount in amounts:
        folded[amount.first : amount.stop] = [""] * (amount.stop - amount.first)
    return [Cue(kind, first, stop) for kind, first, stop in CUES.scan(folded) if kind != "false"]
