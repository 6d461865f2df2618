"""People's marks for single key points, and the total that goes with them.

A key point has a column of its own, headed by its id or wording, or is a key of the JSON under ``point_marks``.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sasgrade_core.answers.answer import Answer, Question, places_of
from sasgrade_core.answers.rows import Row
from sasgrade_core.answers.rubric import CONTRADICTED, CREDIT, MET, MISSING, PARTLY_MET, Rubric, name_key
from sasgrade_core.answers.same_question import is_extended
from sasgrade_core.answers.sheet_words import bare, sheet_words
from sasgrade_core.answers.sheets import parse_number
from sasgrade_core.errors import FieldError, some_of, warn

FROM_MARKS = "marks"
"""Under ``grade_from``: the grade was only the sum of the marks, so it follows when their worth changes."""
_BY_NUMBER = {1: MET, 0.5: PARTLY_MET, 0: MISSING}
_POSITION = re.compile(r"[a-z]?\d{1,3}|[a-z]")
"""Such an id only counts the key points, so it passes to another when they are sorted or drafted anew."""
SAME_POINTS = 0.006
"""A spreadsheet may have kept only two decimals."""


def marks_in(row: Row, rubric: Rubric | None) -> dict[str, str | float]:
    """Also those whose key point is gone, so that they can be reported. The model may yet bring the rubric."""
    if rubric is None:
        return dict(_object_in(row, "point_marks"))
    columns = [header for header, cell in row.cells.items() if cell.casefold() in CREDIT]
    typed = {header: row.cells[header] for header in columns if header not in row.headers.values()}
    typed |= {header: row.cells[header] for header in columns_of_marks(row, rubric)}
    saved = _object_in(row, "point_marks")
    marks: dict[str, str | float] = {}
    for name, cell in (typed | saved).items():
        try:
            if cell.strip():
                marks[name] = parse_mark(name, cell, rubric)
        except FieldError as error:
            if name not in saved or not (row["graded_at"] and parse_number(cell) is not None):
                raise row.error("point_marks" if name in saved else name, str(error)) from None
            marks[f"{name} at level {cell}"] = cell  # A review saved it, under a rubric that had this level.
    return marks


def columns_of_marks(row: Row, rubric: Rubric) -> list[str]:
    return [header for header in row.cells if header not in row.headers.values() and name_key(header) in rubric.places]


def _object_in(row: Row, column: str) -> dict[str, str]:
    try:
        return {name: str(value) for name, value in json.loads(row[column] or "{}").items() if value is not None}
    except (ValueError, AttributeError, RecursionError):
        raise row.error(column, 'It is no JSON object. Write it like {"a point_id": "met"}.') from None


def parse_mark(name: str, mark: str | float, rubric: Rubric) -> str | float:
    """A verdict on a key point, or the number of a level."""
    typed, place = str(mark).strip(), rubric.places.get(name_key(name))
    if place is None:
        return typed
    number = parse_number(typed)
    if rubric.levels:
        levels = list(rubric.criteria.values())[place]
        for level in levels:
            if level.points == number or (level.name and bare(level.name) == bare(typed)):
                return level.points
        raise FieldError(f"That is no level of '{name[:60]}'. Give one of the rubric's.", name)
    if number in _BY_NUMBER:
        return _BY_NUMBER[number]
    words = sheet_words("cells")
    for verdict, keys in ((MET, "met right"), (PARTLY_MET, "partly_met"), (MISSING, "missing wrong")):
        if any(bare(typed) in words[key] for key in keys.split()):
            return verdict
    if bare(typed) in words["contradicted"]:
        return CONTRADICTED
    raise FieldError(
        "That is no mark. Write met, partly met, missing or contradicted; or 1, 0.5 or 0, whatever the key point "
        "is worth.",
        name,
    )


def marks_by_place(answer: Answer, rubric: Rubric) -> dict[int, str | float]:
    """A verdict for each marked key point, or a level for each marked criterion."""
    return {
        rubric.places[name_key(name)]: parse_mark(name, mark, rubric)
        for name, mark in answer.marks.items()
        if name_key(name) in rubric.places
    }


def wordings_of(marks: Mapping[str, str | float], rubric: Rubric | None) -> dict[str, str]:
    """For ``marked_points``: how each key point that is marked by its id is worded now."""
    points = rubric.key_points if rubric else ()
    return {point.id: point.wordings[0] for point in points if point.id in marks}


def settled(answer: Answer, as_graded: Question | None = None) -> tuple[Answer, bool]:
    """With each mark on its key point, and the total that counts. Also whether a person must mark it again.

    A total stands unless it is empty, or still the sum that was saved with the marks.
    """
    rubric = answer.question.rubric
    if rubric is None or not answer.marks:
        return answer, False
    marked = replace(answer, marks=_followed(answer, rubric, as_graded or answer.question))
    total, was_sum = sum_of_marks(marked), answer.cell("grade_from").casefold() == FROM_MARKS
    saved, now = (parse_number(answer.cell(column)) for column in ("sum_of_marks", "grade"))
    is_edited = saved is not None and now is not None and abs(saved - now) > SAME_POINTS
    if total is None:
        is_lost = any(name_key(name) not in rubric.places for name in marked.marks)
        return marked, (was_sum and not is_edited) or (is_lost and answer.grade is None)
    follows = answer.grade is None or (was_sum and saved is not None and not is_edited)
    return (replace(marked, grade=total) if follows else marked), False


def _followed(answer: Answer, rubric: Rubric, as_graded: Question) -> dict[str, str | float]:
    """A mark follows the wording that it was given for. A proper id also keeps it through a rewording."""
    worded = _object_in(answer.source, "marked_points") if answer.source else {}
    has_moved = not worded and bool(answer.cell("grade_from")) and _seems_redrafted(rubric, as_graded)
    marks = {}
    for name, mark in answer.marks.items():
        wording, is_position = worded.get(name), _POSITION.fullmatch(name_key(name))
        if wording and rubric.key_points and name_key(wording) in rubric.places:
            name = rubric.key_points[rubric.places[name_key(wording)]].name
        elif is_position and (has_moved or (wording and not _is_reworded(wording, name, rubric))):
            name = wording or f"{name} of an earlier draft"
        marks[name] = mark
    return marks


def _is_reworded(wording: str, point_id: str, rubric: Rubric) -> bool:
    now = [point.wordings[0] for point in rubric.key_points if name_key(point.id) == name_key(point_id)]
    return any(is_extended(wording, text) for text in now)


def _seems_redrafted(rubric: Rubric, as_graded: Question) -> bool:
    """Files of sasgrade 0.2 hold no wordings. But its drafts were numbered in the order of the reference."""
    reference = name_key(as_graded.references[0])
    starts = {point.id: reference.find(name_key(point.wordings[0])) for point in rubric.key_points}
    drafted = sorted((point_id for point_id in starts if starts[point_id] >= 0), key=starts.__getitem__)
    return "p1" in starts and drafted != [f"p{place}" for place in range(1, len(drafted) + 1)]


def sum_of_marks(answer: Answer) -> float | None:
    """None unless everything is marked."""
    rubric = answer.question.rubric
    marks = marks_by_place(answer, rubric) if rubric else {}
    if rubric is None or len(marks) < len(rubric.key_points or rubric.criteria):
        return None
    if rubric.levels:
        return min(sum(map(float, marks.values())), rubric.cap(answer.max_grade))
    earned = rubric.earned(np.array([CREDIT[str(marks[place])] for place in sorted(marks)]))
    return float(rubric.grades(earned, answer.max_grade))


def is_overruled(answer: Answer) -> bool:
    total = sum_of_marks(answer)
    return total is not None and answer.grade is not None and abs(total - answer.grade) > SAME_POINTS


def report_unused_marks(graded: Sequence[Answer]) -> None:
    if overruled := list(filter(is_overruled, graded)):
        warn(
            f"{len(overruled):,} grades overrule the sum of their marks: {places_of(overruled)}. "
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
            f"{some_of(lost, '; ')}. A point_id keeps a key point's marks when it is reworded."
        )
