"""What any operator needs to run a step: credentials, whether there is work, and whether it was done."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from airflow.sdk import BaseHook, Connection
from airflow.sdk.exceptions import (
    AirflowException,
    AirflowFailException,
    AirflowNotFoundException,
    AirflowSkipException,
)
from airflow.sdk.log import mask_secret

if TYPE_CHECKING:
    from sasgrade_jobs.engine.plan import Plan

STORE_CONNECTION, JUDGE_CONNECTION = "sasgrade_store", "sasgrade_judge"


def connection(name: str) -> Connection | None:
    try:
        return BaseHook.get_connection(name)
    except AirflowNotFoundException:
        return None


def use_connections() -> None:
    """They go into this process's own environment, and so into no command line, plan or log."""
    if (judge := connection(JUDGE_CONNECTION)) and judge.password:
        os.environ["SASGRADE_JUDGE_KEY"] = judge.password
        mask_secret(judge.password)
    if store := connection(STORE_CONNECTION):
        given = {"AWS_ACCESS_KEY_ID": store.login, "AWS_SECRET_ACCESS_KEY": store.password}
        given |= {key.upper(): value for key, value in store.extra_dejson.items()}
        for key, value in given.items():
            if value and key.startswith(("AWS_", "GOOGLE_", "AZURE_")):
                os.environ[key] = str(value)
                if any(word in key for word in ("KEY", "SECRET", "TOKEN")):
                    mask_secret(str(value))


@contextmanager
def working() -> Iterator[None]:
    """Sets up credentials, and turns failures that a retry cannot mend into final ones."""
    from sasgrade_core.errors import GateRefused, InputError

    use_connections()
    try:
        yield
    except (InputError, GateRefused, ModuleNotFoundError) as error:
        raise AirflowFailException(str(error)) from None


def load_plan(url: str | None) -> Plan | None:
    """None if the task that freezes it has failed, which a template spells out."""
    from sasgrade_jobs.engine.plan import Plan

    return Plan.load(url) if url and url != "None" else None


def pending(plan_url: str, step: str) -> Plan:
    """The plan, if this step has work to do. Otherwise the task is skipped, before any JVM starts."""
    from sasgrade_jobs.engine.runner import is_complete

    plan = load_plan(plan_url)
    if plan is None:
        raise AirflowSkipException("The run has no plan.")
    if step not in plan.steps:
        raise AirflowSkipException(f"The profile has no {step}.")
    if step == "mlflow" and not plan.store.has(plan.profile.name, plan.version):
        raise AirflowSkipException("Nothing was published.")
    if is_complete(plan, step):
        raise AirflowSkipException(f"{step} is complete.")
    return plan


def run_here(plan: Plan, step: str, report: Callable[[str], None], master: str | None = None) -> dict[str, int]:
    from sasgrade_jobs.engine.runner import Runner

    marker = Runner(plan, master).run(step, report)
    for note in marker.notes:
        report(note)
    return marker.counts


def failed_attempts(plan: Plan, step: str) -> set[str]:
    from sasgrade_jobs.engine.task import slot_of

    return {failure.attempt for failure in slot_of(plan, step).failures()}


def confirmed(plan: Plan, step: str, earlier_failures: set[str], complaint: str) -> dict[str, int]:
    """The step's counts. Its marker decides whether it succeeded, not the launcher, which made ``complaint``.

    A new failure is told from earlier ones by its name, since the cluster's clock need not be the worker's.
    """
    from sasgrade_jobs.engine.task import slot_of

    slot = slot_of(plan, step)
    if slot.is_whole() and (marker := slot.marker()):
        return marker.counts
    failures = [failure for failure in slot.failures() if failure.attempt not in earlier_failures]
    if not failures:
        cause = (
            f"The launcher said: {complaint}" if complaint else "See the launcher's log, and that it waits for the job."
        )
        raise AirflowException(f"{step} ended without completing, and left no reason. {cause}")
    kind = AirflowFailException if failures[-1].is_bad_input else AirflowException
    raise kind(f"{failures[-1].reason} (log: {slot.log_of(failures[-1])})")
