"""What the user should know about a text that is annotated, wherever it came from."""

from collections.abc import Iterator, Sequence

from eligo.core.errors import InputError
from eligo.documents.criterion import Criterion
from eligo.documents.splitting.excerpting import excerpt
from eligo.formats.names import OTHER_IDS, lists_ids, lists_other_ids
from eligo.formats.unnamed_tables import is_unnamed_table


def refuse_mistaken_text(text: str) -> None:
    """A file is told by its content before it gets here, but a pasted text is not."""
    if lists_ids(text):
        raise InputError("The text is an NCT id, not criteria. Give it as an NCT id, and the trial is fetched.")
    if lists_other_ids(text):
        raise InputError(f"The text {OTHER_IDS}")


def remarks_on(text: str, mode: str, criteria: Sequence[Criterion]) -> Iterator[str]:
    if is_unnamed_table(text):
        yield "The text looks like a table of trials, and was read as criteria. Give it as a .csv file."
    if mode == "auto":
        yield from excerpt(text).notes
    if criteria and all(criterion.section == "unknown" for criterion in criteria):
        yield (
            "No role could be given, as no heading says whether these are inclusion or exclusion criteria. "
            "Add one, or give the section (--section, or a `section` key)."
        )
