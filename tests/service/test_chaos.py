from dataclasses import replace

from eligo.api import annotate_all
from eligo.formats import jsonl
from tests.running import eventually
from tests.service import rigged
from tests.service.chaos import Chaos
from tests.trials import trials


def test_a_harassed_job_gives_byte_for_byte_the_result_of_a_calm_one(tmp_path, monkeypatch):
    slow = tmp_path / "slow"
    slow.touch()
    monkeypatch.setenv("RIGGED_SLOW", str(slow))
    documents = [document | {"id": str(number)} for number, document in enumerate(trials(50) * 6)]
    calm = [replace(document, id=str(number)) for number, document in enumerate([*annotate_all(trials(50))] * 6)]
    with Chaos(tmp_path, eligo=rigged.COMMAND, lease_seconds=5) as chaos:
        chaos.launch()
        job = chaos.client.submit("annotate", documents=documents)
        eventually(lambda: chaos.client.job(job)["progress"]["total"])
        faults = list(chaos.harass(job, faults=5, seed=3))
        slow.unlink()
        chaos.client.wait(job, timeout=240)
        result = b"".join(chaos.client.download(job))
        rows = chaos.postgres.execute(
            "SELECT count(*) FROM criteria", chaos.settings["database_url"].rpartition("/")[2]
        )
    assert len(faults) == 5
    assert rows == [(sum(len(document.criteria) for document in calm),)]
    assert result == b"".join(map(jsonl.encode, calm))
