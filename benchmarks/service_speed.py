"""`eligo up` over HTTP: one worker against two, a small job against a large one, and the wait for one trial.

    python -m benchmarks.service_speed TRIALS

Each run starts a new service, so that its peak memory is its own. The clock runs from upload to the end of download.
"""

import argparse
import os
import statistics
import tempfile
import time
from itertools import islice
from pathlib import Path

import httpx

from benchmarks.registry_sample import sample_trials, write_trials
from eligo.documents.splitting import split
from tests.running import Deployment, eventually

PAGES = {
    "all criteria": "criteria",
    "next page": "criteria?page=2",
    "search": "criteria?text=renal&category=lab",
    "prevalence": "prevalence",
    "trial": "trials/1000",
}


def peak_megabytes(processes):
    """The highest resident memory that any of the processes has had (Linux)."""
    statuses = (Path(f"/proc/{process.pid}/status").read_text() for process in processes)
    return max(int(status.partition("VmHWM:")[2].split()[0]) for status in statuses) // 1024


def page_waits(job_url):
    """Milliseconds for each page, the first time that it is asked for."""
    with httpx.Client(base_url=job_url, timeout=60) as browser:
        waits = {name: browser.get(path).raise_for_status().elapsed.total_seconds() for name, path in PAGES.items()}
    return ", ".join(f"{name} {1000 * seconds:.0f}" for name, seconds in waits.items())


def bulk_run(trials, workers, result):
    with tempfile.TemporaryDirectory() as folder, Deployment(Path(folder)) as deployment:
        up, client = deployment.up("--workers", workers), deployment.client
        upload = write_trials(trials, Path(folder, "trials.jsonl"))
        began = time.monotonic()
        job = client.wait(client.submit("annotate", dataset=client.upload(upload)))
        with result.open("wb") as file:
            size = sum(map(file.write, client.download(job["id"], format="jsonl")))
        seconds = time.monotonic() - began
        gateway, worker = ([p for p in up.children() if role in p.cmdline()] for role in ("gateway", "worker"))
        memory = peak_megabytes(gateway), peak_megabytes(worker)
        pages = page_waits(f"{deployment.url}/jobs/{job['id']}")
        up.stop()
        stored = sum(path.stat().st_size for path in Path(folder, "data").glob("eligo.db"))
    criteria = job["summary"]["criteria"]
    figures = f"{seconds:.0f} | {criteria / seconds:.0f} | {memory[0]} | {memory[1]} | {size >> 20} | {stored >> 20}"
    print(f"| {len(trials):,} | {criteria:,} | {workers} | {figures} | {pages} |", flush=True)


def waits(client, trials):
    """Milliseconds from sending each trial to having its result."""
    for trial in trials:
        began = time.monotonic()
        list(client.results(client.submit("annotate", documents=[trial])))
        yield (time.monotonic() - began) * 1000


def latency_run(trials, corpus):
    of_twenty = (trial for trial in trials if 19 <= len(split(trial["text"])) <= 21)
    with tempfile.TemporaryDirectory() as folder, Deployment(Path(folder)) as deployment:
        deployment.up()
        client = deployment.client

        def report(situation):
            taken = list(waits(client, list(islice(of_twenty, 30))))
            print(f"{situation}: median {statistics.median(taken):.0f} ms, longest {max(taken):.0f} ms", flush=True)

        list(waits(client, trials[:6]))
        report("A trial of about 20 criteria, idle service")
        busy = [client.submit("annotate", dataset=client.upload(write_trials(trials, Path(folder, "trials.jsonl"))))]
        if corpus:
            busy.append(client.submit("train", task="entities", dataset=client.upload(corpus)))
        eventually(lambda: all(client.job(job)["progress"]["done"] for job in busy), seconds=600)
        report(f"Behind a large job{' and a training run' if corpus else ''}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", type=Path)
    parser.add_argument("--corpus", type=Path, help="a brat corpus to train on while small jobs are timed")
    parser.add_argument("--result", type=Path, default=Path(os.devnull), help="where to keep the largest job's result")
    parser.add_argument("--only", choices=["bulk", "latency"])
    arguments = parser.parse_args()
    trials = sample_trials(arguments.trials, 12_000)
    if arguments.only != "latency":
        print("| Trials | Criteria | Workers | Seconds | Criteria a second | Gateway, MB | Worker, MB ", end="")
        print("| Result, MB | Stored, MB | Pages, ms |\n" + "|---" * 10 + "|")
        for count, workers in ((1_200, 1), (1_200, 2), (12_000, 2)):
            bulk_run(trials[:count], workers, arguments.result)
    if arguments.only != "bulk":
        latency_run(trials, arguments.corpus)


if __name__ == "__main__":
    main()
