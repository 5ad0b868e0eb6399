"""ClinicalTrials.gov's studies in the v2 JSON shape."""

import msgspec

from eligo.documents.document import Document
from eligo.formats.registries.fields import trial_document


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
