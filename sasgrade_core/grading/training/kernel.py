"""Fits the weights of the Gaussian process in ``course.py``."""

from collections.abc import Iterable

import numpy as np
from scipy.optimize import minimize

from sasgrade_core.arrays import Array
from sasgrade_core.grading.course import kernel_names, kernels
from sasgrade_core.judges.protocol import Findings

_CLASS_SAMPLE = 60


def fit_kernel(findings: Findings, scores: Array, errors: Array, classes: Iterable[Array]) -> dict[str, float]:
    """The weights under which these errors are most likely, in a sample of each class's rows."""
    rng, names, samples = np.random.default_rng(0), kernel_names(findings.views), []
    for members in classes:
        rows = rng.permutation(members)[:_CLASS_SAMPLE]
        with_noise = np.concatenate([kernels(findings.views, scores, rows, rows), np.eye(len(rows))[None]])
        samples.append((with_noise, errors[rows]))

    def cost(logs: Array) -> tuple[float, Array]:
        total, gradient = 0.0, np.zeros(len(logs))
        for of_class, erred in samples:
            covariance = np.tensordot(np.exp(logs), of_class, 1)
            inverse = np.linalg.inv(covariance)
            solved = inverse @ erred
            total += erred @ solved + np.linalg.slogdet(covariance)[1]
            gradient += np.tensordot(of_class, inverse - np.outer(solved, solved), 2)
        return total, gradient * np.exp(logs)

    best = minimize(cost, np.full(len(names), -5.0), jac=True, bounds=[(-9, 0)] * len(names), options={"maxiter": 25})
    return dict(zip(names, np.exp(best.x).tolist(), strict=True))
