"""Blackboard's Download Results.

"By user", a row is an attempt, and each question's headers end in its number. "By question and user", a row is one
answer, and the same headers have no number.

The layout follows rchillyard/TableParser. Unconfirmed: how an unmarked essay shows, and the German headers.
"""

import string
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from sasgrade_core.answers.platform import Attempt, ExportRow, Response, WholeTablePlatform, is_ungraded
from sasgrade_core.answers.rich_text import text_and_files
from sasgrade_core.answers.sheet_words import bare, sheet_words
from sasgrade_core.answers.sheets import parse_number
from sasgrade_core.errors import InputError, some_of, warn

_OF_A_QUESTION = ("question_id", "question", "answer", "possible", "auto", "manual", "status")


@dataclass(frozen=True)
class _Item:
    row: ExportRow
    response: Response
    is_auto_scored: bool


def _question_columns(headers: list[str]) -> dict[str, dict[str, int]]:
    """By question number, which may be empty, the place of each of its columns."""
    words = sheet_words("blackboard")
    columns: dict[str, dict[str, int]] = defaultdict(dict)
    for place, name in enumerate(map(bare, headers)):
        word = name.rstrip(string.digits)
        for kind in _OF_A_QUESTION:
            if word in words[kind]:
                columns[name.removeprefix(word)].setdefault(kind, place)
    return {number: places for number, places in columns.items() if "answer" in places}


def _recognises(headers: list[str]) -> bool:
    return any(places.keys() & {"possible", "auto", "manual"} for places in _question_columns(headers).values())


def _read_attempts(rows: list[ExportRow]) -> list[Attempt]:
    columns = _question_columns(rows[0].headers)
    items = [item for row in rows for number, places in columns.items() if (item := _item(row, number, places))]
    items = _without_doubtful_zeros(items)
    if "" in columns:
        return list(map(_attempt, _by_attempt(items)))
    by_row = defaultdict(list)
    for item in items:
        by_row[item.row.number].append(item)
    return [_attempt(by_row[row.number]) if row.number in by_row else _empty_attempt(row) for row in rows]


def _item(row: ExportRow, number: str, places: dict[str, int]) -> _Item | None:
    cells = defaultdict(str, {kind: row.cells[place] for kind, place in places.items()})
    if not any(cells.values()):
        return None
    is_unanswered = cells["answer"].startswith("<") and bare(cells["answer"]) in sheet_words("blackboard")["unanswered"]
    answer, files = ("", "") if is_unanswered else text_and_files(cells["answer"])
    scale = parse_number(cells["possible"])
    grade = None if is_ungraded(cells["status"]) or scale == 0 else row.points(cells["manual"] or cells["auto"])
    prompt = text_and_files(cells["question"])[0]
    number = number or _number_in(cells["question_id"])
    response = Response(number, answer, prompt, grade=grade, max_grade=scale or None, attachments=files, place=number)
    return _Item(row, response, is_auto_scored=not cells["manual"])


def _number_in(question_id: str) -> str:
    """The cell reads "Question ID 3"."""
    word = bare(question_id).rstrip(string.digits)
    return bare(question_id).removeprefix(word) if word in sheet_words("blackboard")["question_id"] else question_id


def _without_doubtful_zeros(items: list[_Item]) -> list[_Item]:
    """Where no answer to a question has earned an automatic point, an automatic 0 may be an essay that waits."""
    auto_scored = {item.response.question for item in items if item.is_auto_scored and item.response.grade}
    kept, doubtful = [], []
    for item in items:
        response = item.response
        is_zero = item.is_auto_scored and response.grade == 0 and bool(response.answer or response.attachments)
        if is_zero and response.question not in auto_scored:
            doubtful.append(item.row.number)
            item = replace(item, response=replace(response, grade=None))
        kept.append(item)
    if doubtful:
        warn(f"An Auto Score of 0 is no grade where its question never has a higher one. Rows: {some_of(doubtful)}")
    return kept


def _by_attempt(items: list[_Item]) -> list[list[_Item]]:
    """A student's second answer under one number belongs to their second attempt, however the rows are sorted."""
    attempts: dict[tuple[object, ...], list[_Item]] = defaultdict(list)
    seen: Counter[tuple[object, ...]] = Counter()
    for item in items:
        row, response = item.row, item.response
        student = (_cell(row, "username") or _name(row), _cell(row, "attempt"))
        if not student[0] or not response.question_id:
            raise InputError(f"Row {row.number} lacks its Username or its Question ID. Download the results by user.")
        seen[student, response.question_id] += 1
        attempts[student, seen[student, response.question_id]].append(item)
    return list(attempts.values())


def _attempt(items: list[_Item]) -> Attempt:
    responses = [item.response for item in items]
    is_graded = all(
        given.grade is not None for given in responses if given.max_grade and (given.answer or given.attachments)
    )
    total = sum(given.grade or 0 for given in responses) if is_graded else None
    return replace(_empty_attempt(items[0].row), responses=responses, total=total, is_finished=True)


def _empty_attempt(row: ExportRow) -> Attempt:
    number = parse_number(_cell(row, "attempt"))
    return Attempt(
        row=row.number, student=_cell(row, "username"), name=_name(row), responses=[], is_finished=False, number=number
    )


def _cell(row: ExportRow, key: str) -> str:
    return row.first(*sheet_words("blackboard")[key])


def _name(row: ExportRow) -> str:
    return f"{_cell(row, 'first_name')} {_cell(row, 'last_name')}".strip()


PLATFORM = WholeTablePlatform("Blackboard's Download Results", _recognises, _read_attempts)
