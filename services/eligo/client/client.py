"""The HTTP API as Python calls. Jobs, datasets and documents are the API's JSON, as plain dicts."""

import json
import tempfile
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

import httpx

from eligo.core.errors import EligoError

Json = dict[str, Any]

_LONG_POLL_SECONDS = 20.0
_PAGE = 1000
_TRY_AGAIN = (429, 502, 503, 504)


class ServiceError(EligoError):
    """The service refused a request, or could not be reached (then `status` is None)."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class JobFailedError(EligoError):
    """A job that was waited for failed or was cancelled. `job` is its last state."""

    def __init__(self, job: Json) -> None:
        super().__init__(job["error"] or f"Job {job['id']} was {job['state']}.")
        self.job = job


class Client:
    """Once the service has answered, a request is repeated for `patience` seconds while it is away or busy."""

    def __init__(self, url: str = "http://127.0.0.1:8000", *, key: str | None = None, patience: float = 60) -> None:
        self.url = url.rstrip("/")
        self._patience = patience
        self._answered = False
        if key and not (key := key.strip()).isprintable():
            raise ServiceError("The key holds a line break or another control character.")
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        try:
            self._http = httpx.Client(base_url=self.url, headers=headers, timeout=httpx.Timeout(600, connect=5))
        except (httpx.InvalidURL, UnicodeError) as error:
            raise ServiceError(f"The service's address or key cannot be used: {error}") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def upload(self, path: str | PathLike[str], *, name: str | None = None) -> str:
        """Store a file, and return the id to give a job as its `dataset`."""
        with Path(path).open("rb") as file:
            dataset = self._json("POST", "/v1/datasets", files={"file": (name or Path(path).name, file)})
        return str(dataset["id"])

    def submit(self, kind: str, /, *, idempotency_key: str | None = None, **body: Any) -> str:
        """Start a job, as in `submit("annotate", dataset=…, split="lines")`, and return its id."""
        headers = {"Idempotency-Key": idempotency_key or str(uuid.uuid4()), "Content-Type": "application/json"}
        return str(self._json("POST", _path("jobs", kind), content=json.dumps(body), headers=headers)["id"])

    def job(self, job_id: str, *, wait: float = 0) -> Json:
        """A job's state: at once, or when it has finished or `wait` seconds (at most 60) have passed."""
        return self._json("GET", _path("jobs", job_id), params={"wait": wait})

    def wait(self, job_id: str, *, timeout: float | None = None) -> Json:
        """The job once it has succeeded. Raises `JobFailedError`, or `TimeoutError` while it still runs."""
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        while True:
            job = self.job(job_id, wait=max(0, min(_LONG_POLL_SECONDS, deadline - time.monotonic())))
            if job["state"] == "succeeded":
                return job
            if job["state"] in ("failed", "cancelled"):
                raise JobFailedError(job)
            if time.monotonic() >= deadline:
                raise TimeoutError(f"Job {job_id} is still {job['state']}.")

    def results(self, job_id: str) -> Iterator[Json]:
        """Wait for an annotate job, then yield its documents in the order of the input."""
        self.wait(job_id)
        # Fetched ahead: the gateway drops a reader that pauses for long, as the caller may between documents.
        with tempfile.TemporaryFile() as lines:
            lines.writelines(self.download(job_id, format="jsonl"))
            lines.seek(0)
            yield from map(json.loads, lines)

    def download(self, job_id: str, /, **arguments: Any) -> Iterator[bytes]:
        """A finished job's result, as in `download(job_id, format="csv")`."""
        given = {name: value for name, value in arguments.items() if value is not None}
        with self._response("GET", _path("jobs", job_id, "result"), params=given) as response:
            yield from response.iter_bytes()

    def cancel(self, job_id: str) -> Json:
        return self._json("POST", _path("jobs", job_id, "cancel"))

    def retry(self, job_id: str) -> Json:
        """Go on with a failed or cancelled job from where it stopped."""
        return self._json("POST", _path("jobs", job_id, "retry"))

    def criteria(self, job_id: str, trial: int) -> Sequence[Json]:
        """The criteria of an annotate job's trial, with their corrections. Trials and criteria count from 1."""
        return [*self._json("GET", _path("jobs", job_id, "trials", str(trial)))["criteria"]]

    def correct(self, job_id: str, trial: int, criterion: int, /, **change: Any) -> Sequence[Json]:
        """As in `correct(job_id, 1, 3, form='not has("stroke")')`. Gives the trial's criteria."""
        path = _path("jobs", job_id, "trials", str(trial), "criteria", str(criterion))
        return [*self._json("POST", path, json=change)["criteria"]]

    def take_edits(self, job_id: str, path: str | PathLike[str]) -> Json:
        """Make corrections of what was changed in a zip of the job's brat export."""
        with Path(path).open("rb") as file:
            return self._json("POST", _path("jobs", job_id, "corrections"), files={"file": (Path(path).name, file)})

    def history(self, job_id: str) -> Iterator[Json]:
        """Who accepted or corrected what, newest first."""
        return self._all(_path("jobs", job_id, "corrections"), "number")

    def undo(self, job_id: str, number: int) -> Json:
        """Take back an entry of the history."""
        return self._json("POST", _path("jobs", job_id, "corrections", str(number), "undo"))

    def list(self, collection: str) -> Iterator[Json]:
        """All `jobs`, `datasets`, `models`, `lexicons` or `schemes`, newest first."""
        return self._all(_path(collection), "id")

    def _all(self, path: str, key: str) -> Iterator[Json]:
        offset = 0
        found: dict[str, Json] = {}
        while items := self._json("GET", path, params={"limit": _PAGE, "offset": offset})["items"]:
            found |= {item[key]: item for item in items}
            offset += len(items)
        return iter(found.values())  # Fetched ahead, so that deleting as you go skips none.

    def get(self, collection: str, item_id: str) -> Json:
        return self._json("GET", _path(collection, item_id))

    def delete(self, collection: str, item_id: str) -> None:
        self._json("DELETE", _path(collection, item_id))

    def _json(self, method: str, path: str, **request: Any) -> Json:
        with self._response(method, path, **request) as response:
            try:
                return dict(json.loads(response.read() or "{}"))
            except ValueError:
                raise ServiceError(f"What answers at {self.url} is not Eligo.", response.status_code) from None

    @contextmanager
    def _response(self, method: str, path: str, **request: Any) -> Iterator[httpx.Response]:
        try:
            response = self._send_patiently(method, path, request)
            try:
                if not response.is_success:
                    raise ServiceError(_complaint(response), response.status_code)
                yield response
            finally:
                response.close()
        except httpx.TransportError as error:
            raise ServiceError(f"Eligo cannot be reached at {self.url}: {error}") from None

    def _send_patiently(self, method: str, path: str, request: Json) -> httpx.Response:
        deadline = None
        while True:
            try:
                response = self._http.send(self._http.build_request(method, path, **request), stream=True)
            except httpx.TransportError:
                deadline, pause = deadline or time.monotonic() + self._patience, 0.5
                if not self._answered or time.monotonic() + pause > deadline:
                    raise
            else:
                self._answered = True
                asked = response.headers.get("Retry-After", "")
                deadline, pause = deadline or time.monotonic() + self._patience, int(asked) if asked.isdigit() else 1
                if response.status_code not in _TRY_AGAIN or time.monotonic() + pause > deadline:
                    return response
                response.close()
            time.sleep(pause)


def _path(*parts: str) -> str:
    return "/v1/" + "/".join(quote(part, safe="") for part in parts)


def _complaint(response: httpx.Response) -> str:
    try:
        return str(json.loads(response.read())["error"]["message"])
    except (ValueError, KeyError, TypeError):
        return f"{response.url} answered {response.status_code} {response.reason_phrase}."
