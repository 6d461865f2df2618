"""The button that leads from a task to its run's report."""

import hashlib
from typing import Any

from airflow.sdk import BaseOperator, BaseOperatorLink, conf

SERVER, URL_PREFIX = conf.get("api", "base_url", fallback="").rstrip("/"), "/sasgrade"


def run_of(task: Any) -> tuple[str, str]:
    """The name of its folder, and who started it. A run's id may hold any character, hence the hash."""
    return f"{task.dag_id}-{_hashed(task.run_id)}", f"Airflow, {task.dag_id}, {task.run_id}"


def _hashed(run_id: str) -> str:
    return hashlib.sha256(run_id.encode()).hexdigest()[:16]


class ReportLink(BaseOperatorLink):
    name = "Run report"

    def get_link(self, operator: BaseOperator, *, ti_key: Any) -> str:
        return f"{SERVER}{URL_PREFIX}/reports/{ti_key.dag_id}/{_hashed(ti_key.run_id)}"
