"""Part ``entailment``: a copy of a pretrained inference model, so that scoring downloads nothing."""

from sasgrade_core.measures.entailment import Entailment
from sasgrade_core.parts import entailment
from sasgrade_jobs.engine.task import Task
from sasgrade_jobs.networks.packing import check_runs, inference_part
from sasgrade_jobs.outcome import Outcome


def run(task: Task) -> Outcome:
    part = inference_part(task.settings(entailment.PART))
    check_runs(
        lambda: Entailment(part, task.analyzer).infer("a check", "a trial"),
        "inference model",
        "Name a model that classifies pairs of sentences. Its ONNX file, if it has one, must hold its own weights.",
    )
    task.save_part(part)
    return Outcome(counts={"bytes": sum(map(len, part.arrays.values()))})
