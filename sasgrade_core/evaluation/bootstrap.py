"""Uncertainty, by resampling whole questions: answers to one question are not independent."""

from collections.abc import Iterator, Sequence

import numpy as np

from sasgrade_core.answers.answer import Answer, classes_of
from sasgrade_core.arrays import Array
from sasgrade_core.evaluation.metrics import METRICS, Graded

RESAMPLES = 1000
MIN_QUESTIONS = 5


def intervals(answers: Sequence[Answer], scores: Array) -> dict[str, list[float] | None]:
    """A 95% interval for each metric. None with too few questions to resample."""
    graded = Graded.of(answers, scores)
    samples = [[metric(graded[rows]) for metric in METRICS.values()] for rows in _resamples(answers)]
    return {name: _interval([sample[index] for sample in samples]) for index, name in enumerate(METRICS)}


def paired_test(answers: Sequence[Answer], scores: Array, baseline: Array) -> dict[str, object]:
    """How far Pearson's r of ``scores`` lies above the baseline's, with its interval and two-sided p-value."""
    of_model, of_baseline = Graded.of(answers, scores), Graded.of(answers, baseline)

    def difference(rows: Array) -> float | None:
        left, right = of_model[rows].pearson(), of_baseline[rows].pearson()
        return None if left is None or right is None else left - right

    samples = [sample for sample in map(difference, _resamples(answers)) if sample is not None]
    on_one_side = min(sum(sample <= 0 for sample in samples), sum(sample >= 0 for sample in samples))
    return {
        "pearson": of_baseline.pearson(),
        "difference": difference(np.arange(len(answers))),
        "interval": _interval(samples),
        "p": min(1, 2 * (on_one_side + 1) / (len(samples) + 1)) if samples else None,
    }


def _resamples(answers: Sequence[Answer]) -> Iterator[Array]:
    questions = [np.array(rows) for rows in classes_of(answers).values()]
    rng = np.random.default_rng(0)
    for _ in range(RESAMPLES if len(questions) >= MIN_QUESTIONS else 0):
        yield np.concatenate([questions[drawn] for drawn in rng.integers(len(questions), size=len(questions))])


def _interval(samples: Sequence[float | None]) -> list[float] | None:
    defined = [sample for sample in samples if sample is not None]
    return [float(bound) for bound in np.percentile(defined, [2.5, 97.5])] if defined else None
