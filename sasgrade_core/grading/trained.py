"""What the part ``grader`` has learnt from a profile's graded answers."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sasgrade_core.answers.answer import CORRECT_ABOVE, Answer, Question
from sasgrade_core.answers.identity import identities, question_identities
from sasgrade_core.arrays import Array
from sasgrade_core.bundles.part import Part
from sasgrade_core.grading.course import kernel_names
from sasgrade_core.grading.regressors import Arrays, ensemble, group
from sasgrade_core.grading.result import ALONE

TRAINING_ROWS, TRAINING_QUESTIONS = "training_rows", "training_questions"


@dataclass(frozen=True)
class Trained:
    inputs: Mapping[str, Sequence[str]]
    """By mode, the findings that its model weighs."""
    trust: float
    wrong_credit: float
    """The share of the points that a wrong attempt earns in its course, under partial marking."""
    kernel: Mapping[str, float]
    dispersions: Mapping[str, float]
    """By mode, on its own course. Empty if it has seen too few grades to tell."""
    arrays: Arrays

    @classmethod
    def of(cls, part: Part, parts: Collection[str]) -> Trained | None:
        """None for a grader that has only the shipped weights."""
        settings = part.settings
        if "features" not in settings:
            return None
        if "kernel" not in settings:
            return _of_format_1_or_2(part, parts)
        learnt = {name: settings[name] for name in ("trust", "wrong_credit", "kernel", "dispersions")}
        return cls(inputs=settings["features"], arrays=part.arrays, **learnt)

    def predict(self, mode: str, values: Mapping[str, Array]) -> Array:
        return ensemble(group(self.arrays, mode), np.column_stack([values[name] for name in self.inputs[mode]]))

    def knows_question(self, question: Question) -> bool:
        return question_identities([Answer("", question)])[0] in self.arrays.get(TRAINING_QUESTIONS, ())

    def knows_answers(self, answers: Sequence[Answer]) -> Array:
        return np.isin(np.array(identities(answers), np.int64), self.arrays.get(TRAINING_ROWS, []))


def _of_format_1_or_2(part: Part, parts: Collection[str]) -> Trained:
    """These hold the kernel's weights in a row, and in place of a dispersion a forest that foresees each error.

    What a wrong answer earns is read off the nodes of their trees.
    """
    settings, arrays = part.settings, part.arrays
    views = ["words", "letters", *(name for name in ("lsa", "encoder") if name in parts)]
    kernel = dict(zip(kernel_names(views), arrays["neighbours"].tolist(), strict=True))

    def mean_of(forest: str) -> float:
        return float(arrays[f"{forest}.value"][arrays[f"{forest}.roots"]].mean())

    dispersions = {}
    for mode in settings["features"].keys() & settings["calibration"].keys():
        # A normal error's square is pi / 2 times that of its mean size. The estimates vary about as much as they err.
        squared_error, share = np.pi / 2 * mean_of(f"doubt_{mode}") ** 2, mean_of(f"{mode}.forest")
        dispersions[mode] = squared_error / max(share * (1 - share) - squared_error, squared_error, 1e-6)
    shares = arrays[f"{ALONE}.forest.value"]
    wrong = shares[shares <= CORRECT_ABOVE]
    wrong_credit = settings["trust"] * float(wrong.sum()) / max(len(wrong), 1)
    return Trained(settings["features"], settings["trust"], wrong_credit, kernel, dispersions, arrays)
