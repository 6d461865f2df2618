"""The tasks that watch for new dumps."""

from __future__ import annotations

import logging
from datetime import timedelta
from typing import Any

from airflow.sdk import PokeReturnValue, TriggerRule, get_current_context, task

from sasgrade_airflow.events import corpus_event
from sasgrade_airflow.settings import CORPUS, scheduled_profiles, setting
from sasgrade_airflow.steps import working

_log = logging.getLogger(__name__)


@task.sensor(
    mode="reschedule",
    poke_interval=float(setting("POKE_SECONDS", "3600")),
    timeout=float(setting("WATCH_HOURS", "12")) * 3600,
    soft_fail=True,
)
def look_for_dumps() -> PokeReturnValue:
    """Between looks no worker slot is held. With no new dump by the time-out, the run is skipped."""
    from sasgrade_core.errors import SasgradeError
    from sasgrade_core.registry.versions import Registry
    from sasgrade_jobs.engine import announcements
    from sasgrade_jobs.engine.planner import freeze
    from sasgrade_jobs.engine.workspace import Workspace
    from sasgrade_jobs.profiles.loader import load_profile

    new_dumps = []
    with working():
        for name in scheduled_profiles():
            try:
                plan = freeze(load_profile(name), Workspace.at(), Registry.at())
            except SasgradeError as error:  # One mirror's bad day must not hold up the others. check_freshness alerts.
                _log.warning("%s: %s", name, error)
                continue
            if plan.dump and announcements.is_new(plan):
                new_dumps.append({"profile": name, "plan": plan.save().url})
    return PokeReturnValue(is_done=bool(new_dumps), xcom_value=new_dumps)


@task
def list_dumps(new_dumps: Any) -> list[dict[str, str]]:
    """Airflow cannot map over what a sensor returns."""
    return list(new_dumps)


@task
def check_room(dump: dict[str, str]) -> str:
    from sasgrade_jobs.engine import preflight
    from sasgrade_jobs.engine.plan import Plan

    with working():
        preflight.check(Plan.load(dump["plan"]), ["fetch", "parse"])
    return dump["plan"]


@task(outlets=[CORPUS], trigger_rule=TriggerRule.NONE_FAILED)
def announce_corpus(dump: dict[str, str]) -> None:
    from sasgrade_jobs.engine import announcements
    from sasgrade_jobs.engine.plan import Plan

    with working():
        plan = Plan.load(dump["plan"])
        get_current_context()["outlet_events"][CORPUS].extra = corpus_event(plan, dump["profile"])
        announcements.announce(plan)


@task(trigger_rule=TriggerRule.ALL_DONE)
def check_freshness() -> None:
    """Fail, and so alert, if a scheduled profile is broken or has had no new dump for too long."""
    from sasgrade_core.errors import InputError
    from sasgrade_jobs.engine import announcements
    from sasgrade_jobs.engine.workspace import Workspace
    from sasgrade_jobs.profiles.loader import load_profile

    days = float(setting("STALE_DAYS", "45"))
    with working():
        models = [load_profile(name).name for name in scheduled_profiles()]
        if stale := [name for name in models if announcements.silence(Workspace.at().root, name) > timedelta(days)]:
            raise InputError(f"No new dump for {', '.join(stale)} in {days:g} days. See the log of look_for_dumps.")
