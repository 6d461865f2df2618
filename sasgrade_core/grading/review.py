"""Step 5 of grading: which answers a person should read. This is the one place that decides."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sasgrade_core.grading.check import Check
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.grading.result import PERSON, Grade

MAX_CHANCE_OF_ERROR = 0.2


def marked_for_review(grades: Sequence[Grade], options: GradingOptions, check: Check | None = None) -> list[Grade]:
    """As few as ``max_error`` allows or, given a share, just so many of the most doubtful.

    A check that is passed has measured the errors, and so outranks what the model expects of them.
    """
    chances = {
        row: grade.review_priority for row, grade in enumerate(grades) if grade.mode != PERSON or grade.review_priority
    }
    is_passed = check is not None and check.is_passed
    if options.review_share is None:
        highest = MAX_CHANCE_OF_ERROR if is_passed else highest_left(Counter(chances.values()), options.max_error)
        chosen = {row for row, chance in chances.items() if chance > highest}
    else:
        chosen = set(sorted(chances, key=lambda row: -chances[row])[: round(options.review_share * len(grades))])
    statement = check.statement(len(grades), grades[0].model) if check and is_passed and grades and not chosen else ""
    return [replace(grade, needs_review=row in chosen, statement=statement) for row, grade in enumerate(grades)]


def highest_left(answers_by_chance: Mapping[float, int], max_error: float) -> float:
    """The highest chance of an error that is left to the model. Answers with equal chances fare alike."""
    chances, counts = np.array(sorted(answers_by_chance.items())).reshape(-1, 2).T
    means = (chances * counts).cumsum() / counts.cumsum()
    return float(chances[(means <= max_error + 1e-9) & (chances <= MAX_CHANCE_OF_ERROR)].max(initial=0))
