"""Where each model of a registry stands, and what has passed it by."""

from collections.abc import Iterator
from datetime import UTC, date, datetime

from pydantic import Field

from sasgrade_core.bundles.manifest import Manifest
from sasgrade_core.errors import InputError, SasgradeError
from sasgrade_core.records import Record
from sasgrade_core.registry.versions import CANDIDATE, PRODUCTION, Registry
from sasgrade_jobs.engine.bases import followed_alias, would_change
from sasgrade_jobs.engine.last_build import LastBuild, models_with_builds
from sasgrade_jobs.inputs.files import content_checksum

_TROUBLE = ("refused", "bad input", "failed", "unreadable")


class Status(Record):
    """The base, the dump and the age are those of production or, if there is none, of the candidate."""

    name: str
    aliases: dict[str, str] = Field(default_factory=dict)
    base: str | None = None
    dump_date: str | None = None
    age_days: int | None = None
    verdict: str | None = None
    """How the last build ended."""
    reason: str = ""
    report: str | None = None
    stale: list[str] = Field(default_factory=list)
    notes: list[str] = Field(default_factory=list)

    @property
    def is_well(self) -> bool:
        return not self.stale and self.verdict not in _TROUBLE


def statuses(registry: Registry, max_dump_days: float | None = None) -> list[Status]:
    """A model whose records are damaged hides no other."""
    found = []
    for name in sorted({*registry.models(), *models_with_builds(registry)}):
        try:
            found.append(_status(registry, name, max_dump_days))
        except InputError as error:
            found.append(Status(name=name, verdict="unreadable", reason=str(error)))
    return found


def _status(registry: Registry, name: str, max_dump_days: float | None) -> Status:
    aliases, last = registry.aliases(name), LastBuild.of(registry, name)
    verdict, reason = _last_verdict(registry, name, aliases, last)
    status = Status(name=name, aliases=aliases, verdict=verdict, reason=reason, report=last and last.report)
    version = aliases.get(PRODUCTION) or aliases.get(CANDIDATE)
    if version is None:
        return status
    manifest = registry.resolve(f"{name}@{version}")
    have_changed = _answers_have_changed(manifest, last)
    stale = [*_of_base(registry, manifest), *_of_dump(manifest, max_dump_days)]
    notes = []
    if have_changed:
        stale.append("Its answers have changed.")
    elif have_changed is None:
        notes.append("Its answers cannot be read from here, so they were not compared.")
    if PRODUCTION in aliases and registry.history(name, PRODUCTION)[-1].stopped:
        notes.append("A rollback has stopped automatic promotion.")
    of_version = {
        "base": manifest.lineage.base,
        "dump_date": manifest.lineage.dump_date,
        "age_days": (datetime.now(UTC) - datetime.fromisoformat(manifest.created)).days,
    }
    return status.model_copy(update={**of_version, "stale": stale, "notes": notes})


def _last_verdict(
    registry: Registry, name: str, aliases: dict[str, str], last: LastBuild | None
) -> tuple[str | None, str]:
    """A version that a person has promoted since counts as promoted. Earlier releases kept only the gate's verdict."""
    version = last.version if last else aliases.get(CANDIDATE)
    is_in_production = version is not None and version == aliases.get(PRODUCTION)
    if last and not (is_in_production and last.ending in ("published", "refused")):
        return last.ending, last.reason
    if is_in_production:
        return "promoted", ""
    if version is None:
        return None, ""
    gate = registry.verdict(name, version)
    return ("refused", " ".join(gate.failures)) if gate and gate.failures else ("published", "")


def _of_base(registry: Registry, course: Manifest) -> Iterator[str]:
    ref = followed_alias(course)
    name, _, alias = (ref or "").partition("@")
    if ref and registry.target(name, alias):
        base = registry.resolve(ref)
        if would_change(course, base):
            yield f"Its base {ref} has moved to {base.version}."


def _of_dump(manifest: Manifest, max_days: float | None) -> Iterator[str]:
    if manifest.lineage.dump_date and max_days is not None:
        days = (datetime.now(UTC).date() - date.fromisoformat(manifest.lineage.dump_date)).days
        if days > max_days:
            yield f"Its dump is {days} days old."


def _answers_have_changed(manifest: Manifest, last: LastBuild | None) -> bool | None:
    """None if that cannot be told."""
    trained_on = sorted(answer_set["path"] for answer_set in manifest.lineage.profile.get("answers", []))
    if last is None or last.answers is None:
        return None if trained_on else False
    try:
        return sorted(map(content_checksum, last.answers)) != trained_on
    except SasgradeError:
        return None
