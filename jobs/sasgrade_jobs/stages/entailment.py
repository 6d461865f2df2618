"""Part ``entailment``: a copy of a pretrained inference model, so that scoring downloads nothing."""

from sasgrade_core.bundles.part import Part
from sasgrade_core.measures.entailment import Entailment
from sasgrade_core.parts import entailment
from sasgrade_jobs.engine.task import Task
from sasgrade_jobs.networks.packing import check_runs, label_positions, packed
from sasgrade_jobs.outcome import Outcome


def run(task: Task) -> Outcome:
    settings = task.settings(entailment.PART)
    part = Part({"name": settings.name, **label_positions(settings)}, packed(settings, "classes"))
    check_runs(
        lambda: Entailment(part, task.analyzer).infer("a check", "a trial"),
        "inference model",
        "Name a model that classifies pairs of sentences.",
    )
    task.save_part(part)
    return Outcome(counts={"bytes": sum(map(len, part.arrays.values()))})
