"""The tasks of a build, made from the stage table."""

from contextlib import nullcontext
from typing import Any

from airflow.sdk import TaskGroup, TriggerRule, get_current_context, task
from airflow.sdk.exceptions import AirflowSkipException

from sasgrade_airflow.build_requests import further_requests, own_request
from sasgrade_airflow.operators import AnnounceOperator, StageOperator
from sasgrade_airflow.report_link import run_of
from sasgrade_airflow.settings import CORPUS, TABLES
from sasgrade_airflow.steps import working
from sasgrade_jobs.pipeline import STAGES, Stage


@task(task_id="plan")
def freeze_plan() -> str:
    """Freeze the run's plan, check disk and registry, and return where the plan lies."""
    from sasgrade_core.registry.versions import Registry
    from sasgrade_jobs.engine.planner import freeze
    from sasgrade_jobs.engine.runs import Run
    from sasgrade_jobs.engine.workspace import Workspace
    from sasgrade_jobs.profiles.loader import load_profile

    with working():
        request = own_request(get_current_context())
        if request is None:
            raise AirflowSkipException("Another run is building this dump.")
        overrides = [override for override in request["overrides"] or () if override.strip()]
        if request["dump_date"]:
            overrides.append(f"dump.date={request['dump_date']}")
        profile = load_profile(request["profile"], overrides)
        promote = {"as the profile says": None, "yes": True, "no": False, "if gated": profile.gate is not None}
        plan = freeze(profile, Workspace.at(), Registry.at(), promote=promote[request["promote"]])
        plan = plan.for_run(*run_of(get_current_context()["ti"]))
        where = plan.save().url
        Run.start(plan)
        return where


@task(inlets=[CORPUS])
def other_requests() -> list[dict[str, Any]]:
    """New dumps of further profiles, each of which gets a run of its own."""
    with working():
        return further_requests(get_current_context())


@task
def list_steps(plan: str, stage: str) -> list[str]:
    """The steps of a stage that runs once per corpus."""
    from sasgrade_jobs.engine.plan import Plan

    with working():
        return Plan.load(plan).steps_of(stage)


def announce_model(plan: Any) -> AnnounceOperator:
    return AnnounceOperator(task_id="announce_model", plan=plan, doc_md="Its button leads to the run's report.")


@task(trigger_rule=TriggerRule.NONE_FAILED)
def finish() -> None:
    """A run takes its state from its last tasks, and the announcement runs even after a refusal."""


def stage_tasks(plan: Any, names: tuple[str, ...] = tuple(STAGES)) -> dict[str, Any]:
    """One task per stage, wired as in the table. The whole build comes in groups. A skipped task holds up nothing."""
    stages = [STAGES[name] for name in names]
    groups = {}
    if names == tuple(STAGES):  # Without a prefix, a task's id stays the name of its stage.
        group_names = dict.fromkeys(STAGES[name].group for name in names)
        groups = {name: TaskGroup(name, prefix_group_id=False) for name in group_names}
    tasks: dict[str, Any] = {}
    for stage in stages:
        with groups.get(stage.group, nullcontext()):
            tasks[stage.name] = _stage_task(plan, stage)
        tasks[stage.name].set_upstream([tasks[earlier] for earlier in (*stage.inputs, *stage.after)])
    return tasks


def _stage_task(plan: Any, stage: Stage) -> Any:
    name = stage.name
    common = {"task_id": name, "plan": plan, "doc_md": stage.summary, "trigger_rule": TriggerRule.NONE_FAILED}
    if name == "fetch":  # Wikimedia allows two connections, and one task uses both.
        common["max_active_tis_per_dag"] = 1
    if name == "tables":
        common["outlets"] = [TABLES]
    if name == "mlflow":  # A version that is refused for production is mirrored all the same.
        common["trigger_rule"] = TriggerRule.ALL_DONE
    if not stage.per_corpus:
        return StageOperator(**common, step=name)
    steps = list_steps.override(task_id=f"list_{name}")(plan, name)
    return StageOperator.partial(**common, map_index_template="{{ task.step }}").expand(step=steps)
