"""A place on this machine. The object-store library is not used here, because it reserves names such as ``a#1``."""

import os
import shutil
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

from sasgrade_core.errors import InputError
from sasgrade_core.storage.place import CHUNK, FileFacts

OWNER_ONLY = 0o600
_ABSENT = (FileNotFoundError, NotADirectoryError)


@dataclass(frozen=True)
class DiskPlace:
    path: Path
    is_private: bool = False

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError as error:
            raise InputError(f"{self.path} does not exist. Check the path.") from error
        except PermissionError as error:
            raise InputError(f"Access to {self.path} was refused. Check its rights.") from error
        except OSError as error:
            raise InputError(f"Cannot use {self.path}: {error.strerror or error}.") from error

    def facts(self) -> FileFacts:
        with suppress(*_ABSENT):
            found = self.path.stat()
            if not stat.S_ISDIR(found.st_mode):
                return FileFacts(found.st_size, datetime.fromtimestamp(found.st_mtime, UTC))
        raise FileNotFoundError(self.path)

    def sizes_below(self) -> dict[str, int]:
        sizes: dict[str, int] = {}
        for entry in self._entries():
            if entry.is_dir():
                sizes |= {f"{entry.name}/{name}": size for name, size in DiskPlace(entry).sizes_below().items()}
                continue
            with suppress(FileNotFoundError):  # Another process has just removed it.
                sizes[entry.name] = entry.stat().st_size
        return sizes

    def folders(self) -> list[str]:
        return [entry.name for entry in self._entries() if entry.is_dir()]

    def _entries(self) -> list[Path]:
        try:
            return [entry for entry in self.path.iterdir() if not entry.name.startswith(".")]
        except _ABSENT:
            return []

    def read(self) -> bytes:
        return self.path.read_bytes()

    def read_range(self, start: int, end: int) -> bytes:
        with self.path.open("rb") as file:
            file.seek(start)
            return file.read(end - start)

    def chunks(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            while chunk := file.read(CHUNK):
                yield chunk

    def write(self, content: bytes | Path) -> None:
        if self.path.exists() and not self.path.is_file():
            raise InputError(f"{self.path} is a folder or a device. Name a file.")
        with self._staged(content) as staged:
            staged.replace(self.path)

    def create(self, content: bytes) -> bool:
        with self._staged(content) as staged:
            try:
                os.link(staged, self.path)
            except FileExistsError:
                return False
            except OSError:  # Some disks and network mounts have no hard links.
                return self._create_under_lock(staged)
            return True

    def _create_under_lock(self, staged: Path) -> bool:
        with FileLock(self.path.with_name(".lock")):
            if self.path.exists():
                return False
            staged.replace(self.path)
            return True

    @contextmanager
    def _staged(self, content: bytes | Path) -> Iterator[Path]:
        """A hidden file beside this one, with all of the content."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        staged = self.path.with_name(f".{uuid.uuid4().hex}.partial")
        try:
            staged.touch(OWNER_ONLY if self.is_private else 0o666)
            if isinstance(content, Path):
                shutil.copyfile(content, staged)
            else:
                staged.write_bytes(content)
            yield staged
        finally:
            staged.unlink(missing_ok=True)

    def delete(self) -> None:
        if self.path.is_dir():
            shutil.rmtree(self.path, ignore_errors=True)
            return
        with suppress(*_ABSENT):
            self.path.unlink()
