"""A path or a URL, and what can be done with the file or folder there."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from sasgrade_core.errors import InputError
from sasgrade_core.storage.disk import DiskPlace
from sasgrade_core.storage.place import Place
from sasgrade_core.storage.remote import RemotePlace, is_web


@dataclass(frozen=True, order=True)
class Location:
    """An absolute path with forward slashes, or a URL such as ``s3://bucket/key``."""

    url: str

    @classmethod
    def of(cls, where: str | os.PathLike[str], base: Location | None = None) -> Location:
        """Read what a user typed. A relative path starts at ``base``, or at the working folder."""
        text = os.fspath(where)
        if text.startswith("file://"):
            text = url2pathname(urlsplit(text, allow_fragments=False).path)
        if "://" in text:
            if not re.match(r"(s3a?|gs|az|azure|adl|abfss?|https?|hdfs)://[^/]", text):
                raise InputError(f"{text} is no location. Give a path, or a URL such as s3://bucket/folder.")
            if urlsplit(text).password:
                raise InputError("A URL must not hold a password, as it is shown and saved. Use the environment.")
            return cls(text.rstrip("/"))
        path = Path(text).expanduser()
        if base is not None and not path.is_absolute():
            return cls.of((base / text).url)
        return cls(path.resolve().as_posix())

    def __str__(self) -> str:
        return self.url

    def __truediv__(self, name: str) -> Location:
        return Location(f"{self.url.rstrip('/')}/{name}")

    @property
    def name(self) -> str:
        path = unquote(urlsplit(self.url).path) if is_web(self.url) else self.url
        return path.rpartition("/")[2]

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    @property
    def parent(self) -> Location:
        return Location(self.url.rpartition("/")[0] if self.path is None else self.path.parent.as_posix())

    @property
    def path(self) -> Path | None:
        """The path on this machine, if it is one."""
        return None if "://" in self.url else Path(self.url)

    def relative_to(self, folder: Location) -> str:
        return self.url.removeprefix(folder.url).lstrip("/")

    def is_same_file(self, other: Location) -> bool:
        """Also through a link, or in another letter case on a disk that ignores it."""
        if self.path and other.path and self.path.exists() and other.path.exists():
            return self.path.samefile(other.path)
        return self.url.replace("s3a://", "s3://") == other.url.replace("s3a://", "s3://")

    def is_file(self) -> bool:
        with self._open() as place:
            try:
                place.facts()
            except FileNotFoundError:
                return False
            return True

    def size(self) -> int:
        with self._open() as place:
            return place.facts().size

    def modified(self) -> datetime:
        with self._open() as place:
            return place.facts().modified

    def files(self, suffix: str = "") -> list[Location]:
        """This file, or every file below this folder that is not hidden and ends so, sorted."""
        if self.is_file():
            return [self]
        return [file for file in self.sizes_below() if file.url.endswith(suffix)]

    def sizes_below(self) -> dict[Location, int]:
        """Of every file below this folder that is not hidden, sorted."""
        with self._open() as place:
            sizes = place.sizes_below()
        return {self / name: sizes[name] for name in sorted(sizes) if "/." not in f"/{name}"}

    def folders(self) -> list[str]:
        """The names of the folders directly below this one, sorted."""
        with self._open() as place:
            return sorted(place.folders())

    def read(self) -> bytes:
        with self._open() as place:
            return place.read()

    def read_range(self, start: int, end: int) -> bytes:
        with self._open() as place:
            return place.read_range(start, end)

    def chunks(self) -> Iterator[bytes]:
        with self._open() as place:
            yield from place.chunks()

    def checksum(self, algorithm: str = "sha256") -> str:
        state = hashlib.new(algorithm)
        for chunk in self.chunks():
            state.update(chunk)
        return state.hexdigest()

    def write(self, content: bytes | Path, *, is_private: bool = False) -> None:
        """Write the file whole or not at all. On a disk, only its owner can read a private one."""
        with self._open(is_private) as place:
            place.write(content)

    def copy_from(self, source: Location) -> None:
        with source.on_disk() as path:
            self.write(path)

    def create(self, content: bytes) -> bool:
        """Write the file unless it exists. Of several writers at once, exactly one gets True."""
        with self._open() as place:
            return place.create(content)

    def delete(self) -> None:
        """Remove this file, or this folder with all that is in it."""
        with self._open() as place:
            place.delete()

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """The file itself, or a temporary copy of a remote one."""
        if self.path is not None:
            self.size()  # Names the file if it is missing.
            yield self.path
            return
        # Windows can neither open a temporary file twice, nor remove one that is mapped into memory.
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            copy = Path(folder, f"copy{self.suffix}")
            with copy.open("wb") as file:
                file.writelines(self.chunks())
            yield copy

    @contextmanager
    def _open(self, is_private: bool = False) -> Iterator[Place]:
        place: Place = RemotePlace.at(self.url) if self.path is None else DiskPlace(self.path, is_private)
        with place.explained():
            yield place
