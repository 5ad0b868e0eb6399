"""Searching an annotate job in each database: words, facets, highlighting and downloads all agree."""

import csv
import io
import json
import re
from dataclasses import replace
from html import unescape
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from alembic import command, config
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import text

from eligo.core.settings import Settings
from eligo.documents.criterion import CategoryScore
from eligo.documents.splitting import split
from eligo.store.words import highlighted, words_of
from tests.gateway.forms import link, words
from tests.gateway.reviewed import annotated, stated_job

TRIALS = {
    "NCT00000001": ["AST/ALT ≤ 2.5xULN", "At least one past breast cancer", "Sjögren's syndrome or <b>SJOGREN</b>"],
    "NCT00000002": ["Cancer of the breast", "Stenosis over 50%", "Aspartate aminotransferase (AST) >= 10mg", "Age 50"],
}
FOUND = {
    "AST": ["AST", "AST"],
    "ast alt": ["AST", "ALT"],
    "alt/ast": [],
    '"breast cancer"': ["breast cancer"],
    "“cancer of": ["Cancer of"],
    "breast cancer": ["breast", "cancer", "Cancer", "breast"],
    "sjogren": ["Sjögren", "SJOGREN"],
    "SJO\u0308GREN's": ["Sjögren's"],
    "as*": ["AST", "Aspartate", "AST"],
    '"past br"*': ["past breast"],
    "50%": ["50%"],
    "≥ mg": [">=", "mg"],
    "2.5 uln": ["2.5", "ULN"],
    "2": [],
    "<b>": ["<b>", "</b>"],
    "or NOT": [],
    "_ \0 ' \\": [],
}


@pytest.fixture
def settings(each_database):
    return Settings.from_environment()


@pytest.fixture
def job(http, work):
    def annotate(document, *_):
        criteria = split(document.text, "lines")
        return replace(document, criteria=tuple(replace(c, categories=(CategoryScore(id="lab"),)) for c in criteria))

    documents = [{"id": id, "text": "\n".join(lines)} for id, lines in TRIALS.items()]
    job = http.post("/v1/jobs/annotate", json={"documents": documents, "title": "Two trials"}).json["id"]
    with patch("eligo.jobs.annotation_steps.annotator_for", return_value=SimpleNamespace(annotate=annotate)):
        work(job)
    return job


def marked(http, job, asked):
    page = http.get(f"/jobs/{job}/criteria", query_string={"text": asked})
    assert page.status_code == 200
    rows = page.text.split('<li class="found">')[1:]
    assert all("<mark>" in row for row in rows)
    assert f"<strong>{len(rows)} criteri" in page.text
    return [unescape(piece) for piece in re.findall("<mark>(.*?)</mark>", page.text)]


def test_words_and_phrases_are_found_whole_and_marked(http, job):
    assert {asked: marked(http, job, asked) for asked in FOUND} == FOUND
    assert "200 words at most" in words(http.get(f"/jobs/{job}/criteria?text={'a+' * 201}"), 422)


def test_a_download_holds_what_the_page_shows(http, job):
    page = http.get(f"/jobs/{job}/criteria?text=breast")
    table = http.get(link(page, "csv<"))
    rows = csv.DictReader(io.StringIO(table.data.decode("utf-8-sig")))
    assert [row["text"] for row in rows] == ["At least one past breast cancer", "Cancer of the breast"]
    assert table.headers["Content-Disposition"] == 'attachment; filename="Two_trials-found.csv"'
    for address in ("criteria?text=stenosis", "trials/2"):
        trials = http.get(link(http.get(f"/jobs/{job}/{address}"), "jsonl<"))
        assert json.loads(trials.data)["id"] == "NCT00000002"
    assert trials.headers["Content-Disposition"].endswith('"NCT00000002-annotated.jsonl"')


def test_every_count_opens_what_it_counted_after_corrections_too(http, work):
    job = stated_job(http, work)
    for number, change in (
        (1, {"categories": ["drug", "age"], "accept": True}),
        (2, {"split": annotated("a").text.index("Aged")}),
    ):
        assert http.post(f"/v1/jobs/{job}/trials/1/criteria/{number}", json=change).status_code == 200
    assert "2 trials, 13 criteria" in words(http.get(f"/jobs/{job}/criteria"))
    assert marked(http, job, "aged") == ["Aged", "Aged"]
    counted = r'<a (?:class="count" )?href="([^"]*/criteria\?[^"]*)">(?:[^<]*</a> <span class="soft">)?(\d+)<'
    for address, least in (("criteria", 8), ("criteria?text=stroke&trial=2", 3), ("trials", 2)):
        counts = re.findall(counted, http.get(f"/jobs/{job}/{address}").text)
        assert len(counts) >= least
        for opened, number in counts:
            assert http.get(unescape(opened)).text.count('<li class="found">') == int(number), opened


def test_criteria_of_before_the_index_are_found_and_a_deleted_job_leaves_no_words(http, job, database):
    with database.write() as sql:
        sql.execute(text("DROP TABLE criterion_words"))
        sql.execute(text("DROP TABLE IF EXISTS criterion_words_index"))
        alembic = config.Config()
        alembic.set_main_option("script_location", "eligo.store:migrations")
        alembic.attributes["connection"] = sql
        sql.execute(text("UPDATE alembic_version SET version_num = '0007'"))
        command.upgrade(alembic, "0008")
    assert {asked: marked(http, job, asked) for asked in FOUND} == FOUND
    assert http.delete(f"/v1/jobs/{job}").status_code == 204
    with database.read() as sql:
        assert sql.scalar(text("SELECT count(*) FROM criterion_words")) == 0
        if sql.dialect.name == "sqlite":
            assert b"aspartate" not in b"".join(sql.scalars(text("SELECT block FROM criterion_words_index_data")))


@given(st.text(max_size=30), st.text(max_size=6))
def test_marking_keeps_the_text_and_a_word_is_safe_in_a_query(criterion, asked):
    assert "".join(piece for piece, _ in highlighted(criterion, f"{asked} {criterion[:5]}")) == criterion
    assert all(word and not re.search(r"""[\s"'\\\0]""", word) for word in words_of(criterion))
