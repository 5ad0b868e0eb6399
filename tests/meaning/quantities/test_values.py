import pytest

from tests.meaning.quantities.amounts import amounts, interval, values, words_of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("HbA1c \\> 7%", "(7,) %"),
        ("Hb <or= 9,5 g/dl", "(,9.5] g/dL"),
        ("Hb =< 9 gm%", "(,9] g/dL"),
        ("Hb >/= 90 g/L", "[90,) g/L"),
        ("Hb ≧ 9 g / dL", "[9,) g/dL"),
        ("Weight equal to or greater than 50 kg", "[50,) kg"),
        ("Weight of 50 kilograms or more", "[50,) kg"),
        ("Creatinine no more than 130 µmol/l", "(,130] umol/L"),
        ("Creatinine must not exceed 2 mg/100 ml", "(,2] mg/dL"),
        ("T-score below -2.5", "(,-2.5)"),
        ("BMI between 18.5 and 30 kg/m²", "[18.5,30] kg/m2"),
        ("BMI 18~30", "[18,30]"),
        ("BMI ≥ 18 and < 30 kg/m^2", "[18,30) kg/m2"),
        ("BMI > 18 but no more than 30", "(18,30]"),
        ("18 < BMI ≤ 30", "(18,30]"),
        ("BMI neither below 18 nor above 30", "[18,30]"),
        ("BMI not less than 18 or greater than 30", "[18,30]"),
        ("Age not under 18 years or over 21 years in Singapore", "[18,) a; (21,) a"),
        ("Age > 6m", "(6,) mo"),
        ("Able to walk > 10m", "(10,) m"),
        ("Resection of > 2 m of bowel", "(2,) m"),
        ("Testosterone < 300 or > 1000 ng/dL", "(,300) ng/dL; (1000,) ng/dL"),
        ("Blood pressure > 160/100 mm Hg", "(160,) mm[Hg]; (100,) mm[Hg]"),
        ("Blood pressure between 90/60 and 140/90", "[90,140] mm[Hg]; [60,90] mm[Hg]"),
        ("Pain ≥ 4/10", "[4,)"),
        ("eGFR < 30 mL/min/1.73m2", "(,30) mL/min/{1.73_m2}"),
        ("Temperature > 38 °C", "(38,) Cel"),
        ("Respiratory rate ≥ 30 breaths per minute", "[30,) /min"),
        ("Proteinuria > 1 g/24 h", "(1,) g/{24_h}"),
        ("More than 14 drinks per week", "(14,) {drinks}/wk"),
        ("A score of 2, 3 or 4", "[2,4]"),
        ("Gleason score ≤ 3+4=7", "(,7]"),
        ("PaO2 < 60 mmHg (1 mmHg = 0.133 kPa)", "(,60) mm[Hg]"),
        ("Chloride > 106 mM", "(106,) mmol/L"),
        ("BMI ranging between 19 and 28 kg/m2", "[19,28] kg/m2"),
        ("A maximum core length of 5 mm", "(,5] mm"),
        ("BP below 100 systolic or 70 diastolic", "(,100); (,70)"),
        ("BMI higher or equal to 18,5 and lower or equal than 29,9", "[18.5,29.9]"),
        ("Pain 2 or above on 0-10 scale", "[2,)"),
        ("Pain of at least 4 on a scale from 0 to 10", "[4,)"),
        ("VAS ≥ 40 mm (0-100 mm)", "[40,) mm"),
        ("A score of 1-5 on the scale", "[1,5]"),
        ("QTc > 450 msec", "(450,) ms"),
        ("Ferritin greater than (>) 300 ng/mL", "(300,) ng/mL"),
        ("Potassium less than or equal to [<=] 5 mmol/L", "(,5] mmol/L"),
        ("BMI of 19 kilograms per square meter (kg/m^2) to 32 kg/m^2", "[19,32] kg/m2"),
        ("Urea > 40 mg\\dl", "(40,) mg/dL"),
        ("GFR < 50 ml/min*1.73m2", "(,50) mL/min/{1.73_m2}"),
        ("Born before term, at under 36 0/7 weeks of gestation", "(,36) wk"),
        ("Gestation between 24+0 and 33+6 weeks", "[24,33.8571] wk"),
        ("No earlier than 20 weeks of gestation", "[20,) wk"),
        ("Acuity between 70 and 25 letters", "[25,70]"),
        ("Anxiety (≥ score 11)", "[11,)"),
        ("Pulse less tham 50 b/min", "(,50) /min"),
        ("Antibody titre ≥ 1:160", "[160,) {titer}"),
        ("Ratio below 200 mg / Hg", "(,200) mm[Hg]"),
        ("Platelets < 50 G/L", "(,50) 10*9/L"),
        ("Hemoglobin < 90 G/L", "(,90) g/L"),
        ("Moderate pain or greater (4/10 or greater)", "[4,)"),
        ("BMI within 18.5-25 kg/m2", "[18.5,25] kg/m2"),
        ("Glucose between 70 and 100 mg/dL, exclusive", "(70,100) mg/dL"),
        ("T-score of -2.5 or lower", "(,-2.5]"),
        ("T-score -2.5 to -1", "[-2.5,-1]"),
        ("Karnofsky no worse than 70", "[70,)"),
        ("Ejection fraction worse than 40%", "(,40) %"),
        ("Karnofsky 70 or better", "[70,)"),
        ("Rankin score 2 or better", "(,2]"),
        ("ECOG better than 2", "(,2)"),
        ("Creatinine doesn't exceed 2 mg/dL", "(,2] mg/dL"),
        ("Hemoglobin must not fall below 9 g/dL", "[9,) g/dL"),
        ("Maximum weight 120 kg", "(,120] kg"),
        ("Weight 50 kg min.", "[50,) kg"),
        ("Pulse faster than 100 bpm", "(100,) /min"),
        ("Glucose ≯ 100 mg/dL", "(,100] mg/dL"),
        ("BMI < 40 and at least 2 risk factors", "(,40)"),
        ("Born at or after 32 weeks and 6 days of gestation", "[32.8571,) wk"),
        ("Flow at least equal to 50 L/min", "[50,) L/min"),
        ("Size does not exceed more than 4 cm", "(,4] cm"),
        ("BMI = 20 and = 40 kg/m2", "[20,40] kg/m2"),
        ("Acuity of 73 to 19 letters", "[19,73]"),
        ("Regurgitation 2+ to 4+", "[2,4]"),
        ("Urine protein ≥ ++", "[2,)"),
        ("Urine protein > (+++)", "(3,)"),
        ("Hardness score less than 3 (including 3)", "(,3]"),
        ("Creatinine ≥ 1.5 mg/dL for men and 1.4 for women", "[1.5,) mg/dL; [1.4,) mg/dL"),
        ("Alcohol that exceeds an average of 60 g/day", "(60,) g/d"),
        ("Platelets < 50х109/L", "(,5e+10) /L"),
        ("HbA1c 7.5 10.0%", ""),
        ("A drug within 30 of the first dose", ""),
    ],
)
def test_bounds_and_units(text, expected):
    assert values(text) == expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("1.5 x 10^9/L", "[1.5e+09,) /L"),
        ("1.5×10⁹/l", "[1.5e+09,) /L"),
        ("1.5 x109/L", "[1.5e+09,) /L"),
        ("1,5 \\* 10E9 cells/L", "[1.5e+09,) /L"),
        ("1.5 x 10(3)/mm(3)", "[1500,) /uL"),
        ("100 000/mm3", "[100000,) /uL"),
        ("100,000 per cubic millimeter", "[100000,) /uL"),
        ("100.000/µL", "[100000,) /uL"),
        ("1.500/mm3", "[1500,) /uL"),
        ("100 K/uL", "[100000,) /uL"),
        ("1.5 to 4 x 10^9/L", "[1.5e+09,4e+09] /L"),
    ],
)
def test_multipliers_and_separators(written, expected):
    assert values(f"Platelets ≥ {written}") == expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("≤ 2.5 x ULN", "(,2.5] ULN"),
        ("≤2.5xULN", "(,2.5] ULN"),
        ("≤2.5ULN", "(,2.5] ULN"),
        ("< 3 times the institutional upper limit of normal (ULN)", "(,3) ULN"),
        ("> 2 x normal", "(2,) ULN"),
        ("more than twice normal", "(2,) ULN"),
        ("above the ULN", "(1,) ULN"),
        ("below the lower limit of normal", "(,1) LLN"),
        ("below normal", "(,1) LLN"),
        ("> 150% of ULN", "(1.5,) ULN"),
        ("three times higher than the upper limit", "(3,) ULN"),
        ("1.5-3 x ULN", "[1.5,3] ULN"),
        ("> 3-fold the upper normal limit", "(3,) ULN"),
        ("at least double the upper limit of normal", "[2,) ULN"),
        ("> 2.5 maximum normal level", "(2.5,) ULN"),
        ("more than 25% below LLN", "(,0.75) LLN"),
        ("at least 25% below normal", "(,0.75] LLN"),
        ("20% lower than the lower limit of normal", "(,0.8) LLN"),
        ("no more than 15% below the lower limit of normal", "[0.85,) LLN"),
        ("no less than 15% below the lower limit of normal", "[0.85,) LLN"),
        ("within 10% of the upper limit of normal", "(,1.1] ULN"),
        ("within 10% of LLN", "[0.9,) LLN"),
        ("< 2 times the superior limit of normality", "(,2) ULN"),
    ],
)
def test_limits_of_normal(written, expected):
    assert values(f"ALT {written}") == expected


@pytest.mark.parametrize(
    ("text", "expected", "scale", "levels"),
    [
        ("ECOG performance status of 0 or 1", "[0,1]", "ECOG", ()),
        ("ECOG 0,1,2", "[0,2]", "ECOG", ()),
        ("ECOG 2 or better", "(,2]", "ECOG", ()),
        ("New York Heart Association (NYHA) class III-IV", "[3,4]", "NYHA", ()),
        ("Neuropathy ≥ CTCAE grade 2", "[2,)", "grade", ()),
        ("Grade 2 or worse neuropathy", "[2,)", "grade", ()),
        ("Stage IIIC or IV", "[3,4]", "stage", ("IIIC", "IV")),
        ("Stage IIB to IIIB", "[2,3]", "stage", ("IIB", "IIC", "IIIA", "IIIB")),
        ("Stage IIIB/C", "[3,3]", "stage", ("IIIB", "IIIC")),
        ("Stage 3b or higher", "[3,)", "stage", ("IIIB", "IIIC", "IV")),
        ("Stage > IIIA", "[3,)", "stage", ("IIIB", "IIIC", "IV")),
        ("Fibrosis stage F1-F3", "[1,3]", "fibrosis", ()),
        ("Grade group 2 or 3", "[2,3]", "grade", ()),
        ("Fitzpatrick skin type I-IV", "[1,4]", "Fitzpatrick", ()),
    ],
)
def test_ordinal_scales(text, expected, scale, levels):
    (amount,) = amounts(text)
    assert (amount.sort, interval(amount), amount.scale, amount.levels) == ("level", expected, scale, levels)


def test_levels_that_are_not_adjacent_are_separate_values():
    assert values("Stage I or III") == "[1,1]; [3,3]"


def test_a_class_has_letters_and_no_number():
    (amount,) = amounts("Child-Pugh class B or C")
    assert (amount.sort, interval(amount), amount.scale, amount.levels) == ("class", "(,)", "Child-Pugh", ("B", "C"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Aged 18-65", "[18,65] a"),
        ("Over the age of 18", "(18,) a"),
        ("Eighteen (18) years of age or older", "[18,) a"),
        ("Men 40 years and older", "[40,) a"),
        ("Adults (≥ 18 years)", "[18,) a"),
        ("Aged 18 to <80 years", "[18,80) a"),
        ("Children 6 months to 17 years old", "[0.5,17] a"),
        ("Infants younger than 6 weeks", "(,6) wk"),
        ("Birth to 12 years", "(,12] a"),
        ("Beetween 21 and 60 years old", "[21,60] a"),
        ("Aged 21 years (inclusive) to 60 years", "[21,60] a"),
        ("Past their gestation, and under 12 years old", "(,12) a"),
        ("Age within 18-65 years", "[18,65] a"),
        ("Age not within 18-65 years", "[18,65] a"),
        ("At least 18 but not yet 65 years old", "[18,65) a"),
        ("Aged 18 up to but not including 65", "[18,65) a"),
        ("Has reached the age of 18", "[18,) a"),
        ("Upper age limit 75 years", "(,75] a"),
        ("Adults over-65 years", "(65,) a"),
        ("Aged 20 to 70 years (including 20 and 70 years)", "[20,70] a"),
        ("Men over 45 or women over 55", "(45,) a; (55,) a"),
        ("A cohort of children aged 2 to 5 years", "[2,5] a"),
        ("Age: 20 < 40 years", "[20,40) a"),
        ("Adults ≥ 60 YOA", "[60,) a"),
        ("Men > 18 years previously untreated", "(18,) a"),
        ("Age at screening ≥ 21 years for men and ≥ 50 years for women", "[21,) a; [50,) a"),
        ("A diagnosis of glioma, ≤ 30 years of age", "(,30] a"),
        ("Dosed by age: * 6 months to < 1 year * 1 to < 2 years", "[0.5,1) a; [1,2) a"),
        ("Consent from a parent for patients under 18 years", "(,18) a"),
        ("Patients and partners aged 18 or older", "[18,) a"),
    ],
)
def test_ages(text, expected):
    assert values(text) == expected
    assert {amount.sort for amount in amounts(text)} == {"age"}


@pytest.mark.parametrize(
    "text",
    [
        "Gestational age < 32 weeks",
        "Onset before the age of 40",
        "A partner aged 18 or older",
        "Has at least one child aged 2 to 5 years",
        "Has a son or daughter younger than 5 years",
        "Parents of young children under 6 years of age",
        "Breastfeeding an infant under 6 months",
        "Caregiver of a patient over 65 years old",
        "Exposure to children under 5 years of age",
    ],
)
def test_other_ages_are_not_the_candidates(text):
    assert [amount.sort for amount in amounts(text) if amount.sort != "count"] == ["measurement"]


def test_a_heading_can_say_that_a_number_is_an_age():
    (amount,) = amounts("30 and over", topic=["age"])
    assert (amount.sort, interval(amount), amount.unit) == ("age", "[30,)", "a")


@pytest.mark.parametrize(
    "text",
    [
        "Type 2 diabetes", "COVID-19 or HIV-1", "RECIST version 1.1", "At visits 1-3", "Between 2010 and 2020",
        "Seen on 1/2/2020", "At least 2 prior regimens", "Prednisone > 10 mg/day", "Life expectancy > 3 months",
        "Disc L4-5", "12-lead ECG",
        "360 mL of beer", "More than 4 bowel movements", "Exercise on at least 3 days per week",
        "A class of drugs",
    ],
)  # fmt: skip
def test_what_is_no_value(text):
    assert values(text) == ""


def test_a_restated_threshold_keeps_its_comparison_and_points_to_the_first():
    first, second = amounts("Glucose > 7 mmol/L (126 mg/dL)")
    assert (first.restates, second.restates, interval(second)) == (None, first, "(126,)")


def test_offsets_are_into_the_text_with_its_escapes():
    text = "HbA1c   \\>= 7\n  percent at screening"
    (amount,) = amounts(text)
    assert text[slice(*words_of(text).span(amount.first, amount.stop))] == "\\>= 7\n  percent"


def test_counts_and_doses_are_sorts_of_their_own():
    count, dose = amounts("At least 2 seizures per month despite valproate ≥ 20 mg/kg/day")
    assert (count.sort, interval(count), count.counted, count.per_days) == ("count", "[2,)", "seizures", 30)
    assert (dose.sort, interval(dose), dose.unit) == ("dose", "[20,)", "mg/kg/d")
