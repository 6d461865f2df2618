"""Text with separators, as rows of cells. A stray quote must not swallow the rows after it."""

import csv
import io
import re
from collections.abc import Iterator

from sasgrade_core.errors import InputError, warn
from sasgrade_core.storage import Location

SEPARATORS = ",;\t|"
_MAX_CELL = 1 << 20
_END = "\ue000"
"""A last line of our own, which shows whether a stray quote has swallowed the end of the file."""


class StrayQuote(InputError):
    pass


def split(file: Location, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's number and cells."""
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL))
    lines: list[str] = []

    def noted_lines() -> Iterator[str]:
        for line in io.StringIO(f"{text}\n{_END}", newline=""):
            lines.append(line)
            yield line

    reader = csv.reader(noted_lines(), delimiter=separator, skipinitialspace=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                number -= 1
                break
            if len(lines) > 1:
                place = f"{file}, line {reader.line_num - len(lines) + 1}"
                _check_joined_lines(place, lines, len(cells), separator)
            elif '"' in lines[0]:
                cells = _with_inner_quotes(cells, lines[0], separator)
            lines.clear()
            yield number, cells
    except csv.Error:
        pass
    raise StrayQuote(f"{file}, row {number + 1}: a quote opens and never closes. Close it or remove it.")


def _with_inner_quotes(cells: list[str], line: str, separator: str) -> list[str]:
    """In a cell such as ``"LIFO" means newest first``, the quotes are text."""
    typed = line.rstrip("\r\n").split(separator)
    if len(typed) != len(cells):
        return cells
    return [cell if raw.strip().endswith('"') else raw.lstrip(" ") for cell, raw in zip(cells, typed, strict=True)]


def _check_joined_lines(place: str, lines: list[str], width: int, separator: str) -> None:
    """Quotes have made one row of these lines. That is right for a cell with line breaks, and else loses rows."""
    problem = f"{place}: a quote opens here and closes {len(lines) - 1:,} lines later"
    remedy = 'If it is part of the text, put the cell in quotes and double it ("").'
    if not _is_well_quoted("".join(lines), separator):
        raise StrayQuote(f"{problem}, in the middle of a cell. {remedy}")
    rows = [line.strip("\r\n").split(separator) for line in lines if line.strip()]
    is_prose = any(cell.startswith(" ") for row in rows for cell in row[1:])
    if width < 2 or len(rows) < 2 or any(len(row) != width for row in rows):
        return
    if any(len(set(column)) < len(column) and all(map(str.strip, column)) for column in zip(*rows, strict=True)):
        raise StrayQuote(f"{problem}, though each of them is a whole row. {remedy}")
    if not is_prose:
        warn(f"{problem}. They are read as one row, though each looks like a whole row. {remedy}")


def _is_well_quoted(row: str, separator: str) -> bool:
    row = re.sub(rf'" +(?=[{re.escape(separator)}\r\n])', '"', row)
    try:
        list(csv.reader(io.StringIO(row, newline=""), delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True
