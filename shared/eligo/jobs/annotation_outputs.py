"""The documents that a job's `annotate` steps have left, with people's corrections or without."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from eligo.documents.document import Document
from eligo.formats import jsonl
from eligo.jobs.contract import JobResult, StoredCorrections

if TYPE_CHECKING:
    from eligo.review.reviewing import Review

STAGE = "annotate"
_LONGEST_REMARK = 600


def annotated_documents(result: JobResult) -> Iterator[Document]:
    """In the order of the input."""
    for chunk in result.outputs(STAGE):
        yield from map(jsonl.decode, chunk.splitlines())


def corrected_documents(
    result: JobResult, stored: Mapping[int, StoredCorrections], *, only: bool
) -> Iterator[Document]:
    return (review.document for _, review in reviews_of(result, stored, only=only))


def reviews_of(
    result: JobResult, stored: Mapping[int, StoredCorrections], *, only: bool
) -> Iterator[tuple[int, "Review"]]:
    """Each with its position, which is its key in `stored`. With `only`, those that have none are left out."""
    for position, document in enumerate(annotated_documents(result)):
        if position in stored or not only:
            yield position, review_of(document, stored.get(position))


def review_of(original: Document, stored: StoredCorrections | None) -> "Review":
    from eligo.review.reviewing import Review
    from eligo.review.stored import stored_review

    return stored_review(original, stored.changes, author=stored.author, at=stored.at) if stored else Review(original)


def why_unread(document: Document) -> str:
    return about(document, document.error or next(iter(document.warnings), "It holds no criteria."))


def about(document: Document, remark: str) -> str:
    """The remark, after the document's id unless it has that already."""
    return (remark if document.id in remark else f"{document.id}: {remark}")[:_LONGEST_REMARK]
