"""Which trial of the old version is which of the new."""

import tempfile
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import msgspec

from eligo.review.reviewing import Review


@dataclass(frozen=True, slots=True)
class Amendment:
    """A trial in both versions, or in one. `position` is that of `new` in its version."""

    old: Review | None
    new: Review | None = None
    position: int = 0


def amendments(old: Iterable[tuple[int, Review]], new: Iterable[tuple[int, Review]]) -> Iterator[Amendment]:
    """In the new version's order, then those that it lacks. Trials pair by id, and two lone ones whatever their ids.

    The old version waits on disk, since it may be a whole registry.
    """
    with tempfile.TemporaryFile() as spool:
        offsets: dict[str, deque[int]] = defaultdict(deque)
        for _, trial in old:
            offsets[_key(trial)].append(spool.tell())
            spool.write(msgspec.json.encode(trial) + b"\n")

        def old_at(offset: int) -> Review:
            spool.seek(offset)
            return msgspec.json.decode(spool.readline(), type=Review)

        rest = iter(new)
        first = list(islice(rest, 2))
        if len(first) == 1 == sum(map(len, offsets.values())):
            offsets = {_key(first[0][1]): deque([0])}
        for position, trial in chain(first, rest):
            same = offsets.get(_key(trial))
            yield Amendment(old_at(same.popleft()) if same else None, trial, position)
        yield from (Amendment(old_at(offset)) for offset in sorted(chain.from_iterable(offsets.values())))


def _key(trial: Review) -> str:
    return trial.original.id.strip().casefold()
