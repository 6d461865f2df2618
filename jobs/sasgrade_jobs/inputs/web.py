"""Requests to a dump server, by Wikimedia's rules."""

import os
import re
import time
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import TypeVar

import httpx

from sasgrade_core.errors import InputError, PassingFault
from sasgrade_core.version import SASGRADE_VERSION

T = TypeVar("T")

MAX_CONNECTIONS = 2
ATTEMPTS = 7
_LONGEST_WAIT = 900


class Web:
    def __init__(self, contact: str) -> None:
        contact = contact or os.environ.get("SASGRADE_CONTACT", "")
        if not re.fullmatch(r"[ -~]+", contact):
            raise InputError(
                "Wikimedia asks every downloader for a contact. "
                "Set dump.contact or SASGRADE_CONTACT to your e-mail address or web page, in ASCII."
            )
        self._client = httpx.Client(
            headers={"User-Agent": f"sasgrade/{SASGRADE_VERSION} ({contact})", "Accept-Encoding": "identity"},
            limits=httpx.Limits(max_connections=MAX_CONNECTIONS),
            timeout=60,
            follow_redirects=True,
        )

    def close(self) -> None:
        self._client.close()

    def read(self, url: str) -> bytes | None:
        def get() -> bytes | None:
            response = self._client.get(url, headers={"Connection": "close"})
            return None if response.status_code == httpx.codes.NOT_FOUND else response.raise_for_status().content

        return _with_retries(url, get)

    def size(self, url: str) -> int:
        """0 if the server does not say."""

        def head() -> int:
            response = self._client.head(url)
            if response.status_code in (httpx.codes.METHOD_NOT_ALLOWED, httpx.codes.NOT_IMPLEMENTED):
                return 0
            return int(response.raise_for_status().headers.get("Content-Length", 0))

        return _with_retries(url, head)

    def folders(self, url: str) -> list[str]:
        page = (self.read(f"{url}/") or b"").decode(errors="replace")
        return re.findall(r'href="(?:[^"]*/)?([\w-]+)/"', page)

    def download(self, url: str, partial: Path) -> None:
        """Complete the file ``partial``, going on from what it already holds."""

        def resume() -> None:
            held = partial.stat().st_size
            with self._client.stream("GET", url, headers={"Range": f"bytes={held}-"} if held else {}) as response:
                if response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
                    return
                response.raise_for_status()
                with partial.open("ab" if response.status_code == httpx.codes.PARTIAL_CONTENT else "wb") as file:
                    file.writelines(response.iter_raw())

        partial.touch()
        _with_retries(url, resume, progress=lambda: partial.stat().st_size)


def _with_retries(url: str, request: Callable[[], T], progress: Callable[[], int] = lambda: 0) -> T:
    """Retry with growing pauses. A try that got further than all before it does not count."""
    failures, furthest = 0, progress()
    while True:
        try:
            return request()
        except httpx.HTTPStatusError as error:
            status = error.response.status_code
            if status != httpx.codes.TOO_MANY_REQUESTS and not error.response.is_server_error:
                raise InputError(f"{url} answered {status}. Check dump.mirror, dump.date and dump.contact.") from None
            cause, asked = f"status {status}", _retry_after(error.response)
        except httpx.RequestError as error:
            cause, asked = str(error) or type(error).__name__, None
        failures = 0 if progress() > furthest else failures + 1
        furthest = max(furthest, progress())
        pause = 2.0**failures - 1 if asked is None else asked
        if failures == ATTEMPTS or pause > _LONGEST_WAIT:
            raise PassingFault(f"{url} is unavailable ({cause}). Try again later; downloads resume.")
        time.sleep(pause)


def _retry_after(response: httpx.Response) -> float | None:
    value = response.headers.get("Retry-After", "")
    try:
        seconds = int(value) if value.isdigit() else (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
    except (TypeError, ValueError):
        return None
    return max(seconds, 0)
