"""Scores the new version and ``production`` on the gate set, and leaves the verdict in the registry."""

from math import inf

from sasgrade_core.evaluation.gate import CHANGES, judge
from sasgrade_core.grading.model import Model
from sasgrade_core.registry.aliases import standing
from sasgrade_core.registry.cache import pull
from sasgrade_core.registry.versions import PRODUCTION, Verdict
from sasgrade_jobs.engine.bases import follows_its_base_back
from sasgrade_jobs.engine.plan import Plan
from sasgrade_jobs.engine.task import Task, present
from sasgrade_jobs.inputs.answer_sets import gate_answers
from sasgrade_jobs.outcome import Outcome


def is_complete(plan: Plan) -> bool:
    """A verdict holds until the gate or ``production`` changes."""
    verdict, history = (
        plan.store.verdict(plan.profile.name, plan.version),
        plan.store.history(plan.profile.name, PRODUCTION),
    )
    if verdict is None or verdict.gate != plan.steps["gate"].fingerprint:
        return False
    return verdict.moves == len(history) or history[-1].version == plan.version


def run(task: Task) -> Outcome:
    plan, name, registry = task.plan, task.profile.name, task.plan.store
    history = registry.history(name, PRODUCTION)
    current, limits = registry.target(name, PRODUCTION), present(task.profile.gate)
    production = Model.checked(pull(registry, f"{name}@{current}")) if current else None
    if follows_its_base_back(plan) and plan.version in standing(registry, name):
        # It has passed before, and may have been outdone only through the base that is now taken back.
        limits = limits.model_copy(update={setting: inf for _, setting in CHANGES.values()})
    answers = gate_answers(task.profile)
    figures, failures = judge(Model(pull(registry, plan.label)), production, answers, limits)
    verdict = Verdict(
        gate=task.step.fingerprint, moves=len(history), compared_with=current, figures=figures, failures=failures
    )
    registry.verdict_file(name, plan.version).write(verdict.to_json())
    return Outcome(
        counts={
            "answers": int(figures["n"] or 0),
            "also in training": int(figures["left_out"] or 0),
            "failed checks": len(failures),
        },
        notes=failures,
    )
