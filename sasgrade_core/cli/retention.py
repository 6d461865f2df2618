"""``hold`` and ``gc``."""

import json
from dataclasses import asdict
from typing import Annotated

from typer import Option

from sasgrade_core.cli.options import AsJson, Reason, Ref, RegistryUrl
from sasgrade_core.registry.cache import manifest_of
from sasgrade_core.registry.garbage import FORMER_KEPT, collect
from sasgrade_core.registry.versions import Registry


def hold(
    ref: Ref,
    release: Annotated[bool, Option("--release", help="End the hold.")] = False,
    reason: Reason = "",
    as_json: AsJson = False,
    registry: RegistryUrl = None,
) -> None:
    """Keep a version from gc, as for an appeal."""
    store = Registry.at(registry)
    manifest = manifest_of(ref, store)
    store.hold(manifest, release=release, reason=reason)
    state = {"model": manifest.label, "held": not release}
    print(json.dumps(state) if as_json else f"{manifest.label} is {'no longer ' * release}held")


def gc(
    keep: Annotated[int, Option(min=0, help="Also keep so many newest versions of each model.")] = 5,
    keep_production: Annotated[int, Option(min=0, help="And so many that were last in production.")] = FORMER_KEPT,
    dry_run: Annotated[bool, Option("--dry-run", help="Only list what would go.")] = False,
    as_json: AsJson = False,
    registry: RegistryUrl = None,
) -> None:
    """Remove old versions that have no alias, are not held and are no base in use, and files that none needs."""
    garbage = collect(Registry.at(registry), keep, former=keep_production, dry_run=dry_run)
    if as_json:
        print(json.dumps({"dry_run": dry_run, **asdict(garbage)}))
        return
    counts = f"{len(garbage.versions)} versions and {len(garbage.files)} files ({garbage.bytes / 1e6:.1f} MB)"
    print(*garbage.versions, f"{'Would remove' if dry_run else 'Removed'} {counts}", sep="\n")
