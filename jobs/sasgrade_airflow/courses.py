"""The task that looks for courses to rebuild."""

import re
from typing import Any

from airflow.sdk import task
from airflow.sdk.exceptions import AirflowFailException

from sasgrade_airflow.settings import MOST_IN_A_RUN, setting
from sasgrade_airflow.steps import working


@task
def find_due_courses() -> list[dict[str, Any]]:
    """A run to start for each. Its id says what it is for, so Airflow refuses to start the same one twice."""
    from sasgrade_core.registry.versions import Registry
    from sasgrade_core.storage import Location
    from sasgrade_jobs.engine.courses import due_courses
    from sasgrade_jobs.engine.workspace import Workspace

    if not setting("COURSES"):
        raise AirflowFailException("Set SASGRADE_COURSES to the folder or prefix that holds the courses' profiles.")
    with working():
        due = due_courses(Location.of(setting("COURSES")), Workspace.at(), Registry.at())
    return [
        {
            "trigger_run_id": f"{re.sub(r'[^A-Za-z0-9_-]+', '_', course.name)}-{course.key}",
            "conf": {"profile": course.profile, "problem": course.problem},
        }
        for course in sorted(due, key=lambda course: bool(course.problem))[:MOST_IN_A_RUN]
    ]
