"""What an annotate step reads and leaves behind, without the work between. Only the writing is done anew each time."""

from functools import cache
from pathlib import Path

from eligo.documents.document import Document
from eligo.formats import jsonl
from eligo.jobs.contract import Outcome
from eligo.store import claims
from eligo.store.indexing import index_rows


def plain_chunk(path):
    """What the step would have been given."""
    return b"".join(jsonl.encode(Document(id=each.id, text=each.text)) for each in _prepared(path)[1])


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
