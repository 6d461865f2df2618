"""The scoring experiment of Koleva et al. 2014 (section 4.2): the grid of Table 5, and McNemar's test."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from sasgrade_core.answers.answer import CORRECT_ABOVE
from sasgrade_core.answers.folds import answer_folds
from sasgrade_core.arrays import Array
from sasgrade_core.paraphrase.corpus import Reading
from sasgrade_core.paraphrase.features import DIRECT, INDIRECT, Evidence, feature_matrix
from sasgrade_core.paraphrase.overlap import alignment_features
from sasgrade_core.paraphrase.relations import Relations
from sasgrade_core.paraphrase.settings import AlignerSettings
from sasgrade_core.paraphrase.training import INNER_FOLDS, out_of_fold, trained_on

Split = tuple[Array, Array]
"""The rows to train on, and the rows to test."""

HEADLINE = "paraphrases + contrast + alignment"
_COLUMNS = {
    "direct": ("direct",),
    "indirect": ("indirect",),
    "combined": ("direct", "indirect"),
    "alignment": ("alignment",),
    "paraphrases + alignment": ("direct", "indirect", "alignment"),
    HEADLINE: ("direct", "indirect", "contrast", "alignment"),
    "paraphrases + outside": ("direct", "indirect", "outside"),
    "paraphrases + outside + alignment": ("direct", "indirect", "outside", "alignment"),
    "alignment + outside": ("alignment", "outside"),
}


def linear_classifier(features: Array, labels: Array) -> Callable[[Array], Array]:
    """Least squares on labels of 0 and 1, as in the paper. An output above one half means correct."""
    mean, scale = features.mean(axis=0), features.std(axis=0) + 1e-9
    standard = (features - mean) / scale
    weights = np.linalg.solve(standard.T @ standard + np.eye(len(mean)), standard.T @ (labels - labels.mean()))
    return lambda new: np.clip((new - mean) / scale @ weights + labels.mean(), 0, 1)


def mcnemar(first_right: Array, second_right: Array) -> float:
    """The exact two-sided p-value, from the answers on which only one of two systems is right."""
    from scipy.stats import binomtest

    only_first, only_one = int((first_right & ~second_right).sum()), int((first_right != second_right).sum())
    return float(binomtest(only_first, only_one).pvalue) if only_one else 1.0


@dataclass(frozen=True)
class Experiment:
    readings: Sequence[Reading]
    settings: AlignerSettings
    relations: Relations
    outside: Array | None = None
    """Another system's score for each answer."""
    in_context: Relations | None = None
    """With an encoder's likeness. They add rows to the paper's grid."""

    @property
    def labels(self) -> Array:
        """Whether each answer has full marks. The paper's labels are yes or no, so a partly right answer is a no."""
        return np.array([reading.answer.share == 1 for reading in self.readings])

    def predictions(
        self, splits: Sequence[Split], report: Callable[[str], None] = lambda _: None
    ) -> dict[str, dict[str, Array]]:
        """By row and column of the grid, an output for each tested answer; NaN for the others."""
        fixed = {"alignment": alignment_features(self.readings, self.relations)}
        if self.outside is not None:
            fixed["outside"] = self.outside[:, None]
        labels = self.labels.astype(float)
        grid: dict[str, dict[str, Array]] = defaultdict(lambda: defaultdict(lambda: np.full(len(labels), np.nan)))
        for number, (train, test) in enumerate(splits, 1):
            report(f"fold {number} of {len(splits)}")
            rows = np.concatenate([train, test])
            for condition, paraphrase in self._paraphrase_features(train, test):
                groups = {name: features[rows] for name, features in fixed.items()}
                widths = np.cumsum([len(DIRECT), len(INDIRECT)])
                groups["direct"], groups["indirect"], groups["contrast"] = np.hsplit(paraphrase, widths)
                for column, names in _COLUMNS.items():
                    if groups.keys() >= set(names):
                        known, new = np.split(np.hstack([groups[name] for name in names]), [len(train)])
                        grid[condition][column][test] = linear_classifier(known, labels[train])(new)
        return grid

    def _paraphrase_features(self, train: Array, test: Array) -> Iterator[tuple[str, Array]]:
        """Of the training answers, then the test answers. No aligner sees a test answer."""
        known, new = ([self.readings[row] for row in rows] for rows in (train, test))
        inner = answer_folds([reading.answer for reading in known], INNER_FOLDS).tolist()
        has_gold_links = any(any(reading.answer.gold_links) for reading in self.readings)
        aligners = {"": self.relations}
        if self.in_context and self.in_context.likeness:
            aligners[" - encoder"] = self.in_context
        for (suffix, relations), gold in product(aligners.items(), (False, True) if has_gold_links else (False,)):
            evidence = out_of_fold(known, inner, self.settings, relations, gold)
            evidence += Evidence.gather(new, trained_on(known, self.settings, relations, gold), gold=gold)
            for boundaries in ("basic", "chunk"):
                settings = self.settings.model_copy(update={"boundaries": boundaries})
                yield f"{'goldlink' if gold else 'autolink'} - {boundaries}{suffix}", feature_matrix(evidence, settings)

    def summary(self, grid: dict[str, dict[str, Array]], condition: str) -> dict[str, Any]:
        tested = ~np.isnan(grid[condition][HEADLINE])
        labels = self.labels[tested]
        right = {
            row: {name: (scores[tested] > CORRECT_ABOVE) == labels for name, scores in grid[row].items()}
            for row in grid
        }
        in_condition = right[condition]
        contrasts = [
            ("combined", "direct"),
            *((name, "alignment") for name in in_condition if name.endswith("+ alignment")),
        ]
        return {
            "accuracy": float(in_condition[HEADLINE].mean()),
            "majority_baseline": float(max(labels.mean(), 1 - labels.mean())),
            "grid": {row: {name: float(hits.mean()) for name, hits in right[row].items()} for row in right},
            "mcnemar": {
                f"{first} against {second}": mcnemar(in_condition[first], in_condition[second])
                for first, second in contrasts
            },
        }
