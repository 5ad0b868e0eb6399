import csv
import io
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from rich.console import Console

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.evaluation.rendering.page import render_page
from eligo.evaluation.rendering.rows import render_csv
from eligo.evaluation.rendering.terminal import print_report
from eligo.evaluation.report import decode, encode
from tests.evaluation.markup import document, report

ODD = "=1+1<script>x</script>[bold]\x1b[2J"


@pytest.fixture(scope="module")
def odd_report():
    """Odd text in a document's id, its text, its types and its warning."""

    def side(*entities):
        made = tuple(Entity(type=type, spans=((start, end),)) for type, start, end in entities)
        return Document(id=ODD, text=f"{ODD} (x) {ODD}", entities=made, warnings=(ODD,))

    size = len(ODD)
    return report(side((ODD, 0, size), ("A", size + 5, size + 9)), side((ODD, 0, size + 4), (ODD, size + 5, size + 9)))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts, self.marked = set(), [], [], []
        self._in_mark = False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes
        self._in_mark = tag == "mark"

    def handle_data(self, data):
        (self.marked if self._in_mark else self.texts).append(data)
        self._in_mark = False


def printed(found, width):
    text = io.StringIO()
    print_report(found, Console(file=text, width=width, color_system=None))
    return text.getvalue()


def test_the_page_escapes_users_text_and_loads_nothing(odd_report):
    page = Page(render_page(odd_report))
    assert not page.tags & {"script", "link", "img", "iframe"}
    assert all(value.startswith("#") for name, value in page.attributes if name in ("href", "src"))
    assert ODD in page.texts
    assert ODD in page.marked


def test_the_page_marks_each_fragment_after_an_emoji_and_a_line_end():
    found = report("First\r\n😀 [liver#a] or kidney [failure#a]", "First\r\n😀 liver or [kidney failure]")
    assert Page(render_page(found)).marked == ["liver", "failure", "kidney failure"]


def test_the_terminal_shows_users_text_as_text(odd_report):
    text = printed(odd_report, 200)
    assert "\x1b" not in text
    assert ODD.replace("\x1b", "\ufffd") in text


def test_no_figure_is_cut_at_80_columns():
    gold = ["[mild|Qualifier] [gout] [x|Pregnancy_considerations]"] * 3
    text = printed(report(gold, ["[mild gout] x"] * 3, ["mild [gout] x"] * 3), 80)
    assert "…" not in text
    assert max(map(len, text.splitlines())) <= 80


def test_every_format_names_the_protocol():
    found = report("[gout]", "[gout]", protocol="flat")
    outputs = [printed(found, 80), render_page(found), encode(found).decode(), b"".join(render_csv(found)).decode()]
    assert ["flat" in output for output in outputs] == [True] * 4


def test_an_empty_report_shows_undefined_scores():
    found = report(document("flu"), document("flu"))
    for output in (printed(found, 80), render_page(found)):
        assert "n/a" in output
        assert "0.000" not in output


def test_csv_has_a_row_for_every_instance_and_no_formula(odd_report):
    rows = list(csv.DictReader(io.StringIO(b"".join(render_csv(odd_report)).decode("utf-8-sig"))))
    assert [(row["kind"], row["correct"], row["patterns"], row["sub_cases"]) for row in rows] == [
        ("extra", "true", "extra_parenthesis", "acronym"),
        ("exact", "false", "", ""),
    ]
    assert (rows[0]["reference_text"], rows[0]["reference_spans"]) == (f"'{ODD}", f"[0,{len(ODD)})")


def test_an_instance_carries_the_context_of_its_line():
    (instance,) = report(
        "Adults\nNo [chest pain] at rest\nNo gout", "Adults\nNo chest [pain] at rest\nNo gout"
    ).instances
    ((start, end),) = instance.prediction.spans
    assert instance.context == "No chest pain at rest"
    assert instance.context[start - instance.context_start : end - instance.context_start] == "pain"


def test_json_survives_a_round_trip_and_a_newer_format_is_refused(odd_report):
    assert decode(encode(odd_report)) == odd_report
    with pytest.raises(InputError, match="format 2"):
        decode(encode(replace(odd_report, format_version=2)))
