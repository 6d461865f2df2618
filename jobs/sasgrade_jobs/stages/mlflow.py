"""Mirrors the version, its metrics and its aliases into an MLflow model registry."""

from sasgrade_jobs.engine.plan import Plan
from sasgrade_jobs.engine.task import Task, present
from sasgrade_jobs.mlflow_copy.address import StoredMlflow
from sasgrade_jobs.mlflow_copy.copying import copy
from sasgrade_jobs.outcome import Outcome


def is_complete(_: Plan) -> bool:
    """Aliases may have moved since, and a repeat adds nothing."""
    return False


def run(task: Task) -> Outcome:
    registry, name, target = task.plan.store, task.profile.name, present(task.profile.mlflow)
    outcome = copy(registry, name, task.plan.version, target)
    registry.mlflow_file(name).write(StoredMlflow(tracking_uri=target.tracking_uri).to_json())
    return outcome
