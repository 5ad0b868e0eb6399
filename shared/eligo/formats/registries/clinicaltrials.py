"""ClinicalTrials.gov's studies: the v2 JSON shape, and the structured fields that every layout of the registry has."""

import re
from collections.abc import Mapping

import msgspec

from eligo.documents.document import Document
from eligo.formats.names import plain_name

_NOT_GIVEN = {"", "n/a", "na", "nan", "none", "null", "-", "\\n"}
_SEXES = {"all": "ALL", "both": "ALL", "female": "FEMALE", "f": "FEMALE", "male": "MALE", "m": "MALE"}
_ANSWERS = {
    **dict.fromkeys(("acceptshealthyvolunteers", "yes", "y", "true", "t", "1"), True),
    **dict.fromkeys(("no", "n", "false", "f", "0"), False),
}
_AGE = re.compile(r"[\d.]+ [a-z]+", re.IGNORECASE)
_CODED: Mapping[str, Mapping[str, str | bool]] = {"sex": _SEXES, "healthy_volunteers": _ANSWERS}


class Identification(msgspec.Struct, rename="camel", frozen=True):
    nct_id: str
    nct_id_aliases: tuple[str, ...] = ()


class Eligibility(msgspec.Struct, rename="camel", frozen=True):
    eligibility_criteria: str | None = None
    minimum_age: str | None = None
    maximum_age: str | None = None
    sex: str | None = None
    healthy_volunteers: bool | str | None = None


class ProtocolSection(msgspec.Struct, rename="camel", frozen=True):
    identification_module: Identification
    eligibility_module: Eligibility | None = None


class Study(msgspec.Struct, rename="camel", frozen=True):
    """The parts of a v2 study that Eligo reads. The decoder skips the rest without building it."""

    protocol_section: ProtocolSection


def study_document(study: Study, place: str) -> Document:
    fields = msgspec.structs.asdict(study.protocol_section.eligibility_module or Eligibility())
    text = fields.pop("eligibility_criteria") or ""
    return trial_document(study.protocol_section.identification_module.nct_id, text, fields, place)


def trial_document(id: str, text: str, fields: Mapping[str, str | bool | None], place: str) -> Document:
    """A document whose `registry` is spelled as the v2 API spells it, whichever layout the fields come from."""
    registry: dict[str, str | bool] = {}
    warnings = []
    for name, given in fields.items():
        value = " ".join(str(given).split())
        if value.casefold() in _NOT_GIVEN:
            continue
        if name not in _CODED:
            registry[name] = value.title() if _AGE.fullmatch(value) else value
        elif plain_name(value) in _CODED[name]:
            registry[name] = _CODED[name][plain_name(value)]
        else:
            warnings.append(f"{place}: {name} is left out, as {value[:60]!r} is not a value that the registry uses.")
    return Document(id=id.strip(), text=text, registry=registry, warnings=tuple(warnings))
