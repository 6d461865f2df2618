"""The parsed pages and their subsets, where other teams can read them. ``docs/wikipedia.md`` is the contract."""

from __future__ import annotations

from sasgrade_core.records import Record
from sasgrade_core.storage import Location
from sasgrade_jobs.engine.plan import Plan
from sasgrade_jobs.engine.task import completed, present

SCHEMA_VERSION = 1
"""A column may be added. Any other change to what is read needs a new version, and so a new folder."""
WHOLE = "_SUCCESS"


class Column(Record):
    name: str
    type: str


class Snapshot(Record):
    """A folder of Parquet files, which never changes once it is whole."""

    path: str
    """From the folder of this schema version, so that it holds wherever the workspace is mounted."""
    columns: list[Column]

    def folder(self, workspace: Location) -> Location:
        return tables_folder(workspace) / self.path


class TableCatalogue(Record):
    """The tables of one model's latest good dump."""

    schema_version: int = SCHEMA_VERSION
    model: str
    dump_date: str | None
    pages: Snapshot
    subsets: dict[str, Snapshot]

    @classmethod
    def of(cls, plan: Plan) -> TableCatalogue | None:
        file = catalogue_file(plan)
        return cls.parse(file) if file.is_file() else None

    def folders(self, workspace: Location) -> set[Location]:
        return {snapshot.folder(workspace) for snapshot in (self.pages, *self.subsets.values())}


def tables_folder(workspace: Location) -> Location:
    return workspace / f"tables/v{SCHEMA_VERSION}"


def catalogue_file(plan: Plan) -> Location:
    return tables_folder(Location(plan.workspace)) / f"latest/{plan.profile.name}.json"


def snapshot_folders(plan: Plan) -> dict[str, Location]:
    """By the step whose table it holds."""
    root, date = tables_folder(Location(plan.workspace)), present(plan.dump).date or "undated"
    folders = {"parse": root / f"pages/{date}-{plan.steps['parse'].fingerprint[:12]}"}
    for name in plan.profile.subsets:
        step = f"corpus:{name}"
        folders[step] = root / f"subsets/{date}-{name}-{plan.steps[step].fingerprint[:12]}"
    return folders


def publish_tables(plan: Plan) -> TableCatalogue:
    return TableCatalogue(
        model=plan.profile.name,
        dump_date=present(plan.dump).date,
        pages=publish_snapshot(plan, "parse"),
        subsets={name: publish_snapshot(plan, f"corpus:{name}") for name in plan.profile.subsets},
    )


def publish_snapshot(plan: Plan, step: str) -> Snapshot:
    """Copy the table of ``parse``, or of a subset, unless it is there already."""
    from sasgrade_jobs.tables import Table

    folder = snapshot_folders(plan)[step]
    if not (folder / WHOLE).is_file():
        files = Table.at(completed(plan, step)[0] / ("pages" if step == "parse" else "members")).files
        for left_over in set(Table.at(folder).files) - {folder / file.name for file in files}:
            left_over.delete()  # Of a copy that broke off, from an output that was cut into other files.
        for file in files:
            (folder / file.name).copy_from(file)
        (folder / WHOLE).write(b"")
    columns = [Column(name=name, type=kind) for name, kind in Table.at(folder).types()]
    return Snapshot(path=folder.relative_to(tables_folder(Location(plan.workspace))), columns=columns)
