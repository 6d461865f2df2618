"""What a stage is handed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from sasgrade_core.bundles.part import Part
from sasgrade_core.errors import InputError
from sasgrade_core.parts.kind import PartKind, Settings
from sasgrade_core.storage import Location
from sasgrade_core.text.analyzer import Analyzer
from sasgrade_jobs.config import Profile
from sasgrade_jobs.engine.plan import Plan, Step
from sasgrade_jobs.engine.workspace import Marker, Slot, Workspace

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from sasgrade_jobs.spark.workers import Workers
    from sasgrade_jobs.tables import Table

T = TypeVar("T")


def slot_of(plan: Plan, name: str) -> Slot:
    step = plan.steps[name]
    return Workspace(Location(plan.workspace)).slot(step.stage, step.fingerprint)


def completed(plan: Plan, name: str) -> tuple[Location, Marker]:
    """The output folder and marker of a step that has run."""
    slot = slot_of(plan, name)
    marker = slot.marker()
    if marker is None:
        raise InputError(f"The stage {name} has not run yet. Run it first.")
    return slot.folder / marker.attempt, marker


def present(section: T | None) -> T:
    """A stage runs only if the profile has its section."""
    assert section is not None
    return section


@dataclass(frozen=True)
class Task:
    plan: Plan
    step: Step
    output: Location
    start_spark: Callable[[], SparkSession]
    report: Callable[[str], None]
    """Shows what the stage is doing now."""

    @property
    def profile(self) -> Profile:
        return self.plan.profile

    @property
    def analyzer(self) -> Analyzer:
        return Analyzer(self.plan.rules)

    @property
    def scratch(self) -> Location:
        """For what is no part of the output."""
        return self.output / "scratch"

    @cached_property
    def workers(self) -> Workers:
        from sasgrade_jobs.spark.workers import Workers

        return Workers(self.start_spark(), self.scratch, self.profile.spark.partitions)

    def settings(self, kind: PartKind[Settings, Any]) -> Settings:
        """A part's section of the profile."""
        settings: Settings = self.profile.parts[kind.name]
        return settings

    def save_part(self, part: Part) -> None:
        part.save(self.output / "part")

    def input(self, stage: str) -> Location:
        return completed(self.plan, self.step.inputs[stage])[0]

    def counts(self, stage: str) -> dict[str, int]:
        return completed(self.plan, self.step.inputs[stage])[1].counts

    def table(self, stage: str, name: str) -> Table:
        from sasgrade_jobs.tables import Table

        return Table.at(self.input(stage) / name)

    def bags(self) -> Table:
        """Those of this step's corpus."""
        return self.table(self.plan.steps[self.plan.step_with_bags(present(self.step.corpus))].stage, "bags")

    def has(self, stage: str) -> bool:
        return stage in self.step.inputs
