import json
from pathlib import Path

import pytest

from eligo.core.errors import InputError
from eligo.documents.splitting import split
from eligo.documents.splitting.headings import allows
from tests.documents.outlines import outline

CASES = [json.loads(line) for line in Path(__file__).with_name("splitting_cases.jsonl").read_bytes().splitlines()]


def paths(text):
    return {criterion.text: " > ".join(criterion.headings) for criterion in split(text)}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"][:40])
def test_reference_cases(case):
    assert [(c.section, c.text.rstrip(";"), c.parent, c.arm) for c in split(case["text"])] == [
        (c["section"], c["text"], c["parent"], c.get("arm")) for c in case["criteria"]
    ]


@pytest.mark.parametrize(
    "heading",
    [
        "EXCLUSION:",
        "exclusion criteria",
        "Main exclusion criteria are:",
        "- EXCLUSION CRITERIA:",
        "B. Exlusion Citeria：",
        "**Exclusion Criteria:**",
        "## Exclusions",
        "Non-inclusion criteria :",
        "Criteria for non inclusion:",
        "Ineligibility criteria",
        "Exclusion criteria (any of the following):",
        "Patients must not have:",
        "Patients with any one of the following are excluded:",
        "You will not be eligible for this study if you:",
        "Subjects must meet none of the following criteria:",
        "Who cannot participate?",
        "Excluded within 30 days of entry:",
    ],
)
def test_wordings_of_exclusion(heading):
    assert outline(f"Inclusion Criteria:\n- Adult\n{heading}\n- Gout") == "+ Adult | − Gout"


@pytest.mark.parametrize(
    "heading",
    ["INCLUSION", "Criteria for inclusion:", "Eligibility criteria:", "Patients may be eligible if they:", "Required:"],
)
def test_wordings_of_inclusion_after_exclusion(heading):
    assert outline(f"Exclusion Criteria:\n- Gout\n{heading}\n- Adult") == "− Gout | + Adult"


@pytest.mark.parametrize(
    "item",
    [
        "Not meeting the inclusion criteria",
        "No exclusion criteria",
        "Other exclusion criteria apply",
        "Fever at inclusion",
        "See Exclusion Criteria",
        "Meets none of the exclusion criteria: see below",
        "Exclusion of other causes",
        "Eligibility for surgery",
    ],
)
def test_naming_a_section_does_not_open_it(item):
    assert outline(f"Inclusion Criteria:\n- {item}\n- Adult") == f"+ {item} | + Adult"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Inclusion:\n- Signed consent Exclusion Criteria:\n- Gout", "+ Signed consent | − Gout"),
        ("Inclusion:\n- Healthy volunteers Exclusion Criteria\n- Gout", "+ Healthy volunteers | − Gout"),
        ("Inclusion:\nAdults Exclusion Criteria:\nGout", "+ Adults | − Gout"),
        ("Inclusion:\nTall\nAdults with fever Exclusion Criteria:\nGout", "+ Tall | + Adults with fever | − Gout"),
        ("Inclusion:\n- Adult.Exclusion criteria: Gout", "+ Adult. | − Gout"),
        ("Inclusion Criteria Adults with gout Exclusion Criteria Dialysis", "+ Adults with gout | − Dialysis"),
        ("Inclusion:\n- Adult\nExclusion criteria - gout, dialysis", "+ Adult | − gout, dialysis"),
        ("Inclusion:\n- Adult\nExclusion criteria. Gout. Dialysis.", "+ Adult | − Gout. | − Dialysis."),
        ("Inclusion:\n- Adult\nExclusion - Gout", "+ Adult | − Gout"),
        ("Inclusion:\nExclusion criteria include gout", "− Exclusion criteria include gout"),
        ("Inclusion:\nExclusion criteria are gout. Fever.", "− Exclusion criteria are gout. | ? Fever."),
        (
            "Inclusion:\nWomen are not eligible for MRI if:\n- Pregnant",
            "− Women are not eligible for MRI if: | −> Pregnant",
        ),
        ("Adult\nExclusion Criteria:\nGout", "? Adult | − Gout"),
        ("Inclusion/Exclusion Criteria:\n- Gout", "? Gout"),
        ("Exclusion:\n- Gout\nWithdrawal criteria:\n- Rash", "− Gout | ? Rash"),
        ("Exclusion Criteria:\nPatients must have:\n- Gout", "? Gout"),
        ("Exclusion:\nPatients are not excluded for:\n- Gout", "? Patients are not excluded for: | ?> Gout"),
        ("Exclusion:\nPatients who do not:\n- Consent", "− Patients who do not: | −> Consent"),
    ],
)
def test_sections(text, expected):
    assert outline(text) == expected


@pytest.mark.parametrize(
    "marker",
    ["- ", "* ", "•", "\uf0b7\t", "o ", "1. ", "1\\. ", "12)", "(3) ", "[4] ", "b. ", "iv) ", "2.1.3 ", "① ", "- 1. "],
)
@pytest.mark.parametrize("mode", ["auto", "lines"])
def test_markers_are_stripped(marker, mode):
    assert outline(f"{marker}Adult", mode) == "? Adult"


@pytest.mark.parametrize(
    "line",
    ["-2.5 or lower T-score", "> 18 years", "1.5 ULN", "E. coli sepsis", "e.g. gout", "IV. drug use", "18 Years"],
)
@pytest.mark.parametrize("mode", ["auto", "lines"])
def test_what_only_looks_like_a_marker_stays(line, mode):
    assert outline(line, mode) == f"? {line}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. Labs\na. ANC\nb. Iron\n2. Sex\n2.1 Male\n3. Tall", "? Labs | ?> ANC | ?> Iron | ? Sex | ?> Male | ? Tall"),
        ("h. Gout\ni. Labs:\ni. ANC\nii. Iron\nj. Tall", "? Gout | ? Labs: | ?> ANC | ?> Iron | ? Tall"),
        ("  9. Gout\n 10. Tall", "? Gout | ? Tall"),
        ("9. Gout\n10. Tall\n    * Thin", "? Gout | ? Tall | ?> Thin"),
        ("1 Gout\n2 Tall", "? Gout | ? Tall"),
        ("- Gout. No fever.", "? Gout. No fever."),
        ("- Either: (a) gout; (b) fever", "? Either: (a) gout; (b) fever"),
        ("- Gout\n\n  Note: any joint\n- Tall", "? Gout | ?> Note: any joint | ? Tall"),
        ("- Gout\n\nOR\n\n- Fever", "? Gout OR | ? Fever"),
        ("Adequate marrow:\n- ANC\n- Iron\nTall", "? Adequate marrow: | ?> ANC | ?> Iron | ? Tall"),
        ("Inclusion:\nAny of the following:\n- Gout", "+ Any of the following: | +> Gout"),
        ("Inclusion:\nAll of the following:\n- Gout", "+ Gout"),
        ("Exclusion:\nAny of the following:\n- Gout", "− Gout"),
    ],
)
def test_lists(text, expected):
    assert outline(text) == expected


@pytest.mark.parametrize(
    ("items", "children"),
    [
        (["Fever", "Cough", "Signed informed consent"], 2),
        (["Fever;", "Cough; or", "Rash.", "Gout"], 3),
        (["Fever OR", "Cough", "Gout"], 2),
        (["fever", "cough", "Gout"], 2),
        (["ANC > 1", "Platelets > 100", "Lives nearby"], 2),
        (["Fever", "Cough", "One of these:", "Gout"], 2),
        (["No fever", "No cough"], 2),
    ],
)
def test_a_flattened_list_ends_where_the_wording_changes(items, children):
    criteria = split("\n".join(f"* {item}" for item in ["At least one of the following:", *items]))
    assert [c.text for c in criteria if c.parent == 0] == items[:children]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. Adult 2. ECOG 0 to 2. 3. Tall", "? Adult | ? ECOG 0 to 2. | ? Tall"),
        ("Either: a) gout, or b) fever. Adults.", "? Either: | ?> gout, or | ?> fever. | ? Adults."),
        ("Inclusion: - Adult - BMI 25 - 40 - Tall", "+ Adult | + BMI 25 - 40 | + Tall"),
        ("* Gout. - Fever.- Rash.", "? Gout. | ? Fever. | ? Rash."),
        ("- Labs: • ANC • Iron", "? Labs: | ?> ANC | ?> Iron"),
        ("Exclusion: gout; fever; rash", "− gout; | − fever; | − rash"),
        ("No history of gout; fever; or rash", "? No history of gout; fever; or rash"),
        ("Has two (2) of three (3) signs", "? Has two (2) of three (3) signs"),
        ("Hepatitis B. No St. John's wort, e.g. Kira.", "? Hepatitis B. | ? No St. John's wort, e.g. Kira."),
        ("Gout. (Any joint. Any age.) Adults.", "? Gout. (Any joint. Any age.) | ? Adults."),
        ("Pelvic surgery History of priapism", "? Pelvic surgery | ? History of priapism"),
    ],
)
def test_paragraphs_and_inline_lists(text, expected):
    assert outline(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Adults with type 2 diabetes who have taken a stable dose of\nMetformin since March",
        "* Adults with type 2 diabetes\nwho take metformin",
        "- Gout (grade\n2) or worse",
        "- Gout of the\n\n  first toe",
        "          -  " + "Gout " * 16 + "grade\n             2. No fever",
        "          -  " + "Gout " * 16 + "aged 5\n             - 9 years",
    ],
)
def test_wrapping_is_undone(text):
    assert [c.text for c in split(text)] == [" ".join(text.split()).lstrip("-* ")]


def test_run_on_cancer_layout():
    text = """DISEASE CHARACTERISTICS: Confirmed Hodgkin's disease Measurable disease

PATIENT CHARACTERISTICS: Age: 18 and over Hepatic: Bilirubin normal AST no greater than 2 times ULN Cardiovascular: No
New York Heart Association class III disease Other: No other cancer except: Basal cell carcinoma Carcinoma in situ Not
pregnant

PRIOR CONCURRENT THERAPY: Surgery: See Disease Characteristics Not eligible for transplant"""
    assert outline(text) == (
        "+ Confirmed Hodgkin's disease | + Measurable disease | + 18 and over | + Bilirubin normal"
        " | + AST no greater than 2 times ULN | + No New York Heart Association class III disease"
        " | + No other cancer except: | +> Basal cell carcinoma | +> Carcinoma in situ | + Not pregnant"
        " | + See Disease Characteristics | + Not eligible for transplant"
    )
    assert paths(text)["18 and over"] == "PATIENT CHARACTERISTICS > Age"
    assert paths(text)["Not eligible for transplant"] == "PRIOR CONCURRENT THERAPY > Surgery"


def test_cancer_headings_between_dashes():
    text = (
        "PROTOCOL ENTRY CRITERIA:\n\n--Disease Characteristics-- Gout\n\n--Patient Characteristics--\n\nRenal: Normal"
    )
    assert paths(text) == {"Gout": "Disease Characteristics", "Normal": "Patient Characteristics > Renal"}


def test_dashes_in_the_cancer_layout_hide_no_text():
    assert outline("DISEASE CHARACTERISTICS: Gout -- any joint -- or fever") == "+ Gout -- any joint -- or fever"


def test_allowed_and_excluded_layout():
    text = """Inclusion Criteria
Concurrent Medication:
Allowed:
  - Aspirin.
Excluded:
  - Warfarin.
Patients must have:
  - Gout.
Prior Medication:
Allowed:
  - Insulin.
Able to walk.
Exclusion Criteria
Prior Medication: Required:
  - Colchicine.
Allowed:
  - Iron."""
    assert (
        outline(text) == "+ Aspirin. | − Warfarin. | + Gout. | + Insulin. | + Able to walk. | + Colchicine. | ? Iron."
    )
    assert [c.text for c in split(text) if any(map(allows, c.headings))] == ["Aspirin.", "Insulin.", "Iron."]
    assert paths(text)["Warfarin."] == "Inclusion Criteria > Concurrent Medication > Excluded"
    assert paths(text)["Gout."] == "Inclusion Criteria > Patients must have"


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \r\n",
        "No eligibility criteria",
        "N/A",
        "Please contact site for information.",
        'See "Detailed Description"',
        "Information not available",
        "Inclusion Criteria:\n-\nExclusion Criteria:\n- None",
    ],
)
def test_placeholders_have_no_criteria(text):
    assert split(text) == ()


@pytest.mark.parametrize("text", ["Contact lens wearers", "No diabetes", "Adults. Please contact site for more."])
def test_short_criteria_are_no_placeholders(text):
    assert split(text)


def test_lines_mode_keeps_every_line_whole():
    text = "Gout. Fever.\r\n\r\nExclusion Criteria:\r\n  * HbA1c \\> 9%\r\n    or worse\r\n-\r\nNone"
    assert outline(text, "lines") == "? Gout. Fever. | − Exclusion Criteria: | − HbA1c > 9% | − or worse | − - | − None"


@pytest.mark.parametrize("mode", ["auto", "lines"])
def test_too_many_criteria_are_refused(mode):
    assert len(split("- Gout\n" * 5000, mode)) == 5000
    with pytest.raises(InputError, match="more than 5,000 criteria"):
        split("- Gout\n" * 5001, mode)
    with pytest.raises(InputError, match="more than 2 criteria"):
        split("- Gout\n" * 3, mode, max_criteria=2)


def test_too_deep_a_list_is_refused():
    def nested(depth):
        return "\n".join("  " * level + "- Gout" for level in range(depth))

    assert split(nested(32))[-1].parent == 30
    with pytest.raises(InputError, match="nested more than 32 deep"):
        split(nested(33))
    assert len(split(nested(33), max_depth=33)) == 33


def test_an_unknown_mode_is_refused():
    with pytest.raises(InputError, match="'auto' or 'lines'"):
        split("Gout", "words")


@pytest.mark.parametrize(
    "text",
    [
        "Include:\n- Adult\nExclude:\n- Gout",
        "Incl: Adult\nexcl: Gout",
        "Incl. criteria\n- Adult\nExcl. criteria\n- Gout",
        "Including criteria:\n- Adult\nExclusive criteria:\n- Gout",
        "Inclusion:\n- Adult\nExclsuion criteria:\n- Gout",
        "Inclusion = Adult\nExclusion = Gout",
        "inclusion: Adult exclusion: Gout",
        "Who can take part?\n- Adult\nWho can't take part?\n- Gout",
        "You can join if you have:\n- Adult\nYou can’t join if you have:\n- Gout",
        "Inclusion:\n- Adult\nEXCLUDED\nGout",
        "Inclusion:\n- Adult\nThe following patients will be excluded\nGout",
    ],
)
def test_informal_section_headings(text):
    assert outline(text) == "+ Adult | − Gout"


@pytest.mark.parametrize(
    "text",
    [
        "<p>Inclusion Criteria:</p><ul><li>Adult</li></ul><p>Exclusion Criteria:</p><ul><li>Gout</li></ul>",
        "Inclusion Criteria:<br>- Adult<br />Exclusion Criteria:<BR>- Gout",
        r"Inclusion Criteria:\n\n* Adult\r\nExclusion Criteria:\n* Gout",
        "Inclusion Criteria:~* Adult~Exclusion Criteria:~1. Gout",
        "Inclusion\u2028Adult\vExclusion\fGout",
        "Inclusion:\n- [ ] Adult\nExclusion:\n☐ Gout",
        "Inclusion:\n#1 Adult\nExclusion:\n2a. Gout",
    ],
)
def test_other_spellings_of_line_breaks_and_markers(text):
    assert outline(text) == "+ Adult | − Gout"
    assert [text[c.start : c.end] for c in split(text)] == ["Adult", "Gout"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We will include adults. Smokers are excluded.", "+ We will include adults. | − Smokers are excluded."),
        ("Smokers are not excluded.", "? Smokers are not excluded."),
        ("Inclusion:\n- Patients are excluded if:\n  - Ill", "− Patients are excluded if: | −> Ill"),
        ("Exclusion:\n- Gout\nIncision: any", "− Gout | − Incision: any"),
        ("Exclusion criteria: ~5 drinks a day", "− ~5 drinks a day"),
        ("1. Labs\n1a. Iron\n1b. Zinc\n2a. Tall", "? Labs | ?> Iron | ?> Zinc | ? Tall"),
        ("Tall\nGood marrow\n    ANC > 1\n    Iron\nThin", "? Tall | ? Good marrow | ?> ANC > 1 | ?> Iron | ? Thin"),
        ("1. Tall\n    2. Thin\n    3. Well", "? Tall | ? Thin | ? Well"),
        ("- Seen in our\n\n  Gout clinic\n- Tall", "? Seen in our Gout clinic | ? Tall"),
    ],
)
def test_wording_and_indentation_without_the_usual_signs(text, expected):
    assert outline(text) == expected


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_markdown_subheadings_are_headings(gap):
    lines = ["## Inclusion criteria", "### 1. Tumour burden", "- Measurable", "### Blood counts", "#### Red cells"]
    lines += [
        "anemia is absent",
        "## Exclusion criteria",
        "### **Heart and vessels**",
        "1. Stroke",
        "### Lungs",
        "COPD",
    ]
    assert outline(gap.join(lines)) == "+ Measurable | + anemia is absent | − Stroke | − COPD"
    assert list(paths(gap.join(lines)).values()) == [
        "Inclusion criteria > Tumour burden",
        "Inclusion criteria > Blood counts > Red cells",
        "Exclusion criteria > Heart and vessels",
        "Exclusion criteria > Lungs",
    ]


@pytest.mark.parametrize(
    "words", ["At least one of the following", "Women of childbearing potential", "No prior therapy", "Type 2 diabetes"]
)
def test_a_markdown_subheading_that_says_something_is_its_items_parent(words):
    text = f"## Inclusion criteria\n- Adult\n### {words}\n- Gout\n- Acne\n### Lungs\n- Asthma"
    assert outline(text) == f"+ Adult | + {words} | +> Gout | +> Acne | + Asthma"


def test_markdown_subheadings_with_nothing_under_them_are_criteria():
    text = "## Inclusion criteria\n### Asthma\n### Gout\n## Exclusion criteria\n# of falls > 2\n\n### Acne"
    assert outline(text) == "+ Asthma | + Gout | − # of falls > 2 | − Acne"
