"""CPU time and peak memory of `eligo screen` for made-up patients and annotated trials, and for half of each.

python benchmarks/screening.py TRIALS.jsonl [--patients 10000] [--trials 100] [--formats table csv json]
"""

import argparse
import csv
import os
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from eligo.api import Document, read
from eligo.formats import jsonl
from eligo.lexicon.things import thing_of

ON = date(2025, 1, 1)
# Name, unit, mean, standard deviation, decimals and normal range. Everyone has each of these.
TESTS = (
    ("Hemoglobin", "g/L", 130, 18, 0, 120, 160),
    ("Platelets", "10^9/L", 240, 70, 0, 150, 400),
    ("Neutrophils", "10^9/L", 4.2, 1.4, 1, 1.8, 7.5),
    ("Creatinine", "umol/L", 85, 22, 0, 50, 110),
    ("eGFR", "mL/min/1.73m2", 78, 20, 0, "", ""),
    ("ALT", "U/L", 35, 15, 0, 7, 40),
    ("AST", "U/L", 32, 12, 0, 8, 40),
    ("Bilirubin", "mg/dL", 0.8, 0.25, 1, 0.2, 1.2),
    ("HbA1c", "%", 6.8, 1.1, 1, "", ""),
    ("BMI", "kg/m2", 28, 5, 1, "", ""),
    ("Systolic blood pressure", "mmHg", 132, 17, 0, "", ""),
    ("ECOG", "", 1, 0.8, 0, "", ""),
)
THINGS_EACH, THINGS_IN_ALL = 8, 300


def rows(count: int, trials: Sequence[Document]) -> Iterator[tuple[object, ...]]:
    """Patients have the conditions, drugs and procedures that the trials name most, so that many facts bear."""
    entities = (e for trial in trials for e in trial.entities if e.type in ("Condition", "Drug", "Procedure"))
    named = Counter(found.thing.name for entity in entities if (found := thing_of(entity)))
    names, chance = [name for name, _ in named.most_common(THINGS_IN_ALL)], random.Random(0)
    for patient in range(count):
        yield patient, "birth date", ON - timedelta(chance.randrange(18 * 365, 90 * 365))
        yield patient, "sex", chance.choice(("female", "male"))
        drawn = ON - timedelta(chance.randrange(200))
        for name, unit, mean, spread, decimals, low, high in TESTS:
            yield patient, name, f"{abs(chance.gauss(mean, spread)):.{decimals}f}", unit, drawn, low, high
        for name in chance.sample(names, THINGS_EACH):
            yield patient, name, "yes", "", ON - timedelta(chance.randrange(2000))


def measure(trials: Path, patients: Path, format_name: str) -> tuple[float, float]:
    """CPU seconds and peak megabytes of the whole command."""
    command = [sys.executable, "-m", "eligo.cli", "screen", trials, "--patients", patients, "--on", str(ON)]
    with subprocess.Popen([*command, "--format", format_name], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("eligo screen failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("annotated", type=Path, help="the output of `eligo annotate --format jsonl`")
    parser.add_argument("--patients", type=int, default=10_000)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--formats", nargs="+", default=["table", "csv", "json"])
    given = parser.parse_args()
    trials = list(islice((trial for trial in read(given.annotated) if trial.status == "ok"), given.trials))
    runs = [(given.patients, trials, name) for name in given.formats]
    runs += [(given.patients // 2, trials, given.formats[0]), (given.patients, trials[::2], given.formats[0])]
    print("patients trials criteria format  CPU s  of the first  peak MB")
    with TemporaryDirectory() as scratch:
        trial_file, table, first = Path(scratch, "trials.jsonl"), Path(scratch, "patients.csv"), 0.0
        for patients, some, format_name in runs:
            trial_file.write_bytes(b"".join(jsonl.write(some)))
            with table.open("w", newline="") as file:
                header = ("patient", "name", "value", "unit", "date", "low", "high")
                csv.writer(file).writerows([header, *rows(patients, trials)])
            seconds, megabytes = measure(trial_file, table, format_name)
            first, criteria = first or seconds, sum(len(trial.criteria) for trial in some)
            print(
                f"{patients:8,} {len(some):6} {criteria:8,} {format_name:6} {seconds:6.1f} {seconds / first:13.2f}"
                f" {megabytes:8.0f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
