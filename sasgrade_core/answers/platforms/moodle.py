"""Moodle's Responses report, as its ``quiz_last_responses_table`` and ``quiz_first_or_all_responses_table`` write it.

The headers are in the site's language. Each language's file lists them under ``[sheets.moodle]``.
"""

import re
import string
from collections import Counter
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from sasgrade_core.answers.platform import Attempt, ExportRow, Response, WholeTablePlatform
from sasgrade_core.answers.sheet_words import bare, sheet_words
from sasgrade_core.answers.sheets import parse_number

_OF_A_QUESTION = ("question", "response", "right_answer")
_LONGEST_WORD = 30
_FILE_SIZE = re.compile(r"\(\d[\d.,]*\s(?:bytes?|[KMG]B)\)$", re.IGNORECASE)


def _kind_and_number(header: str) -> tuple[str, str] | None:
    """Of a header such as "Response 1.2a". Teachers may number their questions with any text."""
    words = sheet_words("moodle")
    for end in range(1, min(len(header), _LONGEST_WORD)):
        number = header[end:].strip(" _\xa0")
        if number and not header[end].isalpha():
            for kind in _OF_A_QUESTION:
                if bare(header[:end]) in words[kind]:
                    return kind, number
    return None


@lru_cache(maxsize=4)
def _question_columns(headers: tuple[str, ...]) -> dict[str, dict[str, int]]:
    """By question number, the place of each of its columns. A number that repeats gains a count, as in "1 (2)"."""
    columns: dict[str, dict[str, int]] = {}
    seen: Counter[tuple[str, str]] = Counter()
    for place, header in enumerate(headers):
        if found := _kind_and_number(header.strip()):
            seen[found] += 1
            kind, number = found
            columns.setdefault(number if seen[found] == 1 else f"{number} ({seen[found]})", {})[kind] = place
    return {number: places for number, places in columns.items() if "response" in places}


def _recognises(headers: list[str]) -> bool:
    numbers = _question_columns(tuple(headers))
    has_names = any(bare(header) in sheet_words("moodle")["last_name"] for header in headers)
    return any(has_names or number[0].isdigit() for number in numbers)


def _cell(row: ExportRow, key: str) -> str:
    return row.first(*sheet_words("moodle").get(key, ()))


def _name(row: ExportRow) -> str:
    return f"{_cell(row, 'first_name')} {_cell(row, 'last_name')}".strip()


def _has_column(row: ExportRow, key: str) -> bool:
    return any(word in row.named for word in sheet_words("moodle")[key])


def _read_attempt(row: ExportRow) -> Attempt:
    words, completed = sheet_words("moodle"), _cell(row, "completed")
    has_state = _has_column(row, "state") or _has_column(row, "completed")
    # The header of the total ends in the highest grade, as in "Grade/10.00".
    totals = [header for header in row.named if header.rstrip(string.digits) in words["total"]]
    return Attempt(
        row=row.number,
        student=_cell(row, "email") or _cell(row, "id_number") or _cell(row, "username"),
        name=_name(row),
        responses=[_response(row, *question) for question in _question_columns(tuple(row.headers)).items()],
        is_finished=bool(completed) or bare(_cell(row, "state")) in words["finished"] or not has_state,
        started=_cell(row, "started"),
        time=completed,
        total=parse_number(row.first(*totals)),
    )


def _response(row: ExportRow, number: str, places: dict[str, int]) -> Response:
    cells = {kind: row.cells[place] for kind, place in places.items() if row.cells[place] not in ("-", "'-")}
    answer, attachments = _without_attachments(cells.get("response", ""))
    return Response(number, answer, cells.get("question", ""), cells.get("right_answer", ""), attachments=attachments)


def _without_attachments(response: str) -> tuple[str, str]:
    """An essay's files follow its text with no space between, as in "Attachments: sketch.png (12.0 KB)"."""
    if _FILE_SIZE.search(response):
        words = "|".join(map(re.escape, sheet_words("moodle")["attachments"]))
        for label in reversed(list(re.finditer(f"(?:{words}): ", response, re.IGNORECASE))):
            return response[: label.start()].strip(), response[label.end() :]
    return response, ""


def _continues(row: ExportRow, before: ExportRow) -> bool:
    """With "all tries", only the first row of an attempt has the email address, and only the last has the state."""
    if not _has_column(row, "state") or _cell(before, "state") or _cell(row, "email"):
        return False
    keys = "first_name", "last_name", "id_number", "username", "started", "completed"
    return all(bare(_cell(row, key)) == bare(_cell(before, key)) for key in keys)


def _merged(earlier: Attempt, later: Attempt) -> Attempt:
    """The last try at each question counts."""
    tries = zip(earlier.responses, later.responses, strict=True)
    responses = [new if new.answer or new.attachments else old for old, new in tries]
    return replace(
        later, row=earlier.row, student=earlier.student, responses=responses, further_rows=earlier.further_rows + 1
    )


def _read_attempts(rows: list[ExportRow]) -> list[Attempt]:
    attempts = [_read_attempt(rows[0])]
    for before, row in pairwise(rows):
        attempt = _read_attempt(row)
        attempts.append(_merged(attempts.pop(), attempt) if _continues(row, before) else attempt)
    return attempts


PLATFORM = WholeTablePlatform("Moodle's Responses report, with a column 'Response 1'", _recognises, _read_attempts)
