"""Publishes the pages and subsets of a dump that has passed the data gate, and names them as the latest."""

from sasgrade_core.storage import Location
from sasgrade_jobs.engine.corpus_tables import WHOLE, TableCatalogue, catalogue_file, publish_tables, snapshot_folders
from sasgrade_jobs.engine.plan import Plan
from sasgrade_jobs.engine.task import Task, present
from sasgrade_jobs.outcome import Outcome


def is_complete(plan: Plan) -> bool:
    folders, latest = set(snapshot_folders(plan).values()), TableCatalogue.of(plan)
    is_named = latest is not None and (
        latest.folders(Location(plan.workspace)) == folders or _is_backfill(plan, latest)
    )
    return is_named and all((folder / WHOLE).is_file() for folder in folders)


def run(task: Task) -> Outcome:
    plan, catalogue = task.plan, publish_tables(task.plan)
    if not _is_backfill(plan, TableCatalogue.of(plan)):
        catalogue_file(plan).write(catalogue.to_json())
    return Outcome(counts={"tables": 1 + len(catalogue.subsets)})


def _is_backfill(plan: Plan, latest: TableCatalogue | None) -> bool:
    date = present(plan.dump).date
    return bool(latest and latest.dump_date and date and date < latest.dump_date)
