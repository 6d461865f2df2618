"""Fitted models as plain arrays. ``training.estimators`` makes them with scikit-learn; predicting needs only NumPy."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from sasgrade_core.arrays import Array

Arrays: TypeAlias = Mapping[str, Array]
CENTRE_WEIGHTS = "bumps"
"""The name under which bundles store the kernel model's weight for each centre."""
_ROWS_AT_ONCE = 2048


def nested(**groups: Arrays) -> dict[str, Array]:
    return {f"{group}.{name}": array for group, arrays in groups.items() for name, array in arrays.items()}


def group(arrays: Arrays, name: str) -> dict[str, Array]:
    return {key.removeprefix(f"{name}."): array for key, array in arrays.items() if key.startswith(f"{name}.")}


def forest(trees: Arrays, features: Array) -> Array:
    """The mean of the trees' leaves. All trees descend together, and a leaf is its own child."""
    feature, threshold, children = trees["feature"], trees["threshold"], trees["children"].ravel("F")
    means = []
    for chunk in _chunks(features.astype(np.float32)):
        nodes, starts = np.tile(trees["roots"], (len(chunk), 1)), np.arange(len(chunk))[:, None] * chunk.shape[1]
        for _ in range(trees["depth"].item()):
            goes_right = chunk.take(starts + feature.take(nodes)) > threshold.take(nodes)
            nodes = children.take(nodes + goes_right * len(feature))
        means.append(trees["value"][nodes].mean(axis=1, dtype=float))
    return np.concatenate(means)


def kernel_ridge(model: Arrays, features: Array) -> Array:
    """A linear term plus Gaussian kernels, centred on a sample of the training rows."""
    outputs = []
    for chunk in _chunks(standardized(model, features)):
        squared = (chunk**2).sum(axis=1)[:, None] - 2 * chunk @ model["centres"].T + (model["centres"] ** 2).sum(axis=1)
        outputs.append(
            np.exp(-model["gamma"] * squared) @ model[CENTRE_WEIGHTS] + chunk @ model["slopes"] + model["offset"]
        )
    return np.concatenate(outputs)


def standardized(model: Arrays, features: Array) -> Array:
    """Clipped, so that a feature far outside the training range cannot run away with the grade."""
    return np.asarray(np.clip((features - model["mean"]) / model["scale"], -4, 4))


def ensemble(model: Arrays, features: Array) -> Array:
    """The mean of the forest and the kernel model."""
    both = forest(group(model, "forest"), features) + kernel_ridge(group(model, "kernel"), features)
    return np.asarray(np.clip(both / 2, 0, 1))


def _chunks(features: Array) -> list[Array]:
    return np.split(features, range(_ROWS_AT_ONCE, len(features), _ROWS_AT_ONCE))
