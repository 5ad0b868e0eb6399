"""FHIR R4: bundles, single resources, and NDJSON as a bulk export has it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import msgspec

from eligo.core.errors import InputError
from eligo.screening.facts import BIRTH, DEATH, SEX, Days, Fact, FactLabel
from eligo.screening.patients.cells import interval, iso_days, read_answer, ucum
from eligo.screening.patients.resources import Envelope, FhirConcept, FhirPeriod, FhirResource, Measured, Quantity

# A record in one of these states says nothing of the patient.
_VOID = {"entered-in-error", "refuted", "cancelled", "draft", "intended", "not-taken", "not-done", "preparation"}
_UNSETTLED = {"unconfirmed", "provisional", "differential", "on-hold", "unknown", "proposal", "plan", "option"}
_ONGOING = {"active", "recurrence", "relapse", "in-progress"}
_OVER = {"inactive", "remission", "resolved", "completed", "stopped"}
_TYPE = re.compile(r"[A-Z][a-z][A-Za-z]*")
_REFERENCE = re.compile(r"(?:^|/)([A-Z][A-Za-z]+/[^/]+)(?:/_history/[^/]+)?$")
_NAMES_ALLERGY = re.compile(r"allerg|hypersensitiv|intoleran", re.IGNORECASE)
_ENVELOPE, _RESOURCE = msgspec.json.Decoder(Envelope), msgspec.json.Decoder(FhirResource)
_DEEPEST = 8


class Fhir:
    """Gathers the resources of any number of files, since one may refer to another's."""

    def __init__(self) -> None:
        self._patients: dict[str, str] = {}
        self._medications: dict[str, FhirConcept] = {}
        self._facts: list[tuple[str, Sequence[Fact]]] = []
        self._waiting: list[tuple[str, FhirResource]] = []

    def add(self, record: bytes, place: str) -> None:
        try:
            listed = msgspec.json.decode(record, type=list[msgspec.Raw]) if record.lstrip()[:1] == b"[" else [record]
            for resource in listed:
                self._add(resource, "", 0)
        except (msgspec.DecodeError, UnicodeError, RecursionError, InputError) as error:
            raise InputError(f"{place}: is not FHIR R4 JSON: {error}") from None

    def facts(self) -> Iterator[tuple[str, Sequence[Fact]]]:
        """Patients' ids with some facts each. A patient who is only referred to is known by that reference."""
        for subject, resource in self._waiting:
            self._facts.append((subject, self._medication(resource)))
        for subject, facts in self._facts:
            yield self._patients.get(subject) or re.sub("^(Patient/|urn:uuid:)", "", subject), facts

    def _add(self, record: bytes | msgspec.Raw, url: str, depth: int) -> None:
        envelope = _ENVELOPE.decode(record)
        kind = envelope.resource_type
        if not _TYPE.fullmatch(kind):
            raise InputError(f"{kind[:40]!r} is not a resourceType.")
        if depth > _DEEPEST:
            raise InputError(f"its bundles are nested more than {_DEEPEST} deep.")
        for entry in envelope.entry if kind == "Bundle" else ():
            if entry.resource:
                self._add(entry.resource, entry.full_url, depth + 1)
        if kind not in ("Patient", "Medication", "MedicationRequest", "MedicationStatement", *_READERS):
            return
        resource = _RESOURCE.decode(record)
        addresses = [_address(address) for address in (resource.id and f"{kind}/{resource.id}", url) if address]
        if kind == "Medication":
            self._medications |= dict.fromkeys(addresses, resource.code)
        elif kind == "Patient":
            if not addresses:
                raise InputError("a Patient has no id.")
            self._patients |= dict.fromkeys(addresses, resource.id or url.removeprefix("urn:uuid:"))
            self._facts.append((addresses[0], list(_person(resource))))
        elif _VOID.isdisjoint(resource.states) and not (resource.do_not_perform or resource.focus):
            self._add_record(kind, resource)

    def _add_record(self, kind: str, resource: FhirResource) -> None:
        subject = _address(resource.subject.reference or resource.patient.reference)
        subject = subject or resource.subject.identifier.value
        if not subject:
            raise InputError(f"the {kind} {resource.id} refers to no patient.")
        if subject.startswith(("Group/", "Device/", "Location/")):
            return
        if kind in _READERS:
            self._facts.append((subject, list(_READERS[kind](resource))))
        elif resource.medication_reference.reference:
            self._waiting.append((subject, resource))
        else:
            self._facts.append((subject, self._medication(resource)))

    def _medication(self, resource: FhirResource) -> list[Fact]:
        named = resource.medication_reference
        contained = map(_RESOURCE.decode, (r for r in resource.contained if b'"Medication"' in bytes(r)))
        concept = (
            next((inner.code for inner in contained if f"#{inner.id}" == named.reference), None)
            or self._medications.get(_address(named.reference))
            or (FhirConcept(text=named.display or named.reference) if named.display or named.reference else None)
            or resource.medication_codeable_concept
        )
        period = resource.effective_period
        when = _days(resource.effective_date_time or period.start or resource.authored_on)
        return [_lasting(resource, _label(concept, "Drug"), when or _by(resource.date_asserted), period.end)]


def _address(reference: str) -> str:
    """A whole URL and a version name the same resource as "Patient/1" does."""
    return match[1] if (match := _REFERENCE.search(reference)) else reference


@lru_cache(20_000)
def _days(written: str) -> Days | None:
    if written and not iso_days(written):
        raise InputError(f"{written[:40]!r} is not a date.")
    return iso_days(written)


def _by(written: str) -> Days | None:
    return (days := _days(written)) and Days.by(days)


@lru_cache(20_000)
def _label(concept: FhirConcept, entity_type: str) -> FactLabel:
    codes = tuple((coding.system, coding.code) for coding in concept.coding if coding.code)
    return FactLabel(concept.words or (codes[0][1] if codes else f"unnamed {entity_type.lower()}"), entity_type, codes)


def _lasting(resource: FhirResource, label: FactLabel, when: Days | None, end: str, *, over: bool = False) -> Fact:
    states = resource.states
    ongoing = False if end or over or states & _OVER else True if states & _ONGOING else None
    unsettled = sorted(states & _UNSETTLED)
    answer, value = (None, unsettled[0]) if unsettled else (True, "")
    return Fact(label=label, answer=answer, value=value, when=when, ended=_days(end), ongoing=ongoing)


def _person(patient: FhirResource) -> Iterator[Fact]:
    if patient.gender:
        yield Fact(label=SEX, value=patient.gender)
    if patient.birth_date:
        yield Fact(label=BIRTH, when=_days(patient.birth_date))
    if patient.deceased_boolean or patient.deceased_date_time:
        yield Fact(label=DEATH, when=_days(patient.deceased_date_time))


def _onset(resource: FhirResource) -> Days | None:
    return _days(resource.onset_date_time or resource.onset_period.start) or _by(resource.recorded_date)


def _condition(condition: FhirResource) -> Iterator[Fact]:
    end = condition.abatement_date_time or condition.abatement_period.end
    over = bool(condition.abatement_string or condition.abatement_age or condition.abatement_range)
    fact = _lasting(condition, _label(condition.code, "Condition"), _onset(condition), end, over=over)
    stages = [stage.summary.words for stage in condition.stage]
    fact.value = fact.value or (stages[0] if len(stages) == 1 else "") or condition.severity.words
    yield fact


def _allergy(allergy: FhirResource) -> Iterator[Fact]:
    """Its code is often that of the drug, which the patient must not be thought to take."""
    words = _label(allergy.code, "Condition").text
    label = FactLabel(words if _NAMES_ALLERGY.search(words) else f"Allergy to {words}", "Condition")
    yield _lasting(allergy, label, _onset(allergy), "")


def _procedure(procedure: FhirResource) -> Iterator[Fact]:
    period = procedure.performed_period
    when = _days(procedure.performed_date_time or period.start)
    fact = _lasting(procedure, _label(procedure.code, "Procedure"), when, period.end)
    if fact.ongoing is False and fact.ended in (None, when):  # It was done on one day, which says all.
        fact.ended = fact.ongoing = None
    yield fact


def _observation(observation: FhirResource) -> Iterator[Fact]:
    period: FhirPeriod = observation.effective_period
    taken = observation.effective_date_time or observation.effective_instant or period.end or period.start
    for measured in (observation, *observation.component):
        if fact := _measured(measured):
            yield replace(fact, when=_days(taken or observation.issued))


def _measured(measured: Measured) -> Fact | None:
    label, quantity = _label(measured.code, "Measurement"), measured.value_quantity
    number = quantity.value if measured.value_integer is None else measured.value_integer
    if number is None:
        said = {True: "yes", False: "no", None: ""}[measured.value_boolean]
        said = said or measured.value_codeable_concept.words or " ".join(measured.value_string.split())
        answer, ongoing = read_answer(said)
        return Fact(label=label, value=said, answer=answer, ongoing=ongoing) if said else None
    # Of several ranges, each is for other people.
    ends = [(r.low, r.high) for r in measured.reference_range if r.type.codes <= {"normal"}]
    low, high = (_in_unit(end, quantity) for end in ends[0]) if len(ends) == 1 else (None, None)
    return Fact(
        label=label,
        answer=None,
        value=f"{quantity.comparator}{number:.6g}" if abs(number) < 1e6 else f"{quantity.comparator}{number:.0f}",
        number=interval(number, quantity.comparator),
        unit=_unit(quantity),
        low=low,
        high=high,
    )


def _unit(quantity: Quantity) -> str:
    unit = quantity.code if quantity.code and ucum(quantity.code) is not None else quantity.unit or quantity.code
    return "" if ucum(unit) == "" else unit


def _in_unit(end: Quantity, quantity: Quantity) -> float | None:
    return end.value if not _unit(end) or ucum(_unit(end)) == ucum(_unit(quantity)) else None


_READERS: Mapping[str, Callable[[FhirResource], Iterator[Fact]]] = {
    "Condition": _condition,
    "AllergyIntolerance": _allergy,
    "Procedure": _procedure,
    "Observation": _observation,
}
