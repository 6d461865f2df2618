"""Brings bundles onto this machine. Files are kept by content, so a new version brings only what changed."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from platformdirs import user_cache_path

from sasgrade_core.bundles.bundle import MANIFEST, Bundle
from sasgrade_core.bundles.manifest import File, Manifest
from sasgrade_core.errors import InputError, SasgradeError
from sasgrade_core.records import digest
from sasgrade_core.registry.versions import PRODUCTION, VERSION, Registry, split_ref
from sasgrade_core.storage import Location

_SLOW_TO_CHECK_BYTES = 16 << 20
_LIMIT_VARIABLE, _GIGABYTES = "SASGRADE_CACHE_GB", 10
_IN_USE = timedelta(days=1)


def open_bundle(ref: str | os.PathLike[str], registry: str | os.PathLike[str] | None = None) -> Bundle:
    """The verified bundle in a pulled folder, or behind a reference to the registry."""
    if folder := pulled_folder(ref, registry):
        return Bundle.in_folder(folder).verified()
    return pull(Registry.at(registry), os.fspath(ref))


def pulled_folder(ref: str | os.PathLike[str], registry: str | os.PathLike[str] | None) -> Location | None:
    """A bare name that the registry knows means its model, even beside a folder of that name."""
    folder = Location.of(ref)
    if not (folder / MANIFEST).is_file():
        return None
    is_name = isinstance(ref, str) and ref == Manifest.parse(folder / MANIFEST).name
    return None if is_name and Registry.at(registry).target(str(ref), PRODUCTION) else folder


def manifest_of(ref: str, registry: Registry) -> Manifest:
    """The published version that a reference, or a pulled folder, stands for."""
    folder = pulled_folder(ref, registry.root.url)
    return registry.resolve(Manifest.parse(folder / MANIFEST).label if folder else ref)


def pull(registry: Registry, ref: str) -> Bundle:
    """A version that was pulled before opens without a word to the registry."""
    name, tag = split_ref(ref)
    manifests = _manifests_of(registry)
    known = manifests / f"{name}@{tag}.json"
    is_known = bool(VERSION.fullmatch(tag)) and known.is_file()
    manifest = Manifest.parse(known) if is_known else registry.resolve(ref)
    bundle = Bundle(manifest, _Pulled(registry, manifest))
    if not is_known:
        (manifests / f"{manifest.label}.json").write(manifest.to_json())
    return bundle


class _Pulled(Mapping[str, Location]):
    """A version's files in the cache. A large one is checked again on each day that it is used."""

    def __init__(self, registry: Registry, manifest: Manifest) -> None:
        self._registry, self._manifest = registry, manifest
        self._copies = manifest.map_files(lambda path, file: self._copy(path, file, checked_today=False))

    def _copy(self, path: str, file: File, *, checked_today: bool) -> Location:
        return local_copy(self._registry, file, f"{path} of {self._manifest.label}", checked_today=checked_today)

    def __getitem__(self, path: str) -> Location:
        file = self._manifest.files[path]
        return self._copies[path] if file.size < _SLOW_TO_CHECK_BYTES else self._copy(path, file, checked_today=True)

    def __iter__(self) -> Iterator[str]:
        return iter(self._copies)

    def __len__(self) -> int:
        return len(self._copies)


def forget(registry: Registry, manifest: Manifest, files: Iterable[str]) -> None:
    """Removes a version, and the files with these checksums, from this machine's cache."""
    (_manifests_of(registry) / f"{manifest.label}.json").delete()
    for sha256 in files:
        (cache_root() / f"blobs/{sha256}").delete()


def _manifests_of(registry: Registry) -> Location:
    return cache_root() / f"manifests/{digest(registry.root.url)[:16]}"


def local_copy(registry: Registry, file: File, label: str, *, checked_today: bool = True) -> Location:
    """A damaged copy is replaced."""
    cached, blob = cache_root() / f"blobs/{file.sha256}", registry.blob(file.sha256)
    _note_use(file.sha256)
    if cached.is_file() and _is_whole(cached, file, checked_today):
        return cached
    if not blob.is_file():
        raise InputError(f"The registry lacks {label} ({blob}). Restore that file, or use another version.")
    _make_room(file.size)
    cached.copy_from(blob)
    if not _is_whole(cached, file, checked_today):
        cached.delete()
        raise InputError(f"{label} does not match its checksum ({blob}). Restore that file, or use another version.")
    return cached


def _note_use(sha256: str) -> None:
    note = cache_root() / f"used/{sha256}"
    with suppress(SasgradeError):  # A cache may be read-only.
        if not note.is_file() or datetime.now(UTC) - note.modified() > _IN_USE / 2:
            note.write(b"")


def _make_room(size: int) -> None:
    """Removes the files that have gone unused for longest. A process that has one open can go on reading it."""
    stated, root = os.environ.get(_LIMIT_VARIABLE) or str(_GIGABYTES), cache_root()
    if not stated.replace(".", "", 1).isdecimal():
        raise InputError(f"{_LIMIT_VARIABLE} is '{stated}'. Give a number of gigabytes.")
    sizes = (root / "blobs").sizes_below()
    excess = sum(sizes.values()) + size - float(stated) * 1e9
    if excess <= 0:
        return
    with suppress(SasgradeError):  # Another process may be making room too.
        used = {blob: (note if (note := root / f"used/{blob.name}").is_file() else blob).modified() for blob in sizes}
        for blob in sorted(sizes, key=used.__getitem__):
            if excess > 0 and datetime.now(UTC) - used[blob] > _IN_USE:
                excess -= sizes[blob]
                for folder in ("blobs", "checked", "used"):
                    (root / f"{folder}/{blob.name}").delete()
        for known in (root / "manifests").files(".json"):
            if not all((root / f"blobs/{file.sha256}").is_file() for file in Manifest.parse(known).files.values()):
                known.delete()


def _is_whole(cached: Location, file: File, checked_today: bool) -> bool:
    """A large file's last check holds until the file system says that it has been touched."""
    if file.size < _SLOW_TO_CHECK_BYTES or cached.path is None:
        return cached.checksum() == file.sha256
    status, receipt = cached.path.stat(), cache_root() / f"checked/{file.sha256}"
    day = f"{date.today()}".encode()
    state = f" {status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}".encode()
    if receipt.is_file() and receipt.read().endswith(day + state if checked_today else state):
        return True
    if cached.checksum() != file.sha256:
        return False
    with suppress(SasgradeError):  # A cache may be read-only.
        receipt.write(day + state)
    return True


def cache_root() -> Location:
    return Location.of(os.environ.get("SASGRADE_CACHE") or user_cache_path("sasgrade"))
