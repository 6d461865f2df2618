"""What people have said of single key points or criteria."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.marks import parse_mark
from sasgrade_core.answers.rubric import CREDIT, Rubric, name_key
from sasgrade_core.errors import some_of, warn


def marks_by_place(answer: Answer | None, rubric: Rubric) -> dict[int, str | float]:
    """A verdict for each marked key point, or a level for each marked criterion."""
    marks = answer.marks if answer else {}
    return {
        rubric.places[name_key(name)]: parse_mark(name, mark, rubric)
        for name, mark in marks.items()
        if name_key(name) in rubric.places
    }


def report_unused_marks(graded: Sequence[Answer]) -> None:
    if overruled := [answer.id or answer.text[:40] for answer in graded if _is_overruled(answer)]:
        warn(
            f"{len(overruled):,} grades overrule the sum of their marks: {some_of(overruled)}. "
            "Empty a grade to let it follow the rubric."
        )
    lost = [
        name
        for answer in graded
        for name in answer.marks
        if answer.question.rubric and name_key(name) not in answer.question.rubric.places
    ]
    if lost:
        warn(
            f"{len(lost):,} marks are for key points that the rubric does not have, and are not used: "
            f"{some_of(dict.fromkeys(lost), '; ')}. A point_id keeps a key point's marks when it is reworded."
        )


def with_sum_of_marks(answer: Answer) -> Answer:
    """An answer without a grade, in which everything is marked, gets the grade that follows."""
    return answer if answer.grade is not None else replace(answer, grade=_sum_of_marks(answer))


def _is_overruled(answer: Answer) -> bool:
    total = _sum_of_marks(answer)
    return total is not None and answer.grade is not None and not np.isclose(total, answer.grade)


def _sum_of_marks(answer: Answer) -> float | None:
    rubric = answer.question.rubric
    if rubric is None:
        return None
    marks = marks_by_place(answer, rubric)
    if len(marks) < len(rubric.key_points or rubric.criteria):
        return None
    if rubric.levels:
        return min(sum(map(float, marks.values())), rubric.cap(answer.max_grade))
    earned = rubric.earned(np.array([CREDIT[str(marks[place])] for place in sorted(marks)]))
    return float(rubric.grades(earned, answer.max_grade))
