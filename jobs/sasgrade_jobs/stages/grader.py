"""Part ``grader``."""

from itertools import chain

import numpy as np

from sasgrade_core.answers.answer import Answer
from sasgrade_core.bundles.part import Part
from sasgrade_core.grading.classes import warn_of_unfit_rubrics
from sasgrade_core.grading.grader import Grader
from sasgrade_core.grading.stored_rubrics import with_rubrics
from sasgrade_core.grading.training.key_points import learn_key_points
from sasgrade_core.parts import encoder, entailment, grader
from sasgrade_core.parts.toolkit import Toolkit
from sasgrade_jobs.engine.assembly import toolkit_of, training_sets
from sasgrade_jobs.engine.task import Task
from sasgrade_jobs.outcome import Outcome


def run(task: Task) -> Outcome:
    toolkit = toolkit_of(task)
    sets = training_sets(task)
    answers = list(chain.from_iterable(sets))
    part, outcome = _trained(task, toolkit, sets) if answers else _untrained(task, toolkit)
    if any(answer.question.rubric for answer in answers):
        task.report("learning the key points")
        warn_of_unfit_rubrics(answers)
        part = with_rubrics(part, learn_key_points(Grader(toolkit, part, task.profile.name), answers))
    task.save_part(part)
    return outcome


def _untrained(task: Task, toolkit: Toolkit, grades: int = 0) -> tuple[Part, Outcome]:
    lacking = [f"[{kind.name}]" for kind in (encoder.PART, entailment.PART) if not toolkit.has(kind)]
    notes = [f"The shipped weights grade better with {' and '.join(lacking)}."] if lacking else []
    return Part(task.settings(grader.PART).model_dump(), {}), Outcome(counts={"grades": grades}, notes=notes)


def _trained(task: Task, toolkit: Toolkit, sets: list[list[Answer]]) -> tuple[Part, Outcome]:
    from sasgrade_core.grading.training.trainer import MIN_CALIBRATED, TrainingSet, cases_to_learn, train

    answers = list(chain.from_iterable(sets))
    cases = [list(chain.from_iterable(map(cases_to_learn, data_set))) for data_set in sets]
    # A rubric needs no grades. Other answers without any are a mistake, which training reports.
    if not any(cases) and any(answer.question.rubric for answer in answers):
        return _untrained(task, toolkit, sum(answer.is_graded for answer in answers))
    # Each data set weighs as the square root of its size, so that a large one does not drown a small one.
    weights = np.concatenate([np.full(len(data_set), max(len(data_set), 1) ** -0.5) for data_set in cases])
    task.report("asking the judges")
    training = TrainingSet.of(toolkit, list(chain.from_iterable(cases)))
    task.report("fitting")
    part = train(training, toolkit, task.settings(grader.PART), weights / weights.mean())
    warning = f"The scores are uncalibrated. That takes a person's varied grades of {MIN_CALIBRATED} answers."
    counts = {"grades": len(weights), "ungraded": sum(not answer.is_graded for answer in answers)}
    return part, Outcome(counts=counts, notes=[] if part.settings["dispersions"] else [warning])
