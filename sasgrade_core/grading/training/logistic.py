"""Logistic regression on shares of the marks, around weights that are believed beforehand."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from sasgrade_core.arrays import Array


def fit_logistic(
    inputs: Any,
    shares: Array,
    *,
    deviations: Array,
    prior: Array | float = 0,
    offsets: Array | float = 0,
    weights: Array | float = 1,
    bounds: Sequence[tuple[float, float]] | None = None,
) -> Array:
    """The most probable weights under a normal prior. An answer with partial marks is partly right and partly wrong."""

    def loss(scaled: Array) -> tuple[float, Array]:
        log_odds = offsets + inputs @ (prior + scaled * deviations)
        misfit = np.sum(weights * (np.logaddexp(0, log_odds) - shares * log_odds))
        return misfit + scaled @ scaled / 2, deviations * (inputs.T @ (weights * (expit(log_odds) - shares))) + scaled

    limits = None if bounds is None else ((np.array(bounds).T - prior) / deviations).T
    best = minimize(loss, np.zeros(len(deviations)), jac=True, method="L-BFGS-B", bounds=limits)
    return np.asarray(prior + best.x * deviations)
