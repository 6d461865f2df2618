"""The rules by which aliases move."""

from itertools import takewhile

from sasgrade_core.bundles.manifest import Manifest
from sasgrade_core.errors import GateRefused, InputError, PassingFault
from sasgrade_core.registry.versions import PRODUCTION, VERSION, AliasMove, Registry, Verdict, user


def point(registry: Registry, manifest: Manifest, alias: str, move: AliasMove) -> AliasMove:
    """Move an alias whatever it points to. A stop on automatic promotion stays."""
    while True:
        history = registry.history(manifest.name, alias)
        if history and history[-1].version == manifest.version:
            return history[-1]
        move = move.model_copy(update={"stopped": bool(history) and history[-1].stopped})
        if registry.move(manifest.name, alias, move, len(history)):
            return move


def promote(
    registry: Registry, manifest: Manifest, alias: str = PRODUCTION, *, force: bool = False, reason: str = ""
) -> AliasMove:
    """By a person's decision."""
    if VERSION.fullmatch(alias):
        raise InputError(f"The alias '{alias}' looks like a version. Choose another.")
    verdict = registry.verdict(manifest.name, manifest.version)
    if alias == PRODUCTION and verdict and verdict.failures and not force:
        raise GateRefused(f"{manifest.label} failed its gate: {' '.join(verdict.failures)} Use --force to promote it.")
    move = AliasMove(version=manifest.version, action="promote", forced=force, by=user(), reason=reason)
    return point(registry, manifest, alias, move)


def promote_build(
    registry: Registry, manifest: Manifest, verdict: Verdict | None, move: AliasMove, *, may_go_back: bool = False
) -> list[str]:
    """At the end of a build. Returns why ``production`` did not move; nothing if it did.

    ``may_go_back`` allows an older dump than production's, as for a course whose base was rolled back.
    """
    name = manifest.name
    if move.forced:
        point(registry, manifest, PRODUCTION, move)
        return []
    history = registry.history(name, PRODUCTION)
    reasons = list(verdict.failures) if verdict else []
    if history:
        if history[-1].version == manifest.version:
            return []
        if history[-1].stopped:
            reasons.append(f"A rollback has stopped automatic promotion; 'sasgrade rollback {name} --lift' ends that.")
        if _was_left_by_a_person(history, manifest.version) and manifest.version not in standing(registry, name):
            reasons.append(f"A person has left it for an older version. To return: sasgrade promote {manifest.label}")
        current_date = registry.resolve(f"{name}@{history[-1].version}").lineage.dump_date
        new_date = manifest.lineage.dump_date
        if current_date and new_date and new_date < current_date and not may_go_back:
            reasons.append(f"Its dump of {new_date} is older than production's of {current_date}.")
    if not reasons and not registry.move(name, PRODUCTION, move, verdict.moves if verdict else len(history)):
        reasons.append("production moved after the gate ran. Build again to compare with the new one.")
    return reasons


def rollback(registry: Registry, name: str, *, lift: bool = False, reason: str = "") -> AliasMove:
    """Go back one version, further on each call, and stop automatic promotion; or lift that stop."""
    while True:
        history = registry.history(name, PRODUCTION)
        versions = standing(registry, name)
        if lift and versions:
            move = AliasMove(version=versions[-1], action="lift", stopped=False, by=user(), reason=reason)
        elif len(versions) > 1:
            move = AliasMove(version=versions[-2], action="rollback", stopped=True, by=user(), reason=reason)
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


def standing(registry: Registry, name: str) -> list[str]:
    """The versions that a rollback can reach, and the current one last.

    Each was in production, still exists, and was neither rolled back nor left for an older one.
    """
    created = {manifest.version: manifest.created for manifest in registry.versions(name)}
    versions: list[str] = []
    for move in registry.history(name, PRODUCTION):
        if move.version in versions:
            del versions[versions.index(move.version) + 1 :]
        elif move.version in created:
            earlier = versions[:-1] if move.action == "rollback" else versions
            versions = [*(version for version in earlier if created[version] <= created[move.version]), move.version]
    return [version for version in versions if not registry.purge_file(name, version).is_file()]


def _was_left_by_a_person(history: list[AliasMove], version: str) -> bool:
    """Since it was last in production."""
    since = list(takewhile(lambda move: move.version != version, reversed(history)))
    return len(since) < len(history) and any(move.action == "promote" for move in since)
