"""What counting across trials costs, in CPU seconds, beside decoding the same documents.

python -m benchmarks.across annotated.jsonl --copies 1 10

The trials are repeated, so every size has the same words. The two pages do what their columns do on a first view.
"""

import argparse
import time
import zlib
from dataclasses import replace
from pathlib import Path

import msgspec

from eligo.comparing.concepts import Stances
from eligo.comparing.drafts import compare
from eligo.comparing.profiles import Profile
from eligo.comparing.thresholds import LimitsByMeasure
from eligo.formats import jsonl
from eligo.store.profiles import profile_row


def seconds(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def measure(documents, rows, copies):
    decoder = msgspec.json.Decoder(Profile)

    def stored(column):
        for position, row in enumerate(rows * copies):
            yield replace(decoder.decode(zlib.decompress(row[column])), id=str(position), position=position)

    thresholds, limits = seconds(lambda: LimitsByMeasure(stored("measured")))
    yield thresholds + seconds(limits.thresholds)[0]
    yield seconds(lambda: limits.thresholds("HbA1c"))[0]
    yield seconds(lambda: Stances(stored("content")).prevalence())[0]
    yield seconds(lambda: compare(documents[0], stored("content")))[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("annotated", type=Path)
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 10])
    arguments = parser.parse_args()
    decoding, documents = seconds(lambda: list(map(jsonl.decode, arguments.annotated.read_bytes().splitlines())))
    documents = [document for document in documents if document.status == "ok"]
    storing, rows = seconds(lambda: [profile_row("", at, document) for at, document in enumerate(documents)])
    criteria = sum(len(document.criteria) for document in documents)
    size = sum(len(row["measured"]) + len(row["content"]) for row in rows) / len(rows)
    print(f"Profiles: {1000 * storing / criteria:.2f} ms a criterion to make, {size / 1000:.1f} kB a trial")
    print(f"A first count, which loads the ontologies: {sum(measure(documents, rows, 1)):.1f} s")
    print("| Trials | Criteria | Decoding the documents | Thresholds | Another measure | Concepts | Compare |")
    for copies in arguments.copies:
        cells = (f"{each:.2f}" for each in (decoding * copies, *measure(documents, rows, copies)))
        print(f"| {len(documents) * copies:,} | {criteria * copies:,} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
