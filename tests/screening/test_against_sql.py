"""The evaluator and the cohort's SQL, which share no code for logic, dates or limits, on the same patients.

A cohort takes what is not recorded as absent and lets a missing value pass. So with `absent="no"`, its members are
exactly those whom screening does not fail, and whoever has every value is never left unknown.
"""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cohort.cdm import Patient, Record, criteria, members, trial
from tests.cohort.conftest import build, vocabulary_file
from tests.screening.trying import HEADER, fact, patients_of, results

__all__ = ["build", "vocabulary_file"]

# Each leaf's words and form.
LEAVES = [
    ("{C:asthma}", 'has("asthma")'),
    ("{C:epilepsy}", 'has("epilepsy")'),
    ("{C:diabetes}", 'has("diabetes")'),
    ("{C:stroke} within 180 days", 'has("stroke", within=180)'),
    ("{P:radiotherapy} within 28 days", 'has("radiotherapy", within=28)'),
    ("{D:anticoagulants} within 30 days", 'has("anticoagulants", within=30)'),
    ("{M:hemoglobin} ≥ 9 g/dL", 'has("hemoglobin", value=">= 9")'),
    ("{M:platelets} < 100,000/mm3", 'has("platelets", value="< 100000")'),
    ("{M:ALT} > 3 x ULN", 'has("ALT", value="> 3 ULN")'),
    ("{M:HbA1c} 7 to 10%", 'has("HbA1c", value="[7, 10]")'),
    ("aged 18 to 65 years", 'age("[18, 65]")'),
    ("women", "female"),
]
# Each thing's name in a table, its concept, and the days ago that lie around its window's end.
EVENTS = [
    ("Asthma", "Asthma", (0, 900)),
    ("Epilepsy", "Epilepsy", (0, 900)),
    ("T2DM", "Type 2 diabetes mellitus", (10, 900)),
    ("CVA", "Cerebrovascular accident", (0, 180, 181)),
    ("Radiation therapy", "Radiotherapy", (0, 28, 29)),
]
VALUES = [
    ("Hb", "Hemoglobin [Mass", [(8.9, "g/dL"), (9, "g/dL"), (89, "g/L"), (90, "g/L")]),
    ("PLT", "Platelets", [(99, "10*9/L"), (100, "10*9/L"), (99_999, "/uL"), (100, "10*3/uL")]),
    ("SGPT", "Alanine", [(120, "[U]/L"), (121, "[U]/L")]),
    ("A1c", "Hemoglobin A1c", [(6.9, "%"), (7, "%"), (10, "%"), (10.1, "%"), (64, "mmol/mol"), (40, "mmol/mol")]),
]


def patient(chance, *, complete):
    """In the CDM's terms, and as the facts of a table."""
    age, sex = chance.choice((17, 18, 65, 66)), chance.choice(("FEMALE", "MALE"))
    records, facts = [], [fact("age", age), fact("sex", sex)]
    for name, concept, days in EVENTS:
        for ago in chance.sample(days, chance.choice((0, 0, 1, 2))):
            records.append(Record(concept, ago))
            facts.append(fact(name, days=ago))
    if drug := chance.choice((None, "warfarin", "apixaban", "metformin")):
        until = chance.choice((5, 30, 31))
        records.append(Record(drug, 60, until=until))
        facts.append(fact(drug, days=60, until=until))
    for name, concept, values in VALUES:
        for ago in chance.sample((0, 40, 365), chance.randint(complete, 2)):
            value, unit = chance.choice(values)
            records.append(Record(concept, ago, value, unit, high=40 if name == "SGPT" else None))
            facts.append(fact(name, value, unit, ago, high=40 if name == "SGPT" else ""))
    return Patient(records, age, sex), facts


CHANCE = random.Random(0)
PEOPLE = {f"{'whole' if n % 2 else 'part'}-{n}": patient(CHANCE, complete=n % 2) for n in range(120)}
TABLE = "\n".join([HEADER, *(f"{name},{row}" for name, (_, facts) in PEOPLE.items() for row in facts)])


@st.composite
def forms(draw, leaves):
    if len(leaves) == 1:
        form = leaves[0]
    else:
        cuts = sorted(draw(st.sets(st.integers(1, len(leaves) - 1), min_size=1, max_size=2)))
        parts = [draw(forms(leaves[start:end])) for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
        shapes = {
            2: ["{} and {}", "{} or {}", "{1} if {0} else True"],
            3: ["at_least(2, {}, {}, {})", "{1} if {0} else {2}", "{} or {} and {}"],
        }
        form = draw(st.sampled_from(shapes[len(parts)])).format(*parts)
    return f"(not ({form}))" if draw(st.booleans()) else f"({form})"


@st.composite
def trials(draw):
    """No thing is named twice, since screening doubts a bar on what the trial also asks for."""
    leaves, size = draw(st.permutations(LEAVES)), draw(st.integers(2, 5))
    lines = [
        f"{', '.join(words for words, _ in own)} => {draw(forms([form for _, form in own]))}"
        for own in (leaves[:size], leaves[size : size + draw(st.integers(0, 2))])
        if own
    ]
    return criteria(lines[:1], lines[1:])


@pytest.mark.slow
@settings(max_examples=20)
@given(trials())
def test_the_evaluator_and_the_sql_agree(build, marked):
    (cohort,) = build(marked, values="latest", approximations="keep")
    found = members(cohort.expression, {name: own for name, (own, _) in PEOPLE.items()})
    verdicts = {each.patient: each.verdict for each in results([trial(marked)], patients_of(TABLE), absent="no")}
    assert {name for name, verdict in verdicts.items() if verdict != "fail"} == found
    assert [name for name, verdict in verdicts.items() if verdict == "unknown" and name.startswith("whole")] == []
