"""Removes what no recent run has used from a workspace."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from sasgrade_core.errors import SasgradeError
from sasgrade_core.registry.versions import Registry
from sasgrade_core.storage import Location
from sasgrade_jobs.engine.corpus_tables import WHOLE, TableCatalogue, tables_folder
from sasgrade_jobs.engine.last_build import LastBuild
from sasgrade_jobs.engine.workspace import MARKER, Slot, Workspace
from sasgrade_jobs.wikipedia.listing import Listing

_ANNOUNCED_KEPT = 3
_CLAIMS_KEPT = timedelta(days=45)
"""Airflow may hand over an event as late as with the next month's dump."""


def unused(workspace: Workspace, days: float) -> list[Location]:
    """Every run saves its plan, which names all that the run needs. Each model's last finished one always counts."""
    cutoff = datetime.now(UTC) - timedelta(days=days)

    def is_old(place: Location) -> bool:
        return all(file.modified() < cutoff for file in place.files())

    plans = dict(workspace.plans_newest_first())
    last: dict[str, Location] = {}
    for file, plan in plans.items():
        if workspace.slot("bundle", plan["steps"]["bundle"]["fingerprint"]).marker():
            last.setdefault(plan["profile"]["name"], file)
    # Of a model that was never built, the newest plan stays too. It leads to the report of its failure.
    unbuilt = {plan["profile"]["name"]: file for file, plan in reversed(plans.items())}
    needed = {file for name, file in unbuilt.items() if name not in last}
    for file, plan in plans.items():
        if file in last.values() or not is_old(file):
            dump = Listing.model_validate(plan["dump"]).files if plan["dump"] else []
            needed |= {file, *(dump_file.location(workspace.root).parent for dump_file in dump)}
            needed |= {workspace.slot(step["stage"], step["fingerprint"]).folder for step in plan["steps"].values()}

    slots = [slot for stage in _folders(workspace.root / "stages") for slot in _folders(stage)]
    candidates = [*plans, *(workspace.root / "logs").files(), *_folders(workspace.root / "dumps"), *slots]
    tables = tables_folder(workspace.root)
    candidates += [*_folders(workspace.root / "runs"), *_folders(tables / "pages"), *_folders(tables / "subsets")]
    for file in (tables / "latest").files(".json"):
        needed |= TableCatalogue.parse(file).folders(workspace.root)
    needed |= _last_reports(workspace, plans.values())
    for model in _folders(workspace.root / "announced"):  # The newest says how long a wiki has been silent.
        candidates += sorted(model.files(), key=Location.modified)[:-_ANNOUNCED_KEPT]
    claims = (workspace.root / "claimed").files()
    candidates += [claim for claim in claims if datetime.now(UTC) - claim.modified() > _CLAIMS_KEPT]
    for slot in set(slots) & needed:
        marker = Slot(slot).marker()
        candidates += [attempt for attempt in _folders(slot) if not marker or attempt.name != marker.attempt]
    return [place for place in candidates if place not in needed and is_old(place)]


def _last_reports(workspace: Workspace, plans: Iterable[Mapping[str, Any]]) -> set[Location]:
    """The folders that ``status`` names. If a registry cannot be read, all stay."""
    try:
        builds = [
            LastBuild.of(Registry.at(url), name)
            for url, name in {(plan["registry"], plan["profile"]["name"]) for plan in plans}
        ]
    except SasgradeError:
        return set(_folders(workspace.root / "runs"))
    folders = {Location(build.report).parent.name for build in builds if build and build.report}
    return {workspace.root / f"runs/{name}" for name in folders}


def remove(place: Location) -> None:
    """The marker goes first, so that no half-removed output counts as complete."""
    if not place.is_file():
        (place / MARKER).delete()
        (place / WHOLE).delete()
    place.delete()


def _folders(place: Location) -> list[Location]:
    return [place / name for name in place.folders()]
