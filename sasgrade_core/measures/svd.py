"""Truncated SVD of a matrix that is only ever multiplied with, never held."""

from collections.abc import Callable

import numpy as np

from sasgrade_core.arrays import Array

_OVERSAMPLING = 40
# Products are float32, so a direction this much weaker than the strongest is rounding noise.
_NOISE = 1e-6
_BLOCK_ROWS = 1 << 10
"""So few that their copies stay in the processor's cache."""
_TALL = 10


def randomized_svd(
    gram_times: Callable[[Array], Array], columns: int, rank: int, passes: int, seed: int
) -> tuple[Array, Array]:
    """The leading right singular vectors of A, as columns, and their singular values.

    ``gram_times(Q)`` returns AᵀAQ and is called ``passes`` times. This is subspace iteration with
    a Nyström last step (Halko, Martinsson and Tropp 2011). A matrix of lower rank gives fewer vectors.
    """
    width = min(rank + _OVERSAMPLING, columns)
    product = np.random.default_rng(seed).standard_normal((columns, width), dtype=np.float32)
    for done in range(passes):
        is_orthogonal = not done and columns > _TALL * width  # A tall random matrix is, as near as matters.
        basis = product if is_orthogonal else product @ _whitening(_inner(product, product), _NOISE**2)[0]
        del product  # These matrices are all that is large on the driver.
        product = gram_times(basis)
    # AᵀA ≈ F Fᵀ for F = Y (QᵀY)^(-1/2), where Y = AᵀAQ. So A shares F's singular values.
    factor = product @ _whitening(_inner(basis, product), _NOISE)[0]
    del basis, product
    whitening, squares = _whitening(_inner(factor, factor), _NOISE)
    vectors = factor @ whitening[:, :rank]
    # A singular vector's sign is arbitrary. Its product with a fixed random vector is all but never
    # near zero, so it settles the sign where the largest entries would tie.
    signs = np.sign(np.random.default_rng(seed).standard_normal(columns, dtype=np.float32) @ vectors)
    return vectors * signs, np.sqrt(squares[:rank])


def _inner(left: Array, right: Array) -> Array:
    """leftᵀ right in double precision, without a double-precision copy of either."""
    total = np.zeros((left.shape[1], right.shape[1]))
    for start in range(0, len(left), _BLOCK_ROWS):
        rows = slice(start, start + _BLOCK_ROWS)
        block = left[rows].astype(np.float64)
        other = block if right is left else right[rows].astype(np.float64)  # The first takes half the time.
        total += block.T @ other
    return total


def _whitening(symmetric: Array, cutoff: float) -> tuple[Array, Array]:
    """W Λ^(-1/2) and Λ, for the eigenvalues of ``symmetric`` above the cutoff, largest first."""
    values, vectors = np.linalg.eigh((symmetric + symmetric.T) / 2)
    kept = np.flatnonzero(values > values[-1] * cutoff)[::-1]
    return (vectors[:, kept] / np.sqrt(values[kept])).astype(np.float32), values[kept]
