"""How much of many workers' time the ledger takes, with steps that store and index a real chunk's results.

    python -m benchmarks.ledger_ceiling TRIALS

Starts its own PostgreSQL and Redis. One chunk of the trials is annotated and made into rows first. Each step fetches
the chunk, sleeps in place of that work, so that a few cores can stand for many, and then writes it all. The share of
the ideal is the part of the processes' time that they spend in that sleep. It is given in three ways:

- Steady: in the middle of a job whose sleeps differ as the lengths of real chunks do, around the same mean. It counts
  from the third round of claims to the last claim, since a large job has hundreds of rounds to one start and one tail.
- Whole job: the same job of a few rounds, from its first claim to its end.
- In lockstep: a whole job whose sleeps are all equal. All processes then wake at once, round after round, and queue for
  the few cores, which real steps do not.

Steps without the sleep show the ceiling.
"""

import argparse
import random
import statistics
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


def length_factors(trials, count):
    """The lengths of chunks cut from the trials in a random order, as multiples of their mean."""
    chance, lengths = random.Random(0), [0] * count
    for n in range(count):
        while lengths[n] < CHUNK_CHARACTERS:
            lengths[n] += len(chance.choice(trials)["text"])
    mean = statistics.mean(lengths)
    return [length / mean for length in lengths]


def steady_share(claims, sleeps, processes):
    """`claims` are the times at which the steps began."""
    began, ended = sorted(claims)[2 * processes], max(claims)
    within = (min(at + sleep, ended) - max(at, began) for at, sleep in zip(claims, sleeps, strict=True))
    return sum(max(0, seconds) for seconds in within) / (processes * (ended - began))


def measure(postgres, folder, processes, chunk, seconds, factors):
    redis, url = Redis(folder), postgres.new_database()
    with Deployment(folder, rigged.COMMAND, database_url=url, broker_url=redis.url) as deployment:
        deployment.processes.append(redis)
        deployment.gateway()
        client, workers = deployment.client, max(1, processes // MOST_IN_A_WORKER)
        environment = deployment.environment() | {"RIGGED_WITHOUT_MODELS": "1"}
        for _ in range(workers):
            deployment.start("worker", "--concurrency", processes // workers, environment=environment)
        deployment.await_workers(workers)

        def run(steps, **sleep):
            """The job's steps a second, and when each was claimed."""
            job = client.wait(client.submit("sleep", steps=steps, documents_file=str(chunk), **sleep))
            own, database = f"job = '{job['id']}'", url.rpartition("/")[2]
            counted = postgres.execute(f"SELECT count(*) FROM criteria WHERE {own}", database)
            assert counted == [(job["summary"]["criteria"],)]
            claims = postgres.execute(
                f"SELECT claimed_at FROM steps WHERE {own} AND stage = 'sleep' ORDER BY id", database
            )
            taken = datetime.fromisoformat(job["finished_at"]) - datetime.fromisoformat(job["started_at"])
            return steps / taken.total_seconds(), [at for (at,) in claims]

        run(2 * processes, seconds=seconds)  # Each process connects, and prepares its rows.
        whole, claims = run(len(factors), seconds=seconds, factors=factors)
        lockstep, _ = run(len(factors), seconds=seconds)
        ceiling, _ = run(3 * processes + 20)
    steady, ideal = steady_share(claims, [seconds * factor for factor in factors], processes), processes / seconds
    shares = " | ".join(f"{share:.0%}" for share in (steady, whole / ideal, lockstep / ideal))
    print(f"| {processes} | {steady * ideal:.1f} | {shares} | {ceiling:.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", type=Path)
    parser.add_argument("--processes", type=int, nargs="+", default=[4, 32])
    parser.add_argument("--seconds", type=float, help="how long a step sleeps, if not as long as annotating took")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        chunk, trials = Path(scratch, "chunk.jsonl"), sample_trials(arguments.trials, 1_000)
        taken = annotate_chunk(list(trials), chunk)
        seconds = arguments.seconds or taken
        criteria = sum(len(jsonl.decode(line).criteria) for line in chunk.read_bytes().splitlines())
        print(f"A step sleeps {seconds:.1f} s, and stores {criteria} criteria in {chunk.stat().st_size >> 10} kB.\n")
        print("| Processes | Steps a second | Steady share | Whole job | In lockstep | Steps a second without sleep |")
        print("|--:" * 6 + "|")
        postgres = Postgres()
        try:
            for processes in arguments.processes:
                with tempfile.TemporaryDirectory() as folder:
                    factors = length_factors(trials, ROUNDS * processes)
                    measure(postgres, Path(folder), processes, chunk, seconds, factors)
        finally:
            postgres.remove()


if __name__ == "__main__":
    main()
