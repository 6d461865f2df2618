"""``status`` and ``follow``."""

import json
from typing import Annotated

from typer import Argument, Exit, Option

from sasgrade_core.cli.options import AsJson, RegistryUrl
from sasgrade_core.cli.terminal import print_table, printable, say
from sasgrade_core.errors import GateRefused, InputError, SasgradeError
from sasgrade_core.registry.versions import Registry
from sasgrade_core.storage import Location
from sasgrade_jobs.cli.build import run_whole
from sasgrade_jobs.cli.options import Master, WorkspaceUrl

NEEDS_ATTENTION = 5


def status(
    max_dump_age: Annotated[
        float | None, Option(metavar="DAYS", min=0, help="Count a model with an older dump as stale.")
    ] = None,
    as_json: AsJson = False,
    registry: RegistryUrl = None,
) -> None:
    """Show every model, and what is stale. Exits with 5 if one is stale, or its last build did not succeed."""
    from sasgrade_jobs.engine.status import statuses

    store = Registry.at(registry)
    models = statuses(store, max_dump_age)
    if not models:
        raise InputError(f"There is no model in {store.root}. Build one, or name another registry with --registry.")
    if as_json:
        print(json.dumps([model.model_dump() | {"ok": model.is_well} for model in models]))
    else:
        rows = (
            (
                model.name,
                "\n".join(f"{alias} {version}" for alias, version in model.aliases.items()),
                model.base or "",
                model.dump_date or "",
                "" if model.age_days is None else f"{model.age_days} d",
                model.verdict or "",
                " ".join(model.stale),
            )
            for model in models
        )
        print_table(("model", "aliases", "base", "dump", "age", "last build", "stale"), rows, right=("age",))
        for model in models:
            for line in (model.reason, model.reason and model.report and f"Report: {model.report}", *model.notes):
                if line:
                    print(printable(f"{model.name}: {line}"))
    if not all(model.is_well for model in models):
        raise Exit(NEEDS_ATTENTION)


def follow(
    courses: Annotated[str, Argument(metavar="FOLDER", help="A folder or prefix with one profile for each course.")],
    dry_run: Annotated[bool, Option("--dry-run", help="Only list the courses that are due.")] = False,
    workspace: WorkspaceUrl = None,
    master: Master = None,
    registry: RegistryUrl = None,
) -> None:
    """Rebuild, gate and promote each course whose base or answers have changed. Exits with 5 if one fails."""
    from sasgrade_jobs.engine.courses import course_plan, due_courses
    from sasgrade_jobs.engine.workspace import Workspace
    from sasgrade_jobs.profiles.loader import load_profile

    places = Workspace.at(workspace), Registry.at(registry)
    rows = []
    for course in due_courses(Location.of(courses), *places, dry_run=dry_run):
        if course.problem or dry_run:
            rows.append((course.name, "failed" if course.problem else "due", course.problem))
            continue
        say(f"Building {course.name}")
        try:
            plan = course_plan(load_profile(course.profile), *places).for_run()
            say(f"Plan: {plan.save()}")
            run_whole(plan, master)
            if plan.profile.promote:
                rows.append((course.name, "promoted", plan.version))
            else:
                rows.append((course.name, "published", f"{plan.version}. Only a course with a [gate] is promoted."))
        except SasgradeError as error:
            rows.append((course.name, "refused" if isinstance(error, GateRefused) else "failed", str(error)))
    if not rows:
        print("No course is due.")
        return
    print_table(("course", "result", "version, or reason"), rows)
    if any(result in ("refused", "failed") for _, result, _ in rows):
        raise Exit(NEEDS_ATTENTION)
