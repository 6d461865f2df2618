"""A table's rows, with cells by column, and errors that name the place."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, repeat

from sasgrade_core.answers.columns import Columns, headers_seen
from sasgrade_core.answers.output import unguarded
from sasgrade_core.answers.sheet_words import sheet_words
from sasgrade_core.answers.sheets import NumberedCells, check_width, parse_number, read_sheet
from sasgrade_core.errors import FieldError, InputError
from sasgrade_core.storage import Location
from sasgrade_core.text.editors import trimmed

FORMAT_COLUMN, GRADES_FORMAT = "grades_format", 1
"""Of the file of grades. It is in every row, because a spreadsheet keeps cells when it sorts, filters and saves."""


@dataclass(frozen=True)
class Row:
    file: Location
    number: int
    cells: dict[str, str]
    headers: dict[str, str]
    """The file's own header for each column that it has."""

    def __getitem__(self, column: str) -> str:
        return trimmed(self.cells[self.headers[column]]) if column in self.headers else ""

    def number_in(self, column: str) -> float | None:
        cell = self[column]
        if not cell:
            return None
        if cell.casefold() in sheet_words("cells")["right"]:
            return 1.0
        if cell.casefold() in sheet_words("cells")["wrong"]:
            return 0.0
        if (number := parse_number(cell)) is None:
            raise self.error(column, "It is not a number. Correct it.")
        return number

    def error(self, column: str, message: str) -> InputError:
        return InputError(f"{self.file}, row {self.number}, column {self.headers.get(column, column)}: {message}")

    @contextmanager
    def locating_errors(self) -> Iterator[None]:
        try:
            yield
        except FieldError as error:
            raise self.error(error.column, str(error)) from None


def read_rows(
    file: Location,
    required: tuple[str, ...],
    columns: Columns,
    *,
    needs_grades: bool = False,
    is_header: Callable[[Sequence[str]], bool] | None = None,
) -> list[Row]:
    """The header is by default the first row with the ``required`` columns."""
    is_usual = is_header or (lambda cells: columns.among(cells).keys() >= set(required))
    sheet = read_sheet(file, lambda cells: FORMAT_COLUMN in cells or is_usual(cells), columns.encoding)
    if not sheet:
        needs = f"the columns {' and '.join(required)}" if required else "a header and rows"
        raise InputError(f"{file} holds no table. It needs {needs}.")
    (_, cells), *body = sheet
    names = [cell.strip() for cell in cells]
    if FORMAT_COLUMN in names:  # First, since a newer format may have other columns.
        _check_format(file, body, names.index(FORMAT_COLUMN))
    headers = columns.among(names, needs_grades=needs_grades)
    if missing := [column for column in required if column not in headers]:
        raise InputError(
            f"{file} has no column {' or '.join(missing)}. {headers_seen(names)} {columns.remedy(missing[0])}"
        )
    for column, header in headers.items():
        if duplicate := columns.duplicate(column, header, names):
            raise InputError(f"{file} has two columns named {duplicate}. Rename one.")
    names = _distinct(names, {index for _, row in body for index, cell in enumerate(row) if cell.strip()})
    rows = []
    for number, row in body:
        check_width(file, (number, row), len(names))
        padded = zip(names, chain(row, repeat("")), strict=False)
        rows.append(Row(file, number, {name: unguarded(cell) for name, cell in padded if name}, headers))
    return rows


def _check_format(file: Location, body: Sequence[NumberedCells], index: int) -> None:
    """A row without a number, as one that a person has added, is of format 1."""
    for number, cells in body:
        stated = parse_number(cells[index]) if index < len(cells) else None
        if stated and stated > GRADES_FORMAT:
            raise InputError(
                f"{file}, row {number} has format {stated:g}, and this sasgrade reads up to {GRADES_FORMAT}. "
                f"Upgrade sasgrade. If a spreadsheet has counted up as it filled {FORMAT_COLUMN}, empty those cells."
            )


def _distinct(names: list[str], filled: set[int]) -> list[str]:
    """A repeated header gains its column's number. So does a missing one, such as an index's, if it has cells."""
    taken, seen, distinct = set(names), set(), []
    for index, name in enumerate(names):
        is_repeated = name != "" and name in seen
        is_missing = name == "" and index in filled
        seen.add(name)
        if is_repeated or is_missing:
            name = f"{name or 'column'}_{index + 1}"
            while name in taken:
                name += "_"
        distinct.append(name)
    return distinct
