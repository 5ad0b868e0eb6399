"""Edits made to a brat export, read back as input."""

import io
import re
import zipfile
from dataclasses import replace

import pytest

from eligo.formats.output import brat_output
from eligo.formats.reading import read_documents
from eligo.review.corrections import Edit, EntityCorrection
from eligo.review.exported import read_back
from eligo.review.reviewing import edited
from tests.gateway.reviewed import annotated

DOCUMENT = annotated("a")
GOUT_REQUIRED = r"Role T3 \w+", "Role T3 required"


def rewritten(content, *changes):
    """The zip with each pattern replaced in its .ann files."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as before, zipfile.ZipFile(result, "w") as after:
        for name in before.namelist():
            text = before.read(name).decode()
            for pattern, new in changes if name.endswith(".ann") else ():
                text, found = re.subn(pattern, new, text)
                assert found, text
            after.writestr(name, text)
    return result.getvalue()


def export(*changes, of=DOCUMENT):
    [document] = read_documents(io.BytesIO(rewritten(b"".join(brat_output.write([of])), *changes)), "export.zip")
    return document


@pytest.mark.parametrize("edits", [True, False])
def test_an_export_that_nobody_edited_changes_nothing(edits):
    assert read_back(export(), DOCUMENT, edits=edits) == DOCUMENT


def test_a_role_means_what_it_does_on_the_page():
    on_the_page = edited(DOCUMENT, Edit(criterion=0, entities=(EntityCorrection(id="T3", role="required"),)))
    found = read_back(export(GOUT_REQUIRED), DOCUMENT, edits=True)
    assert found.criteria[0].form == '(has("Asthma") or has("eczema")) and has("gout")'
    assert found == replace(on_the_page, warnings=("What the .ann file changes in criterion 1 was corrected.",))


def test_the_model_s_output_says_where_the_file_differs():
    found = read_back(export(GOUT_REQUIRED), DOCUMENT, edits=False)
    assert found.criteria == DOCUMENT.criteria
    assert found.warnings == ("The .ann file reads criterion 1 otherwise. Turn on `edits` to have that corrected.",)


def test_another_reading_is_not_taken_for_a_person_s_word():
    other = edited(DOCUMENT, Edit(criterion=0, form='has("gout")'))
    found = read_back(export(of=other), DOCUMENT, edits=True)
    assert (found.criteria[0].form, found.criteria[0].confidence) == ('has("gout")', 0)
    assert "another reading" in found.warnings[1]


def test_entities_are_added_and_removed():
    start = DOCUMENT.text.index("epilepsy")
    added = r"\Z", f"T90\tCondition {start} {start + 8}\tepilepsy\nA90\tRole T90 forbidden\n"
    found = read_back(export(added, (r"(?m)^.*\bT2\b.*\n", "")), DOCUMENT, edits=True)
    assert found.criteria[0].form == 'has("Asthma") or ask("eczema")'
    assert found.criteria[5].form == 'not has("stroke") and not has("epilepsy")'


def test_what_cannot_be_corrected_is_said():
    [warning] = read_back(export((r"\Z", "A90\tSubject T1 relative\n")), DOCUMENT, edits=True).warnings
    assert "their changes in criterion 1 are not used" in warning
    outside = read_back(export((r"\Z", "T90\tCondition 0 9\tInclusion\n")), DOCUMENT, edits=True)
    assert (outside.status, outside.criteria, "within one criterion" in outside.error) == ("error", (), True)
