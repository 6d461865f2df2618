"""One run of a plan: why each step had to run, how it went, and the record of that for ``status``."""

from __future__ import annotations

import time
from contextlib import suppress
from typing import Literal, NamedTuple

from sasgrade_core.errors import SasgradeError
from sasgrade_core.records import Record
from sasgrade_core.registry.versions import PRODUCTION
from sasgrade_core.storage import Location
from sasgrade_jobs.config import Profile
from sasgrade_jobs.engine import preflight
from sasgrade_jobs.engine.last_build import Ending, LastBuild, answer_locations
from sasgrade_jobs.engine.plan import Plan
from sasgrade_jobs.engine.reasons import why_they_would_run
from sasgrade_jobs.engine.runner import is_complete, is_final
from sasgrade_jobs.engine.task import slot_of
from sasgrade_jobs.engine.workspace import Failure, Marker, Workspace
from sasgrade_jobs.pipeline import DATA_GATE

REPORT = "report.html"
_GATES = (DATA_GATE, "promote")


class StepResult(NamedTuple):
    name: str
    status: Literal["ran", "skipped", "refused", "failed", "not run"]
    why: str
    marker: Marker | None
    failure: Failure | None


class Run(Record):
    folder: str
    started: float
    reasons: dict[str, str]
    """For each step that was not complete at the start."""

    @classmethod
    def start(cls, plan: Plan) -> Run:
        """Makes the quick checks first. If one fails, that is the model's last build."""
        try:
            preflight.check(plan, list(plan.steps))
        except SasgradeError as error:
            with suppress(SasgradeError):  # The registry may be what is broken.
                failed_start(plan.profile, error, plan).save(plan.store, plan.profile.name)
            raise
        folder = run_folder(Workspace(Location(plan.workspace)), plan.run)
        run = cls(folder=folder.url, started=time.time(), reasons=why_they_would_run(plan, plan.steps))
        (folder / "run.json").write(run.to_json())
        return run

    @classmethod
    def load(cls, plan: Plan) -> Run:
        return cls.parse(run_folder(Workspace(Location(plan.workspace)), plan.run) / "run.json")

    @property
    def report(self) -> Location:
        return Location(self.folder) / REPORT

    def results(self, plan: Plan) -> list[StepResult]:
        return [self._result(plan, name) for name in plan.steps]

    def _result(self, plan: Plan, name: str) -> StepResult:
        slot, why = slot_of(plan, name), self.reasons.get(name, "")
        marker, failure = slot.last_success(), next(reversed(slot.failures()), None)
        if failure and failure.time >= self.started and (marker is None or marker.time < failure.time):
            status: Literal["refused", "failed"] = "refused" if name in _GATES and failure.is_bad_input else "failed"
            return StepResult(name, status, why, None, failure)
        if marker and marker.time >= self.started:
            return StepResult(name, "ran", why, marker, None)
        if is_complete(plan, name):
            return StepResult(name, "skipped", "", marker, None)
        return StepResult(name, "not run", why, None, None)

    def as_last_build(self, plan: Plan, results: list[StepResult]) -> LastBuild:
        ending, reason = _ending(plan, results)
        return LastBuild(
            ending=ending,
            reason=reason,
            version=plan.version,
            gate=gate_of(plan),
            report=self.report.url,
            answers=answer_locations(plan.profile),
        )


def failed_start(profile: Profile, error: SasgradeError, plan: Plan | None = None) -> LastBuild:
    return LastBuild(
        ending="bad input" if is_final(error) else "failed",
        reason=str(error),
        version=plan.version if plan else None,
        gate=gate_of(plan) if plan else None,
        answers=answer_locations(profile),
    )


def run_folder(workspace: Workspace, key: str) -> Location:
    return workspace.root / f"runs/{key}"


def gate_of(plan: Plan) -> str | None:
    return plan.steps["gate"].fingerprint if "gate" in plan.steps else None


def _ending(plan: Plan, results: list[StepResult]) -> tuple[Ending, str]:
    for result in results:
        if result.failure and result.status == "refused":
            return "refused", result.failure.reason
        if result.failure:
            return "bad input" if result.failure.is_bad_input else "failed", f"{result.name}: {result.failure.reason}"
    if unfinished := [result.name for result in results if result.status == "not run"]:
        return "failed", f"The run ended before {unfinished[0]} did."
    if plan.store.target(plan.profile.name, PRODUCTION) == plan.version:
        return "promoted", ""
    verdict = plan.store.verdict(plan.profile.name, plan.version) if "gate" in plan.steps else None
    return ("refused", " ".join(verdict.failures)) if verdict and verdict.failures else ("published", "")
