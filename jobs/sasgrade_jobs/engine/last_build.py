"""How each model's last build ended. It is kept in the registry, since a failed build leaves no version to say so."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from sasgrade_core.records import VersionedRecord
from sasgrade_core.registry.versions import Registry, now
from sasgrade_core.storage import Location, is_web
from sasgrade_jobs.config import Profile

Ending = Literal["promoted", "published", "refused", "bad input", "failed"]


class LastBuild(VersionedRecord):
    time: str = Field(default_factory=now)
    ending: Ending
    reason: str = ""
    version: str | None = None
    """None if it did not come as far as a plan."""
    gate: str | None = None
    """The fingerprint of its gate."""
    report: str | None = None
    answers: list[str] | None = None
    """Where its training answers lie. None if some are on the web, whose addresses may hold a secret."""

    @classmethod
    def of(cls, registry: Registry, name: str) -> LastBuild | None:
        file = _folder(registry) / f"{name}.json"
        return cls.parse(file) if file.is_file() else None

    def save(self, registry: Registry, name: str) -> None:
        (_folder(registry) / f"{name}.json").write(self.to_json())


def answer_locations(profile: Profile) -> list[str] | None:
    locations = [answer_set.path for answer_set in profile.answers]
    return None if any(map(is_web, locations)) else locations


def models_with_builds(registry: Registry) -> list[str]:
    return [file.name.removesuffix(".json") for file in _folder(registry).files(".json")]


def _folder(registry: Registry) -> Location:
    return registry.root / "builds"
