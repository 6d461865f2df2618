"""``build`` and ``stage``."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from sasgrade_core.cli.options import Force, RegistryUrl
from sasgrade_core.cli.terminal import print_table, progress, say
from sasgrade_core.errors import GateRefused, SasgradeError, warn
from sasgrade_core.registry.versions import Registry
from sasgrade_core.reports.card import described
from sasgrade_jobs.cli.options import Master, Overrides, ProfileName, WorkspaceUrl

if TYPE_CHECKING:
    from sasgrade_jobs.engine.plan import Plan
    from sasgrade_jobs.engine.workspace import Marker


def build(
    profile: ProfileName = "demo",
    overrides: Overrides = None,
    until: Annotated[str | None, Option(metavar="STAGE", help="Run only this stage and what it needs.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Freeze the plan, and show what would run and why.")] = False,
    workspace: WorkspaceUrl = None,
    master: Master = None,
    promote: Annotated[bool, Option("--promote", help="Move the production alias too.")] = False,
    force: Force = False,
    registry: RegistryUrl = None,
) -> None:
    """Build a model and publish it. Stages whose inputs have not changed are skipped."""
    from sasgrade_core.places import HubModel
    from sasgrade_jobs.engine import preflight
    from sasgrade_jobs.engine.planner import freeze
    from sasgrade_jobs.engine.workspace import Workspace
    from sasgrade_jobs.inputs.hub import coming_download
    from sasgrade_jobs.profiles.loader import load_profile

    settings = load_profile(profile, overrides or ())
    plan = freeze(settings, Workspace.at(workspace), Registry.at(registry), promote=promote or None, force=force)
    plan = plan.for_run()
    for part in plan.profile.parts.values():
        if isinstance(part, HubModel) and not part.folder and (download := coming_download(part)):
            say(f"This build downloads {download}.")
    names = plan.needed_for(until, with_checks=True) if until else list(plan.steps)
    say(f"Plan: {plan.save()}")
    if dry_run:
        print_steps(_dry_run(plan, names), dry_run=True)
    elif until:
        preflight.check(plan, names)
        print_steps(run_steps(plan, names, master))
    else:
        run_whole(plan, master)
    if "publish" in names and not dry_run:
        aliases = Registry.at(registry).aliases(settings.name)
        pointing = ", ".join(alias for alias, version in aliases.items() if version == plan.version)
        print(f"\n{settings.name}@{plan.version} ({pointing}) is in {plan.registry}")


def stage(
    name: Annotated[str, Argument(help="A stage, or one corpus of it, as in corpus:cs.")],
    plan: Annotated[str, Option(metavar="LOCATION", help="A plan that build or the DAG has frozen.")],
    master: Master = None,
) -> None:
    """Run one stage of a frozen plan, unless it is complete or the profile leaves it out."""
    from sasgrade_jobs.engine.plan import Plan

    frozen = Plan.load(plan)
    print_steps(run_steps(frozen, frozen.steps_of(name), master) or [(name, "not in profile", "", "")])


def run_whole(plan: Plan, master: str | None) -> None:
    """However it ends, it leaves a report."""
    from sasgrade_jobs.engine.run_report import finish
    from sasgrade_jobs.engine.runs import Run

    run = Run.start(plan)
    try:
        print_steps(run_steps(plan, list(plan.steps), master))
    finally:
        try:
            finish(plan, run)
            say(f"Report: {run.report}")
        except SasgradeError as error:  # It must not hide what stopped the build.
            warn(f"The run has no report, and 'sasgrade status' will not know of it. {error}")


def run_steps(plan: Plan, names: list[str], master: str | None) -> list[tuple[str, ...]]:
    """Run what is not complete, and return a row for each step."""
    from sasgrade_jobs.engine.runner import Runner, run_in_order
    from sasgrade_jobs.pipeline import STAGES

    runner = Runner(plan, master)
    rows: list[tuple[str, ...]] = []

    def run(name: str) -> Marker:
        say(f"{name}: {STAGES[plan.steps[name].stage].summary}")
        try:
            with progress(name) as report:
                marker = runner.run(name, report)
        except GateRefused:
            rows.append((name, "refused", "", ""))
            raise
        for note in marker.notes:
            say(f"  {note}")
        return marker

    try:
        for name, marker in run_in_order(plan, names, run):
            ran = marker and (name, "ran", f"{marker.seconds:.1f} s", described(marker.counts))
            rows.append(ran or _skipped(plan, name))
    except GateRefused:
        print_steps(rows)
        raise
    return rows


def _dry_run(plan: Plan, names: list[str]) -> list[tuple[str, ...]]:
    from sasgrade_jobs.engine.reasons import why_they_would_run

    reasons = why_they_would_run(plan, names)
    return [(name, "would run", "", reasons[name]) if name in reasons else _skipped(plan, name) for name in names]


def _skipped(plan: Plan, name: str) -> tuple[str, ...]:
    from sasgrade_jobs.engine.task import slot_of

    earlier = slot_of(plan, name).marker()
    return name, "skipped", "", described(earlier.counts) if earlier else ""


def print_steps(rows: list[tuple[str, ...]], *, dry_run: bool = False) -> None:
    print_table(
        ("stage", "status", "time", "counts, or why it would run" if dry_run else "counts"), rows, right=("time",)
    )


def clean(
    days: Annotated[float, Option(min=0, help="Keep what any run of the last so many days has used.")] = 60,
    dry_run: Annotated[bool, Option("--dry-run", help="Only list what would go.")] = False,
    workspace: WorkspaceUrl = None,
) -> None:
    """Remove old stage outputs, dumps and logs from the workspace. Each model's last build stays."""
    from sasgrade_jobs.engine import clean_up
    from sasgrade_jobs.engine.workspace import Workspace

    places = clean_up.unused(Workspace.at(workspace), days)
    size = sum(file.size() for place in places for file in place.files())
    for place in places:
        print(place)
        if not dry_run:
            clean_up.remove(place)
    say(f"{'Would free' if dry_run else 'Freed'} {size / 1e6:,.1f} MB")
