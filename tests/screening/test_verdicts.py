"""What each kind of criterion makes of each kind of record."""

import pytest

from tests.cohort.cdm import criteria, trial
from tests.screening.trying import ago, barred, fact, required, tried

HEMOGLOBIN = required('{M:Hemoglobin} ≥ 9 g/dL => has("Hemoglobin", value=">= 9")')
STROKE = barred('{C:Stroke} within 6 months => not has("Stroke", within=180)')
UNCONTROLLED = barred('Uncontrolled {C:hypertension} => not has("hypertension", only=["Uncontrolled"])')
CANCER = barred('{C:Cancer} other than {C:basal cell carcinoma} => not has("Cancer", but=["basal cell carcinoma"])')
ANTICOAGULANTS = barred('Current use of {D:anticoagulants} => not has("anticoagulants", only=["Current"])')
PREGNANT = barred("{C:Pregnant}")
ALT = required('{M:ALT} ≤ 3 x ULN => has("ALT", value="<= 3 ULN")')
NYHA = barred(
    '{C:Heart failure}, NYHA class III or IV => not has("Heart failure", value="[3, 4]", same=["NYHA class"])'
)
ADULT = required('Age 18 to 65 years => age("[18, 65]")')

CASES = {
    HEMOGLOBIN.text: (
        HEMOGLOBIN,
        ("unknown",),
        ("pass", fact("Hb", 9, "g/dL")),
        ("pass", fact("Haemoglobin", 90, "g/L", 10)),
        ("fail", fact("Hemoglobin [Mass/volume] in Blood", 89.9, "g/l", 10)),
        ("pass", fact("Hgb", 6, "mmol/L")),
        ("unknown", fact("Hb", 85, "%")),
        ("unknown", fact("Hb", 8, "furlongs")),
        ("unknown", fact("Hb", 8.5, "g/L")),
        ("fail", fact("Hb", 85)),
        ("unknown", fact("Hb", 8.5)),
        ("unknown", fact("Hb", "clotted")),
        ("unknown", fact("Hb", 0, "g/dL")),
        ("unknown", fact("Hb")),
        ("fail", fact("Hb", "<9", "g/dL")),
        ("unknown", fact("Hb", "<100", "g/L")),
        ("unknown", fact("Hb", 8, "g/dL", 366)),
        ("pass", fact("Hb", 8, "g/dL", 30), fact("Hb", 10, "g/dL", 5)),
        ("fail", fact("Hb", 8, "g/dL", 5), fact("Hb", 10, "g/dL", 30), fact("Hb", 10, "g/dL", -5)),
        ("unknown", fact("Hb", 8, "g/dL", 5), fact("Hb", 10, "g/dL", 5)),
        ("unknown", fact("Hb", 8, "g/dL", 5), fact("Hb", 10, "g/dL")),
        ("unknown", fact("HbA1c", 8, "%")),
        ("unknown", fact("Hemoglobin [Mass/volume] in Urine", 8, "g/dL")),
    ),
    "a window on a value": (
        required('{M:HbA1c} < 8% within 30 days => has("HbA1c", value="< 8", within=30)'),
        ("pass", fact("A1c", 53, "mmol/mol", 30)),
        ("fail", fact("A1c", 9, "", 3), fact("A1c", 7, "%", 31)),
        ("unknown", fact("A1c", 9, "%", 31)),
        ("unknown", fact("A1c", 9, "%")),
        ("unknown", fact("A1c", 9, "%", 3), fact("A1c", 7, "%", 20)),
    ),
    "counts": (
        required('{M:Platelets} ≥ 100,000/mm3 => has("Platelets", value=">= 100000")'),
        *(("pass", fact("PLT", 100, unit)) for unit in ("10^9/L", "x10^9/l", "10*3/uL", "K/uL", "×10⁹/L")),
        ("fail", fact("PLT", "99,000", "cells/µL")),
    ),
    "a limit with a slip in its unit": (
        required('{M:Hemoglobin} ≥ 90 g/dL => has("Hemoglobin", value=">= 90")'),
        ("unknown", fact("Hb", 14, "g/dL")),
    ),
    "limits of normal": (
        ALT,
        ("pass", fact("ALT", 120, "U/L", high=40)),
        ("fail", fact("SGPT", 121, "U/L", high=40)),
        ("fail", fact("ALT", 3.5, "x ULN")),
        ("unknown", fact("ALT", 900, "U/L")),
        ("unknown", fact("ALT", 900, "U/L", low=7)),
    ),
    "a value with an exception": (
        required(
            "{M:Bilirubin} ≤ 2 mg/dL except with {C:Gilbert syndrome} "
            '=> has("Bilirubin", value="<= 2", but=["Gilbert syndrome"])'
        ),
        ("pass", fact("Bilirubin", 1, "mg/dL")),
        ("unknown", fact("Bilirubin", 3, "mg/dL")),
    ),
    "a kind of test": (
        barred('Fasting {M:glucose} > 126 mg/dL => not has("glucose", value="> 126", only=["Fasting"])'),
        ("fail", fact("Fasting glucose", 8, "mmol/L")),
        ("unknown", fact("Glucose", 8, "mmol/L")),
    ),
    "blood pressure": (
        barred('{M:BP} > 160/100 mmHg => not (has("BP", value="> 160") or has("BP", value="> 100"))'),
        ("pass", fact("Blood pressure", "150/95")),
        ("fail", fact("BP", "150/105", "mmHg")),
        ("unknown", fact("SBP", 150, "mmHg")),
    ),
    "a result": (
        required('Negative {M:pregnancy test} => has("pregnancy test", only=["Negative"])'),
        ("pass", fact("Pregnancy test", "negative")),
        ("fail", fact("Urine pregnancy test", "positive")),
        ("unknown", fact("Pregnancy test")),
        ("unknown", fact("Pregnancy test", 3, "mIU/mL")),
    ),
    "a test whose limit was not read": (
        required("{M:Pregnancy test}"),
        ("unknown", fact("Pregnancy test", "negative")),
    ),
    "a score": (
        required('{M:ECOG} 0-1 => has("ECOG", value="[0, 1]")'),
        ("pass", fact("ECOG performance status", 0)),
        ("fail", fact("ECOG", 2)),
        ("unknown", fact("Karnofsky", 90)),
    ),
    "a class": (
        NYHA,
        ("fail", fact("NYHA", "III")),
        ("fail", fact("Heart failure", "class IV")),
        ("pass", fact("Heart failure"), fact("NYHA class", 2)),
        ("pass", fact("Heart failure", "no")),
        ("unknown", fact("Heart failure")),
        ("unknown", fact("Heart failure", 1)),
    ),
    "a sub-stage": (
        required('Stage IIIB or IV {C:lung cancer} => has("lung cancer", value="[3, 4]")'),
        ("pass", fact("NSCLC", "IVA")),
        ("pass", fact("Lung cancer"), fact("Stage", "IIIB")),
        ("fail", fact("Lung cancer", "Stage IIIA")),
        ("unknown", fact("Lung cancer", "III")),
        ("unknown", fact("Breast cancer"), fact("Stage", "IV")),
    ),
    "a window": (
        STROKE,
        ("fail", fact("Stroke", days=180)),
        ("fail", fact("", days=9, system="ICD-10-CM", code="I63.9")),
        ("pass", fact("CVA", "yes", days=181)),
        ("pass", fact("Stroke", "no")),
        ("unknown", fact("Stroke")),
        ("unknown", fact("Stroke", "2023")),
        ("unknown", fact("Stroke", days=400), fact("Stroke")),
        ("unknown", fact("Stroke", "suspected", days=3)),
        ("unknown", fact("Stroke", days=-3)),
        ("unknown", fact("Family history of stroke", days=3)),
        ("unknown", fact("Stroke", days=30), fact("Stroke", "no", days=3)),
        ("unknown", fact("Stroke", "no", days=400)),
    ),
    "a washout": (
        required('At least 4 weeks since {P:radiotherapy} => not has("radiotherapy", within=28)'),
        ("pass", fact("Radiation therapy", days=28)),
        ("fail", fact("Radiation therapy", days=27)),
        ("fail", fact("Radiation therapy", days=60, until=20)),
    ),
    "a window from another event": (
        barred('{C:Stroke} within 2 days of surgery => not has("Stroke", only=["within 2 days of surgery"])'),
        ("unknown", fact("Stroke", days=1)),
    ),
    "a least duration": (
        required('{C:Asthma} for at least 6 months => has("Asthma", only=["for at least 6 months"])'),
        ("pass", fact("Asthma", days=200)),
        ("unknown", fact("Asthma", days=20)),
        ("unknown", fact("Asthma")),
    ),
    "a qualifier": (
        UNCONTROLLED,
        ("unknown", fact("Hypertension")),
        ("unknown", fact("Hypertension", "controlled")),
        ("fail", fact("Uncontrolled hypertension")),
        ("fail", fact("HTN", "uncontrolled")),
        ("pass", fact("Hypertension", "no")),
        ("pass", fact("Uncontrolled high blood pressure", "no"), fact("Hypertension")),
        ("unknown", fact("Severe hypertension", "no")),
    ),
    "alternative qualifiers": (
        barred('Moderate or severe {C:asthma} => not has("asthma", only=["Moderate or severe"])'),
        ("fail", fact("Severe asthma")),
        ("unknown", fact("Severe asthma", "no")),
    ),
    "active": (
        barred('Active {C:hepatitis B} => not has("hepatitis B", only=["Active"])'),
        ("unknown", fact("Hepatitis B", days=3)),
        ("fail", fact("Hepatitis B", "active")),
        ("pass", fact("Hepatitis B", "resolved")),
    ),
    "a turned qualifier": (
        barred('Small cell {C:cancer} => not has("cancer", only=["Small cell"])'),
        ("unknown", fact("Non-small cell lung cancer")),
    ),
    "a dose": (
        barred('{D:Prednisone} over 10 mg a day => not has("Prednisone", only=["over 10 mg a day"])'),
        ("unknown", fact("Prednisone", 5, "mg")),
        ("pass", fact("Prednisone", "no")),
    ),
    "kinds": (
        required("{C:Type 2 diabetes}"),
        ("pass", fact("T2DM")),
        ("pass", fact("E11.22")),
        ("pass", fact("Diabetes", "Type 2")),
        ("unknown", fact("Diabetes")),
        ("fail", fact("Diabetes", "no")),
        ("unknown", fact("Type 1 diabetes", "no")),
        ("unknown", fact("", "no", system="ICD-10-CM", code="E11.22")),
        ("unknown", fact("T2DM"), fact("Diabetes", "no")),
    ),
    "an exception": (
        CANCER,
        ("fail", fact("Breast cancer")),
        ("unknown", fact("Basal cell carcinoma")),
        ("unknown", fact("Cancer")),
        ("unknown", fact("Skin cancer")),
        ("fail", fact("Basal cell carcinoma"), fact("Lung cancer")),
        ("pass", fact("Cancer", "no")),
    ),
    "an exception with terms": (
        barred('{C:Cancer} unless cured for 5 years => not has("Cancer", but=["cured for 5 years"])'),
        ("unknown", fact("Breast cancer")),
    ),
    "a drug class": (
        ANTICOAGULANTS,
        ("fail", fact("Warfarin")),
        ("fail", fact("Apixaban 5 MG Oral Tablet", days=30)),
        ("fail", fact("Warfarin", "ongoing", days=900)),
        ("unknown", fact("Warfarin", days=900)),
        ("unknown", fact("Warfarin", days=90, until=10)),
        ("pass", fact("Anticoagulants", days=90, until=10)),
        ("unknown", fact("Warfarin", "no")),
        ("unknown", fact("Allergy to warfarin")),
        ("unknown", fact("Prior warfarin")),
    ),
    "examples": (
        barred('{D:Zorbans} such as {D:warfarin} => not has("Zorbans", like=["warfarin"])'),
        ("fail", fact("Warfarin")),
    ),
    "an allergy": (
        barred('{C:Allergy} to {D:penicillin} => not has("Allergy", only=["to penicillin"])'),
        ("fail", fact("Penicillin allergy")),
        ("pass", fact("Allergy to penicillin", "no")),
        ("unknown", fact("Allergy to fish")),
        ("unknown", fact("Allergy to fish", "no")),
        ("unknown", fact("Penicillin")),
    ),
    "a state that passes": (
        PREGNANT,
        ("fail", fact("Pregnancy", "yes")),
        ("unknown", fact("Pregnancy", days=700)),
        ("pass", fact("Pregnancy", days=700, until=430)),
        ("pass", fact("Pregnancy", days=300), fact("Pregnant", "no", days=2)),
        ("unknown", fact("Pregnant", "no", days=100)),
        ("pass", fact("sex", "M")),
        ("unknown", fact("sex", "F")),
    ),
    "what is no yes": (
        barred("{C:Stroke}"),
        *(("unknown", fact(name)) for name in ("Stroke?", "r/o stroke", "Stroke - ruled out", "Screening - stroke")),
        *(("unknown", fact("Stroke", code)) for code in (2, 99, -1, "unchecked")),
        ("fail", fact("Stroke?", "checked")),
        ("pass", fact("Stroke", "ruled out")),
    ),
    "a number beside a drug": (
        barred("{D:Insulin}"),
        ("fail", fact("Insulin", 20, "U/day")),
        ("unknown", fact("Insulin", 12, "mU/L")),
        ("unknown", fact("Insulin", 0, "U/day")),
    ),
    "a number beside a condition": (barred("{C:Proteinuria}"), ("unknown", fact("Proteinuria", 0.05, "g/day"))),
    "an infection under control": (
        required("{C:HIV}"),
        ("unknown", fact("HIV", "undetectable")),
        ("fail", fact("HIV", "negative")),
    ),
    "an allergy in other words": (
        barred("{C:Hypersensitivity to penicillin}"),
        ("fail", fact("Penicillin allergy")),
        ("unknown", fact("Latex allergy")),
        ("unknown", fact("No penicillin allergy")),
    ),
    "a name that nobody knows": (
        barred("{C:Zorblax syndrome}"),
        ("fail", fact("zorblax syndrome")),
        ("pass", fact("Zorblax syndrome", "no")),
    ),
    "another person": (
        barred('Mother with {C:asthma} => not ask("Mother with asthma")'),
        ("unknown", fact("Asthma")),
        ("fail", fact("Mother with asthma", "yes")),
    ),
    "age": (
        ADULT,
        ("pass", fact("age", 18)),
        ("pass", fact("Age", 65.9)),
        ("fail", fact("age", 66)),
        ("fail", fact("age", ">89")),
        ("fail", fact("age", 30, "months")),
        ("pass", fact("birth date", "2006-06-15")),
        ("fail", fact("birth date", "2006-06-16")),
        ("pass", fact("birth date", "1958-06-16")),
        ("unknown", fact("birth date", "2006")),
        ("unknown", fact("age", 17, days=200)),
        ("pass", fact("age", 17, days=400)),
        ("unknown", fact("age", 17), fact("birth date", "1980-01-01")),
        ("unknown", fact("age", 999)),
        ("unknown", fact("birth date", "1900-01-01")),
        ("pass", fact("age", 40), fact("date of death")),
        ("fail", fact("age", 40), fact("death date", ago(3))),
    ),
    "age in months": (
        required('Age at least 6 months => age(">= 0.5")'),
        ("unknown", fact("age", 0)),
        ("pass", fact("birth date", "2023-12-15")),
        ("fail", fact("birth date", "2023-12-16")),
    ),
    "a condition": (
        required('Women must have {C:asthma} => has("asthma") if female else True'),
        ("pass", fact("sex", "male")),
        ("pass", fact("Asthma")),
        ("unknown", fact("Asthma", "no")),
        ("fail", fact("Asthma", "no"), fact("gender", "Female")),
        ("unknown", fact("Asthma", "no"), fact("sex", "other")),
    ),
    "two of three": (
        required('Two of {C:asthma}, {C:gout}, {C:acne} => at_least(2, has("asthma"), has("gout"), has("acne"))'),
        ("pass", fact("asthma"), fact("acne")),
        ("unknown", fact("asthma"), fact("acne", "no")),
        ("fail", fact("asthma", "no"), fact("acne", "no")),
    ),
}


@pytest.mark.parametrize("name", CASES, ids=lambda name: name[-30:])
def test_verdict(name):
    document, *cases = CASES[name]
    assert [(tried(document, *facts).verdict, *facts) for _, *facts in cases] == cases


@pytest.mark.parametrize(
    ("document", "facts", "verdict"),
    [
        (STROKE, [], "pass"),
        (STROKE, [fact("Stroke", "unknown")], "unknown"),
        (STROKE, [fact("Family history of stroke")], "pass"),
        (UNCONTROLLED, [], "pass"),
        (UNCONTROLLED, [fact("Hypertension")], "unknown"),
        (CANCER, [fact("Basal cell carcinoma")], "pass"),
        (ANTICOAGULANTS, [fact("Warfarin", days=90, until=10)], "pass"),
        (NYHA, [], "pass"),
        (NYHA, [fact("NYHA", 4)], "fail"),
        (required("{C:Type 2 diabetes}"), [], "fail"),
        (required("{C:Type 2 diabetes}"), [fact("Diabetes")], "unknown"),
        (required("{C:Gout}"), [fact("Tophaceous gout of the left foot")], "unknown"),
        (required("{C:Zorblax syndrome}"), [], "unknown"),
        (required("{O:Informed consent}"), [], "unknown"),
        (required('Suspected {C:asthma} => has("asthma", only=["Suspected"])'), [], "unknown"),
        (barred('Any serious {C:illness} => not has("illness", only=["serious"])'), [fact("Cancer")], "unknown"),
        (required('{C:Neuropathy} of grade 1 or less => has("Neuropathy", value="<= 1")'), [], "unknown"),
        (HEMOGLOBIN, [], "unknown"),
        (ADULT, [], "unknown"),
        (required('Able to consent => ask("Able to consent")'), [], "unknown"),
    ],
    ids=lambda value: getattr(value, "text", "")[23:43] or None,
)
def test_what_is_absent_may_be_taken_as_no(document, facts, verdict):
    assert tried(document, *facts, absent="no").verdict == verdict


def test_a_bar_is_not_on_what_the_trial_asks_for_or_allows():
    own = trial(criteria(["{C:Breast cancer}"], ["Prior {C:malignancy}"]))
    allowing = trial(criteria(["{C:Hepatitis C} is allowed => True"], ["{C:Liver disease}"]))

    assert [each.verdict for each in tried(own, fact("Breast cancer")).criteria] == ["pass", "unknown"]
    assert tried(allowing, fact("Hepatitis C")).verdict == "unknown"
    assert tried(allowing, fact("Cirrhosis")).verdict == "fail"


@pytest.mark.parametrize(
    ("document", "facts", "because"),
    [
        (HEMOGLOBIN, [fact("Haemoglobin", 85, "g/L", 45)], "Haemoglobin 85 g/L on 1 May 2024, below 9 g/dL."),
        (HEMOGLOBIN, [], "Ask: Hemoglobin ≥ 9 g/dL?"),
        (ALT, [fact("ALT", 50, "U/L")], "Ask: ALT ≤ 3 × ULN? ALT 50 U/L, with no upper limit of normal."),
        (STROKE, [fact("Stroke", days=45)], "Stroke on 1 May 2024, within the last 180 days."),
        (ADULT, [fact("age", 70)], "Age 70 years, above 65 years."),
        (
            UNCONTROLLED,
            [fact("Hypertension", "yes")],
            "Ask: Uncontrolled hypertension? Hypertension: yes, which leaves open “Uncontrolled”.",
        ),
    ],
)
def test_reason(document, facts, because):
    assert tried(document, *facts).criteria[0].because == because
