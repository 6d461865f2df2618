"""Keeps every other site, and every other user of the machine, from reading the review or posting to it."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 2 << 20
_LOOPBACK_NAMES = ("127.0.0.1", "localhost")
_OF_EVERY_REPLY = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class LocalGuard:
    """Every path starts with a secret key. A cookie would not do, as browsers send it to all ports of a host."""

    def __init__(self, app: ASGIApp, key: str) -> None:
        self._app, self._key = app, key.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_OF_EVERY_REPLY)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, with_headers)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        # A site can point its own name at this machine, and the browser then takes the page for that site's.
        if host.partition(":")[0] not in _LOOPBACK_NAMES or origin not in (None, f"http://{host}"):
            return PlainTextResponse("Only the review page itself may ask this.", 403)
        if not secrets.compare_digest(scope["path"].removeprefix("/").partition("/")[0].encode(), self._key):
            return PlainTextResponse("Open the address that sasgrade review has printed. It is new at each start.", 403)
        if scope["method"] == "POST" and not 0 <= int(headers.get("content-length", -1)) <= MAX_BODY_BYTES:
            return PlainTextResponse(f"A request must state its length, of at most {MAX_BODY_BYTES >> 20} MB.", 413)
        return None
