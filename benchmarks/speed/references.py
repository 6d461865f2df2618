"""Builds the models that the scoring benchmarks use: ``reference``, with its networks and without, and ``ready``."""

from benchmarks.data import HERE, WITHOUT_NETWORKS
from sasgrade_core.registry.versions import Registry
from sasgrade_jobs.cli.build import print_steps, run_steps
from sasgrade_jobs.engine.planner import freeze
from sasgrade_jobs.engine.workspace import Workspace
from sasgrade_jobs.profiles.loader import load_profile


def main() -> None:
    reference = load_profile(str(HERE / "reference.toml"))
    without = reference.model_copy(update={"name": WITHOUT_NETWORKS, "encoder": None, "entailment": None})
    for profile in (reference, without, load_profile("ready")):
        plan = freeze(profile, Workspace.at(None), Registry.at(None))
        print_steps(run_steps(plan, list(plan.steps), None))


if __name__ == "__main__":
    main()
