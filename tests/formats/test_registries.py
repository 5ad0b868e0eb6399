import csv
import io
from pathlib import Path
from xml.sax.saxutils import escape

import pytest

from tests.formats.files import criteria_of, lines, read, sample, workbook

ICTRP = ["TrialID", "Inclusion agemin", "Inclusion agemax", "Inclusion gender", "Inclusion Criteria"]
ICTRP += ["Exclusion Criteria"]


def ictrp(*row):
    """The one document that a row gives, which is the same from CSV, xlsx and XML."""
    table = io.StringIO()
    csv.writer(table).writerows([ICTRP, row])
    tags = [name.replace(" ", "_") for name in ICTRP]
    fields = "".join(f"<{tag}>{escape(cell)}\n    </{tag}>" for tag, cell in zip(tags, row, strict=True))
    (document,), *others = (
        read(table.getvalue(), "t.csv"),
        read(workbook(Trials=[ICTRP, row]), "t.xlsx"),
        read(f"<Trials_downloaded_from_ICTRP><Trial>{fields}</Trial></Trials_downloaded_from_ICTRP>"),
    )
    assert [(d.id, d.text, d.registry) for (d,) in others] == [(document.id, document.text, document.registry)] * 2
    return document


@pytest.mark.parametrize(
    ("name", "criteria", "registry"),
    [
        (
            "ictrp-age-sex.csv",
            ["+Asthma", "-Stroke"],
            {"minimum_age": "50 Years", "maximum_age": "70 Years", "sex": "FEMALE"},
        ),
        ("ictrp-euctr-trailer.csv", ["+Asthma", "+Taking warfarin", "-Stroke"], {"minimum_age": "18 Years"}),
        ("ictrp-superseded.csv", ["+Aged 16 years or over", "-Stroke"], {}),
        ("euctr.txt", ["+Adults with asthma", "+Taking warfarin", "-Stroke", "-Heart failure"], {}),
        ("row-per-criterion.csv", ["+Adults with asthma", "-Heart failure"], {}),
        ("json-documents-key.jsonl", ["-Stroke"], {}),
        ("json-two-keys.jsonl", ["+Adults with asthma", "-Pregnancy"], {}),
    ],
)
def test_samples(name, criteria, registry):
    (document,) = sample(name)
    assert (criteria_of(document), document.registry) == (criteria, registry)


def test_ictrps_breaks_only_wrap_a_criterion():
    (document,) = sample("ictrp-wrapped-br.csv")
    first, second, third = criteria_of(document)
    assert first.endswith("no history of stroke or heart failure")
    assert second.endswith("of at least 9 g/dL")
    assert third == "-Gout"


@pytest.mark.parametrize(
    ("low", "high", "sex", "registry"),
    [
        ("18", "65+", "Female: yes Male: yes", ["18 Years", "ALL"]),
        (">= 20age old", "<= 90age old", "Both males and females", ["20 Years", "90 Years", "ALL"]),
        ("6 months", "no maximum age", "<br>Female: no<br>Male: yes<br>", ["6 Months", "MALE"]),
        ("Not applicable", "No limit", "Females", ["FEMALE"]),
    ],
)
def test_ages_and_sexes_of_the_registries(low, high, sex, registry):
    document = ictrp("T", low, high, sex, "Inclusion criteria: Asthma", "Exclusion criteria: Gout")
    assert (list(document.registry.values()), document.warnings) == (registry, ())


@pytest.mark.parametrize(
    ("answers", "ages"),
    [
        (("no", "yes", "no"), {"minimum_age": "18 Years", "maximum_age": "64 Years"}),
        (("no", "no", "yes"), {"minimum_age": "65 Years"}),
        (("yes", "no", "no"), {"maximum_age": "17 Years"}),
        (("yes", "yes", "yes"), {}),
    ],
)
def test_the_eus_age_form(answers, ages):
    form = "Are the trial subjects under 18? {}<br>F.1.2 Adults (18-64 years) {}<br>F.1.3 Elderly (>=65 years) {}<br>"
    document = ictrp("T", "", "", "", f"Inclusion criteria: <br>Asthma<br>{form.format(*answers)}", "")
    assert (criteria_of(document), document.registry) == (["+Asthma"], ages)


def test_ictrps_lost_signs_are_pointed_out():
    assert "'=18'" in ictrp("T", "", "", "", "Inclusion criteria: Aged =18 years", "").warnings[0]
    assert not ictrp("T", "", "", "", "Inclusion criteria: Aged >=18 years (n=40)", "").warnings


def test_ctis_criteria_that_ictrp_joined_by_commas():
    document = ictrp("CTIS2023-1", "", "", "", "Inclusion criteria: 1. Has asthma.,2. Has a carer.", "")
    assert criteria_of(document) == ["+Has asthma.", "+Has a carer."]


@pytest.mark.parametrize("layout", ["authorizedApplication", None])
def test_ctis(layout):
    items = [(10, "Liver disease: •\tcirrhosis •\thepatitis"), (2, "Gout")]
    criteria = {
        "principalInclusionCriteria": [{"number": 1, "principalInclusionCriteria": "Asthma"}],
        "principalExclusionCriteria": [{"number": n, "principalExclusionCriteria": text} for n, text in items],
    }
    part = {"authorizedPartI": {"trialDetails": {"trialInformation": {"eligibilityCriteria": criteria}}}}
    record = {"ctNumber": "2099-1", "documents": [{"title": "Protocol"}], "ageGroup": "18-64 years", "gender": "Female"}
    (document,) = read(lines(record | ({layout: part} if layout else part)))
    assert criteria_of(document) == ["+Asthma", "-Gout", "-Liver disease:", "-.cirrhosis", "-.hepatitis"]
    assert document.registry == {"minimum_age": "18 Years", "maximum_age": "64 Years", "sex": "FEMALE"}
    assert "no eligibility criteria" in read(lines(record))[0].error


def test_isrctn():
    participants = {"inclusion": "1. Asthma", "exclusion": "1. Gout", "gender": "All", "lowerAgeLimit": "2 Days"}
    (document,) = read(lines({"_id": "1", "isrctn": "12345678", "participants": participants}))
    assert (document.id, criteria_of(document)) == ("ISRCTN12345678", ["+Asthma", "-Gout"])
    assert document.registry == {"minimum_age": "2 Days", "sex": "ALL"}


def test_the_eu_registers_download_has_a_document_for_each_trial():
    def record(number, illness):
        return (
            f"Summary\nEudraCT Number: 2099-00000{number}-01\n\nA. Protocol Information\n"
            f"E.3 Principal inclusion criteria: {illness}\nE.3 Principal inclusion criteria (de): Krank\n"
            "E.4 Principal exclusion criteria: E.1 Stroke\nE.2 Gout\nE.5 End points\n"
            "F.1.1 Trial has subjects under 18: No\nF.1.3 Elderly (>=65 years): Yes\n"
            "F.2.1 Female: Yes\nF.2.2 Male: No\n"
        )

    first, second = read(record(1, "Asthma") + record(1, "Asthma, in Spain") + record(2, "Acne"), "trials-full.txt")
    assert [criteria_of(first)[0], criteria_of(second)[0]] == ["+Asthma", "+Acne"]
    assert first.text.endswith("E.1 Stroke\nE.2 Gout")
    assert (second.id, second.registry) == ("2099-000002-01", {"minimum_age": "65 Years", "sex": "FEMALE"})


def test_aacts_lost_spaces_do_not_nest_siblings():
    cell = "Inclusion Criteria:~* Labs:~  * ANC normal~ * Liver:~    * AST normal~   * ALT normal~ * Urea normal~* Gout"
    (document,) = read(f"id|nct_id|criteria\n1|a|{cell}\n", "eligibilities.txt")
    expected = ["+Labs:", "+.ANC normal", "+.Liver:", "+..AST normal", "+..ALT normal", "+.Urea normal", "+Gout"]
    assert criteria_of(document) == expected


def test_aacts_wrapped_lines_are_restored_but_a_paragraph_under_an_item_stays_apart():
    wrapped = " " * 10 + "-  Stroke or~" + " " * 12 + "gout"
    old, new = read(f"id|nct_id|criteria\n1|a|{wrapped}\n2|b|1. Stroke~  Note this.\n", "eligibilities.txt")
    assert old.text.splitlines()[1] == " " * 13 + "gout"
    assert new.text == "1. Stroke\n\n  Note this."
    (pasted,) = read(f"id|nct_id|criteria\n1|a|* Stroke or~{' ' * 12}gout\n", "eligibilities.txt")
    assert criteria_of(pasted) == ["?Stroke or gout"]


def test_the_xml_that_registries_send_to_ictrp():
    criteria = "<inclusion_criteria>Asthma</inclusion_criteria><exclusion_criteria>Gout</exclusion_criteria>"
    criteria += "<agemin>18 Years</agemin><gender>Female</gender>"
    trial = f"<trial><main><trial_id>T-1</trial_id></main><criteria>{criteria}</criteria></trial>"
    (document,) = read(f"<trials>{trial}</trials>", "t.xml")
    assert (document.id, criteria_of(document)) == ("T-1", ["+Asthma", "-Gout"])
    assert document.registry == {"minimum_age": "18 Years", "sex": "FEMALE"}


@pytest.mark.parametrize(("name", "old", "new"), [("euctr.txt", "\n", "\r"), ("ictrp-euctr-trailer.csv", " ", "\xa0")])
def test_other_line_ends_and_spaces(name, old, new):
    content = (Path(__file__).parent / "samples" / name).read_text()
    (plain,), (changed,) = sample(name), read(content.replace(old, new), name)
    assert (changed.id, changed.registry, criteria_of(changed)) == (plain.id, plain.registry, criteria_of(plain))
