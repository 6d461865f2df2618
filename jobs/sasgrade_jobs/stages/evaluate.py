"""``metrics.json``: each measure's agreement with the grades of held-out answers. ``usual.json``: how they fare."""

import json
from itertools import compress

from sasgrade_core.errors import InputError
from sasgrade_core.evaluation.drift import Tally
from sasgrade_core.evaluation.metrics import agreement
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.scorer import Scorer
from sasgrade_jobs.engine.assembly import draft
from sasgrade_jobs.engine.task import Task
from sasgrade_jobs.inputs.answer_sets import read_sets
from sasgrade_jobs.outcome import Outcome


def run(task: Task) -> Outcome:
    answers = read_sets(task.profile.evaluate)
    graded = [answer for answer in answers if answer.grade is not None]
    model = Model(draft(task.plan))
    held_out = list(compress(graded, ~model.has_seen(graded)))
    if not held_out:
        raise InputError("[[evaluate]] has no graded answer that is not in [[answers]], or nearly so. Name others.")
    metrics = {name: agreement(held_out, model.scores(held_out, name)) for name in model.scorers}
    (task.output / "metrics.json").write(json.dumps(metrics).encode())
    usual = Tally.of(model, held_out, Scorer(model).score_class(held_out)).shares()
    (task.output / "usual.json").write(json.dumps(usual).encode())
    counts = {"answers": len(held_out), "ungraded": len(answers) - len(graded)}
    return Outcome(counts=counts | {"also in training": len(graded) - len(held_out)})
