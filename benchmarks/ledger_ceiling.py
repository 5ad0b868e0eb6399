"""How much of many workers' time the ledger takes, with steps that store and index a real chunk's results.

    python -m benchmarks.ledger_ceiling TRIALS

Starts its own PostgreSQL and Redis. One chunk of the trials is annotated and made into rows first. Each step sleeps for
as long as that took, so that a few cores can stand for many, and then writes it all. Steps without the sleep show the
ceiling.
"""

import argparse
import tempfile
import time
from datetime import datetime
from pathlib import Path

from benchmarks.registry_sample import sample_trials
from eligo.annotation.annotator import annotator_for
from eligo.annotation.components import ComponentFiles
from eligo.core.settings import Settings
from eligo.documents.document import Document
from eligo.formats import jsonl
from eligo.jobs.annotation_steps import CHUNK_CHARACTERS, warm_up
from eligo.store.indexing import index_rows
from tests.running import Deployment, Postgres, Redis
from tests.service import rigged

MOST_IN_A_WORKER = 8
ROUNDS = 10


def annotate_chunk(trials, target):
    """Gives the CPU seconds that it took."""
    settings, chunk = Settings.from_environment(), []
    while sum(len(document.text) for document in chunk) < CHUNK_CHARACTERS:
        chunk.append(Document(**trials.pop()))
    warm_up(settings)
    annotator, began = annotator_for(ComponentFiles(), settings), time.process_time()
    documents = [annotator.annotate(document) for document in chunk]
    target.write_bytes(b"".join(map(jsonl.encode, documents)))
    index_rows("", dict(enumerate(documents)), "")
    return time.process_time() - began


def measure(postgres, folder, processes, chunk, seconds):
    redis, url = Redis(folder), postgres.new_database()
    with Deployment(folder, rigged.COMMAND, database_url=url, broker_url=redis.url) as deployment:
        deployment.processes.append(redis)
        deployment.gateway()
        client, workers = deployment.client, max(1, processes // MOST_IN_A_WORKER)
        environment = deployment.environment() | {"RIGGED_WITHOUT_MODELS": "1"}
        for _ in range(workers):
            deployment.start("worker", "--concurrency", processes // workers, environment=environment)
        deployment.await_workers(workers)

        def steps_a_second(steps, sleep):
            job = client.wait(client.submit("sleep", steps=steps, seconds=sleep, documents_file=str(chunk)))
            counted = f"SELECT count(*) FROM criteria WHERE job = '{job['id']}'"
            assert postgres.execute(counted, url.rpartition("/")[2]) == [(job["summary"]["criteria"],)]
            taken = datetime.fromisoformat(job["finished_at"]) - datetime.fromisoformat(job["started_at"])
            return steps / taken.total_seconds()

        steps_a_second(2 * processes, seconds)
        usual, ceiling = steps_a_second(ROUNDS * processes, seconds), steps_a_second(3 * processes + 20, 0)
    print(f"| {processes} | {usual:.1f} | {usual * seconds / processes:.0%} | {ceiling:.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", type=Path)
    parser.add_argument("--processes", type=int, nargs="+", default=[4, 32])
    parser.add_argument("--seconds", type=float, help="how long a step sleeps, if not as long as annotating took")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        chunk = Path(scratch, "chunk.jsonl")
        taken = annotate_chunk(sample_trials(arguments.trials, 1_000), chunk)
        seconds = arguments.seconds or taken
        criteria = sum(len(jsonl.decode(line).criteria) for line in chunk.read_bytes().splitlines())
        print(f"A step sleeps {seconds:.1f} s, and stores {criteria} criteria in {chunk.stat().st_size >> 10} kB.\n")
        print("| Processes | Steps a second | Share of the ideal | Steps a second without sleep |\n|--:|--:|--:|--:|")
        postgres = Postgres()
        try:
            for processes in arguments.processes:
                with tempfile.TemporaryDirectory() as folder:
                    measure(postgres, Path(folder), processes, chunk, seconds)
        finally:
            postgres.remove()


if __name__ == "__main__":
    main()
