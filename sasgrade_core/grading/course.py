"""Step 4 of grading: what a person's grades say about the other answers of their course.

The estimate's errors are a Gaussian process. Within a question, the covariance of two is a weighted sum of a constant
(it is marked strictly or leniently), the product of the two estimates (it is marked more or less steeply), and the
answers' likeness in each view (like answers are misjudged alike). A straight line holds for the whole course, and so
does the weight of a language model's verdicts. All are solved together by the Woodbury identity, in time that is linear
in the questions. A graded answer's error is that of a fit without it (Rasmussen and Williams 2006, section 5.4.2).
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from sasgrade_core.arrays import Array

MAX_GRADED = 1000
"""At most this many different graded answers of a question are used. Time grows with the cube of it."""
MIN_GRADES = 20
"""So many different graded answers calibrate a course."""
ADVISED_GRADES = 30
"""So many are asked for, since some will be blank or repeated."""
_VARIED_GRADES = 10
_FIRST_TRUST = 0.9
"""The weight of a language model's verdicts, until grades say otherwise."""
_LINE_VARIANCES = np.array([0.05, 0.1, 0.25])
"""How far courses are expected to lie from the estimate: in level, in slope, and in that weight."""
_EDGE = 0.003
_SUREST = 0.03
_ROWS_AT_ONCE = 1024


def kernel_names(views: Iterable[str]) -> list[str]:
    names = list(views)
    return ["level", "slope", *names, *(f"{name}^4" for name in names), "noise"]


def kernels(views: Mapping[str, Any], scores: Array, left: Array, right: Array) -> Array:
    """Between two sets of rows, one for each of ``kernel_names`` but the noise."""
    products = [vectors[left] @ vectors[right].T for vectors in views.values()]
    likeness = [product if isinstance(product, np.ndarray) else product.toarray() for product in products]
    slope = np.outer(scores[left] - 0.5, scores[right] - 0.5)
    unscaled = np.array([np.ones_like(slope), slope, *likeness, *(cosines**4 for cosines in likeness)])
    return np.asarray(unscaled * np.outer(_movability(scores[left]), _movability(scores[right])))


def _movability(scores: Array) -> Array:
    """Close to either end of the scale, an estimate moves as odds do. So a lenient course lifts no blank."""
    return np.asarray(np.minimum(np.minimum(scores, 1 - scores) / _EDGE, 1))


def differing(shares: Sequence[float] | Array) -> int:
    """From the commonest grade."""
    return len(shares) - max(Counter(np.round(shares, 2).tolist()).values(), default=0)


def are_varied(shares: Sequence[float] | Array) -> bool:
    """Grades that are nearly all equal cannot show where a course draws its lines."""
    return differing(shares) > len(shares) / 10 or differing(shares) >= _VARIED_GRADES


class QuestionFit:
    """One question's estimates, given its grades alone. It holds no vectors, so many fit in memory."""

    def __init__(
        self,
        kernel: Mapping[str, float],
        views: Mapping[str, Any],
        scores: Array,
        shares: Array,
        keys: Sequence[str],
        pull: Array | None = None,
    ) -> None:
        """``shares`` is NaN where there is no grade. Answers with equal ``keys`` count once, with their mean grade.

        ``pull`` is how far a language model's scores lie above these.
        """
        pull = np.zeros(len(scores)) if pull is None else pull
        repeats = defaultdict(list)
        for row in np.flatnonzero(~np.isnan(shares)).tolist():
            repeats[keys[row]].append(row)
        groups = list(repeats.values())
        self.groups = [groups[at] for at in np.linspace(0, len(groups) - 1, min(len(groups), MAX_GRADED)).astype(int)]
        self.rows = np.array([group[0] for group in self.groups], int)
        self.scores = scores + _FIRST_TRUST * pull
        self.shares = np.array([shares[group].mean() for group in self.groups])
        self.is_telling = (scores[self.rows] > 0) & (scores[self.rows] < 1)
        """Whether each graded answer says anything of the estimate's errors."""

        views = {name: vectors for name, vectors in views.items() if name in kernel}
        *weights, noise = (kernel[name] for name in kernel_names(views))
        line = np.column_stack([_movability(scores), (scores - 0.5) * _movability(scores), pull])
        own = sum(weights) - kernel["slope"] * (1 - (scores - 0.5) ** 2)
        self.shifts, self.variances = np.zeros(len(scores)), own * _movability(scores) ** 2 + noise
        self.leverage = line.copy()
        """How far each answer still moves with the course's level, slope and trust."""
        inverse = np.zeros((0, 0))
        if self.groups:
            covariance = np.tensordot(weights, kernels(views, scores, self.rows, self.rows), 1)
            inverse = np.linalg.inv(covariance + noise * np.eye(len(self.rows)))
        self.precisions, self.line = np.diag(inverse).copy(), line[self.rows]
        self.solved_errors, self.solved_line = inverse @ (self.shares - self.scores[self.rows]), inverse @ self.line
        for start in range(0, len(scores) if self.groups else 0, _ROWS_AT_ONCE):
            rows = np.arange(start, min(start + _ROWS_AT_ONCE, len(scores)))
            cross = np.tensordot(weights, kernels(views, scores, rows, self.rows), 1)
            self.shifts[rows] = cross @ self.solved_errors
            self.variances[rows] = np.maximum(self.variances[rows] - ((cross @ inverse) * cross).sum(axis=1), noise)
            self.leverage[rows] -= cross @ self.solved_line


class Course:
    def __init__(self, fits: Sequence[QuestionFit]) -> None:
        fits = [fit for fit in fits if fit.is_telling.any()]
        shares = [share for fit in fits for share in fit.shares[fit.is_telling]]
        self.has_a_line = are_varied(shares)
        self.is_calibrated = self.has_a_line and len(shares) >= MIN_GRADES
        self.grades_wanted = max(ADVISED_GRADES - len(shares), _VARIED_GRADES)
        precision = np.diag(1 / _LINE_VARIANCES) + sum(fit.line.T @ fit.solved_line for fit in fits)
        self._covariance = np.linalg.inv(precision) * self.has_a_line
        self._line = self._covariance @ (np.zeros(3) + sum(fit.line.T @ fit.solved_errors for fit in fits))
        self.trust = float(np.clip(_FIRST_TRUST + self._line[2], 0, 1 - _SUREST))

    def corrected(self, fit: QuestionFit) -> tuple[Array, Array]:
        """Each answer's estimate and its variance. A graded one's are as if all grades but its own were known."""
        scores = fit.scores + fit.shifts + fit.leverage @ self._line
        variances = fit.variances + self._variances_along(fit.leverage)
        precisions = fit.precisions - self._variances_along(fit.solved_line)
        held_out = fit.shares - (fit.solved_errors - fit.solved_line @ self._line) / precisions
        for group, score, precision in zip(fit.groups, held_out, precisions, strict=True):
            scores[group], variances[group] = score, 1 / precision
        # A line may run off the scale, but grades never make an estimate certain.
        bounded = scores.clip(np.minimum(fit.scores, _SUREST), np.maximum(fit.scores, 1 - _SUREST))
        return np.where(_movability(fit.scores) > 0, bounded, fit.scores), variances

    def _variances_along(self, directions: Array) -> Array:
        return np.asarray(((directions @ self._covariance) * directions).sum(axis=1))
