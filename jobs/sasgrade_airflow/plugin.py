"""Adds the models and the runs' reports to Airflow's web server. The package's entry point leads Airflow here."""

from typing import Any

from airflow.plugins_manager import AirflowPlugin

from sasgrade_airflow.report_link import SERVER, URL_PREFIX


async def _serve(scope: Any, receive: Any, send: Any) -> None:
    """Every task loads the plugins too, so the web framework is imported only with the first request."""
    from sasgrade_airflow.report_pages import app

    await app(scope, receive, send)


class Reports(AirflowPlugin):
    name = "sasgrade"
    fastapi_apps = [{"app": _serve, "url_prefix": URL_PREFIX, "name": "sasgrade's reports"}]  # noqa: RUF012
    external_views = [{"name": "Models", "href": f"{SERVER}{URL_PREFIX}/models", "url_route": "sasgrade"}]  # noqa: RUF012
