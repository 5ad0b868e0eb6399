"""What an annotate step leaves behind, without the work of making it. Only the writing is done anew for each step."""

from functools import cache
from pathlib import Path

from eligo.formats import jsonl
from eligo.jobs.contract import Outcome
from eligo.store import claims
from eligo.store.indexing import index_rows


def annotated(path, job_id, n):
    content, documents, rows = _prepared(path)

    def moved_rows(job, _, output, **__):
        def moved(row):
            first = n * len(documents)
            own = {"trial": first + row["trial"]} if "trial" in row else {"position": first + row["position"]}
            return row | own | {"job": job} | ({"output": output} if "output" in row else {})

        return {table: list(map(moved, some)) for table, some in rows.items()}

    claims.index_rows = moved_rows
    # Outputs that are alike would be stored only once.
    return Outcome(
        output=content + f"{job_id} {n}".encode(), summary={"criteria": sum(len(each.criteria) for each in documents)}
    )


@cache
def _prepared(path):
    content = Path(path).read_bytes()
    documents = [jsonl.decode(line) for line in content.splitlines()]
    return content, documents, index_rows("", dict(enumerate(documents)), "")
