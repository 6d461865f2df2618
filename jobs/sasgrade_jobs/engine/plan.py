"""A run's frozen plan: the resolved profile, the dump, and every step's fingerprint."""

from __future__ import annotations

import uuid
from datetime import UTC, datetime

from pydantic import ValidationError

from sasgrade_core.bundles.manifest import File, Manifest, of_part
from sasgrade_core.errors import InputError, choices
from sasgrade_core.parts.table import PARTS
from sasgrade_core.records import Record, digest
from sasgrade_core.registry.versions import Registry, user
from sasgrade_core.storage import Location
from sasgrade_core.text.language import TextRules
from sasgrade_jobs.config import Profile
from sasgrade_jobs.engine.fingerprint import Ingredients
from sasgrade_jobs.pipeline import STAGES
from sasgrade_jobs.wikipedia.listing import Listing

_VERSION_DIGITS = 12


class Step(Record):
    """One run of a stage."""

    stage: str
    corpus: str | None
    inputs: dict[str, str]
    """The step that stands for each input stage."""
    sources: dict[str, str]
    """The checksum of each outside file or folder that it reads."""
    libraries: dict[str, str | None]
    ingredients: Ingredients
    """All that the fingerprint is a digest of."""
    fingerprint: str


class Plan(Record):
    profile: Profile
    dump: Listing | None
    base: Manifest | None
    base_folder: str | None = None
    """Where its files lie, if not in the registry."""
    rules: TextRules
    steps: dict[str, Step]
    """In running order, by name: ``lsa``, or ``corpus:cs`` for a stage that runs per corpus."""
    workspace: str
    registry: str
    force: bool = False
    """Promote whatever the gate says."""
    run: str = ""
    """Names the run's folder in the workspace."""
    started_by: str = ""

    @property
    def version(self) -> str:
        return self.steps["bundle"].fingerprint[:_VERSION_DIGITS]

    @property
    def label(self) -> str:
        return f"{self.profile.name}@{self.version}"

    @property
    def store(self) -> Registry:
        return Registry(Location(self.registry))

    def for_run(self, key: str = "", started_by: str = "") -> Plan:
        key = key or f"{self.profile.name}-{datetime.now(UTC):%Y%m%dT%H%M%S}-{uuid.uuid4().hex[:4]}"
        return self.model_copy(update={"run": key, "started_by": started_by or user()})

    def inherited(self, part: str) -> dict[str, File]:
        """The base model's files of a part, by name."""
        return of_part(self.base.files, part) if part in inherited_parts(self.base) and self.base else {}

    def uses_spark(self, name: str) -> bool:
        """The aligner of a course on top of a base is trained in one process, and so is one without answers."""
        stage = STAGES[self.steps[name].stage]
        if stage.name == "aligner" and (self.base or not self.profile.answers):
            return False
        return stage.spark

    def steps_of(self, name: str) -> list[str]:
        """The step of this name, or all steps of this stage. A stage that the profile leaves out has none."""
        if name not in self.steps and name not in STAGES:
            raise InputError(f"There is no stage '{name}'. {choices(name, {*STAGES, *self.steps})}")
        return [key for key, step in self.steps.items() if name in (key, step.stage)]

    def step_with_bags(self, corpus: str) -> str:
        """A corpus of all articles keeps no copy of its own."""
        return "terms" if self.profile.corpus(corpus).is_whole_dump else f"corpus:{corpus}"

    def checks_before(self, name: str) -> list[str]:
        return [check for check in STAGES[self.steps[name].stage].after if check in self.steps]

    def needed_for(self, name: str, *, with_checks: bool = False) -> list[str]:
        """A stage's steps and all that they rest on, in running order."""
        needed = set(self.steps_of(name))
        if not needed:
            raise InputError(f"The profile has no {name} stage. {choices('', self.steps)}")
        for key in reversed(self.steps):
            if key in needed:
                needed.update(self.steps[key].inputs.values(), self.checks_before(key) if with_checks else ())
        return [key for key in self.steps if key in needed]

    def save(self) -> Location:
        file = Location(self.workspace) / f"plans/{digest(self.model_dump())[:16]}.json"
        file.write(self.to_json())
        return file

    @classmethod
    def load(cls, where: str) -> Plan:
        try:
            return cls.model_validate_json(Location.of(where).read())
        except ValidationError:
            raise InputError(f"{where} is not a plan of this sasgrade. Start a new build.") from None


def inherited_parts(base: Manifest | None) -> list[str]:
    return [name for name, kind in PARTS.items() if kind.is_inherited and base and name in base.parts]
