"""Part ``aligner``. The E-step runs on Spark's partitions, the M-step on the driver."""

from collections import Counter
from collections.abc import Callable
from functools import partial, reduce
from operator import add

import numpy as np

from sasgrade_core.answers.identity import identities
from sasgrade_core.answers.near_copies import sketch_of
from sasgrade_core.bundles.part import Part
from sasgrade_core.errors import InputError
from sasgrade_core.paraphrase.aligner import in_this_process
from sasgrade_core.paraphrase.bitext import Batch
from sasgrade_core.paraphrase.corpus import subcorpora
from sasgrade_core.paraphrase.em import Counts, Parameters, expect
from sasgrade_core.paraphrase.training import trained_on
from sasgrade_core.parts import aligner, annotation
from sasgrade_jobs.engine.assembly import toolkit_of, training_sets
from sasgrade_jobs.engine.task import Task
from sasgrade_jobs.outcome import Outcome
from sasgrade_jobs.spark.scratch import store


def run(task: Task) -> Outcome:
    settings = task.settings(aligner.PART)
    annotating = toolkit_of(task).get(annotation.PART)
    readings = annotating.read([answer for answers in training_sets(task) for answer in answers])
    blank = sum(not reading.text.tokens for reading in readings)
    if readings and blank == len(readings):
        raise InputError("The aligner has nothing to learn from: every answer is blank.")

    distribute = partial(_on_spark, task) if task.plan.uses_spark("aligner") else in_this_process
    part = trained_on(readings, settings, annotating.relations, True, distribute).part
    rows = np.unique(np.array(identities(reading.answer for reading in readings), np.int64))
    task.save_part(
        Part(
            part.settings,
            {**part.arrays, "training_rows": rows, "near_copies": sketch_of([reading.answer for reading in readings])},
        )
    )
    sizes = Counter(name for name, pair in subcorpora(readings, gold=True) for _ in pair.combinations())
    return Outcome(counts={"answers": len(readings), "blank": blank, **dict(sorted(sizes.items()))})


def _on_spark(task: Task, batches: list[Batch]) -> Callable[[Parameters], Counts]:
    workers = task.workers
    tasks = min(workers.partitions, len(batches)) or 1
    shares = [store(workers.scratch, batches[start::tasks]) for start in range(tasks)]

    def expected(parameters: Parameters) -> Counts:
        shared = store(workers.scratch, parameters)
        counts: Counts = reduce(add, workers.map(lambda share: expect(share.get(), shared.get()), shares))
        return counts

    return expected
