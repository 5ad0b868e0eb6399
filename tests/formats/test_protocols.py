import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate

from eligo.core.errors import InputError
from tests.formats.files import criteria_of, read, zipped

LONG = (
    "Treatment with any investigational drug or device within the thirty days that come before the first visit, "
    "or with warfarin at any time since the age of 18 years, whatever the reason was that led to its use"
)
CRITERIA = ["+Adults with asthma", "+Adequate marrow:", "+.Platelets over 100 x 10^9/L", "+.No anaemia", "-Stroke"]
CRITERIA += [f"-{LONG}", "-Gout"]
W = nsdecls("w")


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def word_protocol():
    document = docx.Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (style, text) in enumerate([("decimal", "[%1]"), ("lowerLetter", "%2)")])
    )
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {W} w:abstractNumId="90">{levels}</w:abstractNum>'))
    numbering.append(parse_xml(f'<w:num {W} w:numId="90"><w:abstractNumId w:val="90"/></w:num>'))

    def item(text, depth=0):
        paragraph = document.add_paragraph(text)
        rule = f'<w:numPr {W}><w:ilvl w:val="{depth}"/><w:numId w:val="90"/></w:numPr>'
        paragraph._p.get_or_add_pPr().append(parse_xml(rule))
        return paragraph

    document.sections[0].header.paragraphs[0].text = "Confidential"
    document.add_paragraph("Inclusion Criteria\t4")
    document.add_heading("Synopsis", 1)
    document.add_heading("Inclusion Criteria", 2)
    document.add_paragraph("Asthma, in short")
    document.add_heading("Study Population", 1)
    document.add_heading("Inclusion Criteria", 2)
    changed = item("Adults ")._p
    changed.append(parse_xml(f"<w:del {W}><w:r><w:delText>without gout</w:delText></w:r></w:del>"))
    changed.append(parse_xml(f"<w:ins {W}><w:r><w:t>with asthma</w:t></w:r></w:ins>"))
    item("Adequate marrow:").add_run("Name the tests here.").font.hidden = True
    platelets = item("Platelets over 100 x 10", 1)
    platelets.add_run("9").font.superscript = True
    platelets.add_run("/L")
    item("No anaemia", 1)
    document.add_heading("Exclusion Criteria", 2)
    for text in ("Stroke", LONG, "Gout"):
        item(text)
    document.add_heading("What to expect", 2)
    document.add_paragraph("Headache")
    return saved(document)


def pdf_protocol(gap=()):
    style = ParagraphStyle("plain", fontSize=11, leading=14, spaceAfter=5)

    def item(marker, text, depth=0):
        indented = ParagraphStyle("item", style, leftIndent=24 * (depth + 1), bulletIndent=24 * depth)
        return Paragraph(text, indented, bulletText=marker)

    def plain(*texts):
        return [Paragraph(text, style) for text in texts]

    def running(canvas, _):
        canvas.drawString(72, 800, "Protocol X-1, Confidential")
        canvas.drawString(72, 30, f"Version 2, page {canvas.getPageNumber()}")

    story = [
        *plain("Contents", "5.1 Inclusion Criteria ........ 3", "5.2 Exclusion Criteria ........ 3", "1 Synopsis"),
        *plain("Key inclusion criteria:", "Asthma, in short", "2 Introduction", LONG, LONG),
        PageBreak(),
        *plain("5 Study Population", "5.1 Inclusion Criteria"),
        item("1.", "Adults with asthma"),
        item("2.", "Adequate marrow:"),
        item("a.", "Platelets over 100 x 10<super>9</super>/L", 1),
        item("b.", "No anaemia", 1),
        *plain("5.2 Exclusion Criteria"),
        item("1.", "Stroke"),
        PageBreak(),
        *gap,
        item("2.", LONG),
        item("3.", "Gout"),
        *plain("5.3 What to Expect", "Headache"),
    ]
    buffer = io.BytesIO()
    SimpleDocTemplate(buffer).build(story, onFirstPage=running, onLaterPages=running)
    return buffer.getvalue()


def test_word_keeps_its_numbers_and_nesting():
    (document,) = read(word_protocol(), "x-1.docx")
    assert (document.id, criteria_of(document)) == ("x-1", CRITERIA)
    assert "\n    b) No anaemia\n" in document.text
    assert document.text.endswith("[5] Gout")
    assert document.warnings == (
        "x-1.docx: Read “Inclusion Criteria”, “Exclusion Criteria”, up to “What to expect”.",
        "x-1.docx: Passed over as a summary or a repeat: “Inclusion Criteria”.",
    )


@pytest.mark.parametrize(
    "rows",
    [
        [["Inclusion criteria", "Exclusion criteria"], ["Age ≥ 18", "Gout"], ["Asthma", ""]],
        [["Inclusion criteria", "Age ≥ 18\nAsthma"], ["Exclusion criteria", "Gout"], ["Primary endpoint", "Stroke"]],
        [["Inclusion criteria", "Yes", "No"], ["1", "Age", "≥ 18"], ["2", "Asthma", "☐"], ["Exclusion", "", ""]],
    ],
    ids=["beside", "below", "checklist"],
)
def test_tables_in_word(rows):
    document = docx.Document()
    table = document.add_table(len(rows), len(rows[0]))
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            for line in text.splitlines():
                cell.add_paragraph(line)
    if len(rows) == 4:
        document.add_paragraph("Gout")
    assert criteria_of(read(saved(document), "a.docx")[0]) == ["+Age ≥ 18", "+Asthma", "-Gout"]


def test_word_without_headings():
    document = docx.Document()
    document.add_paragraph("Gout", style="List Bullet")
    (bare,) = read(saved(document), "a.docx", section="exclusion")
    assert criteria_of(bare) == ["-Gout"]
    assert "all of it was read" in bare.warnings[0]
    for title in ("Introduction", "Objectives"):
        document.add_heading(title)
    with pytest.raises(InputError, match="no heading such as"):
        read(saved(document), "a.docx")


def test_a_pdf_loses_its_running_lines_and_its_wrapping():
    (document,) = read(zipped({"x-1.pdf": pdf_protocol()}), "z")
    assert (document.id, criteria_of(document)) == ("x-1", CRITERIA)
    assert document.warnings == (
        "z/x-1.pdf: Read “5.1 Inclusion Criteria” (page 2), “5.2 Exclusion Criteria” (pages 2 to 3), "
        "up to “5.3 What to Expect”.",
        "z/x-1.pdf: Passed over as a summary or a repeat: “Key inclusion criteria” (page 1).",
    )


def test_a_page_without_text_among_the_criteria_is_pointed_out():
    assert read(pdf_protocol(gap=[PageBreak()]), "a.pdf")[0].warnings[-1].endswith("there is no text on page 3.")


@pytest.mark.parametrize(
    ("words", "password", "cause"),
    [
        ([], None, "is a scanned PDF"),
        (["Gout"], "secret", "protected by a password"),
        (["Inclusion criteria", "Exclusion criteria", "Adults", "Gout"], None, "side by side"),
    ],
)
def test_a_pdf_that_cannot_be_read(words, password, cause):
    buffer = io.BytesIO()
    canvas = Canvas(buffer, encrypt=password)
    canvas.rect(50, 50, 400, 600, fill=True)
    for index, text in enumerate(words):
        canvas.drawString(72 + 250 * (index % 2), 700 - 20 * (index // 2), text)
    canvas.save()
    with pytest.raises(InputError, match=cause):
        read(buffer.getvalue(), "a.pdf")


def test_a_text_that_is_too_long_for_a_document_or_has_pages():
    pages = ["1 Introduction\n" + "Words.\n" * 50, "2 Inclusion Criteria\n- Asthma\n3 Exclusion Criteria\n- Stroke\n"]
    pages += ["- Gout\n\n4 Adverse Events\nHeadache\n"]
    paged = "\f".join(f"Protocol X-1\n{page}\nPage {number} of 3\n" for number, page in enumerate(pages, 1))
    for documents in (read(paged, "a.txt"), read("".join(pages), "a.txt", limits={"document_characters": 200})):
        assert criteria_of(documents[0]) == ["+Asthma", "-Stroke", "-Gout"]


@pytest.mark.parametrize(("third", "is_warned"), [("What to Expect", True), ("Medical Conditions", False)])
def test_a_line_that_is_set_like_a_heading_without_a_number_is_pointed_out(third, is_warned):
    texts = ["Inclusion Criteria", "Asthma.", "Exclusion Criteria", "Gout.", third, "Nausea."]
    word, pdf = docx.Document(), io.BytesIO()
    canvas = Canvas(pdf)
    canvas.drawString(
        72, 800, "A line as wide as the page, which shows where its margin is, as a protocol's prose does."
    )
    for row, text in enumerate(texts):
        word.add_paragraph().add_run(text).bold = row % 2 == 0
        canvas.setFont("Helvetica", 10 if row % 2 else 14)
        canvas.drawString(72, 760 - 20 * row, text)
    canvas.save()
    for (document,) in (read(saved(word), "a.docx"), read(pdf.getvalue(), "a.pdf")):
        assert "Nausea." in document.text
        assert (f"“{third}” looks like a heading" in "".join(document.warnings)) == is_warned
