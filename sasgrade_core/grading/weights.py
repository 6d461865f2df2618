"""The weights that ship with sasgrade. ``python -m benchmarks.quality fit`` writes ``weights.json``."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping
from functools import cache
from importlib.resources import files
from math import prod

import numpy as np

from sasgrade_core.arrays import Array
from sasgrade_core.records import Record, digest
from sasgrade_core.version import SASGRADE_VERSION

KEY_POINTS = "key points"
PARTIAL_CREDIT = "partial_credit"
"""The input that is 1 under partial marking. The same answer earns more of the points than of a right-or-wrong mark."""
ESTIMATE = "estimate"


class Regression(Record):
    """A logistic regression. Each weight is on a finding or, as in "close*entailment", on a product of them."""

    intercept: float = 0
    weights: dict[str, float]

    def log_odds(self, values: Mapping[str, Array]) -> Array:
        return np.asarray(self.intercept + sum(self.terms(values).values()))

    def terms(self, values: Mapping[str, Array]) -> dict[str, Array]:
        return {name: weight * term(name, values) for name, weight in self.weights.items()}


def term(name: str, values: Mapping[str, Array]) -> Array:
    return np.asarray(prod(values[finding] for finding in name.split("*")))


class Weights(Record):
    judges: tuple[str, ...]
    """Whose findings they weigh. Any network will do for a judge, since its findings lie on one scale."""
    alone: Regression
    in_class: Regression
    of_parts: dict[str, Regression]
    """Added to either, for each measure that the bundle has: what it says beyond the ``ESTIMATE`` without it."""
    checks: Regression
    """Added to either, and to a trained model: the signs that real answers show too seldom to learn them."""
    key_point: Regression
    key_point_checks: Regression
    kernels: dict[str, dict[str, float]]
    """By marking, and for key points, the weights of the Gaussian process in ``course.py``."""
    dispersion: float
    """Of partial marks around the estimate, where a course's level is not known. ``chances.py`` defines it."""
    level_deviation: float
    """How far the log-odds of a course lie from the estimate's, as a root mean square."""

    def parts_term(self, values: Mapping[str, Array]) -> Array:
        values = {**values, ESTIMATE: self.alone.log_odds(values)}
        present = (regression for measure, regression in self.of_parts.items() if measure in values)
        return np.asarray(sum(regression.log_odds(values) for regression in present))


@cache
def shipped() -> list[Weights]:
    """Those with the most judges first. The last needs no network."""
    text = (files("sasgrade_core.grading") / "weights.json").read_text("utf-8")
    return [Weights.model_validate(weights) for weights in json.loads(text)]


def release() -> dict[str, str]:
    """What fixes a grade beside the bundle, as its lineage records it."""
    return {"sasgrade": SASGRADE_VERSION, "shipped weights": digest([of.model_dump() for of in shipped()])[:12]}


def shipped_for(judges: Collection[str]) -> Weights:
    return next(weights for weights in shipped() if set(weights.judges) <= set(judges))
