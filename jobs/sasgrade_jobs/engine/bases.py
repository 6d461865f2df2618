"""How a course stands to the base that it follows."""

from sasgrade_core.bundles.manifest import Manifest, of_part
from sasgrade_core.registry.aliases import not_rolled_back
from sasgrade_core.registry.versions import PRODUCTION, VERSION, Registry, split_ref
from sasgrade_jobs.engine.plan import Plan, inherited_parts


def followed_alias(course: Manifest) -> str | None:
    """Its base as ``NAME@ALIAS``. None if it has no base, or one that cannot move: a version or a folder."""
    ref = course.lineage.profile.get("base")
    if not ref or not course.lineage.base:
        return None
    name, tag = split_ref(ref)
    return None if VERSION.fullmatch(tag) else f"{name}@{tag}"


def would_change(course: Manifest, base: Manifest) -> bool:
    """Whether the course would take other files from this base than it has. A base's own grader is not taken."""
    taken = [part for part in {*inherited_parts(base), *inherited_parts(course)} if part not in course.lineage.profile]
    return any(of_part(course.files, part) != of_part(base.files, part) for part in taken)


def version_to_beat(plan: Plan) -> str | None:
    """That in production. If its base has been taken back since, the last one before it whose base has not."""
    name, registry = plan.profile.name, plan.store
    for version in reversed(not_rolled_back(registry.history(name, PRODUCTION), registry.purged(name))):
        if not _has_withdrawn_base(plan, registry.resolve(f"{name}@{version}")):
            return version
    return None


def _has_withdrawn_base(plan: Plan, course: Manifest) -> bool:
    """By a rollback, or by pointing the alias at an earlier version."""
    if plan.base is None or plan.base_folder or followed_alias(course) != "@".join(split_ref(plan.profile.base or "")):
        return False
    version = split_ref(course.lineage.base or "")[1]
    if version == plan.base.version:
        return False
    return _is_rolled_back(plan.store, plan.base.name, version) or _is_later(plan.store, version, plan.base)


def _is_rolled_back(registry: Registry, name: str, version: str) -> bool:
    history = registry.history(name, PRODUCTION)
    return any(move.version == version for move in history) and version not in not_rolled_back(history)


def _is_later(registry: Registry, version: str, base: Manifest) -> bool:
    return registry.has(base.name, version) and registry.resolve(f"{base.name}@{version}").created > base.created
