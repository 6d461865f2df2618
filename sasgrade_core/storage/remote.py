"""A place in an object store, or on the web."""

from __future__ import annotations

import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import Any, Literal
from urllib.parse import unquote, urlsplit

from obstore import exceptions
from obstore.store import HTTPStore, ObjectStore, from_url

from sasgrade_core.errors import InputError, PassingFault, SasgradeError
from sasgrade_core.storage import aws
from sasgrade_core.storage.place import CHUNK, FileFacts

_RETRIES: Any = {"max_retries": 5, "retry_timeout": timedelta(seconds=60)}
_TRIES = 3
"""The library repeats only requests that it knows to be safe to repeat. We repeat the others."""
_WRITER = "writer"
"""The metadata by which a writer knows its own object, when the reply to its write was lost."""
_PARTS_AT_ONCE = 4
_SMALL_BYTES = 256 << 10
_BULK_TIMEOUT = "20m"
"""For one request that carries data. Four parts of 5 MB then need 0.14 Mbit/s. Other requests have 30 s."""
_CLIENT_OPTIONS = (
    "allow_http allow_invalid_certificates connect_timeout default_content_type http1_only http2_only "
    "http2_keep_alive_interval http2_keep_alive_timeout http2_keep_alive_while_idle pool_idle_timeout "
    "pool_max_idle_per_host proxy_url proxy_ca_certificate proxy_excludes randomize_addresses read_timeout timeout "
    "user_agent"
).split()

_LASTING_STATUS = re.compile(r"status code: (3\d\d|4(?!08|09|29)\d\d|501)\b")
_REFUSED_STATUS = re.compile(r"status code: 40[13]\b")
_LASTING_CAUSES = {
    "NoSuchBucket": "its bucket does not exist. Create it, or check its name.",
    "redirect without LOCATION": "its bucket is in another region. Set AWS_REGION.",
    "BadScheme": "its endpoint is plain http. Use https, or set AWS_ALLOW_HTTP=true.",
    "/latest/api/token": "no credentials were found. Set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.",
}


def is_web(url: str) -> bool:
    return url.startswith(("http://", "https://"))


@cache
def _store(root: str, *, is_bulk: bool) -> ObjectStore:
    """Credentials, region and endpoint come from each cloud's usual environment variables."""
    client: Any = {"timeout": _BULK_TIMEOUT} if is_bulk else {}
    try:
        if is_web(root):
            return HTTPStore(root, retry_config=_RETRIES, client_options=client | {"allow_http": True})
        settings = aws.profile_settings() if root.startswith("s3") else {}
        if settings.get("endpoint", "").startswith("http://"):
            client["allow_http"] = True
        client |= _client_options_of_environment(root)
        store: ObjectStore = from_url(root, retry_config=_RETRIES, client_options=client, **settings)
    except (exceptions.BaseError, ValueError) as error:
        raise InputError(f"Cannot use {root}: {_first_line(error)}") from error
    return store


def _client_options_of_environment(root: str) -> dict[str, str]:
    """Such as AWS_ALLOW_HTTP. The library forgets them as soon as it is given any option of ours."""
    cloud = {"s3": "AWS", "gs": "GOOGLE"}.get(root[:2], "AZURE")
    values = {option: os.environ.get(f"{cloud}_{option.upper()}") for option in _CLIENT_OPTIONS}
    return {option: value for option, value in values.items() if value}


@dataclass(frozen=True)
class RemotePlace:
    url: str
    root: str
    key: str

    @classmethod
    def at(cls, url: str) -> RemotePlace:
        if is_web(url):
            address = urlsplit(url)
            return cls(url, address._replace(path="/", fragment="").geturl(), unquote(address.path).lstrip("/"))
        scheme, _, rest = url.partition("://")
        bucket, _, key = rest.partition("/")
        return cls(url, f"{scheme}://{bucket}", key.lstrip("/"))

    @property
    def _quick(self) -> ObjectStore:
        return _store(self.root, is_bulk=False)

    @property
    def _bulk(self) -> ObjectStore:
        return _store(self.root, is_bulk=True)

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (exceptions.BaseError, OSError, NotImplementedError, ValueError) as error:
            raise self._explanation(error) from error

    def _explanation(self, error: Exception) -> SasgradeError:
        for sign, cause in _LASTING_CAUSES.items():
            if sign in str(error):
                return InputError(f"Cannot use {self.url}: {cause}")
        if "ExpiredToken" in str(error):
            return PassingFault(f"The key for {self.url} has expired. Try again, after logging in if need be.")
        if isinstance(error, FileNotFoundError):
            return InputError(f"{self.url} does not exist. Check the path.")
        if isinstance(error, PermissionError) or _REFUSED_STATUS.search(str(error)):
            return InputError(f"Access to {self.url} was refused. Check its rights and credentials.")
        may_pass = isinstance(error, exceptions.GenericError | OSError) and not _LASTING_STATUS.search(str(error))
        return (PassingFault if may_pass else InputError)(f"Cannot use {self.url}: {_first_line(error)}")

    def facts(self) -> FileFacts:
        if not self.key:
            raise FileNotFoundError(self.url)
        found = self._quick.head(self.key)
        return FileFacts(found["size"], found["last_modified"])

    def sizes_below(self) -> dict[str, int]:
        try:
            listed = self._quick.list(self.key).collect()
        except exceptions.BaseError:
            if not is_web(self.url):
                raise
            return {}  # Few web servers can list a folder.
        return {found["path"].removeprefix(self.key).lstrip("/"): found["size"] for found in listed}

    def folders(self) -> list[str]:
        return [prefix.rpartition("/")[2] for prefix in self._quick.list_with_delimiter(self.key)["common_prefixes"]]

    def read(self) -> bytes:
        store = self._quick if self.key.endswith(".json") else self._bulk  # Our records are small.
        return bytes(store.get(self.key).bytes())

    def read_range(self, start: int, end: int) -> bytes:
        return bytes(self._bulk.get_range(self.key, start=start, end=end))

    def chunks(self) -> Iterator[bytes]:
        if is_web(self.url):  # Not every web server can send a range.
            yield from map(bytes, self._bulk.get(self.key).stream(CHUNK))
            return
        size = self.facts().size
        for start in range(0, size, CHUNK):
            yield self.read_range(start, min(start + CHUNK, size))

    def write(self, content: bytes | Path) -> None:
        if is_web(self.url):  # A web server keeps no metadata.
            self._bulk.put(self.key, content)
        else:
            self._put(content, "overwrite")

    def create(self, content: bytes) -> bool:
        if is_web(self.url):
            raise InputError(f"{self.url} is on the web, and can only be read. Use a folder, or s3://, gs:// or az://.")
        return self._put(content, "create")

    def _put(self, content: bytes | Path, mode: Literal["create", "overwrite"]) -> bool:
        """False if another writer has created it. After any failure, the write may have landed all the same."""
        size = content.stat().st_size if isinstance(content, Path) else len(content)
        store, ours = self._bulk if size > _SMALL_BYTES else self._quick, uuid.uuid4().hex
        for tries_left in reversed(range(_TRIES)):
            try:
                store.put(self.key, content, mode=mode, attributes={_WRITER: ours}, max_concurrency=_PARTS_AT_ONCE)
                break
            except (exceptions.BaseError, OSError) as error:
                is_taken = isinstance(error, exceptions.AlreadyExistsError)
                writer = self._writer()
                if writer == ours:
                    break
                if is_taken and writer is not None:
                    return False
                if not tries_left or not (is_taken or isinstance(self._explanation(error), PassingFault)):
                    raise
        return True

    def _writer(self) -> str | None:
        """None if there is no such object."""
        try:
            return self._quick.get(self.key, options={"head": True}).attributes.get(_WRITER, "")
        except (FileNotFoundError, exceptions.PermissionDeniedError):
            return None

    def delete(self) -> None:
        below = [f"{self.key}/{name}".lstrip("/") for name in self.sizes_below() if name]
        for key in below or [self.key]:
            for tries_left in reversed(range(_TRIES)):
                try:
                    with suppress(FileNotFoundError):
                        self._quick.delete(key)
                    break
                except exceptions.GenericError:
                    if not tries_left:
                        raise


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
