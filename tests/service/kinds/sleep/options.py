from dataclasses import dataclass
from typing import Literal

from eligo.jobs.contract import JobKind, Queue


@dataclass(frozen=True, kw_only=True)
class SleepOptions:
    steps: int = 1
    seconds: float = 0.0
    # What each step's seconds are multiplied by, if they are to differ.
    factors: tuple[float, ...] = ()
    # Each step sleeps this many times, with a checkpoint after each but the last.
    rounds: int = 1
    trouble: Literal["raise", "refuse", "die"] | None = None
    queue: Queue = "bulk"
    # The path of annotated documents, which each step then stores and indexes as an annotate step does.
    documents_file: str | None = None


KIND = JobKind(route="sleep", summary="Sleep.", options=SleepOptions, sources=(), optional_sources=("input",))
