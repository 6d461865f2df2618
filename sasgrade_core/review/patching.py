"""Changes some rows of a user's table. All else stays as it is: its order, its own columns, its title and separator."""

from __future__ import annotations

import codecs
import csv
import io
import json
import warnings
from collections.abc import Mapping, Sequence
from typing import Protocol

from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.delimited import SEPARATORS, StrayQuote, split
from sasgrade_core.answers.output import OutputRow, as_json_lines, guarded, headers_of
from sasgrade_core.answers.rows import Row
from sasgrade_core.answers.sheets import json_lines
from sasgrade_core.storage import Location
from sasgrade_core.storage.text import read_text

Changes = Mapping[int, OutputRow | None]
"""By the number of a row, its new cells by header. None deletes the row."""


class Table(Protocol):
    headers: list[str]

    def patched(self, changes: Changes, added: Sequence[OutputRow], after: int) -> bytes:
        """The file's new content, with the ``added`` rows ``after`` the one with this number, or else at its end."""


def table_in(file: Location, columns: Columns, first: Row | None) -> Table:
    """It need not exist. One that does has been read as a table of answers, with this ``first`` row if it has any."""
    with warnings.catch_warnings(action="ignore"):
        content, text = (file.read(), read_text(file, columns.encoding)) if file.is_file() else (b"", "")
        if file.suffix == ".jsonl":
            return _JsonLines(text)
        # A spreadsheet takes a file without the mark for its own code page.
        return _Delimited(file, text, columns, first, has_mark=content != text.encode())


def _is_empty(cell: object) -> bool:
    return cell is None or cell == ""


class _JsonLines:
    def __init__(self, text: str) -> None:
        self._lines = dict(json_lines(text))
        self.headers = headers_of([json.loads(line) for line in self._lines.values()])

    def patched(self, changes: Changes, added: Sequence[OutputRow], after: int) -> bytes:
        lines = []
        for number, line in self._lines.items():
            if number not in changes:
                lines.append(f"{line}\n")
            elif (cells := changes[number]) is not None:
                record = json.loads(line, parse_float=_as_typed)
                record |= {header: cell for header, cell in cells.items() if header in record or not _is_empty(cell)}
                lines.append(as_json_lines([record]))
        return "".join([*lines, as_json_lines(added)]).encode()


def _as_typed(number: str) -> float | str:
    """As a number, the id 1.10 would become 1.1."""
    return float(number) if repr(float(number)) == number else number


class _Delimited:
    def __init__(self, file: Location, text: str, columns: Columns, first: Row | None, *, has_mark: bool) -> None:
        self._mark, self._separator = codecs.BOM_UTF8 * has_mark, ","
        self._rows: list[list[str]] = [[]]
        self._header: list[str] = []
        for separator in SEPARATORS:
            try:
                rows = [cells for _, cells in split(file, text.rstrip("\r\n"), separator)]
            except StrayQuote:
                continue
            above, wanted = (rows[: first.number - 1], set(first.headers.values())) if first else (rows, set())
            fitting = (cells for cells in above if wanted <= set(map(str.strip, cells)))
            if header := next((cells for cells in fitting if "answer" in columns.among(cells)), None):
                self._separator, self._rows, self._header = separator, rows, header
                at = header.index(columns.among(header)["answer"])
                for cells in rows:  # A user's own formulas stay. A student's words must not become one.
                    cells[at : at + 1] = (str(guarded(cell)) for cell in cells[at : at + 1])
                break
        self.headers = [cell.strip() for cell in self._header]

    def patched(self, changes: Changes, added: Sequence[OutputRow], after: int) -> bytes:
        filled = [
            {header: cell for header, cell in row.items() if not _is_empty(cell)}
            for row in filter(None, changes.values())
        ]
        new = [header for header in headers_of([*added, *filled]) if header not in self.headers]
        headers, rows = [*self.headers, *new], []
        for number, cells in enumerate(self._rows, 1):
            if cells == self._header:
                rows.append([*cells, *new])
            elif number not in changes:
                rows.append(cells)
            elif (changed := changes[number]) is not None:
                rows.append(self._with(cells, changed, headers))
            if number == (after or len(self._rows)):
                rows += [self._with([], row, headers) for row in added]
        text = io.StringIO()
        padded = ([*cells, *[""] * (len(headers) - len(cells))] for cells in rows)
        csv.writer(text, delimiter=self._separator).writerows(padded)
        return self._mark + text.getvalue().encode()

    def _with(self, cells: list[str], changed: OutputRow, headers: list[str]) -> list[str]:
        """Where semicolons part the cells, a spreadsheet would take 1.5 for a date."""
        cells = [*cells, *[""] * (len(headers) - len(cells))]
        for header in changed.keys() & headers:
            cell = "" if changed[header] is None else str(guarded(changed[header]))
            has_comma = self._separator == ";" and isinstance(changed[header], float)
            cells[headers.index(header)] = cell.replace(".", ",") if has_comma else cell
        return cells
