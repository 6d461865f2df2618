"""A stand-in for an OpenAI-compatible server, on loopback. What it says is up to its user."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from time import time
from typing import Any, NamedTuple


class Received(NamedTuple):
    body: dict[str, Any]
    headers: dict[str, str]
    time: float

    @property
    def instructions(self) -> str:
        return str(self.body["messages"][0]["content"])

    @property
    def answer(self) -> str:
        return str(self.body["messages"][-1]["content"])


class Response(NamedTuple):
    body: object
    status: int = 200
    headers: Mapping[str, str] = {}


def saying(content: str | None, finish_reason: str = "stop", **more: object) -> Response:
    message = {"role": "assistant", "content": content, **more}
    return Response({"choices": [{"index": 0, "finish_reason": finish_reason, "message": message}]})


def verdict(score: object, reason: str = "As recorded.", **more: object) -> Response:
    return saying(json.dumps({"reason": reason, **more, "score": score}))


@dataclass
class Server:
    respond: Callable[[Received], Response]
    url: str = ""
    received: list[Received] = field(default_factory=list)


@contextmanager
def serving(respond: Callable[[Received], Response]) -> Iterator[Server]:
    server = Server(respond)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            request = Received(body, {name.lower(): value for name, value in self.headers.items()}, time())
            server.received.append(request)
            response = server.respond(request) if self.path == "/v1/chat/completions" else Response({}, 404)
            with suppress(ConnectionError):  # The client may have given up.
                self.send_response(response.status)
                for name, value in {"Content-Type": "application/json", **response.headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(json.dumps(response.body).encode())

        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener:
        server.url = f"http://127.0.0.1:{listener.server_port}/v1"
        Thread(target=listener.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            listener.shutdown()
