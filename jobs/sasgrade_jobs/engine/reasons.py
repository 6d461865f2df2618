"""Says why a step would run, by comparing its fingerprint's ingredients with those of the model's last build."""

import json
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from sasgrade_core.storage import Location
from sasgrade_jobs.engine.fingerprint import Ingredients
from sasgrade_jobs.engine.plan import Plan, Step
from sasgrade_jobs.engine.runner import is_complete
from sasgrade_jobs.engine.task import slot_of
from sasgrade_jobs.engine.workspace import Workspace
from sasgrade_jobs.pipeline import STAGES

_MOST_REASONS = 3
_CHANGED = {
    "rules": "the rules for {name} changed",
    "base": "the base's {name} changed",
    "input": "{name} changed",
    "dump": "the dump changed",
}


def why_they_would_run(plan: Plan, names: Iterable[str]) -> dict[str, str]:
    """For those of the steps that are not complete."""
    workspace = Workspace(Location(plan.workspace))

    @cache
    def earlier_plans() -> list[dict[str, Any]]:
        return [past for _, past in workspace.plans_newest_first() if past["profile"]["name"] == plan.profile.name]

    return {name: _why(plan, name, earlier_plans) for name in names if not is_complete(plan, name)}


def _why(plan: Plan, name: str, earlier_plans: Callable[[], list[dict[str, Any]]]) -> str:
    step = plan.steps[name]
    if outside := STAGES[step.stage].outside:
        return outside
    if slot_of(plan, name).marker():
        return "some of its files are gone"
    earlier = _last_completed(Workspace(Location(plan.workspace)), earlier_plans(), name)
    if earlier is None:
        return "it has no output in this workspace"
    if "ingredients" not in earlier:
        return "its output is from an earlier sasgrade"
    before, after = earlier["ingredients"], json.loads(step.to_json())["ingredients"]
    reasons = [_reason(step, key, before, after) for key in after | before if before.get(key) != after.get(key)]
    if len(reasons) > _MOST_REASONS:
        reasons[_MOST_REASONS:] = [f"and {len(reasons) - _MOST_REASONS} more"]
    return "; ".join(reasons)


def _last_completed(workspace: Workspace, plans: list[dict[str, Any]], name: str) -> dict[str, Any] | None:
    """This step in the first of the plans that ran it."""
    for earlier in plans:
        step: dict[str, Any] | None = earlier["steps"].get(name)
        if step and workspace.slot(step["stage"], step["fingerprint"]).marker():
            return step
    return None


def _reason(step: Step, key: str, before: Ingredients, after: Ingredients) -> str:
    kind, _, name = key.partition(" ")
    if kind in _CHANGED:
        return _CHANGED[kind].format(name=name)
    old, new = before.get(key), after.get(key)
    if kind == "setting" and new in step.sources.values():
        return f"the content of {name} changed"
    subject = "the stage's revision" if kind == "revision" else name
    return f"{subject} was {_shown(old)}, and is {_shown(new)}"


def _shown(value: object) -> str:
    return "not set" if value is None else json.dumps(value, ensure_ascii=False)
