"""A trial from the EU's Clinical Trials Information System, in its public API's layout or the one before June 2024."""

import re
from typing import Any

import msgspec

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.formats.registries.fields import ages_of_bands, joined_sections, trial_document

_WAY_TO_CRITERIA = ("trialDetails", "trialInformation", "eligibilityCriteria")
_BANDS = {0: "0-17", 18: "18-64", 65: "65+"}
_OWN_NUMBER = re.compile(r"\A\s*[0-9]{1,2}[.)](?![0-9])\s*")


class _Item(msgspec.Struct, rename="camel", frozen=True):
    number: int = 0
    principal_inclusion_criteria: str | None = None
    principal_exclusion_criteria: str | None = None


class _Criteria(msgspec.Struct, rename="camel", frozen=True):
    principal_inclusion_criteria: list[_Item] | None = None
    principal_exclusion_criteria: list[_Item] | None = None


def ctis_document(record: dict[str, Any], place: str) -> Document:
    applications = record.get("applications")
    parts = [
        _within(record, "authorizedApplication", "authorizedPartI"),
        _within(record, "authorizedPartI"),
        *(_within(one, "partI") for one in reversed(applications if isinstance(applications, list) else [])),
    ]
    found = next(filter(None, (_within(part, *_WAY_TO_CRITERIA) for part in parts)), None)
    if found is None:
        raise InputError(
            "this CTIS record has no eligibility criteria. A search gives none: retrieve the trial itself."
        )
    criteria = msgspec.convert(found, _Criteria, strict=False)
    text = joined_sections(
        _listed(criteria.principal_inclusion_criteria), _listed(criteria.principal_exclusion_criteria)
    )
    bands = [first for first, band in _BANDS.items() if band in str(record.get("ageGroup"))]
    return trial_document(str(record["ctNumber"]), text, {**ages_of_bands(bands), "sex": record.get("gender")}, place)


def _within(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _listed(items: list[_Item] | None) -> str:
    """CTIS sorts 10 before 2. A sponsor may have put a whole section in one item."""
    texts = [
        text
        for item in sorted(items or (), key=lambda item: item.number)
        if (text := (item.principal_inclusion_criteria or item.principal_exclusion_criteria or "").strip())
    ]
    if len(texts) == 1:
        return texts[0].replace(" •\t", "\n•\t")
    return "\n".join(
        f"{number}. " + _OWN_NUMBER.sub("", text).replace(" •\t", "\n•\t").replace("\n", "\n    ")
        for number, text in enumerate(texts, 1)
    )
