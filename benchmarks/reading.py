"""Memory and time to read a JSON array and a zip of studies, beside the standard library's own readers.

python -m benchmarks.reading TRIALS [--sizes 5000 50000] [--listed 600000]
"""

import argparse
import json
import multiprocessing
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path

from eligo.formats.reading import read_path


def studies(texts: list[str], count: int) -> Iterator[str]:
    for number, text in enumerate(islice(cycle(texts), count)):
        modules = {
            "identificationModule": {"nctId": f"NCT{number:08}"},
            "eligibilityModule": {"eligibilityCriteria": text},
        }
        yield json.dumps({"protocolSection": modules})


def with_eligo(path: Path) -> int:
    return sum(document.status == "ok" for document in read_path(path))


def with_standard_library(path: Path) -> int:
    if path.suffix == ".json":
        return len(json.loads(path.read_bytes()))
    with zipfile.ZipFile(path) as archive:
        return sum(bool(json.loads(archive.read(member))) for member in archive.infolist())


def first_with_eligo(path: Path) -> int:
    """A zip's list of files is all in memory by the time its first trial comes."""
    return int(next(read_path(path)).status == "ok")


def peak_megabytes() -> float:
    """From Linux's /proc, since `ru_maxrss` starts at the parent's size."""
    (line,) = (line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM"))
    return int(line.split()[1]) / 1024


def measured(reader: Callable[[Path], int], path: Path) -> tuple[int, float, float]:
    start = time.process_time()
    count = reader(path)
    return count, time.process_time() - start, peak_megabytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", type=Path, help="any file that Eligo reads; its texts are repeated as needed")
    parser.add_argument("--sizes", type=int, nargs="+", default=[5_000, 50_000])
    parser.add_argument("--listed", type=int, default=600_000, help="files in a zip of which one is read")
    arguments = parser.parse_args()
    texts = [document.text for document in read_path(arguments.trials)]
    fresh = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, fresh, max_tasks_per_child=1) as pool:
        array, archive = Path(folder, "studies.json"), Path(folder, "studies.zip")
        for size in arguments.sizes:
            array.write_text(f"[{','.join(studies(texts, size))}]")
            with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as members:
                for number, study in enumerate(studies(texts, size)):
                    members.writestr(f"{number}.json", study)
            for path in (array, archive):
                for reader in (with_eligo, with_standard_library):
                    count, seconds, megabytes = pool.submit(measured, reader, path).result()
                    print(f"{path.name:13} {reader.__name__:22} {count:8,} trials {seconds:6.2f} s {megabytes:5.0f} MB")
        with zipfile.ZipFile(archive, "w") as members:
            for number in range(arguments.listed):
                members.writestr(f"NCT{number:08}.txt", "Adults")
        _, seconds, megabytes = pool.submit(measured, first_with_eligo, archive).result()
        print(f"The first of {arguments.listed:,} files in a zip: {seconds:.2f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
