import json
import os
import signal
import time
from dataclasses import replace
from functools import cache
from pathlib import Path

from eligo.core.errors import InputError
from eligo.formats import jsonl
from eligo.jobs.contract import Outcome, Step


def start(context, options, payload):
    return Outcome(then=[[Step("sleep", {"n": n}, weight=1, queue=options.queue) for n in range(options.steps)]])


def sleep(context, options, payload):
    if options.trouble == "raise":
        raise ZeroDivisionError("as asked")
    if options.trouble == "refuse":
        raise InputError("Refused, as asked.")
    if options.trouble == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    checkpoint = context.checkpoint()
    first = int(checkpoint.read_text()) if checkpoint else 0
    for round_ in range(first, options.rounds):
        if round_ > first:
            context.save_checkpoint(str(round_).encode())
        time.sleep(options.seconds)
    if options.documents_file:
        return annotated(options.documents_file, payload["n"])
    line = {"n": payload["n"], "resumed_at": first, "pid": os.getpid()}
    return Outcome(output=json.dumps(line).encode() + b"\n", summary={"slept": 1})


def annotated(path, n):
    lines, (first, *others) = stored(path)
    documents = [replace(first, id=f"step-{n}"), *others]  # Outputs that are alike would be stored only once.
    return Outcome(
        output=b"".join([jsonl.encode(documents[0]), *lines[1:]]),
        searchable=dict(enumerate(documents, n * len(documents))),
        summary={"criteria": sum(len(document.criteria) for document in documents)},
    )


@cache
def stored(path):
    lines = Path(path).read_bytes().splitlines(keepends=True)
    return lines, [jsonl.decode(line) for line in lines]
