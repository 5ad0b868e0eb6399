"""Small files for the tests of the readers."""

import io
import json
import zipfile
from pathlib import Path

import openpyxl

from eligo.core.limits import Limits
from eligo.documents.splitting import split
from eligo.formats.options import ReadOptions
from eligo.formats.reading import read_documents

CRITERIA = 'Inclusion Criteria:\n- Age ≥ 18, or "adult"; any sex\n\nExclusion Criteria:\n- Stroke'


def read(content, name="input", *, limits=None, **options):
    stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
    return list(read_documents(stream, name, ReadOptions(**options), limits=Limits(**limits or {})))


def sample(name, **options):
    return read((Path(__file__).parent / "samples" / name).read_bytes(), name, **options)


def criteria_of(document):
    """Each criterion after + or - for its section, and a dot for each criterion that it is nested in."""
    criteria = split(document.text, section=document.section or "unknown")

    def depth(criterion):
        return 0 if criterion.parent is None else 1 + depth(criteria[criterion.parent])

    return [{"inclusion": "+", "exclusion": "-"}.get(c.section, "?") + "." * depth(c) + c.text for c in criteria]


def texts(documents):
    return [(document.id, document.error or document.text) for document in documents]


def statuses(documents):
    return [document.status for document in documents]


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def lines(*records):
    return "".join(f"{record if isinstance(record, str) else json.dumps(record)}\n" for record in records)


def study(id="NCT00000001", text=CRITERIA, aliases=(), **fields):
    return {
        "protocolSection": {
            "identificationModule": {"nctId": id, "nctIdAliases": list(aliases), "briefTitle": 'A [trial} of "x\\'},
            "eligibilityModule": {"eligibilityCriteria": text, **fields},
        },
        "hasResults": False,
    }


def legacy_study(id="NCT00000001", text="Age &gt; 18", more=""):
    return (
        f"<clinical_study><id_info><nct_id>{id}</nct_id></id_info><eligibility>"
        "<study_pop><textblock>Outpatients</textblock></study_pop>"
        f"<criteria>\n<textblock>{text}</textblock>\n</criteria>{more}</eligibility></clinical_study>"
    )
