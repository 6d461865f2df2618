"""Moves ``production``, if nothing speaks against it."""

from sasgrade_core.errors import GateRefused, InputError
from sasgrade_core.registry.aliases import promote_build
from sasgrade_core.registry.versions import PRODUCTION, AliasMove
from sasgrade_jobs.engine.bases import follows_its_base_back
from sasgrade_jobs.engine.plan import Plan
from sasgrade_jobs.engine.task import Task
from sasgrade_jobs.outcome import Outcome


def is_complete(plan: Plan) -> bool:
    return plan.store.target(plan.profile.name, PRODUCTION) == plan.version


def run(task: Task) -> Outcome:
    plan, registry = task.plan, task.plan.store
    verdict = registry.verdict(task.profile.name, plan.version) if task.has("gate") else None
    if task.has("gate") and verdict is None:
        raise InputError("The stage gate has not run yet. Run it first.")
    manifest = registry.resolve(plan.label)
    move = AliasMove(version=plan.version, action="build", forced=plan.force, by=plan.started_by)
    if reasons := promote_build(registry, manifest, verdict, move, may_go_back=follows_its_base_back(plan)):
        raise GateRefused(f"{plan.label} is published, but not promoted. {' '.join(reasons)}")
    return Outcome(counts={"forced": 1} if plan.force else {})
