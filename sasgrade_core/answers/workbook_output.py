"""Rows as an xlsx workbook, in which text stays text."""

import io
import re
from collections.abc import Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from sasgrade_core.answers.output import OutputRow, flat, headers_of, is_formula
from sasgrade_core.answers.sheet_words import bare, sheet_words
from sasgrade_core.answers.sheets import parse_number
from sasgrade_core.errors import InputError

_LONGEST_CELL = 32_767
"""Excel's limit, in UTF-16 units."""
_NARROWEST, _WIDEST = 8, 60
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
"""What XML cannot hold, and an underscore that would be taken for the start of an escape."""
_GRADE_COLUMNS = ("grade", "grade_2", "maybe_grade", "max_grade")


def as_xlsx(rows: Sequence[OutputRow]) -> bytes:
    """The header is bold, and stays in view."""
    headers = headers_of(rows)
    columns = [_column(header, rows) for header in headers]
    book = Workbook(write_only=True)
    sheet = book.create_sheet("sasgrade")
    sheet.freeze_panes = "A2"
    for number, column in enumerate(columns, 1):
        longest = max(len(str(value)) for value in column)
        sheet.column_dimensions[get_column_letter(number)].width = min(max(longest + 2, _NARROWEST), _WIDEST)
    for number, values in enumerate(zip(*columns, strict=True)):
        sheet.append([_cell(sheet, value, is_header=number == 0) for value in values])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _column(header: str, rows: Sequence[OutputRow]) -> list[object]:
    """With its header on top. An input's cells are all text, so its grades become numbers again; its ids do not."""
    holds_grades = _holds_grades(header)
    column: list[object] = [_escaped(header, 1, header)]
    for number, row in enumerate(rows, 2):
        value = flat(row.get(header))
        if isinstance(value, str):
            grade = parse_number(value) if holds_grades else None
            value = _escaped(value, number, header) if grade is None else grade
        column.append(value)
    return column


def _holds_grades(header: str) -> bool:
    name = bare(header.removeprefix("input_"))
    return name == "awarded" or any(name in sheet_words("headers")[column] for column in _GRADE_COLUMNS)


def _escaped(text: str, row: int, header: str) -> str:
    """As the format writes such characters, as in ``_x000D_``. The library would refuse them, and cut long text."""
    escaped = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    length = len(escaped.encode("utf-16-le")) // 2
    if length > _LONGEST_CELL:
        raise InputError(
            f"Row {row}, column {header[:40]}, needs {length:,} characters, and a cell of xlsx holds "
            f"{_LONGEST_CELL:,}. Write .csv or .jsonl instead."
        )
    return escaped


def _cell(sheet: Any, value: object, *, is_header: bool) -> object:
    if not isinstance(value, str):
        return value
    cell = WriteOnlyCell(sheet, value)
    cell.data_type = "s"  # The library takes "=1" for a formula and "#N/A" for an error.
    if is_formula(value):
        cell.quotePrefix = True  # So it stays text when someone edits the cell.
    if is_header:
        cell.font = Font(bold=True)
    elif len(value) > _WIDEST or "\n" in value:
        cell.alignment = Alignment(wrap_text=True, vertical="top")
    return cell
