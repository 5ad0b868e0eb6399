"""A gateway and a worker in this process, over the database that the settings name."""

import io
from contextlib import ExitStack, closing

from eligo.broker.publisher import Publisher
from eligo.core.settings import Settings
from eligo.gateway.app import create_app
from eligo.gateway.backend import Backend
from eligo.store.claims import claim_step, queued_steps
from eligo.store.database import open_database
from eligo.store.execution import run_step


class Site(ExitStack):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.database = self.enter_context(closing(open_database(settings)))
        publisher = self.enter_context(closing(Publisher(settings)))
        self.app = create_app(Backend(database=self.database, publisher=publisher, exposed=False))
        self.http = self.app.test_client()

    def use_key(self, key: str) -> None:
        self.http.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {key}"

    def get(self, path: str, **query: object):
        response = self.http.get(path, query_string=query)
        assert response.status_code == 200, f"{path}: {response.text}"
        return response

    def upload(self, name: str, content: bytes) -> dict:
        return {"dataset": self.http.post("/v1/datasets", data={"file": (io.BytesIO(content), name)}).json["id"]}

    def submit(self, route: str, body: dict) -> str:
        response = self.http.post(f"/v1/jobs/{route}", json=body)
        assert response.status_code == 202, response.text
        return response.json["id"]

    def finish(self, job_id: str) -> dict:
        while waiting := queued_steps(self.database, job_id):
            run_step(self.database, claim_step(self.database, waiting[0], "worker"))
        return self.get(f"/v1/jobs/{job_id}").json

    def run(self, route: str, body: dict) -> dict:
        job = self.finish(self.submit(route, body))
        assert job["state"] == "succeeded", job["error"]
        return job

    def result(self, job_id: str, format_name: str, **view: object) -> str:
        return self.get(f"/v1/jobs/{job_id}/result", format=format_name, **view).text
