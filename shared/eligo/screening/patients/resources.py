"""The parts of FHIR R4 that screening reads. Names, addresses and notes are never decoded."""

from typing import Any, Literal

import msgspec


class _Part(msgspec.Struct, frozen=True, rename="camel"):
    """A part that the record lacks is an empty one."""


class FhirCoding(_Part, frozen=True):
    system: str = ""
    code: str = ""
    display: str = ""


class FhirConcept(_Part, frozen=True):
    text: str = ""
    coding: tuple[FhirCoding, ...] = ()

    @property
    def words(self) -> str:
        return " ".join((self.text or next((coding.display for coding in self.coding if coding.display), "")).split())

    @property
    def codes(self) -> set[str]:
        return {coding.code for coding in self.coding}


class Identifier(_Part, frozen=True):
    value: str = ""


class Reference(_Part, frozen=True):
    reference: str = ""
    display: str = ""
    identifier: Identifier = Identifier()


class FhirPeriod(_Part, frozen=True):
    start: str = ""
    end: str = ""


class Quantity(_Part, frozen=True):
    value: float | None = None
    comparator: Literal["", "<", "<=", ">=", ">"] = ""
    unit: str = ""
    code: str = ""


class ReferenceRange(_Part, frozen=True):
    low: Quantity = Quantity()
    high: Quantity = Quantity()
    type: FhirConcept = FhirConcept()


class Stage(_Part, frozen=True):
    summary: FhirConcept = FhirConcept()


class Measured(_Part, frozen=True):
    """An observation, or one of its components."""

    code: FhirConcept = FhirConcept()
    value_quantity: Quantity = Quantity()
    value_codeable_concept: FhirConcept = FhirConcept()
    value_string: str = ""
    value_boolean: bool | None = None
    value_integer: float | None = None
    reference_range: tuple[ReferenceRange, ...] = ()


class FhirResource(Measured, frozen=True):
    """The fields of every type that is read. No two of those give one name different shapes."""

    id: str = ""
    contained: tuple[msgspec.Raw, ...] = ()
    subject: Reference = Reference()
    patient: Reference = Reference()
    focus: tuple[Reference, ...] = ()
    status: str = ""
    intent: str = ""
    do_not_perform: bool = False
    clinical_status: FhirConcept = FhirConcept()
    verification_status: FhirConcept = FhirConcept()
    gender: str = ""
    birth_date: str = ""
    deceased_boolean: bool = False
    deceased_date_time: str = ""
    severity: FhirConcept = FhirConcept()
    stage: tuple[Stage, ...] = ()
    onset_date_time: str = ""
    onset_period: FhirPeriod = FhirPeriod()
    abatement_date_time: str = ""
    abatement_period: FhirPeriod = FhirPeriod()
    abatement_string: str = ""
    abatement_age: Any = None
    abatement_range: Any = None
    recorded_date: str = ""
    effective_date_time: str = ""
    effective_instant: str = ""
    effective_period: FhirPeriod = FhirPeriod()
    issued: str = ""
    component: tuple[Measured, ...] = ()
    medication_codeable_concept: FhirConcept = FhirConcept()
    medication_reference: Reference = Reference()
    authored_on: str = ""
    date_asserted: str = ""
    performed_date_time: str = ""
    performed_period: FhirPeriod = FhirPeriod()

    @property
    def states(self) -> set[str]:
        said = {self.status, self.intent, self.clinical_status.text, self.verification_status.text}
        return {state.lower() for state in (*said, *self.clinical_status.codes, *self.verification_status.codes)}


class BundleEntry(_Part, frozen=True):
    full_url: str = ""
    resource: msgspec.Raw = msgspec.Raw()


class Envelope(_Part, frozen=True):
    """What any resource has, and a bundle's entries."""

    resource_type: str
    entry: tuple[BundleEntry, ...] = ()
