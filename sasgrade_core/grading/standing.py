"""An answer's standing among the other answers to its question. No grade is used, and time is linear in the class."""

from collections.abc import Callable, Sequence

import numpy as np

from sasgrade_core.arrays import Array, ranks, ratio
from sasgrade_core.judges.protocol import Findings

_OF_QUALITY = (
    *("prior", "reference_tokens", "letters_recall"),
    *("encoder_recall", "encoder_sentence", "entailment_mean", "tuned_log_odds"),
)


def likeness_to_the_best(members: Findings, scores: Array) -> dict[str, Array]:
    """In each view, how much more an answer is like those that score best than its classmates are."""
    weights, values = _percentile(scores) ** 3, {}
    for name, vectors in members.views.items():
        to_the_best = _nearness(vectors, weights)
        values[f"class_{name}"] = to_the_best - to_the_best.mean()
    return values


def standing(members: Findings) -> dict[str, Array]:
    """For a trained model: ranks by several findings, and likeness to all and to the best."""
    compared = {name: members.values[name] for name in _OF_QUALITY if name in members.values}
    quality = np.mean([_percentile(values) for values in compared.values()], axis=0)
    compared["answer_length"] = members.values["answer_length"]
    values: dict[str, Array] = {}
    for name, vectors in members.views.items():
        to_all, to_the_best = _nearness(vectors, np.ones(len(members))), _nearness(vectors, quality**3)
        compared |= {f"{name}_all": to_all, f"{name}_best": to_the_best}
        values |= {f"{name}_contrast": to_the_best - to_all, f"{name}_all": to_all, f"{name}_best": to_the_best}
    for name, column in compared.items():
        values |= {f"{name}_above_mean": column - column.mean(), f"{name}_percentile": _percentile(column)}
    return {f"class_{name}": column for name, column in values.items()}


def by_class(classes: Sequence[Array], values_of: Callable[[Array], dict[str, Array]]) -> dict[str, Array]:
    """The values of each class's rows, as columns over all the rows."""
    columns: dict[str, Array] = {}
    for rows in classes:
        for name, column in values_of(rows).items():
            if name not in columns:
                columns[name] = np.zeros(sum(map(len, classes)))
            columns[name][rows] = column
    return columns


def _percentile(values: Array) -> Array:
    # Rounding keeps equal answers tied, whichever batch they were examined in.
    return (ranks(values.round(4)) - 0.5) / len(values)


def _nearness(vectors: Array, weights: Array) -> Array:
    """Each vector's cosine with the weighted sum of the others."""
    total = vectors.T @ weights
    dots, self_dots = vectors @ total, np.asarray((vectors * vectors).sum(axis=1)) * weights
    return ratio(
        dots - self_dots, np.sqrt(np.maximum(total @ total - 2 * weights * dots + weights * self_dots, 0).round(5))
    )
