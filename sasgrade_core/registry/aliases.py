"""The rules by which aliases move."""

from collections.abc import Collection
from itertools import groupby

from sasgrade_core.bundles.manifest import Manifest
from sasgrade_core.errors import GateRefused, InputError, PassingFault
from sasgrade_core.registry.versions import PRODUCTION, VERSION, AliasMove, Registry, Verdict


def point(registry: Registry, manifest: Manifest, alias: str, move: AliasMove) -> AliasMove:
    """Move an alias whatever it points to. A stop on automatic promotion stays."""
    while True:
        history = registry.history(manifest.name, alias)
        if history and history[-1].version == manifest.version:
            return history[-1]
        move = move.model_copy(update={"stopped": bool(history) and history[-1].stopped})
        if registry.move(manifest.name, alias, move, len(history)):
            return move


def promote(registry: Registry, manifest: Manifest, alias: str = PRODUCTION, *, force: bool = False) -> AliasMove:
    """By a person's decision."""
    if VERSION.fullmatch(alias):
        raise InputError(f"The alias '{alias}' looks like a version. Choose another.")
    verdict = registry.verdict(manifest.name, manifest.version)
    if alias == PRODUCTION and verdict and verdict.failures and not force:
        raise GateRefused(f"{manifest.label} failed its gate: {' '.join(verdict.failures)} Use --force to promote it.")
    return point(registry, manifest, alias, AliasMove(version=manifest.version, action="promote", forced=force))


def promote_build(
    registry: Registry, manifest: Manifest, verdict: Verdict | None, *, force: bool = False, may_go_back: bool = False
) -> list[str]:
    """At the end of a build. Returns why ``production`` did not move; nothing if it did.

    ``may_go_back`` allows an older dump than production's, as for a course whose base was rolled back.
    """
    name, move = manifest.name, AliasMove(version=manifest.version, action="build", forced=force)
    if force:
        point(registry, manifest, PRODUCTION, move)
        return []
    history = registry.history(name, PRODUCTION)
    reasons = list(verdict.failures) if verdict else []
    if history:
        if history[-1].version == manifest.version:
            return []
        if history[-1].stopped:
            reasons.append(f"A rollback has stopped automatic promotion; 'sasgrade rollback {name} --lift' ends that.")
        current_date = registry.resolve(f"{name}@{history[-1].version}").lineage.dump_date
        new_date = manifest.lineage.dump_date
        if current_date and new_date and new_date < current_date and not may_go_back:
            reasons.append(f"Its dump of {new_date} is older than production's of {current_date}.")
    if not reasons and not registry.move(name, PRODUCTION, move, verdict.moves if verdict else len(history)):
        reasons.append("production moved after the gate ran. Build again to compare with the new one.")
    return reasons


def rollback(registry: Registry, name: str, *, lift: bool = False) -> AliasMove:
    """Go back one version, further on each call, and stop automatic promotion; or lift that stop."""
    while True:
        history = registry.history(name, PRODUCTION)
        versions = not_rolled_back(history, registry.purged(name))
        if lift and versions:
            move = AliasMove(version=versions[-1], action="lift", stopped=False)
        elif len(versions) > 1:
            move = AliasMove(version=versions[-2], action="rollback", stopped=True)
        else:
            registry.known_versions(name)
            raise InputError(f"{name} has no earlier production version. Promote the version that you want.")
        try:
            if registry.move(name, PRODUCTION, move, len(history)):
                return move
        except PassingFault as error:
            raise PassingFault(
                f"{error} Each rollback goes one version further, so first see with 'sasgrade versions {name}' "
                f"whether production is {move.version} already."
            ) from error


def not_rolled_back(history: list[AliasMove], purged: Collection[str] = ()) -> list[str]:
    """The versions that were promoted, and neither taken back nor purged. The current one is last."""
    versions: list[str] = []
    for move in history:
        if move.action == "rollback":  # It may have passed over purged ones.
            versions = versions[: len(versions) - 1 - versions[-2::-1].index(move.version)]
        elif move.action != "lift":
            versions.append(move.version)
    return [version for version, _ in groupby(version for version in versions if version not in purged)]
