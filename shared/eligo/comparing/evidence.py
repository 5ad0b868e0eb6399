"""Why a trial was counted. Every count is made from a list of these, so that it can be opened again."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from eligo.comparing.profiles import Profile


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    """The `words` that were read from the `text` of some `criteria`. The registry's fields have neither of the two.

    `criteria` and the trial's `position` in its input count from 1. It is `outright` if it holds for every candidate.
    """

    trial: str
    position: int
    criteria: tuple[int, ...] = ()
    text: str = ""
    words: str = ""
    outright: bool = True
    doubtful: bool = False

    @classmethod
    def of(
        cls, profile: Profile, indexes: Sequence[int], words: str, *, outright: bool = True, doubtful: bool = False
    ) -> "Evidence":
        return cls(
            trial=profile.id,
            position=profile.position + 1,
            criteria=tuple(index + 1 for index in indexes),
            text=" | ".join(profile.texts[index] for index in indexes),
            words=words,
            outright=outright,
            doubtful=doubtful,
        )


@dataclass(frozen=True, slots=True)
class Tally:
    """Of the trials with these `ids`, so many have some evidence that is `outright`, and so many only `doubtful`."""

    ids: tuple[str, ...]
    outright: int
    doubtful: int


# The parts of a tally, each as a test of one trial's evidence.
PARTS: Mapping[str, Callable[[Sequence[Evidence]], bool]] = {
    "outright": lambda own: any(each.outright for each in own),
    "conditional": lambda own: not any(each.outright for each in own),
    "doubtful": lambda own: all(each.doubtful for each in own),
}


def tally(evidence: Sequence[Evidence]) -> Tally:
    ids = {each.position: each.trial for each in evidence}
    outright = {each.position for each in evidence if each.outright}
    trusted = {each.position for each in evidence if not each.doubtful}
    return Tally(tuple(ids[position] for position in sorted(ids)), len(outright), len(ids) - len(trusted))


def by_trial(evidence: Iterable[Evidence], part: str | None = None) -> list[list[Evidence]]:
    """Each trial's evidence, in the order of the input: of all that a tally counts, or of one of its `PARTS`."""
    trials: dict[int, list[Evidence]] = defaultdict(list)
    for each in dict.fromkeys(evidence):
        trials[each.position].append(each)
    return [own for _, own in sorted(trials.items()) if part is None or PARTS[part](own)]
