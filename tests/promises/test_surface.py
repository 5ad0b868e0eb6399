"""The first promise: whatever the release let users name is still there. Additions need no entry."""

import csv
import json

import pytest

from tools.record_release.surface import surface


def test_nothing_is_renamed_or_removed(release, site):
    assert set((release / "surface.txt").read_text().splitlines()) - set(surface(site.app)) == set()


@pytest.mark.parametrize(
    "label", ["vocabulary", "lexicon", "annotate", "cohort", "evaluate", "prevalence", "cluster", "scheme", "train svm"]
)
def test_the_same_request_gives_the_same_fields_and_columns(site, recorded, label):
    """This covers what no schema lists: summaries, cards and CSV headers."""
    then = recorded["jobs"][label]
    job = site.run(then["route"], then["body"])
    assert job["summary"].keys() >= then["job"]["summary"].keys()
    assert job["formats"][0] == then["job"]["formats"][0]
    assert set(job["formats"]) >= set(then["job"]["formats"])
    for name, old in then["results"].items():
        if name == "json":
            new, old = json.loads(site.result(job["id"], name)), json.loads(old)
            assert new.keys() >= old.keys()
            assert new.get("card", {}).keys() >= old.get("card", {}).keys()
        elif name in ("csv", "entities-csv", "sheet", "criteria"):
            new, old = (next(csv.reader(text.splitlines())) for text in (site.result(job["id"], name), old))
            assert new[: len(old)] == old, "New columns go last: scripts count them."
