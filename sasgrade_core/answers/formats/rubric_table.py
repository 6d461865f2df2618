"""Rubrics as a table, with a row for each wording of a key point, or for each level."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.output import OutputRow
from sasgrade_core.answers.rows import Row, read_rows
from sasgrade_core.answers.rubric import KeyPoint, Level, Rubric, name_key
from sasgrade_core.answers.sheet_words import bare, sheet_words
from sasgrade_core.answers.sheets import LIST_SEPARATOR, check_suffix, is_summary, parse_number, report_passed_over
from sasgrade_core.errors import FieldError, InputError, warn
from sasgrade_core.storage import Location

Value = TypeVar("Value")
_OWN_APOSTROPHE = re.compile(r"^'(?=[=+\-@])")


def read_rubrics(file: str | os.PathLike[str] | Location, encoding: str | None = None) -> dict[str, Rubric]:
    """The rubrics of a table, by ``question_id``. A table without that column has one, under ``""``."""
    file = file if isinstance(file, Location) else Location.of(file)
    if not file.is_file():
        raise InputError(f"The rubric {file} is no file. Check the path.")
    check_suffix(file)
    rows = read_rows(file, ("key_point",), Columns(table="rubric", encoding=encoding))
    totals = {row.number for row in rows if _is_a_total(row)}
    report_passed_over(file, sorted(totals), "hold a total")
    rubrics = {
        question_id: _rubric(members)
        for question_id, members in _by_question([row for row in rows if row.number not in totals]).items()
    }
    if not rubrics:
        raise InputError(f"{file} holds no key points. Add a row under the header.")
    return rubrics


def _is_a_total(row: Row) -> bool:
    """A key point may well be "Mean" or "Sum", so it counts as one if its row names a question."""
    is_key_point = row["question_id"] and row["key_point"]
    return is_summary(row.cells.values()) and not is_key_point


def _by_question(rows: Sequence[Row]) -> dict[str, list[Row]]:
    """An empty ``question_id`` is that of the row above, as in merged cells."""
    groups: dict[str, list[Row]] = defaultdict(list)
    spellings: dict[str, str] = {}
    current = ""
    for row in rows:
        if row["question_id"] and not current and groups:
            raise rows[0].error("question_id", "It is empty. Say which question this row belongs to.")
        current = row["question_id"] or current
        groups[spellings.setdefault(name_key(current), current)].append(row)
    return groups


def _rubric(rows: Sequence[Row]) -> Rubric:
    row_of: dict[int, Row] = {}
    points, levels = [], []
    for members in _by_point([row for row in rows if not row["level"]]):
        points.append(_key_point(members))
        row_of[id(points[-1])] = members[0]
    criterion = ""
    for row in rows:
        if row["level"]:
            criterion = row["criterion"] or criterion
            levels.append(_level(row, criterion))
            row_of[id(levels[-1])] = row
    if points and levels:
        raise row_of[id(points[0])].error("level", "It is empty, but other rows of this question have one. Fill it in.")
    scale, max_grade = _agreed(rows, "scale", _scale), _agreed(rows, "max_grade", _number)
    try:
        return Rubric(tuple(points), _group_limits(rows), scale or {}, tuple(levels), max_grade)
    except FieldError as error:
        with_a_cell = next((row for row in rows if row[error.column]), rows[0])
        raise row_of.get(id(error.culprit), with_a_cell).error(error.column, str(error)) from None


def _by_point(rows: Sequence[Row]) -> list[list[Row]]:
    groups: dict[str | int, list[Row]] = defaultdict(list)
    for row in rows:
        groups[name_key(row["point_id"]) or row.number].append(row)
    return list(groups.values())


def _key_point(rows: Sequence[Row]) -> KeyPoint:
    for row in rows:
        if not _wording(row):
            raise row.error("key_point", "It is empty. Write what an answer must say, or delete the row.")
    worth = _agreed(rows, "points", _number)
    with rows[0].locating_errors():
        return KeyPoint(
            wordings=tuple(text for row in rows for text in _wording(row).split(LIST_SEPARATOR)),
            points=1 if worth is None else worth,
            id=rows[0]["point_id"],
            group=_agreed(rows, "group", lambda row, column: name_key(row[column])) or "",
            hint=next((row["hint"] for row in rows if row["hint"]), ""),
        )


def _level(row: Row, criterion: str) -> Level:
    """``level`` is its number or, beside ``points``, its name. A named level needs no description."""
    if row["points"]:
        points, name = _number(row, "points"), row["name"] or row["level"]
    else:
        points, name = _number(row, "level"), row["name"]
    with row.locating_errors():
        return Level(points, _wording(row) or row["name"], criterion, name)


def _wording(row: Row) -> str:
    return _OWN_APOSTROPHE.sub("", row["key_point"] or row["description"])


def _group_limits(rows: Sequence[Row]) -> dict[str, float]:
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if row["group_max"] and not row["group"]:
            raise row.error("group", "It is empty, but the row has a group_max. Name the group.")
        if row["group"]:
            groups[name_key(row["group"])].append(row)
    limits = {}
    for group, members in groups.items():
        if (limit := _agreed(members, "group_max", _number)) is None:
            warn(str(members[0].error("group_max", f"The group '{group}' has none, so all its points count.")))
        else:
            limits[group] = limit
    return limits


def _agreed(rows: Sequence[Row], column: str, parse: Callable[[Row, str], Value]) -> Value | None:
    """What these rows say in a column. One row is enough, and all that say anything must agree."""
    stated = [(row, parse(row, column)) for row in rows if row[column]]
    for row, value in stated:
        if value != stated[0][1]:
            raise row.error(column, f"Row {stated[0][0].number} has '{stated[0][0][column][:60]}' here. Keep one.")
    return stated[0][1] if stated else None


def _number(row: Row, column: str) -> float:
    """With any minus sign, and perhaps a word such as "points"."""
    typed = re.sub(r"^'?[-−–]\s*", "-", row[column])
    digits, unit = re.match(r"([^a-zA-Z]*)(.*)", typed, re.DOTALL).groups()  # type: ignore[union-attr]
    number = parse_number(digits if bare(unit) in sheet_words("cells")["points"] else typed)
    if number is None:
        raise row.error(column, "It is not a number. Correct it.")
    return number


def _scale(row: Row, column: str) -> dict[float, float]:
    with row.locating_errors():
        return parse_scale(row[column])


def parse_scale(text: str) -> dict[float, float]:
    """A comma parts the steps, unless something else does: then it is a decimal mark."""
    separator = r"[;|\n]" if re.search(r"[;|\n]", text) or len(re.findall("[=:>→]", text)) < 2 else ","
    steps: dict[float, float] = {}
    for step in filter(str.strip, re.split(separator, text)):
        numbers = [parse_number(side) for side in re.split(r"[-=]>|[=:→]", step)]
        if len(numbers) != 2 or numbers[0] is None or numbers[1] is None or numbers[0] in steps:
            raise FieldError(f"'{step.strip()[:60]}' is no step of a scale. Write it like 1=1; 3=2; 4=3.", "scale")
        steps[numbers[0]] = numbers[1]
    return steps


def rubric_rows(rubrics: Mapping[str, Rubric]) -> list[OutputRow]:
    """As ``read_rubrics`` reads them. A teacher edits these, so the usual columns are there even if empty."""
    rows: list[OutputRow] = []
    for question_id, rubric in rubrics.items():
        scale = "; ".join(f"{earned:g}={grade:g}" for earned, grade in rubric.scale.items())
        for point in rubric.key_points:
            of_group = {"group": point.group, "group_max": rubric.group_max.get(point.group)}
            for wording in point.wordings:
                own = {"point_id": point.id, "key_point": wording, "points": point.points, "hint": point.hint}
                rows.append({"question_id": question_id, **own, **of_group, "scale": scale})
                rows[-1]["max_grade"] = rubric.max_grade
        for level in rubric.levels:
            own = {"key_point": level.description, "level": level.points, "criterion": level.criterion}
            rows.append({"question_id": question_id, **own, "name": level.name, "max_grade": rubric.max_grade})
    return rows
