"""Stores the bundle as a version, and points ``candidate`` at it."""

from sasgrade_core.bundles.bundle import CARD, MANIFEST, Bundle
from sasgrade_core.bundles.manifest import Manifest
from sasgrade_core.registry.aliases import point
from sasgrade_core.registry.versions import CANDIDATE, AliasMove
from sasgrade_jobs.engine.assembly import part_files
from sasgrade_jobs.engine.plan import Plan
from sasgrade_jobs.engine.task import Task
from sasgrade_jobs.outcome import Outcome


def is_complete(plan: Plan) -> bool:
    registry = plan.store
    is_candidate = registry.target(plan.profile.name, CANDIDATE) == plan.version
    return is_candidate and not registry.lost_files(registry.resolve(plan.label))


def run(task: Task) -> Outcome:
    folder, registry = task.input("bundle"), task.plan.store
    manifest = Manifest.parse(folder / MANIFEST)
    uploaded = registry.publish(Bundle(manifest, part_files(task.plan) | {CARD: folder / CARD}).verified())
    point(registry, manifest, CANDIDATE, AliasMove(version=manifest.version, action="build", by=task.plan.started_by))
    return Outcome(counts={"new versions": int(uploaded is not None), "bytes uploaded": uploaded or 0})
