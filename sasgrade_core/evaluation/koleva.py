"""The scoring experiment of Koleva et al. 2014 (section 4.2): the grid of Table 5, and McNemar's test."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sasgrade_core.answers.answer import CORRECT_ABOVE
from sasgrade_core.answers.folds import answer_folds
from sasgrade_core.arrays import Array, offsets_of
from sasgrade_core.paraphrase.corpus import Reading
from sasgrade_core.paraphrase.features import DIRECT, INDIRECT, NAMES, Evidence, feature_matrix
from sasgrade_core.paraphrase.overlap import alignment_features
from sasgrade_core.paraphrase.relations import Relations
from sasgrade_core.paraphrase.settings import AlignerSettings
from sasgrade_core.paraphrase.training import INNER_FOLDS, trained_on

Split = tuple[Array, Array]
"""The rows to train on, and the rows to test."""

HEADLINE = "paraphrases + contrast + alignment"
_MOST_REFERENCES = 3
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


def against_each_reference(readings: Sequence[Reading]) -> list[Reading]:
    """Which reference shares most with an answer is much a matter of chance, so the nearest few all count."""
    return [replace(one, references=[reference]) for one in readings for reference in one.references[:_MOST_REFERENCES]]


def mean_over_references(features: Array, readings: Sequence[Reading]) -> Array:
    """From the rows of :func:`against_each_reference` to one for each answer."""
    counts = np.array([min(len(one.references), _MOST_REFERENCES) for one in readings])
    return np.asarray(np.add.reduceat(features, offsets_of(counts)[:-1]) / counts[:, None])


@dataclass(frozen=True)
class Experiment:
    readings: Sequence[Reading]
    settings: AlignerSettings
    relations: Relations
    outside: Array | None = None
    """Another system's score for each answer."""

    @property
    def labels(self) -> Array:
        """Whether each answer has full marks. The paper's labels are yes or no, so a partly right answer is a no."""
        return np.array([reading.answer.share == 1 for reading in self.readings])

    def predictions(
        self, splits: Sequence[Split], report: Callable[[str], None] = lambda _: None
    ) -> dict[str, dict[str, Array]]:
        """By row and column of the grid, an output for each tested answer; NaN for the others."""
        alignment = alignment_features(against_each_reference(self.readings), self.relations)
        fixed = {"alignment": mean_over_references(alignment, self.readings)}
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
        inner = answer_folds([self.readings[row].answer for row in train], INNER_FOLDS)
        splits = [*((train[inner != fold], train[inner == fold]) for fold in np.unique(inner)), (train, test)]
        has_gold_links = any(any(reading.answer.gold_links) for reading in self.readings)
        for gold in (False, True) if has_gold_links else (False,):
            features = {boundaries: np.zeros((len(self.readings), len(NAMES))) for boundaries in ("basic", "chunk")}
            for seen, unseen in splits:
                known, new = ([self.readings[row] for row in rows] for rows in (seen, unseen))
                paraphraser = trained_on(known, self.settings, self.relations, gold)
                evidence = Evidence.gather(against_each_reference(new), paraphraser, gold=gold)
                for boundaries, table in features.items():
                    settings = self.settings.model_copy(update={"boundaries": boundaries})
                    table[unseen] = mean_over_references(feature_matrix(evidence, settings), new)
            for boundaries, table in features.items():
                yield f"{'goldlink' if gold else 'autolink'} - {boundaries}", table[np.concatenate([train, test])]

    def summary(self, grid: dict[str, dict[str, Array]], condition: str) -> dict[str, Any]:
        tested = ~np.isnan(grid[condition][HEADLINE])
        labels = self.labels[tested]
        right = {
            row: {name: (scores[tested] > CORRECT_ABOVE) == labels for name, scores in grid[row].items()}
            for row in grid
        }
        in_condition = right[condition]
        rivals = [
            ("combined", "direct"),
            *((name, "alignment") for name in in_condition if name.endswith("+ alignment")),
        ]
        return {
            "accuracy": float(in_condition[HEADLINE].mean()),
            "majority_baseline": float(max(labels.mean(), 1 - labels.mean())),
            "grid": {row: {name: float(hits.mean()) for name, hits in right[row].items()} for row in right},
            "mcnemar": {
                f"{first} against {second}": mcnemar(in_condition[first], in_condition[second])
                for first, second in rivals
            },
        }
