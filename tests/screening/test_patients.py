"""Patients' files, as hospitals export them and as people type them."""

import gzip
import io
import json
import zipfile

import openpyxl
import pytest

from eligo.core.errors import InputError
from eligo.lexicon.omop.linking import load_linker
from eligo.screening.patients.reading import read_patients
from tests.cohort.cdm import criteria, trial
from tests.lexicon.omop.conftest import vocabulary_file
from tests.lexicon.omop.made_up import ID
from tests.screening.trying import patients_of, required, results

__all__ = ["vocabulary_file"]

TRIAL = trial(
    criteria(
        ['Age 18 to 65 years => age("[18, 65]")', '{M:HbA1c} ≥ 7.5% => has("HbA1c", value=">= 7.5")', "{C:Asthma}"],
        ['{C:Stroke} within 6 months => not has("Stroke", within=180)'],
    )
)
VERDICTS = {"a": ["pass", "pass", "pass", "fail"], "b": ["fail", "fail", "fail", "unknown"]}
LONG = """patient,name,value,unit,date
a,age,54,,
a,HbA1c,7.6,%,2024-05-13
a,Asthma,,,
a,Stroke,yes,,2024-02-01
b,birth date,1950-02-01,,
b,HbA1c,7.4,%,2024-05-13
b,Asthma,no,,
"""
WIDE = "Patient ID,Age,HbA1c (%),Asthma,Stroke,Stroke date\na,54,7.6,Yes,Y,2024-02-01\nb,74,7.4,No,,\n"


def verdicts(patients, document=TRIAL, **options):
    return {
        each.patient.lower(): [own.verdict for own in each.criteria]
        for each in results([document], patients, **options)
    }


def read(*contents):
    return read_patients([io.BytesIO(content) for content in contents])


@pytest.mark.parametrize(
    "text",
    [
        LONG,
        WIDE,
        "\ufeffExport of 15 June\r\n\r\n" + LONG.upper().replace(",", "\t").replace("\n", "\r\n\r\n"),
        LONG.replace(",", ";").replace("7.", "7,").replace("2024-05-13", "13.05.2024"),
        LONG.replace("2024-05-13", "5/13/2024").replace("2024-02-01", "2/1/24"),
        LONG.replace("2024-02-01", "1 Feb 2024").replace("7.6,%", "60 mmol/mol,"),
        "MRN,DOB,A1c,Diagnoses,Date of stroke,Asthma (Y/N)\na,1970,7.6%,gout; J45.909,2024-02-01,\nb,1950,7.4%,,,0",
    ],
    ids=["long", "wide", "titled", "European", "American", "worded", "listed"],
)
def test_a_table_is_read_however_it_is_written(text):
    assert verdicts(patients_of(text)) == VERDICTS


def test_a_workbook_is_a_table_and_files_are_joined_by_id():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in (("Patient", "Age", "HbA1c (%)", "Asthma"), ("a", 54, 7.6, True), ("b", 74, 7.4, False)):
        book.active.append(row)
    book.save(content)
    assert verdicts(read(content.getvalue(), gzip.compress(b"patient,name,date\na,CVA,2024-02-01"))) == VERDICTS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("patient,name,value,date\na,Stroke,yes,01/02/2024", "line 2: '01/02/2024' could have its day or its month"),
        ("patient;name;value\na;Platelets;150,000", "line 2: '150,000' could be 150000 or"),
        ("patient,name,value,date\na,Stroke,yes,last spring", "line 2: 'last spring' is not a date"),
        ("patient,name,value\na,Gout,yes\n,Stroke,yes", "line 3: the row names no patient"),
        ("Age,Sex\n54,F", "has no column named 'patient'"),
        ("patient,name,value\n", "holds no patients"),
        ("<Bundle/>", "Export FHIR as JSON"),
        ('{"patient": "a"}', "is not FHIR R4"),
        ('{"resourceType": "condition"}', "'condition' is not a resourceType"),
        ('{"resourceType": "Patient", "id": "a"}\n{"resourceType": "Condition", "id": "c"}', "line 2: .* no patient"),
    ],
)
def test_what_could_be_misread_is_refused_with_its_place(text, message):
    with pytest.raises(InputError, match=message):
        patients_of(text)


@pytest.mark.parametrize(("order", "verdict"), [("dmy", "pass"), ("mdy", "fail")])
def test_the_order_of_dates_can_be_given(order, verdict):
    patients = patients_of("patient,name,date\na,Stroke,12/01/2023\na,Stroke,01/01/2020", date_order=order)
    barred = trial(criteria([], ['{C:Stroke} within 1 year => not has("Stroke", within=365)']))
    assert verdicts(patients, barred) == {"a": [verdict]}


def coded(words, system="", code=""):
    return {"coding": [{"system": system, "code": code, "display": words}]}


def record(kind, words, patient="a", **fields):
    name = "medicationCodeableConcept" if kind.startswith("Medication") else "code"
    whose = "patient" if kind == "AllergyIntolerance" else "subject"
    return {"resourceType": kind, name: coded(words), whose: {"reference": f"Patient/{patient}"}, **fields}


PATIENT = {"resourceType": "Patient", "id": "a", "gender": "female", "birthDate": "1970-01-31"}
A1C = {"valueQuantity": {"value": 7.6, "unit": "%"}, "effectiveDateTime": "2024-05-13T09:00:00+02:00"}
RESOURCES = [
    record("Observation", "Hemoglobin A1c/Hemoglobin.total in Blood", **A1C),
    record("Condition", "Asthma (disorder)"),
    record("Condition", "", code=coded("", "http://hl7.org/fhir/sid/icd-10-cm", "I63.9"), onsetDateTime="2024-02-01"),
    {"resourceType": "Encounter", "id": "e", "class": {"code": "AMB"}},
    PATIENT,
]


def ndjson(*resources):
    return "\n".join(map(json.dumps, resources)).encode()


def zipped(**files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(f"{name}.ndjson", data)
    return content.getvalue()


BUNDLE = {
    "resourceType": "Bundle",
    "entry": [{"fullUrl": f"urn:uuid:{own.get('id', 'x')}-url", "resource": own} for own in RESOURCES],
}


@pytest.mark.parametrize(
    "content",
    [
        ndjson(*RESOURCES),
        json.dumps(BUNDLE, indent=2).replace("Patient/a", "urn:uuid:a-url").encode(),
        zipped(Condition=ndjson(*RESOURCES[:-1]), Patient=ndjson(PATIENT)),
    ],
    ids=["NDJSON", "bundle", "zip"],
)
def test_fhir_is_read_in_each_layout(content):
    assert verdicts(read(content)) == {"a": VERDICTS["a"]}


def status(field, code):
    return {field: coded("", code=code)}


@pytest.mark.parametrize(
    ("line", "resource", "verdict"),
    [
        ("{C:Gout}", record("Condition", "Gout", **status("verificationStatus", "confirmed")), "fail"),
        ("{C:Gout}", record("Condition", "Gout", **status("verificationStatus", "refuted")), "pass"),
        ("{C:Gout}", record("Condition", "Gout", **status("verificationStatus", "entered-in-error")), "pass"),
        ("{C:Gout}", record("Condition", "Gout", **status("verificationStatus", "provisional")), "unknown"),
        ("{D:Anticoagulants}", record("MedicationRequest", "Warfarin 5 MG Oral Tablet", status="active"), "fail"),
        ("{D:Anticoagulants}", record("MedicationRequest", "Warfarin", status="active", doNotPerform=True), "pass"),
        ("{D:Anticoagulants}", record("MedicationStatement", "Apixaban", status="active"), "fail"),
        ("{D:Anticoagulants}", record("MedicationStatement", "Apixaban", status="entered-in-error"), "pass"),
        ("{D:Anticoagulants}", record("AllergyIntolerance", "Warfarin"), "pass"),
        ("{C:Penicillin allergy}", record("AllergyIntolerance", "Penicillin"), "fail"),
        ("{P:Dialysis}", record("Procedure", "Hemodialysis", status="completed"), "fail"),
        ("{P:Dialysis}", record("Procedure", "Hemodialysis", status="not-done"), "pass"),
        ('{M:HbA1c} > 7% => not has("HbA1c", value="> 7")', record("Observation", "HbA1c", **A1C), "fail"),
        (
            '{M:HbA1c} > 7% => not has("HbA1c", value="> 7")',
            record("Observation", "HbA1c", status="entered-in-error", **A1C),
            "unknown",
        ),
    ],
)
def test_only_a_record_that_stands_counts(line, resource, verdict):
    assert verdicts(read(ndjson(PATIENT, resource)), trial(criteria([], [line])), absent="no") == {"a": [verdict]}


def test_an_imported_vocabulary_gives_codes_their_meaning(vocabulary_file):
    code = coded("Sugar trouble", "http://snomed.info/sct", f"c{ID['Type 2 diabetes mellitus']}")
    patients, diabetes = read(ndjson(PATIENT, record("Condition", "", code=code))), required("{C:Diabetes}")
    assert verdicts(patients, diabetes) == {"a": ["unknown"]}
    assert verdicts(patients, diabetes, linker=load_linker(vocabulary_file)) == {"a": ["pass"]}


def test_no_known_allergies_are_no_allergy():
    patients = patients_of("Patient,Allergies\na,NKDA\nb,latex")
    assert verdicts(patients, trial(criteria([], ["{C:Allergy}"]))) == {"a": ["unknown"], "b": ["fail"]}
