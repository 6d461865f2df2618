"""What the assets' events say."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from airflow.sdk import Context

from sasgrade_airflow.settings import MODEL

if TYPE_CHECKING:
    from sasgrade_jobs.engine.corpus_tables import Snapshot
    from sasgrade_jobs.engine.last_build import LastBuild
    from sasgrade_jobs.engine.plan import Plan


def corpus_event(plan: Plan, profile: str) -> dict[str, Any]:
    """Publishes the pages first, so that they are there for whoever reads the event."""
    from sasgrade_jobs.engine.corpus_tables import SCHEMA_VERSION, publish_snapshot

    return {
        "profile": profile,
        "dump_date": plan.dump.date if plan.dump else None,
        "schema_version": SCHEMA_VERSION,
        "pages": _table(plan, publish_snapshot(plan, "parse")),
    }


def tables_event(plan: Plan) -> dict[str, Any]:
    from sasgrade_jobs.engine.corpus_tables import publish_tables

    tables = publish_tables(plan)
    subsets = {name: _table(plan, snapshot) for name, snapshot in tables.subsets.items()}
    return tables.model_dump() | {"pages": _table(plan, tables.pages), "subsets": subsets}


def _table(plan: Plan, snapshot: Snapshot) -> dict[str, Any]:
    from sasgrade_core.storage import Location

    return {"location": snapshot.folder(Location(plan.workspace)).url, **snapshot.model_dump()}


def announce_version(plan: Plan, ended: LastBuild, context: Context) -> dict[str, Any]:
    """Fills in the model asset's event, and returns it with the build's counts."""
    from sasgrade_core.bundles.bundle import CARD
    from sasgrade_core.registry.versions import PRODUCTION

    manifest = plan.store.resolve(plan.label)
    event: dict[str, Any] = {
        "name": manifest.name,
        "version": manifest.version,
        "promoted": plan.store.target(manifest.name, PRODUCTION) == manifest.version,
        "metrics": manifest.metrics,
        "card": plan.store.bundle(manifest).files[CARD].url,
        "report": ended.report,
    }
    context["outlet_events"][MODEL].extra = event
    return event | {"counts": manifest.lineage.counts}
