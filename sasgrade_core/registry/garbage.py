"""Removes versions that nobody needs, and files that no version needs."""

import time
from dataclasses import dataclass

from sasgrade_core.bundles.manifest import Manifest
from sasgrade_core.errors import InputError, PassingFault
from sasgrade_core.registry.cache import forget
from sasgrade_core.registry.claims import SWEEP_SECONDS, noted, noted_keys
from sasgrade_core.registry.versions import PRODUCTION, Decision, Registry

FORMER_KEPT = 10


@dataclass(frozen=True)
class Garbage:
    versions: list[str]
    files: list[str]
    bytes: int


def collect(registry: Registry, keep: int, *, former: int = FORMER_KEPT, dry_run: bool = False) -> Garbage:
    """Spares each model's ``keep`` newest versions, so many ``former`` ones of production, and all that are in use."""
    versions, files = _unneeded(registry, keep, former, None)
    if dry_run:
        return Garbage(sorted(versions), sorted(files), sum(registry.blob(file).size() for file in files))
    # Past half of the note's life, the rest is left to the next run, so no deletion outlives the note.
    deadline = time.monotonic() + SWEEP_SECONDS / 2
    removed_versions, removed_files, size = [], [], 0
    with noted(registry.root / "sweeps", versions | files, SWEEP_SECONDS):
        versions, files = _unneeded(registry, keep, former, versions | files)
        for label in sorted(versions):
            if time.monotonic() < deadline:
                registry.manifest_file(*label.split("@")).delete()
                registry.verdict_file(*label.split("@")).delete()
                removed_versions.append(label)
        for file in sorted(files):
            if time.monotonic() < deadline:
                size += registry.blob(file).size()
                registry.blob(file).delete()
                removed_files.append(file)
    return Garbage(removed_versions, removed_files, size)


def check_may_go(registry: Registry, manifest: Manifest) -> None:
    name, version = manifest.name, manifest.version
    if named := [alias for alias, target in registry.aliases(name).items() if target == version]:
        raise InputError(
            f"{manifest.label} is {' and '.join(named)}. First point that at another version: "
            f"sasgrade promote {name}@OTHER --alias {named[0]}"
        )
    if version in registry.held(name):
        raise InputError(f"{manifest.label} is held. First end that: sasgrade hold {manifest.label} --release")


def purge(registry: Registry, manifest: Manifest, reason: str = "") -> Garbage:
    """Removes one version for good, with the files that no other has. Its manifest goes last, so a retry finds it."""
    own = {file.sha256 for file in manifest.files.values()}
    with noted(registry.root / "sweeps", {manifest.label, *own}, SWEEP_SECONDS):
        needed = noted_keys(registry.root / "claims")
        if manifest.label in needed:
            raise PassingFault(f"{manifest.label} is being published, promoted or held just now. Try again.")
        check_may_go(registry, manifest)
        registry.purge_file(manifest.name, manifest.version).write(Decision(reason=reason).to_json())
        others = [other for name in registry.models() for other in registry.versions(name) if other != manifest]
        needed |= {file.sha256 for other in others for file in other.files.values()}
        files = sorted(file for file in own - needed if registry.blob(file).is_file())
        size = sum(registry.blob(file).size() for file in files)
        for file in files:
            registry.blob(file).delete()
        forget(registry, manifest, own - needed)
        registry.verdict_file(manifest.name, manifest.version).delete()
        registry.manifest_file(manifest.name, manifest.version).delete()
    return Garbage([manifest.label], files, size)


def _unneeded(registry: Registry, keep: int, former: int, among: set[str] | None) -> tuple[set[str], set[str]]:
    # Claims come first: one that has ended by now has left its manifest or alias behind.
    needed = noted_keys(registry.root / "claims")
    versions = set()
    in_use = {name: {*registry.aliases(name).values(), *registry.held(name)} for name in registry.models()}
    named = (
        registry.resolve(f"{name}@{version}")
        for name in in_use
        for version in in_use[name]
        if registry.has(name, version)
    )
    needed |= {manifest.lineage.base for manifest in named if manifest.lineage.base}
    for name in registry.models():
        manifests = registry.versions(name)
        latest_first = dict.fromkeys(move.version for move in reversed(registry.history(name, PRODUCTION)))
        spared = {*registry.aliases(name).values(), *registry.held(name), *list(latest_first)[: former + 1]}
        spared |= {manifest.version for manifest in manifests[::-1][:keep]}
        for manifest in manifests:
            if (
                manifest.version in spared
                or manifest.label in needed
                or (among is not None and manifest.label not in among)
            ):
                needed |= {file.sha256 for file in manifest.files.values()}
            else:
                versions.add(manifest.label)
    files = {file.name for file in (registry.root / "blobs").files()} - needed
    return versions, files if among is None else files & among
