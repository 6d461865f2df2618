"""People's marks for single key points, in a table of graded answers.

A key point has a column of its own, headed by its id or wording, or is a key of the JSON under ``point_marks``.
"""

import json

from sasgrade_core.answers.rows import Row
from sasgrade_core.answers.rubric import CONTRADICTED, CREDIT, MET, MISSING, PARTLY_MET, Rubric, name_key
from sasgrade_core.answers.sheet_words import bare, sheet_words
from sasgrade_core.answers.sheets import parse_number
from sasgrade_core.errors import FieldError

FROM_MARKS = "marks"
"""Under ``grade_from``: the grade is only the sum of the marks, so it follows when the rubric changes."""
COMMENT = "comment"
"""The column of what a person wrote for the learner."""
_BY_NUMBER = {1: MET, 0.5: PARTLY_MET, 0: MISSING}


def marks_in(row: Row, rubric: Rubric) -> dict[str, str | float]:
    """Also those whose key point is gone from the rubric, so that the grader can report them."""
    others = {COMMENT, *row.headers.values()}
    typed = {
        header: cell
        for header, cell in row.cells.items()
        if header not in others and (name_key(header) in rubric.places or cell.casefold() in CREDIT)
    }
    typed |= marks_of_object(row)
    with row.locating_errors():
        return {name: parse_mark(name, cell, rubric) for name, cell in typed.items() if cell.strip()}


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
        raise FieldError(f"'{typed[:60]}' is no level of '{name[:60]}'. Give one of the rubric's.", name)
    if number in _BY_NUMBER:
        return _BY_NUMBER[number]
    words = sheet_words("cells")
    for verdict, keys in ((MET, "met right"), (PARTLY_MET, "partly_met"), (MISSING, "missing wrong")):
        if any(bare(typed) in words[key] for key in keys.split()):
            return verdict
    if bare(typed) in words["contradicted"]:
        return CONTRADICTED
    raise FieldError(
        f"'{typed[:60]}' is no mark. Write met, partly met, missing or contradicted; or 1, 0.5 or 0, "
        "whatever the key point is worth.",
        name,
    )


def marks_of_object(row: Row) -> dict[str, str]:
    """Those under ``point_marks``, as they were typed."""
    try:
        return {name: str(mark) for name, mark in json.loads(row["point_marks"] or "{}").items() if mark is not None}
    except (ValueError, AttributeError, RecursionError):
        raise row.error("point_marks", 'It is no JSON object. Write it like {"a point_id": "met"}.') from None
