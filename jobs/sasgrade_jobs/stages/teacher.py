"""A language model grades the training answers that no person has graded. Spark's executors ask it."""

import math
import os
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from threading import Lock

from sasgrade_core.answers.answer import CORRECT_ABOVE, Answer
from sasgrade_core.answers.given_grades import GivenGrades
from sasgrade_core.answers.identity import wording
from sasgrade_core.answers.marks import sum_of_marks
from sasgrade_core.errors import InputError, PassingFault
from sasgrade_core.grading.chances import disagree
from sasgrade_core.grading.classes import classes_to_grade
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.grading.second_opinion import key_of, to_ask
from sasgrade_core.judges.language_model.prompt import Request, usual_template
from sasgrade_core.judges.language_model.reply import Fault, Opinion, Reply
from sasgrade_core.judges.language_model.server import KEY_VARIABLE, LanguageModel
from sasgrade_core.storage import Location
from sasgrade_core.storage.text import read_text
from sasgrade_jobs.engine.task import Task, present
from sasgrade_jobs.inputs.answer_sets import LABELS, Label, read_sets
from sasgrade_jobs.outcome import Outcome


def run(task: Task) -> Outcome:
    answers = read_sets(task.profile.answers)
    given = GivenGrades({row: answer for row, answer in enumerate(answers) if answer.is_graded})
    classes = classes_to_grade(answers, given, GradingOptions())
    asked, requests = to_ask(classes)
    replies, model = _replies(task, requests), present(task.profile.teacher).model
    opinions = {key_of(answer): Opinion.of(model, reply, answer) for answer, reply in zip(asked, replies, strict=True)}
    by_people = {(answer.question, wording(answer)) for answer in given.final.values()}
    is_partial = {row: class_.is_partial for class_ in classes for row in class_.rows}

    labels: list[Label | None] = [None] * len(answers)
    counts = Counter({"model-labelled": 0, "graded by both": 0, "agreed": 0})
    for row, answer in enumerate(answers):
        opinion = opinions.get(key_of(answer))
        label = _label(answer, opinion, is_partial[row]) if opinion and opinion.counts else None
        if label and answer.share is not None:
            counts["graded by both"] += 1
            counts["agreed"] += not disagree(label.grade / answer.max_grade, answer.share)
        elif (answer.question, wording(answer)) in by_people:
            counts["left to a person's grade"] += 1
        else:
            labels[row] = label
            counts["model-labelled" if label else "no verdict" if opinion else "empty, or the reference"] += 1
    if counts["no verdict"] > counts["model-labelled"]:
        raise InputError(f"{model} gave no usable verdict on {counts['no verdict']:,} answers. Try another model.")
    (task.output / "labels.json").write(LABELS.dump_json(labels), is_private=True)
    return Outcome(counts=dict(counts))


def _label(answer: Answer, opinion: Opinion, is_partial: bool) -> Label:
    points = answer.question.rubric.key_points if answer.question.rubric else ()
    marks: dict[str, str | float] = {points[point.place].name: point.verdict for point in opinion.key_points}
    total = sum_of_marks(replace(answer, marks=marks)) if marks else None
    share = opinion.score or 0
    by_score = answer.max_grade * (share if is_partial else share > CORRECT_ABOVE)
    return Label(grade=by_score if total is None else total, marks=marks)


def _replies(task: Task, requests: Sequence[Request]) -> list[Reply | Fault]:
    """Verdicts are kept in the workspace as they come, so another attempt asks only for the rest."""
    settings = present(task.profile.teacher)
    judge_with = partial(
        LanguageModel,
        settings.url,
        settings.model,
        key=os.environ.get(KEY_VARIABLE, "").strip(),
        prompt=read_text(Location(settings.prompt)) if settings.prompt else usual_template(),
        timeout=settings.timeout,
        kept=Location(task.plan.workspace) / "verdicts",
    )
    new = judge_with().unknown(requests)
    task.report(judge_with().cost_of(new))
    if len(new) > settings.budget:
        raise InputError(f"The teacher would be asked {len(new):,} times. Raise teacher.budget, or use fewer answers.")
    seconds = 60 / settings.requests_per_minute
    # A wrong key or name stops the build here, before any executor asks.
    replies = judge_with(before_each_try=_turns(0, 1, seconds)).replies(new[:1])
    tasks = min(task.workers.partitions, settings.concurrency, len(new[1:]))

    def ask(turn: int) -> list[Reply | Fault]:
        judge = judge_with(concurrency=settings.concurrency // tasks, before_each_try=_turns(turn, tasks, seconds))
        return judge.replies(new[1 + turn :: tasks])

    replies += chain.from_iterable(task.workers.map(ask, range(tasks)) if tasks else ())
    if passing := [reply for reply in replies if isinstance(reply, Fault) and reply.is_passing]:
        raise PassingFault(f"{len(passing):,} verdicts are missing, because {passing[0]}. The others are kept.")
    return [reply or Fault.REFUSED for reply in map(judge_with().recalled, requests)]


def _turns(turn: int, tasks: int, seconds: float) -> Callable[[], None]:
    """The clock is cut into slots of so many seconds, and the tasks own them in turn. So they share one rate."""
    lock = Lock()

    def wait() -> None:
        with lock:
            slot = math.floor(time.time() / seconds) + 1
            time.sleep(max((slot + (turn - slot) % tasks) * seconds - time.time(), 0) + 1e-4)

    return wait
