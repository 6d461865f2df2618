"""``promote``, ``rollback`` and ``purge``: what changes a registry, and so its copy in MLflow."""

import json
from typing import Annotated

from typer import Argument, Option

from sasgrade_core.cli.options import AsJson, Force, Reason, Ref, RegistryUrl
from sasgrade_core.cli.terminal import say
from sasgrade_core.errors import SasgradeError
from sasgrade_core.registry import aliases, garbage
from sasgrade_core.registry.cache import manifest_of
from sasgrade_core.registry.versions import PRODUCTION, AliasMove, Registry
from sasgrade_jobs.mlflow_copy.address import StoredMlflow

_BEYOND_PURGE = (
    "pulled folders, and the caches of other machines and users, services among them",
    "workspaces, which keep each stage's output until sasgrade clean removes it",
    "backups, and the old versions of objects in a bucket that keeps those",
)


def promote(
    ref: Ref,
    alias: Annotated[str, Option(help="The alias to move.")] = PRODUCTION,
    force: Force = False,
    reason: Reason = "",
    as_json: AsJson = False,
    registry: RegistryUrl = None,
) -> None:
    """Verify a version, and point an alias at it. One that failed its gate needs --force to reach production."""
    store = Registry.at(registry)
    manifest = manifest_of(ref, store)
    _announce(store, manifest.name, alias, aliases.promote(store, manifest, alias, force=force, reason=reason), as_json)


def rollback(
    name: Annotated[str, Argument(help="The model's name.")],
    lift: Annotated[bool, Option("--lift", help="Move nothing, and let builds promote again.")] = False,
    reason: Reason = "",
    as_json: AsJson = False,
    registry: RegistryUrl = None,
) -> None:
    """Return production to its previous version, and stop builds from promoting."""
    store = Registry.at(registry)
    _announce(store, name, PRODUCTION, aliases.rollback(store, name, lift=lift, reason=reason), as_json)


def purge(
    ref: Annotated[str, Argument(metavar="NAME@VERSION", help="The version. No alias may name it.")],
    reason: Reason = "",
    as_json: AsJson = False,
    registry: RegistryUrl = None,
) -> None:
    """Remove a version for good, with its own files and its copy in MLflow. No rollback or build brings it back."""
    store = Registry.at(registry)
    manifest = store.resolve(ref)
    garbage.check_may_go(store, manifest)
    has_a_copy = store.mlflow_file(manifest.name).is_file()
    unreached = list(_BEYOND_PURGE)
    if has_a_copy:  # First, so that after a failure the same command can be run again.
        from sasgrade_jobs.mlflow_copy.copying import remove

        unreached += remove(manifest, StoredMlflow.parse(store.mlflow_file(manifest.name)))
    removed = garbage.purge(store, manifest, reason)
    shared = len({file.sha256 for file in manifest.files.values()}) - len(removed.files)
    if as_json:
        facts = {"files": removed.files, "bytes": removed.bytes, "shared_files": shared, "in_mlflow": has_a_copy}
        print(json.dumps({"model": manifest.label, **facts, "not_reached": unreached}))
        return
    print(
        f"Purged {manifest.label}{', also from MLflow,' * has_a_copy} with {len(removed.files):,} files "
        f"({removed.bytes / 1e6:.1f} MB). {shared:,} files stay, since other versions have them too."
    )
    print("It cannot reach:", *unreached, sep="\n  ")


def _announce(registry: Registry, name: str, alias: str, move: AliasMove, as_json: bool) -> None:
    in_mlflow = _copy_to_mlflow(registry, name, alias, move.version)
    if as_json:
        print(json.dumps({"name": name, "alias": alias, **move.model_dump(), "in_mlflow": in_mlflow}))
        return
    print(f"{name}@{alias} is {move.version}")
    if move.stopped:
        print(f"Builds do not promote until: sasgrade rollback {name} --lift")


def _copy_to_mlflow(registry: Registry, name: str, alias: str, version: str) -> bool | None:
    """None if the model has no copy there. A failure is only a warning, or a retry would roll back once more."""
    try:
        if not registry.mlflow_file(name).is_file():
            return None
        from sasgrade_jobs.mlflow_copy.copying import copy

        for note in copy(registry, name, version, StoredMlflow.parse(registry.mlflow_file(name))).notes:
            say(note)
        return True
    except ModuleNotFoundError:
        cause = "It needs the 'mlflow' extra: pip install '.[mlflow]'."
    except SasgradeError as error:
        cause = str(error)
    say(f"warning: MLflow has not followed. {cause}\nTo try again: sasgrade promote {name}@{version} --alias {alias}")
    return False
