"""Taking in the edits that were made to a job's brat export."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import BinaryIO, cast

from werkzeug.datastructures import FileStorage

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.formats.reading import read_documents
from eligo.gateway.backend import database
from eligo.gateway.choosing import EditorChoices
from eligo.gateway.reviews import load_review, save_edits
from eligo.jobs.annotation_outputs import annotated_documents
from eligo.review.exported import edits_in, passed_over
from eligo.store.jobs import Job
from eligo.store.results import StoredResult


def import_edits(job: Job, file: FileStorage | None) -> dict[str, int]:
    """Counts the trials read, the criteria changed and the entities passed over. If one does not fit, none is saved."""
    if not file:
        raise InputError("Send the edited brat files as one zip, in the field `file`.")
    stream, limits = cast(BinaryIO, file.stream), database().settings.limits
    exports = read_documents(stream, file.filename or "upload", limits=limits)
    planned, fixed = {}, 0
    for position, export in _placed(job, exports):
        review = load_review(job.id, position)
        planned[position] = edits = edits_in(export, review)
        fixed += len(passed_over(export, review))
        choices = EditorChoices(job.id, position, review.original)
        try:
            for entity_type in {change.type for edit in edits for change in edit.entities if change.type}:
                choices.entity_type(entity_type)
            review.revised(*edits)
        except InputError as error:
            raise InputError(f"{export.id}: {error}") from None
    for position, edits in planned.items():
        if edits:
            save_edits(job.id, position, edits)
    return {"trials": len(planned), "criteria": sum(map(len, planned.values())), "passed_over": fixed}


def _placed(job: Job, exports: Iterable[Document]) -> Iterator[tuple[int, Document]]:
    """By its text, since a file's name is not always its trial's id."""
    by_text: dict[int, dict[int, str]] = defaultdict(dict)
    for position, document in enumerate(annotated_documents(StoredResult(database(), job.id, job.kind))):
        by_text[hash(document.text)][position] = document.id
    for export in exports:
        if export.status == "error":
            raise InputError(export.error or f"{export.id} cannot be read.")
        if export.standoff is None:
            raise InputError(f"{export.id} has no .ann file. Send the zip of .txt and .ann files that brat works on.")
        if not (free := by_text[hash(export.text)]):
            raise InputError(f"{export.id}: no trial of this job has that text. Edit the .ann files, and not the .txt.")
        position = next((position for position, name in free.items() if name == export.id), min(free))
        del free[position]
        yield position, export
