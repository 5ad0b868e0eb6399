"""`eligo` with two additions: the `sleep` job kind, and documents that crash or hang the process that annotates them.

With RIGGED_WITHOUT_MODELS set, workers start without loading the lexicon and the tagger. RIGGED_PAUSE adds that many
seconds to each document, so that a job lasts as long on a fast machine, and costs a slow one no more.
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


def poison_the_annotator():
    from eligo.annotation.annotator import Annotator

    annotate = Annotator.annotate

    def annotate_or_crash(self, document, *arguments):
        if document.text == POISON:
            os.kill(os.getpid(), signal.SIGKILL)
        while document.text == ENDLESS:
            pass
        time.sleep(float(os.environ.get("RIGGED_PAUSE", 0)))
        return annotate(self, document, *arguments)

    Annotator.annotate = annotate_or_crash


if __name__ == "__main__":
    eligo.jobs.__path__.append(KINDS_FOLDER)
    registry.KINDS += ("sleep",)
    if os.environ.get("RIGGED_WITHOUT_MODELS"):
        sys.modules["eligo.jobs.annotation_steps"] = types.SimpleNamespace(warm_up=lambda settings: None)
    elif "worker" in sys.argv:
        poison_the_annotator()
    from eligo.cli.main import main

    main()
