"""Fits the models of ``regressors`` with scikit-learn."""

import warnings

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge

from sasgrade_core.arrays import Array, offsets_of
from sasgrade_core.grading.regressors import CENTRE_WEIGHTS, nested, standardized

_TREES = 100
_LEAF = 3
_CENTRES = 500
_LINEAR_SHARE = 0.1


def fit_forest(features: Array, targets: Array, weights: Array) -> dict[str, Array]:
    model = ExtraTreesRegressor(
        _TREES, min_samples_leaf=_LEAF, max_features=0.3, max_depth=24, random_state=0, n_jobs=-1
    )
    # scikit-learn's threads can leave the warning filters empty, and every later fit then warns of that.
    with warnings.catch_warnings():
        trees = [tree.tree_ for tree in model.fit(features, targets, weights).estimators_]
    roots = offsets_of([tree.node_count for tree in trees])[:-1]
    children = [
        np.where(tree.children_left < 0, np.arange(tree.node_count), [tree.children_left, tree.children_right]).T + root
        for tree, root in zip(trees, roots, strict=True)
    ]
    return {
        "roots": roots.astype(np.int32),
        "depth": np.array([max(tree.max_depth for tree in trees)]),
        "children": np.concatenate(children).astype(np.int32),
        "feature": np.concatenate([tree.feature.clip(0) for tree in trees]).astype(np.int16),
        "threshold": np.concatenate([tree.threshold for tree in trees]),
        "value": np.concatenate([tree.value.ravel() for tree in trees]).astype(np.float32),
    }


def fit_kernel_ridge(features: Array, targets: Array, weights: Array) -> dict[str, Array]:
    spread = features.std(axis=0)
    model = {"mean": features.mean(axis=0), "scale": np.where(spread > 1e-6, spread, np.inf)}
    standard, gamma = standardized(model, features), 0.5 / features.shape[1]
    basis = Nystroem(gamma=gamma, n_components=min(_CENTRES, len(features)), random_state=0).fit(standard)
    linear = _LINEAR_SHARE * np.sqrt(gamma)
    ridge = Ridge(alpha=2).fit(np.hstack([basis.transform(standard), linear * standard]), targets, weights)
    kernel_weights, slopes = np.split(ridge.coef_, [len(basis.components_)])
    return model | {
        "gamma": np.array([gamma]),
        "centres": basis.components_,
        CENTRE_WEIGHTS: basis.normalization_.T @ kernel_weights,
        "slopes": linear * slopes,
        "offset": np.array([ridge.intercept_]),
    }


def fit_ensemble(features: Array, targets: Array, weights: Array) -> dict[str, Array]:
    trees = fit_forest(features, targets, weights)
    return nested(forest=trees, kernel=fit_kernel_ridge(features, targets, weights))
