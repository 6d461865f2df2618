"""What all DAGs share. It is read from the environment, so that parsing a DAG asks no database."""

import json
import logging
import os
from datetime import timedelta
from typing import Any
from urllib.request import Request, urlopen

from airflow.sdk import Asset, Context

CORPUS = Asset("sasgrade_corpus")
"""A parsed dump. Events carry ``profile``, ``dump_date``, and the place and columns of its ``pages``."""
TABLES = Asset("sasgrade_tables")
"""The pages and subsets of a dump that has passed the data gate. Events carry their places and columns."""
MODEL = Asset("sasgrade_model")
"""A published version. Events carry ``name``, ``version``, ``promoted``, ``metrics``, ``card`` and ``report``."""

MOST_IN_A_RUN = 1000
"""Airflow maps a task over at most 1,024 values by default. The next run takes the rest."""

_log = logging.getLogger(__name__)


def setting(name: str, default: str = "") -> str:
    return os.environ.get(f"SASGRADE_{name}") or default


def scheduled_profiles() -> list[str]:
    return [profile.strip() for profile in setting("PROFILES").split(",") if profile.strip()]


def alert(context: Context) -> None:
    """Called when a task has failed for good. Posts to a webhook, if one is set."""
    task = context["ti"]
    event = {
        "dag": task.dag_id,
        "task": task.task_id,
        "run": task.run_id,
        "reason": str(context.get("exception"))[:1000],
    }
    text = "sasgrade: {dag}.{task} failed in {run}: {reason}".format(**event)
    _log.error(text)
    if url := setting("ALERT_URL"):
        request = Request(url, json.dumps({"text": text, **event}).encode(), {"Content-Type": "application/json"})
        urlopen(request, timeout=30).close()


def default_args() -> dict[str, Any]:
    return {
        "retries": int(setting("RETRIES", "2")),
        "retry_delay": timedelta(minutes=2),
        "retry_exponential_backoff": 2.0,
        "execution_timeout": timedelta(hours=float(setting("TIMEOUT_HOURS", "24"))),
        "on_failure_callback": alert,
    }
