"""A server of chat completions that answers as a test tells it to."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Completions(BaseHTTPRequestHandler):
    """`forms` has the answer to each criterion's last line. `faults` come first: each is given the handler."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        with suppress(ConnectionError):
            if self.server.faults:
                self.server.faults.pop(0)(self)
            else:
                self.complete(self.server.forms[body["messages"][-1]["content"].rpartition("- ")[2]])

    def complete(self, content, finish_reason="stop"):
        choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
        self.reply(200, json.dumps({"choices": [choice]}).encode())

    def reply(self, status, content=b"", **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("eligo.annotation.second_reader.server._WAITS_SECONDS", (0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Completions) as server:
        server.requests, server.faults, server.forms = [], [], {}
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()
