"""Part ``grader``."""

from itertools import chain

import numpy as np

from sasgrade_core.answers.answer import Answer
from sasgrade_core.bundles.part import Part
from sasgrade_core.grading.part_table import PARTS
from sasgrade_core.grading.parts import annotation, grader
from sasgrade_core.grading.ready import READY, has_networks, weights_for
from sasgrade_core.grading.ready_weights import shipped
from sasgrade_core.grading.toolkit import Toolkit
from sasgrade_core.text.language import ENGLISH
from sasgrade_jobs.engine.assembly import toolkit_of
from sasgrade_jobs.engine.task import Task
from sasgrade_jobs.inputs.answer_sets import read_set
from sasgrade_jobs.outcome import Outcome


def run(task: Task) -> Outcome:
    toolkit = toolkit_of(task)
    sets = list(map(read_set, task.profile.answers))
    answers = list(chain.from_iterable(sets))
    # A rubric needs no grades. Other answers without any are a mistake, which training reports.
    has_rubrics = any(answer.question.rubric for answer in answers)
    if not answers or (has_rubrics and all(answer.grade is None for answer in answers)):
        part, outcome = _ready(task, toolkit)
    else:
        part, outcome = _trained(task, toolkit, sets)
    task.save_part(_with_rubrics(task, toolkit, part, answers) if has_rubrics else part)
    return outcome


def _with_rubrics(task: Task, toolkit: Toolkit, part: Part, answers: list[Answer]) -> Part:
    from sasgrade_core.grading.rubrics.classes import check_rubrics, learnt_from
    from sasgrade_core.grading.rubrics.matcher import Matchers
    from sasgrade_core.grading.rubrics.stored import with_rubrics

    task.report("learning the key points")
    check_rubrics(answers)
    return with_rubrics(part, learnt_from(Matchers(toolkit), answers, task.settings(grader.PART).coverage))


def _ready(task: Task, toolkit: Toolkit) -> tuple[Part, Outcome]:
    weights = weights_for(toolkit)
    part = Part({READY: weights.model_dump(), **task.settings(grader.PART).model_dump()}, {})
    best = shipped()[0].networks
    if task.profile.language != ENGLISH:
        best = {part: PARTS[part].multilingual for part in best}
    unused = [f"[{part}] with {name}" for part, name in best.items() if not has_networks(toolkit, {part: name})]
    note = f"The ready weights grade better with {' and '.join(unused)}."
    return part, Outcome(counts={"grades": 0}, notes=[note] if unused else [])


def _trained(task: Task, toolkit: Toolkit, sets: list[list[Answer]]) -> tuple[Part, Outcome]:
    from sasgrade_core.grading.rubrics.levels import as_asked
    from sasgrade_core.grading.training.trainer import MIN_CALIBRATED, train
    from sasgrade_core.grading.training.training_set import TrainingSet

    sets = [list(chain.from_iterable(map(as_asked, answers))) for answers in sets]
    graded = [[answer for answer in answers if answer.grade is not None] for answers in sets]
    # Each data set weighs as the square root of its size, so that a large one does not drown a small one.
    weights = np.concatenate([np.full(len(data_set), max(len(data_set), 1) ** -0.5) for data_set in graded])
    task.report("computing features")
    readings = toolkit.get(annotation.PART).read(chain.from_iterable(graded))
    training = TrainingSet.of(toolkit, readings)
    task.report("fitting")
    part = train(training, toolkit, task.settings(grader.PART), weights / weights.mean())
    warning = (
        f"With under {MIN_CALIBRATED} different answers, or grades that are nearly all equal, "
        "the scores are uncalibrated, and all are marked for review."
    )
    counts = {"grades": len(readings), "ungraded": sum(map(len, sets)) - len(readings)}
    return part, Outcome(counts=counts, notes=[] if part.settings["calibrated"] else [warning])
