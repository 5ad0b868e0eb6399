import pytest

from eligo.documents.splitting import split
from eligo.documents.splitting.excerpting import excerpt

SECTIONS = [("inclusion", "Asthma"), ("exclusion", "Stroke"), ("exclusion", "Gout")]


def sections(text, **options):
    criteria = split(text, **options)
    assert all(text[c.start : c.end] == c.text for c in criteria)
    return [(c.section, c.text) for c in criteria]


@pytest.mark.parametrize(
    "text",
    [
        "5.1 Inclusion criteria\n1. Asthma\n5.2 Exclusion criteria\n1. Stroke\n2. Gout\n6 Adverse events\nHeadache",
        "INCLUSION CRITERIA\n- Asthma\nEXCLUSION CRITERIA\n- Stroke\n- Gout\nSIDE EFFECTS\nRash\nSTATISTICS\nNone",
        "# Background\nText.\n## Inclusion criteria\n* Asthma\n## Exclusion criteria\n* Stroke\n* Gout\n# Ethics\nSo",
        "A.3 Title: Acne\nE.3 Principal inclusion criteria: Asthma\nE.4 Principal exclusion criteria: 1. Stroke\n"
        "2. Gout\nE.5 End points\nE.5.1 Primary end point(s): Pneumonia",
        "1. Introduction\nText.\n2. Inclusion criteria\n1. Asthma\n3. Exclusion criteria\n1. Stroke\n2. Gout\n"
        "4. Study treatment\nAspirin",
        "1. Introduction\nText.\n2. Inclusion criteria\n1. Asthma\n3. Exclusion criteria\na. Stroke\nb. Gout\n"
        "4. Dosing and Supply\nAspirin\n5. Statistics\nNone",
        "Contents\n4.1 Inclusion Criteria.....9\n4.2 Exclusion Criteria.....9\nSynopsis\nInclusion criteria: Acne\n"
        "Objectives\nCure\n4.1 Inclusion Criteria\n- Asthma\n4.2 Exclusion Criteria\n- Stroke\n- Gout\n4.3 Diet\nTea",
        "1 Background\nText.\n5.1 Inclusion criteria\n5. Asthma\n5.2 Exclusion criteria\n6. Stroke\n7. Gout\n"
        "6 Study treatment\nAspirin",
        "Objectives\nCure\n4 Study Population\nInclusion criteria:\n- Asthma\nExclusion criteria:\n- Stroke\n- Gout\n"
        "5 DOSING\nAspirin",
    ],
    ids=["numbered", "capitals", "markdown", "eu", "whole numbers", "any title", "synopsis", "numbered on", "within"],
)
def test_only_the_eligibility_sections_of_a_protocol_are_read(text):
    assert sections(text) == SECTIONS
    assert "other chapters" in excerpt(text).notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "1. Inclusion criteria\n1. Asthma\n2. Exclusion criteria\n1. Stroke\n2. Gout\n3. Adverse reactions\n4. Acne",
        "Inclusion criteria:\n- Asthma\nExclusion criteria:\n- Adverse events\n- Randomization\n- Side effects",
        "Study population:\nAdults\nInclusion criteria:\nAsthma",
        "Previous exclusion criteria: none apply",
    ],
)
def test_criteria_that_only_look_like_chapters(text):
    assert excerpt(text).text == text


def test_superseded_criteria_are_passed_over():
    text = (
        "Current inclusion criteria as of 02/05/2021:\n1. Asthma\n\nPrevious inclusion criteria as of 01/01/2020:\n"
        "1. Acne\n_____\nOriginal inclusion criteria:\n1. Flu\nExclusion criteria:\n1. Stroke\n2. Gout\n"
        "Previous participant exclusion criteria:\n1. Rash"
    )
    assert sections(text) == SECTIONS
    assert "previous or original" in excerpt(text).notes[0]


@pytest.mark.parametrize("mode", ["auto", "lines"])
def test_a_given_section_holds_until_a_heading(mode):
    found = sections("Stroke\nInclusion criteria:\nAsthma", mode=mode, section="exclusion")
    assert (found[0], found[-1]) == (("exclusion", "Stroke"), ("inclusion", "Asthma"))


def test_colour_codes_are_not_text():
    text = "\x1b[1mExclusion Criteria:\x1b[0m\n\x1b[31m- ALT over \x1b[1;32m3\x1b[0m times normal\x1b[0m\n- Gout"
    assert [(c.section, c.text) for c in split(text)] == [("exclusion", "ALT over 3 times normal"), SECTIONS[2]]


@pytest.mark.parametrize(
    "text",
    [
        "Inclusion criteria\n- Asthma\nExclusion criteria\n- Stroke\n- Gout\n\nExpected side effects\nNausea",
        "Inclusion criteria:\n- Asthma\nExclusion criteria:\n- Stroke\n- Gout\nPrimary Outcome Measures:\n- Death",
        "## Background\nText.\n## Inclusion criteria\n- Asthma\n## Exclusion criteria\n- Stroke\n- Gout\n"
        "## Dosing\nAspirin",
        "3 SELECTION\n3.1 Inclusion Criteria\n3.1.1 Asthma\n3.2 Exclusion Criteria\n3.2.1 Stroke\n3.2.2 Gout\n"
        "3.3 Inclusion of Women and Minorities\nAll are welcome.\n4 REGISTRATION\nCall the office.",
    ],
    ids=["side effects", "outcomes", "markdown", "outline"],
)
def test_one_telling_heading_ends_the_exclusions(text):
    assert sections(text) == sections(text.replace("\n", "\r")) == SECTIONS


@pytest.mark.parametrize(
    "text",
    [
        "Inclusion criteria:\n* Asthma\nExclusion criteria:\n* Randomization\n* Expected side effects\n* Gout",
        "Inclusion criteria:\n- Asthma\nExclusion criteria:\nAdverse events:\n- Rash\nJoints:\n- Gout",
        "1. INCLUSION CRITERIA\n- Asthma\n2. EXCLUSION CRITERIA\n- Stroke\n3. DONORS\n- Gout",
    ],
)
def test_items_and_groups_of_criteria_end_nothing(text):
    assert sections(text)[-1][1] == "Gout"


@pytest.mark.parametrize(
    ("heading", "arm"),
    [
        ("Key Exclusion Criteria PHASE 1 and PHASE 2", "PHASE 1 and PHASE 2"),
        ("COHORT B Key Exclusion Criteria", "COHORT B"),
        ("Exclusion criteria - Parts A and B", "Parts A and B"),
        ("Phase 2 Exclusion", "Phase 2"),
        ("Exclusion Arm 2", "Arm 2"),
    ],
)
@pytest.mark.parametrize("items", [" • Stroke • Gout", " 1) Stroke; 2) Gout", "\n- Stroke\n- Gout"])
def test_a_heading_with_its_part_needs_no_colon(heading, arm, items):
    criteria = split(f"Inclusion Criteria:\n\n• Asthma\n\n{heading}{items}")
    assert [(c.section, c.text.rstrip(";")) for c in criteria] == SECTIONS
    assert [c.arm for c in criteria] == [None, arm, arm]


def test_a_criterion_before_such_a_heading_is_kept():
    found = sections("Inclusion Criteria:\n\nAdults\n\nAsthma Exclusion Criteria • Stroke • Gout")
    assert found == [("inclusion", "Adults"), *SECTIONS]
