"""Removes what no recent run has used from a workspace."""

from datetime import UTC, datetime, timedelta

from sasgrade_core.storage import Location
from sasgrade_jobs.engine.corpus_tables import WHOLE, TableCatalogue, tables_folder
from sasgrade_jobs.engine.workspace import MARKER, Slot, Workspace
from sasgrade_jobs.wikipedia.listing import Listing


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
    needed = set()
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
    for slot in set(slots) & needed:
        marker = Slot(slot).marker()
        candidates += [attempt for attempt in _folders(slot) if not marker or attempt.name != marker.attempt]
    return [place for place in candidates if place not in needed and is_old(place)]


def remove(place: Location) -> None:
    """The marker goes first, so that no half-removed output counts as complete."""
    if not place.is_file():
        (place / MARKER).delete()
        (place / WHOLE).delete()
    place.delete()


def _folders(place: Location) -> list[Location]:
    return [place / name for name in place.folders()]
