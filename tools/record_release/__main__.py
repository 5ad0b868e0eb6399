"""Use a release as people would, on SQLite and on PostgreSQL, and keep what it stored and answered.

    git worktree add ../release COMMIT
    PYTHONPATH=../release/shared:../release/services:../release/workers \\
        python -m tools.record_release tests/promises/COMMIT

This writes `surface.txt` and `stored.zip`. What a release recorded is never recorded again by later code.
"""

import json
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path
from typing import get_args

from eligo.categories.choices import Learner
from eligo.core.settings import Settings
from eligo.store import keys
from tests.running import Postgres, program
from tools.record_release import inputs
from tools.record_release.site import Site
from tools.record_release.surface import surface

_NOT_TEXT = ("brat",)


class Recorder:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.jobs: dict[str, dict] = {}

    def run(self, label: str, route: str, **body: object) -> str:
        job = self.site.run(route, body)
        view = {"cohort": 1} if route == "cohort" else {}
        results = {name: self.site.result(job["id"], name, **view) for name in job["formats"] if name not in _NOT_TEXT}
        self.jobs[label] = {"route": route, "body": body, "job": job, "results": results}
        return job["id"]


def record(site: Site) -> dict:
    recorder = Recorder(site)
    recorder.run("before keys", "annotate", documents=inputs.TRIALS[1:2])
    made = {name: keys.create_key(site.database, name, admin=name == "ops") for name in ("ops", "research", "retired")}
    keys.revoke_key(site.database, "retired")
    site.use_key(made["research"])
    _annotate_and_build_cohorts(recorder)
    _cluster_and_train(recorder)
    unfinished = {name: site.submit("annotate", {"documents": inputs.TRIALS[1:2]}) for name in ("queued", "cancelled")}
    site.http.post(f"/v1/jobs/{unfinished['cancelled']}/cancel")
    shelves = {shelf: site.get(f"/v1/{shelf}").json["items"] for shelf in ("datasets", "models", "lexicons", "schemes")}
    return {"keys": made, "jobs": recorder.jobs, "unfinished": unfinished, "shelves": shelves}


def _annotate_and_build_cohorts(recorder: Recorder) -> None:
    run, upload = recorder.run, recorder.site.upload
    run("vocabulary", "lexicon", **upload("CONCEPT.csv", inputs.athena()))
    run("lexicon", "lexicon", **upload("umls.zip", inputs.umls()))
    annotated = run("annotate", "annotate", documents=inputs.TRIALS, vocabulary="omop")
    _correct(recorder.site, annotated)
    overrides = {
        "overrides": upload("overrides.csv", inputs.OVERRIDES),
        "concept_overrides": upload("concepts.csv", inputs.CONCEPT_OVERRIDES),
    }
    run("cohort", "cohort", job=annotated, vocabulary="omop", **overrides)
    run("evaluate", "evaluate", gold={"job": annotated}, predicted={"job": annotated})
    run("prevalence", "prevalence", job=annotated)


def _correct(site: Site, job_id: str) -> None:
    """One correction of each kind, through the first trial's pages."""
    trial = json.loads(site.result(job_id, "jsonl").splitlines()[0])
    ids = {entity["text"].lower(): entity["id"] for entity in trial["entities"]}
    changes = {
        2: {"main": "allergy", "also": ["drug"]},
        5: {f"{ids['asthma']}.role": "allowed"},
        6: {f"{ids['anemia']}.removed": "on"},
        7: {f"{ids['warfarin']}.concept": "203"},
        8: {f"{ids['gout']}.type": "Observation"},
    }
    for number, change in changes.items():
        form = {"main": trial["criteria"][number - 1]["categories"][0]["id"]} | change
        assert site.http.post(f"/jobs/{job_id}/trials/1/criteria/{number}", data=form).status_code == 303


def _cluster_and_train(recorder: Recorder) -> None:
    run, upload = recorder.run, recorder.site.upload
    lines = {"documents": [{"id": f"t{n}", "text": text} for n, (text, _) in enumerate(inputs.LABELLED)]}
    clustered = run("cluster", "cluster", **lines, split="lines", clusters=3)
    run("cluster sentences", "cluster", **lines, split="lines", clusters=3, features="sentences")
    first, second, third = (each["id"] for each in json.loads(recorder.site.result(clustered, "json"))["clusters"])
    run("scheme", "scheme", job=clustered, name="ours", categories={"One": [first], "Two": [second]}, drop=[third])
    table = upload("labelled.csv", inputs.labelled_table())
    new = {"documents": [{"id": "new", "text": inputs.NEW_LINES}], "split": "lines"}
    for learner in get_args(Learner):
        run(f"train {learner}", "train", task="categories", **table, classifier=learner, name=learner, folds=2)
        run(f"use {learner}", "annotate", **new, model=learner)
    corpus, base = upload("corpus.jsonl", inputs.entity_corpus()), upload("tiny.zip", inputs.tiny_encoder())
    quick = {"split": "lines", "epochs": 10, "learning_rate": 0.005, "batch_pieces": 64}
    run("train entities", "train", task="entities", **corpus, base_files=base, name="tiny", **quick)


def main(target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(target / "stored.zip", "w", zipfile.ZIP_LZMA) as kept:
        with Site(Settings(data_dir=folder)) as site:
            (target / "surface.txt").write_text("".join(f"{line}\n" for line in surface(site.app)))
            kept.writestr("SQLite.json", json.dumps(record(site)))
        with closing(sqlite3.connect(Path(folder, "eligo.db"))) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        kept.write(Path(folder, "eligo.db"), "eligo.db")

        server = Postgres()
        try:
            url = server.new_database()
            with Site(Settings(data_dir=folder, database_url=url)) as site:
                kept.writestr("PostgreSQL.json", json.dumps(record(site)))
            dump = [program("pg_dump"), "--no-owner", "--inserts", url]
            lines = subprocess.run(dump, check=True, capture_output=True, text=True).stdout.splitlines(keepends=True)
            # Without psql's own commands, any client can run it.
            kept.writestr("eligo.sql", "".join(line for line in lines if not line.startswith("\\")))
        finally:
            server.remove()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
