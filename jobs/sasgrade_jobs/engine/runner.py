"""Skips or runs the steps of a plan."""

from __future__ import annotations

import os
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from sasgrade_core.errors import GateRefused, InputError, SasgradeError
from sasgrade_core.progress import listening
from sasgrade_core.storage import Location
from sasgrade_jobs.engine.fingerprint import library_version
from sasgrade_jobs.engine.plan import Plan
from sasgrade_jobs.engine.task import Task, completed, slot_of
from sasgrade_jobs.engine.workspace import Failure, Marker
from sasgrade_jobs.inputs.files import content_checksum
from sasgrade_jobs.outcome import Outcome
from sasgrade_jobs.pipeline import STAGES

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

T = TypeVar("T")

_LOG_CHARACTERS = 200_000


def is_complete(plan: Plan, name: str) -> bool:
    stage = STAGES[plan.steps[name].stage]
    if stage.outside:
        return bool(import_module(stage.module).is_complete(plan))
    if not slot_of(plan, name).is_whole():
        return False
    if name == "fetch" and plan.dump and not is_complete(plan, "parse"):  # Its files lie outside its slot.
        return all(file.location(Location(plan.workspace)).is_file() for file in plan.dump.files)
    return True


def run_in_order(plan: Plan, names: Iterable[str], run: Callable[[str], T]) -> Iterator[tuple[str, T | None]]:
    """Each step with what ``run`` made of it, or with None if it was complete.

    A refused promotion is raised only at the end, because the version exists, and is mirrored all the same.
    """
    refusal = None
    for name in names:
        try:
            yield name, None if is_complete(plan, name) else run(name)
        except GateRefused as error:
            if name != "promote":
                raise
            refusal = error
    if refusal:
        raise refusal


def is_final(error: BaseException) -> bool:
    """Whether another try would fail just so."""
    return isinstance(error, InputError | GateRefused | ModuleNotFoundError)


def _end_of_spark_log() -> str:
    log = os.environ.get("SASGRADE_SPARK_LOG")
    return Path(log).read_text(errors="replace")[-_LOG_CHARACTERS:] if log and Path(log).is_file() else ""


class Runner:
    """Runs steps in one Spark session, which starts when a step first needs it."""

    def __init__(self, plan: Plan, master: str | None = None) -> None:
        self._plan = plan
        self._master = master

    def run(self, name: str, report: Callable[[str], None] = lambda _: None) -> Marker:
        """Whatever goes wrong, its reason is left in the step's slot, for a launcher on another machine."""
        plan, slot = self._plan, slot_of(self._plan, name)
        stage = STAGES[plan.steps[name].stage]
        task = Task(plan, plan.steps[name], slot.new_attempt(), self._spark, report)
        started = time.monotonic()
        try:
            self._prepare(name)
            with self._watched(name, report), listening(report):
                outcome: Outcome = import_module(stage.module).run(task)
            if plan.uses_spark(name):
                task.scratch.delete()
        except Exception as error:
            with suppress(SasgradeError):  # The workspace may be what is broken.
                task.output.delete()
                failure = Failure(
                    attempt=task.output.name, reason=str(error), is_bad_input=is_final(error), time=time.time()
                )
                slot.record_failure(failure, traceback.format_exc() + _end_of_spark_log())
            raise
        seconds = time.monotonic() - started
        marker = Marker(**outcome.model_dump(), attempt=task.output.name, seconds=seconds, time=time.time())
        if stage.outside:
            slot.note(marker)
        else:
            slot.commit(marker)
        return marker

    def _prepare(self, name: str) -> None:
        plan, slot = self._plan, slot_of(self._plan, name)
        for earlier in plan.steps[name].inputs.values():
            if not STAGES[plan.steps[earlier].stage].outside:
                completed(plan, earlier)
                if not slot_of(plan, earlier).is_whole():
                    raise InputError(f"Files of the stage {earlier} are gone. Run it again first.")
        for check in plan.checks_before(name):  # A program that runs stages by name need not know the checks.
            if not is_complete(plan, check):
                self.run(check)
        self._check_unchanged(name)
        if slot.marker() and not slot.is_whole():
            slot_of(plan, "bundle").discard()  # It lists checksums, and a new output may differ in its last digits.
            slot.discard()

    def _watched(self, name: str, report: Callable[[str], None]) -> AbstractContextManager[None]:
        if not self._plan.uses_spark(name):
            return nullcontext()
        from sasgrade_jobs.spark.progress import watched

        return watched(self._spark(), report)

    def _spark(self) -> SparkSession:
        from sasgrade_jobs.spark.session import session

        return session(self._plan.profile.spark, self._master, Location(self._plan.workspace) / "logs")

    def _check_unchanged(self, name: str) -> None:
        """An output must be what its fingerprint says, however long ago and wherever the plan was frozen."""
        step = self._plan.steps[name]
        changed = [url for url, checksum in step.sources.items() if content_checksum(url) != checksum]
        changed += [lib for lib, frozen in step.libraries.items() if frozen and library_version(lib) != frozen]
        if step.ingredients[f"revision {step.stage}"] != STAGES[step.stage].revision:
            changed.append("sasgrade")
        if changed:
            raise InputError(f"{changed[0]} is not as it was when the plan was frozen. Start a new build.")
