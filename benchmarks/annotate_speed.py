"""Eligo's speed beside an earlier release's and two bare encoders', all in one run of under six minutes.

    python -m benchmarks.annotate_speed TRIALS [--release COMMIT] [--only pipeline|start|workers]

The sides take turns, and but for the workers the clock is CPU time. The workers need two idle cores. The encoders need
the `train` extra and get their best case: batches sorted by length, and nothing to do but tokenize and encode.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from benchmarks.registry_sample import sample_trials, write_trials
from benchmarks.service_speed import peak_megabytes
from eligo.documents.splitting import split
from tests.running import ELIGO, Deployment

ROOT = Path(__file__).parents[1]
SOURCES = ("shared", "services", "workers")
RUNS = 3
BATCH = 16
# For each trial on its input, the CPU seconds from its text to its line of JSON, in a process set up as commands do.
ANNOTATING = """
import json, sys, time
from eligo.api import annotate
from eligo.cli import main
from eligo.formats import jsonl
getattr(main, "prepare_process", lambda: None)()
for line in sys.stdin:
    began = time.process_time()
    document = annotate(json.loads(line))
    jsonl.encode(document)
    assert document.status != "error", document.error
    print(time.process_time() - began, flush=True)
"""


def environment_of(tree, data):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return inherited | {
        "PYTHONPATH": os.pathsep.join(str(tree / name) for name in SOURCES),
        "ELIGO_DATA_DIR": str(data),
    }


def checked_out(commit, folder):
    folder.mkdir()
    archive = subprocess.run(["git", "archive", commit, *SOURCES], cwd=ROOT, capture_output=True, check=True)
    subprocess.run(["tar", "x"], input=archive.stdout, cwd=folder, check=True)
    return folder


def seconds_for(process, trial):
    print(json.dumps(trial), file=process.stdin, flush=True)
    return float(process.stdout.readline())


def pipeline(trials, sides):
    """Every rate counts criteria as today's splitter does."""
    from benchmarks import bare_encoders  # The other parts need no PyTorch.

    criteria = sorted((criterion.text for trial in trials for criterion in split(trial["text"])), key=len)
    batches = [criteria[start : start + BATCH] for start in range(0, len(criteria), BATCH)]
    # The encoders get an even sample of the batches, which is all that there is time for.
    encoders = {
        "BERT-base in PyTorch": (bare_encoders.bert_base(), batches[10::20]),
        "MiniLM-L6 in int8": (bare_encoders.minilm_int8(), batches[2::4]),
    }
    seconds, counts = Counter(), Counter(dict.fromkeys(sides, len(criteria)))
    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [sys.executable, "-c", ANNOTATING]
        running = {
            side: stack.enter_context(subprocess.Popen(command, env=env, **pipes)) for side, env in sides.items()
        }
        for process in running.values():
            seconds_for(process, {"id": "warm-up", "text": "Adults with uncontroled asthma"})
        for turn, trial in enumerate(trials):
            for side, process in running.items():
                seconds[side] += seconds_for(process, trial)
            for side, (encode, own) in encoders.items():
                for batch in own[turn * len(own) // len(trials) : (turn + 1) * len(own) // len(trials)]:
                    began = time.process_time()
                    encode(batch)
                    seconds[side] += time.process_time() - began
                    counts[side] += len(batch)
        peaks = {side: peak_megabytes([process]) for side, process in running.items()}
    rates = {side: counts[side] / seconds[side] for side in seconds}
    row(f"Criteria a CPU second, the whole pipeline on {len(criteria):,}", rates["now"], rates["release"], 0)
    for side in encoders:
        row(f"The same, beside {side} alone", rates["now"], rates[side], 0)
    row("Peak memory of the pipeline, MB", peaks["now"], peaks["release"], 0)


def cpu_seconds(arguments, environment):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([*ELIGO, *arguments], env=environment, capture_output=True, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def start(trials, sides, folder):
    usual = sorted(trials, key=lambda trial: len(trial["text"]))[len(trials) // 2]
    commands = {
        f"`eligo annotate` on a trial of {len(split(usual['text']))} criteria": [
            "annotate",
            write_trials([usual], folder / "one.jsonl"),
        ],
        "`eligo --help`": ["--help"],
    }
    for name, arguments in commands.items():
        runs = [{side: cpu_seconds(arguments, env) for side, env in sides.items()} for _ in range(1 + RUNS)]
        now, release = (statistics.median(run[side] for run in runs[1:]) for side in ("now", "release"))
        row(f"CPU seconds, {name}", now, release, 2)


def criteria_a_second(upload, count):
    """A new service each time, since a worker remembers what it has read."""
    with tempfile.TemporaryDirectory() as folder, Deployment(Path(folder)) as deployment:
        up, client = deployment.up("--workers", count), deployment.client
        deployment.await_workers(count + 1)
        began = time.monotonic()
        job = client.wait(client.submit("annotate", dataset=client.upload(upload)))
        list(client.download(job["id"], format="jsonl"))
        seconds = time.monotonic() - began
        up.stop()
    return job["summary"]["criteria"] / seconds


def workers(trials, folder):
    upload = write_trials(trials, folder / "trials.jsonl")
    runs = [(criteria_a_second(upload, 2), criteria_a_second(upload, 1)) for _ in range(RUNS)]
    runs.sort(key=lambda run: run[0] / run[1])
    each = ", ".join(f"{two / one:.2f}" for two, one in runs)
    row(f"Criteria a second, two workers beside one on {len(trials)} trials ({each})", *runs[len(runs) // 2], 0)


def row(name, ours, other, digits):
    print(f"| {name} | {ours:.{digits}f} | {other:.{digits}f} | {ours / other:.2f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("trials", type=Path)
    parser.add_argument("--count", type=int, default=120, help="at most this many trials")
    parser.add_argument("--release", default="3dc59e6", help="the commit to compare with")
    parser.add_argument("--only", choices=["pipeline", "start", "workers"])
    arguments = parser.parse_args()
    trials = sample_trials(arguments.trials, arguments.count)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        trees = {"now": ROOT, "release": checked_out(arguments.release, folder / "release")}
        sides = {side: environment_of(tree, folder / f"{side}-data") for side, tree in trees.items()}
        print("| | Eligo | The release, or as named | Ratio |\n|---|--:|--:|--:|", flush=True)
        if arguments.only in (None, "pipeline"):
            pipeline(trials, sides)
        if arguments.only in (None, "start"):
            start(trials, sides, folder)
        if arguments.only in (None, "workers"):
            workers(trials, folder)


if __name__ == "__main__":
    main()
