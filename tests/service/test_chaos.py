from dataclasses import replace

from eligo.api import annotate_all
from eligo.formats import jsonl
from tests.running import eventually
from tests.service import rigged
from tests.service.chaos import Chaos
from tests.trials import trials


def test_a_harassed_job_gives_byte_for_byte_the_result_of_a_calm_one(tmp_path, monkeypatch):
    monkeypatch.setenv("RIGGED_PAUSE", "0.03")
    documents = [document | {"id": str(number)} for number, document in enumerate(trials(100) * 18)]
    calm = [replace(document, id=str(number)) for number, document in enumerate([*annotate_all(trials(100))] * 18)]
    with Chaos(tmp_path, eligo=rigged.COMMAND, lease_seconds=5) as chaos:
        chaos.launch()
        job = chaos.client.submit("annotate", documents=documents)
        eventually(lambda: chaos.client.job(job)["progress"]["total"])
        faults = list(chaos.harass(job, faults=5, seed=3))
        chaos.client.wait(job, timeout=240)
        result = b"".join(chaos.client.download(job))
    assert len(faults) >= 3
    assert result == b"".join(map(jsonl.encode, calm))
