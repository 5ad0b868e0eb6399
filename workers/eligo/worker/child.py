"""A worker's child process: it loads the models, then claims and runs the steps that it is told about."""

import logging
import os
import shutil
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from billiard.process import current_process
from sqlalchemy.exc import SQLAlchemyError

from eligo.broker.publisher import Publisher
from eligo.store.claims import claim_step
from eligo.store.database import Database
from eligo.store.execution import run_step
from eligo.worker.slots import Slot

log = logging.getLogger(__name__)

_RETRY_SECONDS = 10


class Child:
    def __init__(
        self, name: str, database: Database, publisher: Publisher, slots: Sequence[Slot], scratch: Path
    ) -> None:
        self._name = name
        self._database = database
        self._publisher = publisher
        self._slots = slots
        self._scratch = scratch

    @property
    def _slot(self) -> Slot:
        return self._slots[int(current_process().index)]

    def start(self, **_: object) -> None:
        slot = self._slot
        while slot.step:  # The child before this one died at work, and the upkeep has yet to free its step.
            time.sleep(0.1)
        slot.pid, slot.ready = os.getpid(), False
        self._take_over_scratch()
        # onnxruntime and QuickUMLS hang or go wrong in a process forked after they were used.
        from eligo.jobs.annotation_steps import warm_up

        # A child that took steps without its models would fail them faster than the healthy ones could take them.
        while not slot.ready:
            try:
                warm_up(self._database.settings)
                slot.ready = True
            except Exception as error:
                log.error("The bundled lexicon and model cannot be loaded. Trying again soon. %s", error)
                time.sleep(_RETRY_SECONDS)

    def run(self, step_id: int) -> None:
        slot = self._slot
        try:
            if claim := claim_step(self._database, step_id, self._name):
                slot.attempt, slot.step = claim.attempt, claim.step
                self._publisher.publish(run_step(self._database, claim))
        except SQLAlchemyError as error:
            log.warning("Step %d will be sent again; the database failed: %s", step_id, getattr(error, "orig", error))
        finally:
            slot.step = 0

    def _take_over_scratch(self) -> None:
        """A killed child leaves its temporary files, copies of uploads among them, for the next to remove."""
        folder = self._scratch / str(current_process().index)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.tempdir = str(folder)
