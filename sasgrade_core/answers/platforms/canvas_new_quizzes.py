"""Canvas's Student Analysis of a new quiz.

Each item has five columns: ItemID, ItemType, the answer under the item's wording, EarnedPoints and Status.
This follows longhornadam/canvasexpert. Unconfirmed: the status of an unmarked essay, item banks, several attempts.
"""

import string
from collections.abc import Iterator

from sasgrade_core.answers.platform import Attempt, ExportRow, Response, WholeTablePlatform, is_ungraded
from sasgrade_core.answers.rich_text import text_and_files
from sasgrade_core.answers.sheet_words import bare
from sasgrade_core.answers.sheets import parse_number
from sasgrade_core.errors import InputError

_ITEM_COLUMNS = 5
_GRADED = ("graded", "autograded", "manuallygraded", "correct", "incorrect")


def _names(headers: list[str]) -> list[str]:
    """A data frame saves repeated headers as ItemID.1, ItemID.2 and so on."""
    return [bare(header).rstrip(string.digits) for header in headers]


def _recognises(headers: list[str]) -> bool:
    return {"itemid", "itemtype", "earnedpoints"} <= set(_names(headers))


def _item_starts(headers: list[str]) -> list[int]:
    names = _names(headers)
    starts = [place for place, name in enumerate(names) if name == "itemid"]
    for start in starts:
        item = names[start : start + _ITEM_COLUMNS]
        if item[1:2] + item[3:] != ["itemtype", "earnedpoints", "status"]:
            raise InputError(
                f"The ItemID in column {start + 1} is not followed by ItemType, the question, EarnedPoints and Status. "
                "Use the export as it was downloaded."
            )
    return starts


def _read_attempts(rows: list[ExportRow]) -> list[Attempt]:
    headers = rows[0].headers
    prompts = {start: text_and_files(headers[start + 2].strip())[0] for start in _item_starts(headers)}
    return [
        Attempt(
            row=row.number,
            student=_whole(row.first("id", "sisid")),
            name=row.first("name"),
            responses=list(_responses(row, prompts)),
            is_finished=bool(row.first("submitted")) or "submitted" not in row.named,
            number=parse_number(row.first("attempt")),
            time=row.first("submitted"),
            total=parse_number(row.first("overallscore")),
        )
        for row in rows
    ]


def _responses(row: ExportRow, prompts: dict[int, str]) -> Iterator[Response]:
    """An item with no id and no answer was not drawn for this student."""
    for place, (start, prompt) in enumerate(prompts.items(), 1):
        item_id, item_type, answer, points, status = row.cells[start : start + _ITEM_COLUMNS]
        if item_id or answer:
            # A blank is filled in without an editor, so its tags were typed.
            text, files = (answer, "") if "blank" in item_type.lower() else text_and_files(answer)
            grade = _grade(row.points(points), status)
            yield Response(
                _whole(item_id) or str(place), text, prompt, grade=grade, attachments=files, place=str(place)
            )


def _whole(number: str) -> str:
    """A data frame saves 501 as 501.0 where its column has a gap."""
    return number.removesuffix(".0")


def _grade(points: float | None, status: str) -> float | None:
    """The word for an essay that waits is not known, so a 0 counts only where the status says that it is a grade."""
    if is_ungraded(status) or (points == 0 and bare(status) not in _GRADED):
        return None
    return points


PLATFORM = WholeTablePlatform("the Student Analysis of Canvas's New Quizzes", _recognises, _read_attempts)
