"""What the grader sees of an answer. Scoring, training and evaluation all get it from :func:`answer_features`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import vstack

from sasgrade_core.answers.answer import Answer
from sasgrade_core.arrays import Array
from sasgrade_core.grading import revision_1
from sasgrade_core.grading.checks import Check, check, with_limits_flagged
from sasgrade_core.grading.parts import aligner, annotation
from sasgrade_core.grading.surface import surface_values, surface_views
from sasgrade_core.grading.toolkit import Toolkit
from sasgrade_core.measures.combined import blend
from sasgrade_core.paraphrase.corpus import Reading, pair_of
from sasgrade_core.paraphrase.features import Evidence, named_features
from sasgrade_core.paraphrase.overlap import ALIGNMENT, alignment_features
from sasgrade_core.workloads import CHARACTERS_AT_ONCE, batches

ANSWERS_AT_ONCE = 256


@dataclass(frozen=True)
class Features:
    """One row per answer."""

    answers: list[Answer]
    values: dict[str, Array]
    views: dict[str, Any]
    """Unit vectors, dense or sparse, by which answers are compared with each other."""
    checks: list[Check]

    def __getitem__(self, rows: Sequence[int] | Array) -> Features:
        rows = np.asarray(rows, int)
        if np.array_equal(rows, np.arange(len(self))):
            return self
        return Features(
            [self.answers[row] for row in rows],
            {name: column[rows] for name, column in self.values.items()},
            {name: vectors[rows] for name, vectors in self.views.items()},
            [self.checks[row] for row in rows],
        )

    def __len__(self) -> int:
        return len(self.answers)

    def adding(self, values: dict[str, Array]) -> Features:
        return replace(self, values=self.values | values)

    def matrix(self, names: Sequence[str]) -> Array:
        return np.column_stack([self.values[name] for name in names])

    @classmethod
    def joined(cls, pieces: Sequence[Features]) -> Features:
        if len(pieces) == 1:
            return pieces[0]

        def stacked(parts: list[Any]) -> Any:
            return np.concatenate(parts) if isinstance(parts[0], np.ndarray) else vstack(parts, format="csr")

        return cls(
            [answer for piece in pieces for answer in piece.answers],
            {name: stacked([piece.values[name] for piece in pieces]) for name in pieces[0].values},
            {name: stacked([piece.views[name] for piece in pieces]) for name in pieces[0].views},
            [check for piece in pieces for check in piece.checks],
        )


def answer_features(
    toolkit: Toolkit,
    readings: Sequence[Reading],
    evidence: Sequence[Evidence] | None = None,
    grade_free: Features | None = None,
) -> Features:
    """All features: those that need no grade, then the aligner's.

    In training, ``evidence`` comes from aligners that never saw these answers, and not from the bundle's.
    ``grade_free`` spares each fold computing those features again.
    """
    paraphraser = toolkit.get(aligner.PART)
    if evidence is None:
        evidence = Evidence.gather(readings, paraphraser)
    if grade_free is None:
        grade_free = grade_free_features(toolkit, readings)
    return grade_free.adding(named_features(evidence, paraphraser.settings))


def grade_free_features(toolkit: Toolkit, readings: Sequence[Reading]) -> Features:
    by_size = batches(readings, lambda reading: len(reading.text.source), CHARACTERS_AT_ONCE, ANSWERS_AT_ONCE)
    return Features.joined([_grade_free(toolkit, batch) for batch in by_size])


def _grade_free(toolkit: Toolkit, readings: Sequence[Reading]) -> Features:
    meaning, rules = toolkit.analyzer.meaning, toolkit.rules.grading
    pairs = [pair_of(reading) for reading in readings]
    similarities = toolkit.similarities(pairs, toolkit.grade_free_measures)
    alignment = alignment_features(readings, toolkit.get(annotation.PART).relations)
    values = similarities | dict(zip(ALIGNMENT, alignment.T, strict=True)) | surface_values(readings, meaning)
    views: dict[str, Any] = surface_views(readings)
    for kind in toolkit.kinds:
        if kind.features:
            from_part = kind.features(toolkit, readings, pairs)
            values |= from_part.values
            views |= from_part.views
    # The prior is the score without any grades. A grader that has seen few leans on it.
    values["prior"] = blend(similarities or {"letters": values["letters_recall"]}, rules.combined_weights)
    if rules.meaning:
        checks = [check(toolkit, reading, rules.meaning) for reading in readings]
    else:
        checks = [revision_1.check(reading, meaning, rules.gaming) for reading in readings]
    checks = list(map(with_limits_flagged, checks, readings))
    return Features([reading.answer for reading in readings], values, views, checks)


def few_at_a_time(answers: Iterable[Answer]) -> Iterator[list[Answer]]:
    """Batches whose annotated texts fit in memory. A question's own texts are held only once."""
    previous = None

    def characters(answer: Answer) -> int:
        nonlocal previous
        asked, is_new = answer.question, answer.question != previous
        previous = asked
        return len(answer.text) + is_new * sum(map(len, (*asked.references, asked.prompt, asked.text)))

    return batches(answers, characters, CHARACTERS_AT_ONCE, ANSWERS_AT_ONCE)
