"""Run the steps of a plan as tasks."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from airflow.sdk import BaseOperator, Context, TriggerRule
from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException, TaskDeferred

from sasgrade_airflow.events import announce_version, tables_event
from sasgrade_airflow.launchers import chosen_launcher, connect_url
from sasgrade_airflow.launchers import spark_submit as spark_submit  # Launchers of users build on it.
from sasgrade_airflow.report_link import ReportLink, run_of
from sasgrade_airflow.settings import MODEL, TABLES
from sasgrade_airflow.steps import confirmed, failed_attempts, load_plan, pending, run_here, working

if TYPE_CHECKING:
    from sasgrade_airflow.lineage import DataFlow
    from sasgrade_jobs.engine.plan import Plan


class _StepRunner(BaseOperator):
    """Runs a small step on the worker, and hands a Spark one to the launcher."""

    _launcher: BaseOperator | None = None
    _lineage: DataFlow | None = None

    def run_step(self, plan: Plan, plan_url: str, step: str, context: Context) -> dict[str, int]:
        if not plan.uses_spark(step):
            return run_here(plan, step, self.log.info)
        if master := connect_url(plan):
            return run_here(plan, step, self.log.info, master)
        earlier_failures, launch, complaint = failed_attempts(plan, step), chosen_launcher(), ""
        self._launcher = launcher = launch(self.task_id, plan, ["stage", step, "--plan", plan_url])
        try:
            launcher.execute(context)
        except TaskDeferred:
            raise AirflowFailException("The launcher defers. Give its operator deferrable=False.") from None
        except Exception as error:  # Each provider raises its own kinds, and the stage's reason says more than any.
            self.log.exception("The launcher failed")
            complaint = f"{type(error).__name__}: {error}"
        return confirmed(plan, step, earlier_failures, complaint)

    def get_openlineage_facets_on_complete(self, _: object) -> Any:
        return self._lineage.for_the_provider() if self._lineage else None

    def on_kill(self) -> None:
        if self._launcher:
            self._launcher.on_kill()


class StageOperator(_StepRunner):
    """One step. It is skipped if it is complete."""

    template_fields: Sequence[str] = ("plan", "step")

    def __init__(self, *, plan: str, step: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.plan = plan
        self.step = step

    def execute(self, context: Context) -> dict[str, int]:
        from sasgrade_airflow.lineage import of_step

        with working():
            plan = pending(self.plan, self.step)
            counts = self.run_step(plan, self.plan, self.step, context)
            self._lineage = of_step(plan, self.step)
            if self.step == "tables":
                context["outlet_events"][TABLES].extra = tables_event(plan)
            return counts


class AnnounceOperator(BaseOperator):
    """Ends a build, however it went: writes its report, and emits the model asset if a version was published."""

    template_fields: Sequence[str] = ("plan",)
    operator_extra_links = (ReportLink(),)

    def __init__(self, *, plan: str, **kwargs: Any) -> None:
        super().__init__(outlets=[MODEL], trigger_rule=TriggerRule.ALL_DONE, **kwargs)
        self.plan = plan

    def execute(self, context: Context) -> dict[str, Any]:
        from sasgrade_jobs.engine.run_report import finish
        from sasgrade_jobs.engine.runs import Run

        with working():
            plan = load_plan(self.plan)
            if plan is None:
                raise AirflowSkipException("The run has no plan.")
            ended = finish(plan, Run.load(plan))
            self.log.info("The report is at %s", ended.report)
            if not plan.store.has(plan.profile.name, plan.version):
                raise AirflowSkipException("Nothing was published.")
            summary = announce_version(plan, ended, context)
        print(json.dumps(summary, indent=1))
        return summary


class CourseOperator(_StepRunner):
    """A course's whole build. Its steps take seconds each, which is less than a task of its own would cost."""

    operator_extra_links = (ReportLink(),)

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(outlets=[MODEL], **kwargs)

    def execute(self, context: Context) -> dict[str, Any]:
        from sasgrade_airflow.lineage import of_course
        from sasgrade_core.registry.versions import Registry
        from sasgrade_jobs.engine.courses import course_plan
        from sasgrade_jobs.engine.run_report import finish
        from sasgrade_jobs.engine.runs import Run
        from sasgrade_jobs.engine.workspace import Workspace
        from sasgrade_jobs.profiles.loader import load_profile

        params = context["params"]
        if params["problem"]:
            raise AirflowFailException(params["problem"])
        with working():
            plan = course_plan(load_profile(params["profile"]), Workspace.at(), Registry.at())
            plan = plan.for_run(*run_of(context["ti"]))
            plan_url, run = plan.save().url, Run.start(plan)
            try:
                self._run_steps(plan, plan_url, context)
            finally:
                ended = finish(plan, run)
            self._lineage = of_course(plan)
            return announce_version(plan, ended, context)

    def _run_steps(self, plan: Plan, plan_url: str, context: Context) -> None:
        from sasgrade_jobs.engine.runner import run_in_order

        for step, counts in run_in_order(plan, plan.steps, lambda step: self.run_step(plan, plan_url, step, context)):
            self.log.info("%s: %s", step, "skipped" if counts is None else counts)
