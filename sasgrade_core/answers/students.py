"""Who a student is, for every command."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from sasgrade_core.answers.resaved import is_rounded, key_of
from sasgrade_core.answers.rows import Row
from sasgrade_core.errors import some_of, warn


def student_in(row: Row) -> str:
    """The column ``student``, or else an address or a user name. A name is no id, since two students may share it."""
    return row["student"] or row["login"]


def name_in(row: Row) -> str:
    return row["name"] or f"{row['first_name']} {row['last_name']}".strip()


def rows_by_student(answered: Iterable[tuple[Row, Hashable]]) -> dict[str, list[Row]]:
    """From each row and its question. Ids that differ only in letter case or leading zeros are one student's.

    But where two such ids answer one question, or come with two names, they are kept apart.
    """
    alike: dict[str, list[tuple[Row, Hashable]]] = defaultdict(list)
    for row, question in answered:
        if is_rounded(student_in(row)):
            raise row.error(
                "student",
                "A spreadsheet has rounded this id and written it with an exponent, so its last digits are lost. "
                "Score again into a file that ends in .xlsx, which keeps ids as text.",
            )
        alike[key_of(student_in(row))].append((row, question))
    students, apart = defaultdict(list), []
    for of_key in alike.values():
        spellings = {(student_in(row), question) for row, question in of_key}
        names = {key_of(name_in(row)) for row, _ in of_key} - {""}
        is_one = len(spellings) == len({question for _, question in of_key}) and len(names) < 2
        for row, _ in of_key:
            students[student_in(of_key[0][0] if is_one else row)].append(row)
        if not is_one and len(ids := {student for student, _ in spellings}) > 1:
            apart += sorted(ids)
    if apart:
        warn(f"These differ only in letter case or leading zeros, and count as different students: {some_of(apart)}")
    return students
