"""How doubts about a reading become the chance that it is exact, and when the reading is not applied at all."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from eligo.meaning.reading.layout import Floats

# Each doubt, with its weight before training and the least that training may give it. The first ten are the surprise
# of the network's own choices. The checks after them must count even where the dev criteria hardly show them.
WEIGHTS = {
    "extra leaf": (1.0, 1.0),
    "missed leaf": (1.0, 0.1),
    "extra qualifiers": (0.5, 0.0),
    "missed qualifiers": (1.0, 0.1),
    "extra exceptions": (1.0, 0.1),
    "missed exceptions": (1.0, 0.1),
    "edges": (0.1, 0.0),
    "numbers": (1.0, 0.1),
    "signs": (1.0, 1.0),
    "joins": (1.0, 0.1),
    "unread words": (0.05, 0.01),
    "missed words": (0.1, 0.0),
    "unused number": (0.3, 0.1),
    "garbled number": (2.0, 1.5),
    "cues": (0.3, 0.15),
    "allowance": (0.5, 0.2),
    "foregone": (2.0, 2.0),
    "provisos": (0.1, 0.0),
    "conditions": (0.1, 0.0),
    "leaves": (0.05, 0.0),
    "length": (0.05, 0.0),
}
DOUBTS = tuple(WEIGHTS)


@dataclass(frozen=True, kw_only=True)
class ConfidenceCurve:
    """A chance that falls as doubts mount: its log odds are `bias` less `slope` times the log of their weighted sum."""

    weights: dict[str, float] = field(default_factory=lambda: {name: own for name, (own, _) in WEIGHTS.items()})
    floor: float = 0.02
    bias: float = 0.0
    slope: float = 1.0

    @cached_property
    def _in_order(self) -> np.ndarray:
        return np.array([self.weights.get(name, 0) for name in DOUBTS])

    def chance(self, doubts: Floats) -> float:
        total = self.floor + float(doubts.dot(self._in_order))
        return 1 / (1 + math.exp(self.slope * math.log(total) - self.bias))


@dataclass(frozen=True, slots=True, kw_only=True)
class Trust:
    """The chances that a reading is `exact`, and that it is `harmless`: it fails nobody whom the text admits.

    A reading is applied unless it is more than `caution` times as likely to do that harm as to be exact,
    or a garbled number was left out of it.
    """

    exact: ConfidenceCurve = field(default_factory=ConfidenceCurve)
    harmless: ConfidenceCurve = field(default_factory=lambda: ConfidenceCurve(bias=1.0))
    caution: float = 1.5

    def applies(self, doubts: Floats) -> bool:
        if doubts[DOUBTS.index("garbled number")]:
            return False
        return 1 - self.harmless.chance(doubts) <= self.caution * self.exact.chance(doubts)
