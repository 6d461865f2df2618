"""How a course stands to the base that it follows."""

from sasgrade_core.bundles.manifest import Manifest, of_part
from sasgrade_core.registry.aliases import standing
from sasgrade_core.registry.versions import PRODUCTION, VERSION, split_ref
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


def follows_its_base_back(plan: Plan) -> bool:
    """Whether the base of the version in production has been rolled back, or left for an earlier version."""
    registry, current = plan.store, plan.store.target(plan.profile.name, PRODUCTION)
    if plan.base is None or plan.base_folder or current is None:
        return False
    course = registry.resolve(f"{plan.profile.name}@{current}")
    if followed_alias(course) != "@".join(split_ref(plan.profile.base or "")):
        return False
    name, version = split_ref(course.lineage.base or "")
    if version == plan.base.version or not registry.has(name, version):
        return False
    was_in_production = any(move.version == version for move in registry.history(name, PRODUCTION))
    is_taken_back = was_in_production and version not in standing(registry, name)
    return is_taken_back or registry.resolve(f"{name}@{version}").created > plan.base.created
