"""Immutable versions and moving aliases, in a folder or an object store. ``docs/registry.md`` has the layout.

Manifests and alias records are written create-only, so there is no server and no lock.
"""

from __future__ import annotations

import getpass
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from platformdirs import user_data_path
from pydantic import Field

from sasgrade_core.bundles.bundle import MANIFEST, Bundle
from sasgrade_core.bundles.manifest import NAME, File, Manifest
from sasgrade_core.errors import InputError, choices
from sasgrade_core.records import VersionedRecord
from sasgrade_core.registry.claims import claimed
from sasgrade_core.storage import Location

CANDIDATE = "candidate"
PRODUCTION = "production"
VERSION = re.compile(r"[0-9a-f]{12}")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def user() -> str:
    """Who runs this command. A wrapper that acts for people can name them."""
    with suppress(KeyError, OSError):  # A container's user may have no name.
        return os.environ.get("SASGRADE_USER") or getpass.getuser()
    return "unknown"


class Decision(VersionedRecord):
    """Of a hold or a purge. Before 0.3 its file held only the time."""

    time: str = Field(default_factory=now)
    by: str = Field(default_factory=user)
    reason: str = ""


class AliasMove(VersionedRecord):
    version: str
    action: Literal["build", "promote", "rollback", "lift"]
    time: str = Field(default_factory=now)
    forced: bool = False
    stopped: bool = False
    """Automatic promotion is stopped, since a rollback."""
    by: str = ""
    reason: str = ""


class Verdict(VersionedRecord):
    """What the quality gate found."""

    gate: str
    """The fingerprint of the gate's settings and answers."""
    moves: int
    """How often ``production`` had moved when the gate looked."""
    compared_with: str | None
    figures: dict[str, float | None]
    failures: list[str]


@dataclass(frozen=True)
class Registry:
    root: Location

    @classmethod
    def at(cls, where: str | os.PathLike[str] | None = None) -> Registry:
        """The registry named here, else by ``SASGRADE_REGISTRY``, else the user's own."""
        where = where or os.environ.get("SASGRADE_REGISTRY") or user_data_path("sasgrade") / "registry"
        return cls(Location.of(where))

    def publish(self, bundle: Bundle) -> int | None:
        """Store a version, files first. Returns the bytes uploaded, or None if the version was there already.

        Files that such a version has lost are restored.
        """
        manifest = bundle.manifest
        sources = {file.sha256: bundle.files[path] for path, file in manifest.files.items()}
        with claimed(self.root, {manifest.label, *sources}):
            self.check_not_purged(manifest.name, manifest.version)
            is_new = not self.has(manifest.name, manifest.version)
            uploaded = {}
            for path, file in self.lost_files(manifest if is_new else self.resolve(manifest.label)).items():
                if file.sha256 not in sources:
                    raise InputError(
                        f"{manifest.label} lacks {path}, and this build's differs. Restore {self.blob(file.sha256)}, "
                        "or change a setting to publish a new version."
                    )
                if file.sha256 not in uploaded:
                    self.blob(file.sha256).copy_from(sources[file.sha256])
                    uploaded[file.sha256] = file.size
            if is_new and self.manifest_file(manifest.name, manifest.version).create(manifest.to_json()):
                return sum(uploaded.values())
            return None

    def lost_files(self, manifest: Manifest) -> dict[str, File]:
        """Those that are absent, or of another size. Only ``Bundle.verified`` reads them."""
        blobs = {path: (self.blob(file.sha256), file) for path, file in manifest.files.items()}
        return {path: file for path, (blob, file) in blobs.items() if not blob.is_file() or blob.size() != file.size}

    def has(self, name: str, version: str) -> bool:
        return self.manifest_file(name, version).is_file()

    def purged(self, name: str) -> set[str]:
        return {file.name for file in (self._model(name) / "purged").files()}

    def check_not_purged(self, name: str, version: str) -> None:
        if self.purge_file(name, version).is_file():
            raise InputError(
                f"{name}@{version} has been purged, and cannot come back. Use another version, or build one from "
                "other answers or settings."
            )

    def models(self) -> list[str]:
        return (self.root / "models").folders()

    def versions(self, name: str) -> list[Manifest]:
        """Oldest first."""
        files = (self._model(name) / "versions").files(".json")
        return sorted(map(Manifest.parse, files), key=lambda manifest: manifest.created)

    def aliases(self, name: str) -> dict[str, str]:
        targets = {alias: self.target(name, alias) for alias in (self._model(name) / "aliases").folders()}
        return {alias: version for alias, version in targets.items() if version}

    def target(self, name: str, alias: str) -> str | None:
        """The version that an alias points to."""
        files = self._alias(name, alias).files(".json")
        return AliasMove.parse(files[-1]).version if files else None

    def history(self, name: str, alias: str) -> list[AliasMove]:
        return [AliasMove.parse(file) for file in self._alias(name, alias).files(".json")]

    def move(self, name: str, alias: str, move: AliasMove, after: int) -> bool:
        """Add a record to an alias's history. False if that history is no longer ``after`` records long.

        Every file of the version is read first. ``candidate`` moves with each build, whose files were just checked.
        """
        with claimed(self.root, {f"{name}@{move.version}"}):
            self.check_not_purged(name, move.version)
            if not self.has(name, move.version):
                raise InputError(f"{name}@{move.version} has been removed. Choose another version.")
            is_just_built = alias == CANDIDATE and move.action == "build"
            if not is_just_built and move.action != "lift":
                self.bundle(Manifest.parse(self.manifest_file(name, move.version))).verified()
            return (self._alias(name, alias) / f"{after + 1:08d}.json").create(move.to_json())

    def verdict(self, name: str, version: str) -> Verdict | None:
        file = self.verdict_file(name, version)
        return Verdict.parse(file) if file.is_file() else None

    def held(self, name: str) -> set[str]:
        return {file.name for file in (self._model(name) / "holds").files()}

    def decisions(self, name: str) -> dict[str, Decision]:
        """On the versions that are held or purged, as in "holds/VERSION"."""
        files = (file for folder in ("holds", "purged") for file in (self._model(name) / folder).files())
        contents = {file: file.read() for file in files}
        return {
            file.relative_to(self._model(name)): Decision.from_json(content, file)
            if content.startswith(b"{")
            else Decision(time=content.decode(), by="")
            for file, content in contents.items()
        }

    def hold(self, manifest: Manifest, *, release: bool = False, reason: str = "") -> None:
        file = self._model(manifest.name) / f"holds/{manifest.version}"
        with claimed(self.root, {manifest.label}):
            self.resolve(manifest.label)
            file.delete() if release else file.write(Decision(reason=reason).to_json())

    def resolve(self, ref: str) -> Manifest:
        """The manifest of ``NAME``, ``NAME@ALIAS`` or ``NAME@VERSION``."""
        name, tag = split_ref(ref)
        file = self.manifest_file(name, self.target(name, tag) or tag)
        if not file.is_file():
            self.check_not_purged(name, tag)
            known = [*self.aliases(name), *(manifest.version for manifest in self.known_versions(name)[-5:])]
            raise InputError(f"{name} has no alias or version '{tag}'. {choices(tag, known)}")
        return Manifest.parse(file)

    def known_versions(self, name: str) -> list[Manifest]:
        """Those of a model that a user has named."""
        if versions := self.versions(name):
            return versions
        hint = choices(name, self.models()) if self.models() else "Build one, or name another registry with --registry."
        raise InputError(f"There is no model '{name}' in {self.root}. {hint}")

    def bundle(self, manifest: Manifest) -> Bundle:
        """With its files where they lie in the registry."""
        return Bundle(manifest, {path: self.blob(file.sha256) for path, file in manifest.files.items()})

    def manifest_file(self, name: str, version: str) -> Location:
        return self._model(name) / f"versions/{version}.json"

    def verdict_file(self, name: str, version: str) -> Location:
        return self._model(name) / f"gates/{version}.json"

    def purge_file(self, name: str, version: str) -> Location:
        return self._model(name) / f"purged/{version}"

    def holds(self, place: Location) -> bool:
        """Whether this lies among its versions, aliases or their files."""
        return any(place.url.startswith(f"{self.root / folder}/") for folder in ("models", "blobs"))

    def mlflow_file(self, name: str) -> Location:
        return self._model(name) / "mlflow.json"

    def blob(self, sha256: str) -> Location:
        return self.root / f"blobs/{sha256}"

    def _alias(self, name: str, alias: str) -> Location:
        return self._model(name) / f"aliases/{_checked(alias)}"

    def _model(self, name: str) -> Location:
        return self.root / f"models/{_checked(name)}"


def split_ref(ref: str) -> tuple[str, str]:
    if not re.fullmatch(f"{NAME}(@{NAME})?", ref):
        raise InputError(f"'{ref}' is not NAME, NAME@ALIAS, NAME@VERSION or a folder with a {MANIFEST}.")
    name, _, tag = ref.partition("@")
    return name, tag or PRODUCTION


def _checked(name: str) -> str:
    if not re.fullmatch(NAME, name):
        raise InputError(f"'{name}' is not a name. Use letters, digits, '.', '_' and '-'.")
    return name
