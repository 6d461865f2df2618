"""Step 5 of grading: which answers a person should read. This is the one place that decides."""

from collections.abc import Sequence
from dataclasses import replace

from sasgrade_core.grading.result import PERSON, Grade

MAX_CHANCE_OF_ERROR = 0.2


def marked_for_review(grades: Sequence[Grade], share: float | None = None) -> list[Grade]:
    """Those whose chance of an error is too high or, given a share, just so many of the most doubtful."""
    doubtful = [row for row, grade in enumerate(grades) if grade.mode != PERSON or grade.review_priority]
    if share is None:
        chosen = {row for row in doubtful if grades[row].review_priority > MAX_CHANCE_OF_ERROR}
    else:
        chosen = set(sorted(doubtful, key=lambda row: -grades[row].review_priority)[: round(share * len(grades))])
    return [replace(grade, needs_review=row in chosen) for row, grade in enumerate(grades)]
