"""The one call to the operator's server: OpenAI's chat completions, as vLLM, Ollama and llama.cpp offer them."""

import json
import time
from collections.abc import Sequence
from http import HTTPStatus

import httpx
import msgspec

from eligo.annotation.second_reader.prompt import Message
from eligo.core.settings import Settings

_WAITS_SECONDS = (0.5, 2.0)
_CONNECT_SECONDS = 5.0
# After an outage the server is left alone this long, so that a job does not wait for it at every criterion.
_PAUSE_SECONDS = 60.0
_MOST_BYTES = 2**20
_LEAST_TOKENS = 1024
# These speak against one request, such as one too long for the model, and not against the server.
_REQUEST_REFUSED = (400, 413, 422)


class NoAnswerError(Exception):
    """The message ends the sentence "Its server …". Results show it, so it names neither address nor key."""


class _Message(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice]


class Server:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._url = f"{settings.second_reader_url.rstrip('/').removesuffix('/chat/completions')}/chat/completions"
        self._outage, self._paused_until = "", 0.0

    def request(self, messages: Sequence[Message]) -> bytes:
        body = {"model": self._settings.second_reader_model, "messages": messages, "temperature": 0, "seed": 0}
        return json.dumps(body | {"max_tokens": _LEAST_TOKENS + len(messages[-1]["content"]) // 2}).encode()

    def client(self) -> httpx.Client:
        """It follows no redirect, so the criteria and the key go to no other address."""
        key, seconds = self._settings.second_reader_key, self._settings.second_reader_seconds
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
        return httpx.Client(headers=headers, timeout=httpx.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS)))

    def answer(self, client: httpx.Client, request: bytes) -> str:
        """Empty if the model was cut short: the first half of a form may well be a form."""
        if time.monotonic() < self._paused_until:
            raise NoAnswerError(self._outage)
        try:
            status, content = self._post_until_served(client, request)
            if status == HTTPStatus.OK:
                choice = msgspec.json.decode(content, type=_Completion).choices[0]
                return "" if choice.finish_reason == "length" else choice.message.content or ""
            problem = f"answered {status}"
            if status in _REQUEST_REFUSED:
                raise NoAnswerError(problem)
        except httpx.TimeoutException:
            problem = "took too long"
        except (httpx.HTTPError, httpx.InvalidURL):
            problem = "cannot be reached"
        except (msgspec.DecodeError, UnicodeError, RecursionError, IndexError):
            problem = "does not answer as the chat completions API does"
        self._outage, self._paused_until = problem, time.monotonic() + _PAUSE_SECONDS
        raise NoAnswerError(problem)

    def _post_until_served(self, client: httpx.Client, request: bytes) -> tuple[int, bytes]:
        for wait in _WAITS_SECONDS:
            status, content = self._post(client, request)
            if status != HTTPStatus.TOO_MANY_REQUESTS and status < HTTPStatus.INTERNAL_SERVER_ERROR:
                return status, content
            time.sleep(wait)
        return self._post(client, request)

    def _post(self, client: httpx.Client, request: bytes) -> tuple[int, bytes]:
        """httpx times each read, which does not stop an answer that trickles."""
        deadline, content = time.monotonic() + self._settings.second_reader_seconds, bytearray()
        with client.stream("POST", self._url, content=request) as response:
            for piece in response.iter_bytes():
                content += piece
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("The answer did not end in time.")
                if len(content) > _MOST_BYTES:
                    return response.status_code, b""
        return response.status_code, bytes(content)
