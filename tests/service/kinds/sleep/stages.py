import json
import os
import signal
import time

from eligo.core.errors import InputError
from eligo.formats import jsonl
from eligo.jobs.contract import Outcome, Step
from eligo.jobs.sleep.storing import annotated, plain_chunk


def start(context, options, payload):
    chunk = options.documents_file and context.save(plain_chunk(options.documents_file))
    planned = [Step("sleep", {"n": n, "chunk": chunk}, weight=1, queue=options.queue) for n in range(options.steps)]
    return Outcome(then=[planned])


def sleep(context, options, payload):
    if options.trouble == "raise":
        raise ZeroDivisionError("as asked")
    if options.trouble == "refuse":
        raise InputError("Refused, as asked.")
    if options.trouble == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    if options.documents_file:
        for line in context.load(payload["chunk"]).splitlines():
            jsonl.decode(line)
    checkpoint = context.checkpoint()
    first = int(checkpoint.read_text()) if checkpoint else 0
    for round_ in range(first, options.rounds):
        if round_ > first:
            context.save_checkpoint(str(round_).encode())
        time.sleep(options.seconds * (options.factors[payload["n"]] if options.factors else 1))
    if options.documents_file:
        return annotated(options.documents_file, context.id, payload["n"])
    line = {"n": payload["n"], "resumed_at": first, "pid": os.getpid()}
    return Outcome(output=json.dumps(line).encode() + b"\n", summary={"slept": 1})
