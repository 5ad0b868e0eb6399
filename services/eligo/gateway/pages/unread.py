"""What a job that succeeded could not read of its input."""

from collections.abc import Sequence
from dataclasses import dataclass

from eligo.store.jobs import Job


@dataclass(frozen=True, slots=True, kw_only=True)
class Unread:
    """`read` counts the trials that gave criteria, where the job knows. `causes` and `warnings` are the first few."""

    read: int | None
    failed: int
    empty: int
    causes: Sequence[str]
    warned: int
    warnings: Sequence[str]

    @property
    def total(self) -> int:
        return self.failed + self.empty


def unread_of(job: Job) -> Unread:
    """A job that counts an earlier job's trials has its own names for those that it left out."""
    summary = job.summary
    failed, empty = summary.get("errors", 0), summary.get("empty", 0)
    causes = summary.get("first_unread", ())
    return Unread(
        read=summary["documents"] - failed - empty
        if job.kind in ("annotate", "cohort") and "empty" in summary
        else None,
        failed=max(failed, summary.get("failed", 0)),
        empty=max(empty, summary.get("without_criteria", 0)),
        causes=[cause for _, cause in causes],
        warned=summary.get("warned", 0),
        warnings=[warning for number, warning in summary.get("first_warnings", ()) if [number, warning] not in causes],
    )
