import json
import os
import signal
import time

from eligo.core.errors import InputError
from eligo.jobs.contract import Outcome, Step
from eligo.jobs.sleep.storing import annotated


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
        return annotated(options.documents_file, context.id, payload["n"])
    line = {"n": payload["n"], "resumed_at": first, "pid": os.getpid()}
    return Outcome(output=json.dumps(line).encode() + b"\n", summary={"slept": 1})
