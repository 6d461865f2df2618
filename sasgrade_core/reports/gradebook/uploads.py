"""The table that each platform's gradebook takes, made from the totals alone.

The layouts follow Canvas's ``lib/gradebook_importer.rb``, Moodle's ``grade/import/csv`` and Blackboard's help pages.
"""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum

from sasgrade_core.answers.output import OutputRow
from sasgrade_core.errors import InputError, some_of, warn
from sasgrade_core.reports.gradebook.totals import Totals
from sasgrade_core.reports.scored_rows import Student, written

POINTS_POSSIBLE = "Points Possible"
CANVAS_HEADERS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section")
CANVAS_SPLIT_NAME = ("LastName", "FirstName")
"""These may stand in the place of the first."""
_OF_SOME_ACCOUNTS = ("Integration ID", "Root Account")
_DROPPED_BY_CANVAS = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")
_OF_NEW_MOODLE_ITEM = 100


class Gradebook(StrEnum):
    moodle = "moodle"
    canvas = "canvas"
    blackboard = "blackboard"


def upload_rows(totals: Totals, gradebook: Gradebook, title: str) -> list[OutputRow]:
    students = [total.student for total in totals.of_students]
    check_title(gradebook, title)
    identities = _IDENTITIES[gradebook](students)
    if title in identities[0]:
        raise InputError(f"The upload has a column '{title}' already. Give another --title.")
    rows = [who | {title: written(total.points)} for who, total in zip(identities, totals.of_students, strict=True)]
    # Canvas would give these points to an assignment that exists, and the answers may be only a part of that one.
    if gradebook is Gradebook.canvas and totals.max_points and not _has_canvas_id(title):
        blank: OutputRow = dict.fromkeys(identities[0], "")
        rows.insert(0, blank | {"Student": POINTS_POSSIBLE, title: written(totals.max_points)})
    return rows


def check_title(gradebook: Gradebook, title: str) -> None:
    if gradebook is Gradebook.canvas and (words := _DROPPED_BY_CANVAS.search(title)):
        raise InputError(f"Canvas silently drops a column whose title has '{words[0]}'. Choose another title.")


def advice(totals: Totals, gradebook: Gradebook, title: str) -> Iterator[str]:
    """What a teacher must know for an upload to count, where no downloaded gradebook tells."""
    most = "the quiz's points" if totals.max_points is None else written(totals.max_points)
    if gradebook is Gradebook.moodle:
        if totals.max_points != _OF_NEW_MOODLE_ITEM:
            yield (
                f"Map '{title}' only to a grade item whose maximum is {most}. A new item's is {_OF_NEW_MOODLE_ITEM}, "
                f"so for that give --out-of {_OF_NEW_MOODLE_ITEM}."
            )
        yield "Moodle imports nothing if one student is unknown to it. --sheet checks them first."
    elif gradebook is Gradebook.blackboard:
        if "|" not in title:
            yield (
                f"Blackboard would add '{title}' as a text column that counts for nothing. First make a column "
                f"'{title}' with {most} points possible, download the gradebook, and give it as --sheet."
            )
    elif _has_canvas_id(title):
        yield (
            f"Canvas takes the {title[title.rindex('(') :]} for an assignment's id. Unless one has that id or this "
            "very title, it makes a new assignment, without the number and with no points possible."
        )
    else:
        yield (
            f"If Canvas has an assignment '{title}', this replaces its grades and points possible, also for excused "
            "students. --sheet checks that first."
        )
    if gradebook is Gradebook.canvas and any(total.student.id.isdecimal() for total in totals.of_students):
        yield "Canvas first takes a number for its own ID of a student. If yours are other numbers, give --sheet."


def _has_canvas_id(title: str) -> bool:
    return title.endswith(")") and title[:-1].rpartition(" (")[2].isdecimal()


def _is_only_a_name(student: Student) -> bool:
    return student.id == student.name or " " in student.id


def _moodle(students: Sequence[Student]) -> list[OutputRow]:
    """The header only tells the teacher what to map the column to."""
    _warn_of_names(students, "Moodle")
    others = [student.id for student in students if "@" not in student.id]
    header = "Email address"
    if len(others) == len(students):
        header = "ID number" if all(map(str.isdecimal, others)) else "Username"
    elif others:
        warn(f"Moodle finds all students by one field, and these have no email address: {some_of(others)}")
    return [{header: student.id} for student in students]


def _canvas(students: Sequence[Student]) -> list[OutputRow]:
    """Canvas tries ID, which it reads as its own number, then the two SIS columns, and last the name."""
    rows: list[OutputRow] = []
    for student in students:
        row: OutputRow = {header: "" for header in CANVAS_HEADERS if header not in _OF_SOME_ACCOUNTS}
        row["Student"] = student.name or student.id
        if not _is_only_a_name(student):
            row["SIS Login ID"], row["SIS User ID"] = student.id, "" if "@" in student.id else student.id
        if student.id.isdecimal() and not student.id.startswith("0"):
            row["ID"] = student.id
        rows.append(row)
    return rows


def _blackboard(students: Sequence[Student]) -> list[OutputRow]:
    _warn_of_names(students, "Blackboard")
    return [{"Username": student.id} for student in students]


def _warn_of_names(students: Sequence[Student], platform: str) -> None:
    if named := [student.id for student in students if _is_only_a_name(student)]:
        warn(f"{platform} cannot find a student by name. Give --sheet, which looks them up: {some_of(named)}")


_IDENTITIES = {Gradebook.moodle: _moodle, Gradebook.canvas: _canvas, Gradebook.blackboard: _blackboard}
