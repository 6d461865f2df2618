"""Serves a run's report from the workspace, to those who may see that DAG's runs."""

from typing import Annotated

from airflow.api_fastapi.auth.managers.models.resource_details import DagAccessEntity
from airflow.api_fastapi.core_api.security import requires_access_dag
from fastapi import Depends, FastAPI, HTTPException, Path
from fastapi.responses import HTMLResponse

from sasgrade_airflow.steps import use_connections
from sasgrade_core.errors import SasgradeError
from sasgrade_jobs.engine.runs import REPORT, run_folder
from sasgrade_jobs.engine.workspace import Workspace

app = FastAPI(openapi_url=None)


@app.get("/reports/{dag_id}/{run}", dependencies=[Depends(requires_access_dag("GET", DagAccessEntity.RUN))])
def report(
    dag_id: Annotated[str, Path(pattern=r"^\w[\w.-]*$")], run: Annotated[str, Path(pattern=r"^[0-9a-f]{16}$")]
) -> HTMLResponse:
    use_connections()
    try:
        page = (run_folder(Workspace.at(), f"{dag_id}-{run}") / REPORT).read()
    except SasgradeError as error:
        hint = "A run that stops before its first stage has none. The server needs SASGRADE_WORKSPACE too."
        raise HTTPException(404, f"No report: {error} {hint}") from None
    # The page is served from Airflow's own origin, so it must never be able to run anything.
    return HTMLResponse(page, headers={"Content-Security-Policy": "sandbox"})
