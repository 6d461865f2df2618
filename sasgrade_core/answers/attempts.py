"""Which of a student's attempts counts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from enum import StrEnum
from itertools import pairwise

from sasgrade_core.answers.platform import Attempt
from sasgrade_core.answers.resaved import key_of, parse_time
from sasgrade_core.errors import InputError, some_of, warn


class Counted(StrEnum):
    last = "last"
    first = "first"
    best = "best"
    all = "all"


def counted(attempts: Sequence[Attempt], which: Counted) -> list[Attempt]:
    """Of the finished ones, in the export's order. Of equally good ones, the best is the last."""
    finished = [attempt for attempt in attempts if attempt.is_finished]
    by_student: dict[str | int, list[Attempt]] = defaultdict(list)
    for attempt in finished:
        # An export spells each id one way, so two spellings are two students.
        by_student[attempt.student or key_of(attempt.name) or attempt.row].append(attempt)
    by_name_alone = [alike for alike in by_student.values() if len(alike) > 1 and not alike[0].student]
    if by_name_alone:
        _check_namesakes(by_name_alone, which)
    if which is Counted.all:
        return finished
    return sorted((_chosen(of_student, which) for of_student in by_student.values()), key=lambda attempt: attempt.row)


def _check_namesakes(groups: list[list[Attempt]], which: Counted) -> None:
    remedy = "Download it with the email address or the ID number"
    for alike in groups if which is not Counted.all else ():
        if _cannot_be_one_student(alike):
            raise InputError(
                f"rows {some_of(attempt.row for attempt in alike)} are of different students with one name, and the "
                f"export cannot tell them apart. {remedy}, or give --attempt all."
            )
    rows = some_of((" and ".join(str(attempt.row) for attempt in alike) for alike in groups), "; ")
    warn(f"The export cannot tell namesakes apart, so these rows count as one student each: {rows}. {remedy}.")


def _cannot_be_one_student(attempts: list[Attempt]) -> bool:
    """Two have one number, or were under way at one time, whichever way the dates are read."""
    if all(attempt.number is not None for attempt in attempts):
        return len({attempt.number for attempt in attempts}) < len(attempts)

    def overlap(day_first: bool) -> bool:
        spans = sorted(
            (_time(replace(attempt, time=attempt.started), day_first), _time(attempt, day_first))
            for attempt in attempts
        )
        return any(later[0] < earlier[1] for earlier, later in pairwise(spans))

    return all(attempt.started and attempt.time for attempt in attempts) and overlap(True) and overlap(False)


def _chosen(attempts: list[Attempt], which: Counted) -> Attempt:
    if which is Counted.best and len(attempts) > 1:
        if ungraded := [attempt.row for attempt in attempts if attempt.total is None]:
            raise InputError(f"row {ungraded[0]} has no total grade, so none is best. Give another --attempt.")
        top = max(attempt.total or 0 for attempt in attempts)
        attempts = [attempt for attempt in attempts if attempt.total == top]
    if len(attempts) == 1:
        return attempts[0]
    place = 0 if which is Counted.first else -1
    if all(attempt.number is not None for attempt in attempts):
        return sorted(attempts, key=lambda attempt: attempt.number or 0)[place]
    if not any(attempt.time for attempt in attempts):
        if which is Counted.best:
            return attempts[-1]
        raise InputError(
            f"rows {some_of(attempt.row for attempt in attempts)} are attempts of one student, and have no date to "
            f"tell the {which} by. Download only the attempts that count, or give --attempt best or --attempt all."
        )
    chosen, other = (sorted(attempts, key=lambda attempt: _time(attempt, first))[place] for first in (True, False))
    if chosen is not other:
        raise InputError(
            f"rows {chosen.row} and {other.row} have the dates '{chosen.time}' and '{other.time}', whose order depends "
            "on whether the day comes first. Use the export as it was downloaded, or give --attempt all."
        )
    return chosen


def _time(attempt: Attempt, day_first: bool) -> datetime:
    if (time := parse_time(attempt.time, day_first)) is None:
        raise InputError(f"row {attempt.row} is one of several attempts, and its time is no date. Give --attempt all.")
    return time
