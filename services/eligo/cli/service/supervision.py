"""Child processes that are started again when they die, and that do not outlive their parent."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from eligo.core.errors import EligoError

log = logging.getLogger(__name__)

_MOST_EXITS_IN_A_ROW = 3
_SETTLING_SECONDS = 60
_PR_SET_PDEATHSIG = 1


class Supervised:
    def __init__(
        self, name: str, command: Sequence[str], environment: Mapping[str, str], *, output: int | None = None
    ) -> None:
        self._name = name
        self._command = command
        self._environment = environment
        self._output = output
        self._exits = 0
        self._settled_at = 0.0
        self.process: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int | None:
        return self.process.pid if self.process else None

    def keep_running(self) -> None:
        """Start the process if it is not running. One that keeps failing by itself is not worth starting again."""
        if self.process:
            if (status := self.process.poll()) is None:
                return
            self.kill_group()
            self._exits = self._exits + 1 if status > 0 and time.monotonic() < self._settled_at else 0
            if self._exits >= _MOST_EXITS_IN_A_ROW:
                raise EligoError(f"The {self._name} keeps failing. Its log is above.")
            log.warning("The %s ended with status %d, and is started again.", self._name, status)
        self._settled_at = time.monotonic() + _SETTLING_SECONDS
        # In a group of its own, the terminal's Ctrl-C reaches the parent alone, which then stops things in order.
        self.process = subprocess.Popen(
            self._command,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            process_group=0,
            preexec_fn=_die_with_parent,
        )

    def kill_group(self) -> None:
        if self.process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


def stop_all(supervised: Sequence[Supervised], *, seconds: float) -> None:
    """Ask, wait, then kill whatever is left."""
    deadline = time.monotonic() + seconds
    running = [each.process for each in supervised if each.process]
    for process in running:
        process.terminate()
    for process in running:
        with suppress(subprocess.TimeoutExpired):
            process.wait(max(0, deadline - time.monotonic()))
    for each in supervised:
        each.kill_group()


def _die_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
