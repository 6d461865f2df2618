"""The scale of each row of a table. A wrong one would silently rescale grades, so a guess is checked and reported."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from sasgrade_core.answers.answer import Answer, Question
from sasgrade_core.answers.rows import Row
from sasgrade_core.answers.same_question import Questions
from sasgrade_core.errors import some_of, warn

_LEAST_GRADES = 8
"""Fewer say nothing of what is usual."""
_RARE_SHARE = 0.05
_LEAST_GRADES_FOR_A_LONE_TOP = 30


def scales_of(
    rows: Sequence[Row],
    questions: Sequence[Question],
    grades: Sequence[float | None],
    listed: Mapping[str, float | None],
    beside: Sequence[Answer],
) -> list[float]:
    """A row's own, else its question's: as ``listed`` by id, in its other rows, ``beside``, or by its rubric."""
    stated = [row.number_in("max_grade") for row in rows]
    rows_of, scale_beside = defaultdict(list), {answer.question: answer.max_grade for answer in beside}
    for at, question in enumerate(questions):
        rows_of[question].append(at)

    scale_of: dict[Question, float | None] = {}
    asked = Questions(scale_beside)
    for question, members in rows_of.items():
        own = {stated[at] for at in members} - {None}
        blank = [at for at in members if stated[at] is None]
        if blank and len(own) > 1 and not listed.get(question.id):
            raise rows[blank[0]].error("max_grade", "It is empty, and this question's other rows differ. Fill it in.")
        if blank:
            top = max(grades[at] or 0 for at in members)  # Above a scale that goes by the id, it is another quiz's.
            scale_of[question] = listed.get(question.id) or next(iter(own), None)
            if scale_of[question] is None:
                worded = asked.worded_as(question)
                fitting = {scale_beside[known] for known in worded or asked.namesakes(question)}
                if len(fitting) > 1 and top:
                    raise rows[blank[0]].error("max_grade", "Its question could have any of several. Fill it in.")
                scale_of[question] = next((scale for scale in fitting if worded or top <= scale), None)
            if scale_of[question] is None and question.rubric and not (beside and top > question.rubric.full_marks):
                scale_of[question] = question.rubric.full_marks

    unknown = [rows_of[question] for question, scale in scale_of.items() if scale is None]
    others = {scale for scale in (*stated, *listed.values()) if scale}
    least = max(scale_beside.values(), default=1.0)
    guess = _guess(rows, grades, unknown, others, least) if unknown else least
    return [(scale_of[key] or guess) if scale is None else scale for scale, key in zip(stated, questions, strict=True)]


def _guess(
    rows: Sequence[Row], grades: Sequence[float | None], classes: list[list[int]], others: set[float], least: float
) -> float:
    """For the questions that have no scale anywhere."""
    graded = {at: grade for members in classes for at in members if (grade := grades[at]) is not None}
    top, first = max([least, *graded.values()]), rows[classes[0][0]]
    if others:
        if len(others) > 1 and graded and top > 1:
            raise first.error("max_grade", "This question has none, and the others' differ. Fill it in.")
        is_stated_once = sum(bool(row["max_grade"]) for row in rows) == 1
        scale = max(top, *others) if len(others) == 1 and (graded or is_stated_once) else top
        numbers = some_of(rows[members[0]].number for members in classes)
        warn(
            f"{first.file}: the questions of these rows have no max_grade, and are taken as out of {scale:g}: {numbers}"
        )
        return scale
    if top > least:
        _check_top_grade(rows, graded)
        _check_one_scale(rows, graded, classes, top)
    return top


def _check_top_grade(rows: Sequence[Row], graded: Mapping[int, float]) -> None:
    """The highest grade sets the scale, so one slip, such as 55 for 5, would shrink all others."""
    if len(graded) < _LEAST_GRADES:
        return
    counts, highest = Counter(graded.values()), max(graded, key=graded.__getitem__)
    remedy = "Correct it, or add a max_grade column."
    above = 0
    for upper, lower in pairwise(sorted(counts, reverse=True)):
        above += counts[upper]
        if above > max(1, _RARE_SHARE * len(graded)):
            break
        if upper > 2 * lower > 0:
            message = f"The grade {graded[highest]:g} would set the scale, but nearly all are at most {lower:g}."
            raise rows[highest].error("grade", f"{message} {remedy}")
    if counts[graded[highest]] == 1 and len(graded) >= _LEAST_GRADES_FOR_A_LONE_TOP:
        warn(str(rows[highest].error("grade", f"This one grade of {graded[highest]:g} sets the scale. {remedy}")))


def _check_one_scale(rows: Sequence[Row], graded: Mapping[int, float], classes: list[list[int]], top: float) -> None:
    for members in classes:
        given = [graded[at] for at in members if at in graded]
        if len(given) >= _LEAST_GRADES and max(given) <= top / 2:
            row = rows[members[0]]
            warn(
                f"{row.file} has no max_grade, so all grades are taken as out of {top:g}. The question of row "
                f"{row.number} has none above {max(given):g}. If its scale is another, add that column."
            )
            return
