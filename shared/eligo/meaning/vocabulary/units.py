"""Units, as UCUM codes with the ways that they are written. Ratios such as mg/dL are put together from these."""

from eligo.meaning.phrases import Phrases, word_set

_PERIOD = "[calendar|consecutive|continuous|full|completed|previous|preceding|proceeding|prior|last|past|next]"

UNITS = Phrases[str](
    {
        "%": "%, percent, per cent, pct",
        "kg": "kg, kgs, kilo, kilos, kilogram, kilograms",
        "g": "g, gm, gms, gr, gram, grams",
        "mg": "mg, mgs, milligram, milligrams",
        "ug": "ug, mcg, microg, microgram, micrograms",
        "ng": "ng, nanogram, nanograms",
        "pg": "pg, picogram, picograms",
        "[lb_av]": "lb, lbs, pound, pounds",
        "[oz_av]": "oz, ounce, ounces",
        "L": "l, liter, liters, litre, litres, lt",
        "dL": "dl, deciliter, deciliters, decilitre",
        "mL": "ml, mls, cc, milliliter, milliliters, millilitre, millilitres",
        "uL": "ul, mcl, microl, micro l, microliter, microliters, microlitre, microlitres, micro (liter|liters)",
        "nL": "nl",
        "fL": "fl",
        "mm3": "cmm, mmc, cumm, cum, (cu|cubic) [.] (mm|millimeter|millimeters|millimetre)",
        "mol": "mol",
        "mmol": "mmol, mmols, mmole, mmoles, millimole, millimoles, millimol",
        "umol": "umol, micromol, micromole, micromoles, mcmol",
        "nmol": "nmol, nanomole, nanomoles, nanomol",
        "pmol": "pmol, picomole, picomoles",
        "fmol": "fmol",
        "meq": "meq, milliequivalents",
        "mosm": "mosm, mosmol",
        "U": "u, [standard] (unit|units)",
        "mU": "mu",
        "uU": "uu",
        "kU": "ku",
        "[IU]": "iu, ui, international (unit|units)",
        "m[IU]": "miu",
        "u[IU]": "uiu",
        "m": "m, meter, meters, metre, metres",
        "km": "km, kilometers, kilometres",
        "cm": "cm, cms, centimeter, centimeters, centimetre, centimetres",
        "mm": "mm, millimeter, millimeters, millimetre, millimetres",
        "um": "um, micron, microns, micrometers",
        "m2": "sqm, (sq|square) [.] (m|meter|meters|metre), (meter|meters|metre) (squared|square)",
        "[in_i]": "inch, inches",
        "[ft_i]": "ft, feet, foot",
        "[mi_i]": "mile, miles",
        "mm[Hg]": "mm [/|of] hg, mmhg, mghg, mg [/] hg, torr, (mm|millimeters|millimeter) of mercury",
        "cm[H2O]": "cmh2o, cmh20, cm [of] (h2o|h20|water)",
        "kPa": "kpa",
        "Cel": "[°|o|deg|degree|degrees] (c|celsius|centigrade), ℃, oc",
        "[degF]": "[°|o|deg|degree|degrees] (f|fahrenheit), ℉",
        "deg": "°, deg, degree, degrees",
        "Gy": "gy, gray",
        "cGy": "cgy, rad, rads",
        "dB": "db, decibels",
        "Hz": "hz",
        "kcal": "kcal, calories",
        "[diop]": "diopter, diopters, dioptre, dioptres",
        "[ppm]": "ppm",
        "[HPF]": "hpf, high [-] (power|powered) field",
        "/min": "bpm, b / min",
        "L/min": "lpm",
        "{copies}": "copy, copies",
        "{score}": "point, points",
        "{percentile}": "[th|st|nd|rd] (percentile|percentiles|centile)",
        "{SD}": "sd, sds, standard (deviation|deviations)",
        "{pack_years}": "(pack|packs) [-|/] (year|years)",
        "{packs}": "pack, packs",
        "{cigarettes}": "cigarette, cigarettes",
        "{drinks}": "[standard] [alcoholic] (drink|drinks|glasses|cups|beverages)",
        "{half_lives}": "[drug] [elimination|terminal|biological|plasma] half [-] (life|lives|lifes)",
        "ms": "ms, msec, msecs, millisecond, milliseconds",
        "s": "s, sec, secs, second, seconds",
        "min": "min, mins, mn, minute, minutes",
        "h": f"h, {_PERIOD} (hr|hrs|hour|hours)",
        "d": f"{_PERIOD} (day|days), (business|working) (day|days), d",
        "wk": f"{_PERIOD} (week|weeks), w, wk, wks",
        "mo": f"{_PERIOD} (month|months), mo, mos, mth, mths",
        "a": f"{_PERIOD} (year|years), yr, yrs, y, yo, yoa, y / o, y . o, ys, yearsold",
    }
)
# What is counted in a volume or a minute has no unit of its own: "cells/mm3" is "/uL".
UNITLESS = Phrases[bool](
    {
        True: """cell, cells, platelets, neutrophils, lymphocytes, granulocytes, wbc, pmn, parasites
            beat, beats, breath, breaths, cycles"""
    }
)
LENGTHS = word_set("m cm mm")
# Beside one of these "m" is the metre.
DISTANCES = word_set(
    """walk walks walked walking ambulate ambulating ambulation ambulatory ambulant gait run running sprint shuttle
    propel move step steps stand mobility mobilize mobilise aid aids assistance unaided independently claudication
    distance distances away apart radius proximity contact height tall depth deep dive diving altitude length long
    span vision visual acuity see hear fingers chart speed test mwt mwd meter meters metre metres feet ft cm"""
)
PER_PERIOD = Phrases[str](
    {
        "d": "daily, (a|each|every) day, qd",
        "wk": "weekly, (a|each|every) week",
        "mo": "monthly, (a|each|every) month",
        "a": "yearly, annually, (a|each|every) year",
    }
)
# Other spellings of one unit, as they come out when put together.
SAME_UNIT = {
    "Cel/mm3": "/uL",
    "Cel/uL": "/uL",
    "/mm3": "/uL",
    "/mm": "/uL",
    "mg/100.mL": "mg/dL",
    "g/100.mL": "g/dL",
    "kg/m": "kg/m2",
}

DAYS = {"min": 1 / 1440, "h": 1 / 24, "d": 1.0, "wk": 7.0, "mo": 30.0, "a": 365.0}
# How many of the second unit make the first, for those that are written together: "5 feet 4 inches".
PARTS: dict[tuple[str | None, str | None], int] = {
    ("a", "mo"): 12, ("a", "d"): 365, ("wk", "d"): 7, ("h", "min"): 60, ("[ft_i]", "[in_i]"): 12,
}  # fmt: skip
NAMED_PERIODS = {"fortnight": (2.0, "wk"), "decade": (10.0, "a")}
# After one of these, "G/L" is giga and not grams.
BLOOD_CELLS = word_set(
    """platelet platelets thrombocytes thrombocytopenia thrombopenia neutrophil neutrophils neutropenia anc pnn
    lymphocyte lymphocytes lymphopenia leukocytes leucocytes leukopenia wbc eosinophils count"""
)

# An amount in one of these, alone or for each day, kilogram or square metre, is a dose…
DOSED = word_set("g mg ug ng U [IU] Gy cGy")
DOSED_PER = word_set("d wk mo h min kg m2 {24_h}")
# …unless one of these is near.
NOT_DOSED = word_set(
    """alcohol alcoholic ethanol drunk drunken drink drinks drinking drinker weight weighing weighs weigh
    birthweight protein proteinuria albuminuria albumin urine urinary excretion hemoglobin haemoglobin hb hgb
    prostate volume loss creatinine bilirubin ast alt sgot sgpt"""
)
