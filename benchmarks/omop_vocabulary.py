"""Import time, memory, look-ups and suggestions on a generated Athena download, at a tenth of the size and in full.

python benchmarks/omop_vocabulary.py SCRATCH_FOLDER [--rows 2000000]
"""

import argparse
import csv
import random
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from eligo.lexicon.omop.athena import COLUMNS
from eligo.lexicon.omop.importing import import_athena
from eligo.lexicon.omop.linking import load_linker

DOMAINS = ("Condition", "Drug", "Procedure", "Measurement", "Observation", "Device")
SYLLABLES = [consonant + vowel for consonant in "bcdfghlmnprstvz" for vowel in "aeiou"]
LOOKUPS = 20_000
SUGGESTIONS = 1_000


def generate(folder: Path, rows: int) -> list[tuple[str, str]]:
    """Half of the concepts are standard and have a synonym; the rest map to those. Returns terms to look up."""
    chance = random.Random(0)
    words = ["".join(chance.choices(SYLLABLES, k=chance.randint(2, 5))) for _ in range(100_000)]
    # As in real names, a few words are in very many.
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    sample = []
    with (
        (folder / "CONCEPT.csv").open("w") as concepts,
        (folder / "CONCEPT_SYNONYM.csv").open("w") as synonyms,
        (folder / "CONCEPT_RELATIONSHIP.csv").open("w") as relationships,
    ):
        for file in (concepts, synonyms, relationships):
            print(*COLUMNS[Path(file.name).stem], sep="\t", file=file)
        for number in range(2, rows + 2):
            standard = number - number % 2
            name = " ".join(chance.choices(words, cum_weights=weights, k=chance.randint(2, 7)))
            domain = DOMAINS[number // 2 % len(DOMAINS)]
            concepts.write(f"{number}\t{name}\t{domain}\tMade up\tClass\t{'S' * (number == standard)}\t{number}\t\n")
            relationships.write(f"{number}\t{standard}\tMaps to\t\n{standard}\t{number}\tMapped from\t\n")
            if number == standard:
                synonyms.write(f"{number}\t{' '.join(chance.choices(words, k=3))}\n")
            if chance.random() < LOOKUPS / rows:
                sample.append((name, domain))
    chance.shuffle(sample)
    return sample


def measure_import(folder: Path) -> dict[str, float]:
    start = time.process_time()
    for path in folder.glob("*.csv"):
        with path.open(newline="") as file:
            sum(1 for _ in csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    parsed = time.process_time()
    import_athena([("download", folder)], folder / "vocabulary")
    imported = time.process_time()
    return {
        "import, CPU s": imported - parsed,
        "import / parsing alone": (imported - parsed) / (parsed - start),
        "import, peak MB": peak_megabytes(),
        "download, MB": sum(path.stat().st_size for path in folder.glob("*.csv")) / 2**20,
        "stored, MB": (folder / "vocabulary").stat().st_size / 2**20,
    }


def measure_use(folder: Path, sample: list[tuple[str, str]]) -> dict[str, float]:
    linker = load_linker(folder / "vocabulary")
    start = time.process_time()
    found = [linker.lookup(name, domain) for name, domain in sample]
    looked_up = time.process_time()
    # Each name with its last letter wrong.
    asked = list(zip(sample, found, strict=True))[:SUGGESTIONS]
    right = sum(
        any(concept.id in {each.id for each in meant} for concept in linker.search(f"{name[:-1]}x", domain, 5))
        for (name, domain), meant in asked
    )
    return {
        "distinct look-ups / s": len(sample) / (looked_up - start),
        "found, %": 100 * sum(map(bool, found)) / len(sample),
        "a suggestion, ms": 1000 * (time.process_time() - looked_up) / len(asked),
        "meant among five, %": 100 * right / len(asked),
        "in use, peak MB": peak_megabytes(),
    }


def peak_megabytes() -> float:
    """Linux hands `ru_maxrss` down from the parent, so a process's own peak is read from its status."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--rows", type=int, default=2_000_000)
    arguments = parser.parse_args()
    sizes, results = (arguments.rows // 10, arguments.rows), []
    for rows in sizes:
        # A fresh process for each step, so that its peak memory is its own.
        fresh = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
        with TemporaryDirectory(dir=arguments.scratch) as name, fresh as pool:
            sample = generate(Path(name), rows)
            imported = pool.submit(measure_import, Path(name)).result()
            results.append(imported | pool.submit(measure_use, Path(name), sample).result())
    print(f"{'concepts':24}{sizes[0]:>12,}{sizes[1]:>12,}{'ratio':>8}")
    for figure, small in results[0].items():
        print(f"{figure:24}{small:12,.1f}{results[1][figure]:12,.1f}{results[1][figure] / small:8.2f}")


if __name__ == "__main__":
    main()
