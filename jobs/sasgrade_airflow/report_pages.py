"""Serves the models' state, their cards and the runs' reports, to those who may see the DAGs' runs."""

from collections.abc import Callable
from typing import Annotated

from airflow.api_fastapi.auth.managers.models.resource_details import DagAccessEntity
from airflow.api_fastapi.core_api.security import requires_access_dag
from fastapi import Depends, FastAPI, HTTPException, Path
from fastapi.responses import HTMLResponse

from sasgrade_airflow.steps import use_connections
from sasgrade_core.bundles.bundle import CARD
from sasgrade_core.errors import SasgradeError
from sasgrade_core.registry.versions import Registry
from sasgrade_core.reports.page import render
from sasgrade_jobs.engine.runs import REPORT, run_folder
from sasgrade_jobs.engine.status import statuses
from sasgrade_jobs.engine.workspace import Workspace

app = FastAPI(openapi_url=None)
_SEES_THE_DAG = Depends(requires_access_dag("GET", DagAccessEntity.RUN))
# Without the DAG's id, a right to any other team's DAG would do.
_SEES_BUILDS = Depends(requires_access_dag("GET", DagAccessEntity.RUN, "build_models"))
Name = Annotated[str, Path(pattern=r"^\w[\w.-]*$")]


@app.get("/models", dependencies=[_SEES_BUILDS])
def models() -> HTMLResponse:
    # A sandbox would keep the login from its links. It is our own template, which escapes all text.
    return _page(lambda: render("models.html", models=statuses(Registry.at())), "script-src 'none'")


@app.get("/cards/{name}/{version}", dependencies=[_SEES_BUILDS])
def card(name: Name, version: Name) -> HTMLResponse:
    registry = Registry.at()
    return _page(lambda: registry.bundle(registry.resolve(f"{name}@{version}")).files[CARD].read())


@app.get("/runs/{key}", dependencies=[_SEES_BUILDS])
def run(key: Name) -> HTMLResponse:
    return _page(lambda: (run_folder(Workspace.at(), key) / REPORT).read())


@app.get("/reports/{dag_id}/{run_hash}", dependencies=[_SEES_THE_DAG])
def report(dag_id: Name, run_hash: Annotated[str, Path(pattern=r"^[0-9a-f]{16}$")]) -> HTMLResponse:
    """For one who may see only this DAG."""
    return run(f"{dag_id}-{run_hash}")


def _page(read: Callable[[], str | bytes], policy: str = "sandbox") -> HTMLResponse:
    """It is served from Airflow's own origin, so it must never be able to run anything."""
    use_connections()
    try:
        return HTMLResponse(read(), headers={"Content-Security-Policy": policy})
    except SasgradeError as error:
        hint = "The server needs SASGRADE_WORKSPACE and SASGRADE_REGISTRY. A run that stops at its start has no report."
        raise HTTPException(404, f"{error} {hint}") from None
