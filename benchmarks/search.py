"""How long the Criteria page's queries take on a large job, beside counting and matching row by row.

    python -m benchmarks.search TRIALS [--criteria 178000] [--postgresql]

Annotates a sample of the trials, and indexes it again and again as one job. Times are the median of three runs, in CPU
seconds of this process and of PostgreSQL's, so that other work on the machine does not count.
"""

import argparse
import math
import os
import statistics
import tempfile
import time
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path

from sqlalchemy import select, text

from benchmarks.registry_sample import sample_trials
from eligo import api
from eligo.core.settings import Settings
from eligo.jobs.request import parse_request
from eligo.store import search
from eligo.store.access import OPERATOR
from eligo.store.database import open_database
from eligo.store.indexing import SEPARATOR, index_rows, write_rows
from eligo.store.paging import Paging
from eligo.store.submission import submit
from eligo.store.tables import criteria, criterion_words, profiles, trials
from tests.running import Postgres

QUERIES = ("", "AST", '"heart failure"', "of")


def cpu_seconds(database, work):
    def clock():
        if database.engine.dialect.name == "sqlite":
            return time.process_time()
        with database.read() as sql:
            stat = Path(f"/proc/{sql.scalar(text('SELECT pg_backend_pid()'))}/stat").read_text().split()
        return time.process_time() + (int(stat[13]) + int(stat[14])) / os.sysconf("SC_CLK_TCK")

    began = clock()
    work()
    return clock() - began


def fill(database, documents, wanted):
    """The job's id, and the CPU seconds of writing each table."""
    job, _ = submit(database, OPERATOR, parse_request("annotate", {"nct_ids": ["NCT00000000"]}), local=True)
    rows, spent = index_rows(job, dict(enumerate(documents)), ""), Counter()

    def write(table, new):
        with database.write() as sql:
            write_rows(sql, {table: new})

    for turn in range(math.ceil(wanted / len(rows[criteria]))):
        for table in rows.keys() - {profiles}:
            place = "position" if table is trials else "trial"
            new = [row | {place: row[place] + turn * len(documents)} for row in rows[table]]
            spent[table] += cpu_seconds(database, partial(write, table, new))
    return job, spent


def row_by_row(database, query):
    """Substrings by LIKE, and a row for each match."""
    within = [criteria.c.text.icontains(word) for word in query.text.replace('"', "").split()]
    columns = criteria.c["section", "accepted", "category", "entity_type", "concept"]
    with database.read() as sql:
        found = sql.execute(select(columns).where(criteria.c.job == query.job, *within)).all()
    for column in zip(*found, strict=True):
        counts = Counter()
        for cell, times in Counter(column).items():
            counts.update(dict.fromkeys(str(cell).split(SEPARATOR), times))


def measure(database, documents, wanted):
    job, spent = fill(database, documents, wanted)
    print(f"\n{database.engine.dialect.name}: writing the criteria took {spent[criteria]:.1f} s, ", end="")
    print(f"and their words {spent[criterion_words]:.1f} s.\n")
    print("| Query | Matches | Facets (s) | Row by row (s) | Ratio | First 40 hits (s) |\n|---|---|---|---|---|---|")
    for asked in QUERIES:
        query = search.Query(job=job, text=asked)
        ways = (search.count_facets, row_by_row, partial(search.find_criteria, paging=Paging(40)))
        now, plain, page = (
            statistics.median(cpu_seconds(database, partial(way, database, query)) for _ in range(3)) for way in ways
        )
        total = search.count_facets(database, query)["section"].total()
        print(
            f"| {asked or 'none'} | {total:,} | {now:.2f} | {plain:.2f} | {now / plain:.2f} | {page:.2f} |", flush=True
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", type=Path, help="trials, or Eligo's output, which is then used as it is")
    parser.add_argument("--sample", type=int, default=60, help="how many trials to annotate")
    parser.add_argument("--criteria", type=int, default=178_000)
    parser.add_argument("--postgresql", action="store_true", help="start a server of its own, in place of SQLite")
    arguments = parser.parse_args()
    if next(iter(api.read(arguments.trials))).criteria:
        documents = list(api.read(arguments.trials))
    else:
        documents = [api.annotate(trial) for trial in sample_trials(arguments.trials, arguments.sample)]
    postgres = Postgres() if arguments.postgresql else None
    try:
        with tempfile.TemporaryDirectory() as folder:
            settings = Settings(data_dir=folder, database_url=postgres.new_database() if postgres else "")
            with closing(open_database(settings)) as database:
                measure(database, documents, arguments.criteria)
    finally:
        if postgres:
            postgres.remove()


if __name__ == "__main__":
    main()
