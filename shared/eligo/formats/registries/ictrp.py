"""The WHO's ICTRP, whose CSV, xlsx and XML pass on the text of some twenty registries with marks of its own."""

import re
import textwrap
from collections.abc import Mapping
from dataclasses import replace

from eligo.documents.document import Document
from eligo.formats.registries.fields import ages_of_bands, joined_sections, trial_document

_BREAK = re.compile(r"(?:\r?\n)?<br ?/?>", re.IGNORECASE)
_LABEL = re.compile(r"\A\s*(?:in|ex)clusion criteria: ?", re.IGNORECASE)
_AGE_FORM = re.compile(r"Are the trial subjects under 18\?.{0,1500}\Z", re.DOTALL)
_BANDS = {0: r"under 18\?", 18: r"Adults \(18-64 years\)", 65: r"Elderly \(>?=65 years\)"}
# The criteria of the EU's CTIS come joined by commas.
_CTIS_JOINT = re.compile(r"(?<=\.), ?(?=[A-Z0-9])|,(?=[0-9]{1,2}\. ?[A-Z])|(?<=[a-z)]),(?=[A-Z][a-z])")
_LOST_SIGN = re.compile(r"(?<![<>=/])(?<![<>] )(?<! or )(?<!\b[nNpP])(?<!\b[nNpP] )= ?[0-9][\w.]*")


def is_from_ictrp(cell: str) -> bool:
    """Its cells are known by their marks, whatever became of the columns' names."""
    return cell.startswith(("Inclusion criteria: ", "Exclusion criteria: ")) or "<br>" in cell


def ictrp_document(id: str, inclusion: str, exclusion: str, fields: Mapping[str, str], place: str) -> Document:
    inclusion, exclusion = (_BREAK.sub("\n", part).replace("\xa0", " ") for part in (inclusion, exclusion))
    if form := _AGE_FORM.search(inclusion):
        inclusion = inclusion[: form.start()]
        bands = [first for first, question in _BANDS.items() if re.search(rf"{question}:? yes", form[0], re.IGNORECASE)]
        fields = {**ages_of_bands(bands), **{name: value for name, value in fields.items() if value.strip()}}
    if id.startswith("CTIS"):
        inclusion, exclusion = (_CTIS_JOINT.sub("\n", part) for part in (inclusion, exclusion))
    if id.startswith("NCT") and not exclusion.strip():
        # Both sections are in one cell, indented and wrapped as that registry had them.
        text = inclusion.strip("\n").rstrip()
    else:
        text = joined_sections(
            *(textwrap.dedent(_LABEL.sub("", part)).strip("\n").rstrip() for part in (inclusion, exclusion))
        )
    document = trial_document(id, text, fields, place)
    warnings = list(document.warnings)
    if lost := _LOST_SIGN.search(text):
        warnings.append(
            f"{place}: ICTRP writes = for both ≥ and ≤. Check limits such as {lost[0][:20]!r} at the source."
        )
    if id.startswith("EUCTR") and not form:
        warnings.append(
            f"{place}: the EU's age form does not end the inclusion criteria, so they were probably cut off."
        )
    return replace(document, warnings=tuple(warnings))
