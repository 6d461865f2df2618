"""A page for one student, with their answers and points and nothing of anyone else's."""

import re
import unicodedata
from decimal import Decimal

from sasgrade_core.records import digest
from sasgrade_core.reports.page import render
from sasgrade_core.reports.scored_rows import Student, rounded, total_of, written

_PLAIN_ID = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))[a-z0-9][a-z0-9@._-]{0,79}")
"""One that every disk takes as a name, and in one spelling. Windows keeps the names of its devices for itself."""
_LONGEST_LABEL = 40
_HASH_DIGITS = 12


def feedback_page(student: Student, step: Decimal, *, shows_references: bool, shows_reasons: bool = False) -> str:
    """A total is shown only where it is the sum of one attempt, with no points missing."""
    has_total = not student.has_several_attempts and all(answer.points is not None for answer in student.answers)
    return render(
        "feedback.html",
        student=student,
        total=total_of(student, step, student.max_points) if has_total else None,
        sum_of_points=written(rounded(student.points)),
        written=written,
        shows_references=shows_references,
        shows_reasons=shows_reasons,
        out_of=_out_of,
    )


def file_name(student: Student) -> str:
    """The id where it is plain and tells a teacher who is meant. Otherwise a label, a tilde and a hash of the id.

    No two ids share a name, and a student's does not depend on who else is in the class.
    """
    is_bare_number = student.id.isdecimal() and bool(student.name)
    if _PLAIN_ID.fullmatch(student.id) and not is_bare_number:
        return f"{student.id}.html"
    label = f"{student.name} {student.id}" if is_bare_number else student.id
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", label).lower())
    return f"{'-'.join(words)[:_LONGEST_LABEL] or 'student'}~{digest(student.id)[:_HASH_DIGITS]}.html"


def _out_of(points: Decimal, max_points: Decimal | None) -> str:
    earned = written(rounded(points))
    last = earned if max_points is None else written(rounded(max_points))
    unit = "point" if last == "1" else "points"
    return f"{earned} {unit}" if max_points is None else f"{earned} of {last} {unit}"
