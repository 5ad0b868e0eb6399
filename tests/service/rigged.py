"""`eligo` with two additions: the `sleep` job kind, and documents that crash or hang the process that annotates them.

With RIGGED_WITHOUT_MODELS set, workers start without loading the lexicon and the tagger. With RIGGED_SLOW set,
chunks are small, and each document takes half a second more while the file of that name exists. So a job of little work
has many steps, and lasts as long as a test needs it to.
"""

import os
import signal
import sys
import time
import types
from pathlib import Path

import eligo.jobs
from eligo.jobs import registry

COMMAND = [sys.executable, str(Path(__file__).absolute())]
KINDS_FOLDER = str(Path(__file__).parent / "kinds")
POISON = "This document crashes its process."
ENDLESS = "This document never ends."
SLOW = os.environ.get("RIGGED_SLOW")


def poison_the_annotator():
    from eligo.annotation.annotator import Annotator
    from eligo.jobs import annotation_steps

    annotate = Annotator.annotate

    def annotate_or_crash(self, document, *arguments):
        if document.text == POISON:
            os.kill(os.getpid(), signal.SIGKILL)
        while document.text == ENDLESS:
            pass
        if SLOW and Path(SLOW).exists():
            time.sleep(0.5)
        return annotate(self, document, *arguments)

    Annotator.annotate = annotate_or_crash
    if SLOW:
        annotation_steps.CHUNK_CHARACTERS = 800


if __name__ == "__main__":
    eligo.jobs.__path__.append(KINDS_FOLDER)
    registry.KINDS += ("sleep",)
    if os.environ.get("RIGGED_WITHOUT_MODELS"):
        sys.modules["eligo.jobs.annotation_steps"] = types.SimpleNamespace(warm_up=lambda settings: None)
    elif "worker" in sys.argv:
        poison_the_annotator()
    from eligo.cli.main import main

    main()
