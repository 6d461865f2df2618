"""CSV, TSV, xlsx, JSON Lines and Parquet files as numbered rows of text cells."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, TypeAlias

from sasgrade_core.answers.delimited import SEPARATORS, StrayQuote, split
from sasgrade_core.answers.sheet_words import bare, sheet_words
from sasgrade_core.errors import InputError, some_of, warn
from sasgrade_core.storage import Location
from sasgrade_core.storage.text import read_text

NumberedCells: TypeAlias = tuple[int, list[str]]
IsHeader: TypeAlias = Callable[[list[str]], bool]

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".jsonl", ".ndjson", ".parquet")
# Joins the items of a JSON or Parquet list inside one cell.
LIST_SEPARATOR = "\u2029"
MAX_FILE_BYTES = 512 << 20
MAX_ROWS = 1_000_000
MAX_COLUMNS = 2000
_HEADER_ROWS = 30
_WORKBOOK_STARTS = (b"\xd0\xcf\x11\xe0", b"PK\x03\x04")


def read_sheet(file: Location, is_header: IsHeader, encoding: str | None = None) -> list[NumberedCells]:
    """The header and the filled rows under it. With no header in sight, the first of the fullest rows stands in."""
    check_size(file)
    passed: list[NumberedCells] = []
    readings = _readings(file, encoding)
    for reading in readings:
        rows = _filled(reading)
        seen = _down_to_header(rows, is_header)
        if seen and is_header(header := seen[-1][1]):
            _check_shape(file, columns=max(index for index, cell in enumerate(header, 1) if cell.strip()))
            below = list(islice(rows, MAX_ROWS + 1))
            _check_shape(file, rows=len(below))
            body = [row for row in below if row[1] != header]  # Tables that were pasted together repeat the header.
            report_passed_over(file, [number for number, cells in below if cells == header], "repeat the header")
            report_passed_over(file, [row[0] for row in seen[:-1] if _width(row) > 1], "lie above the header")
            others = (_down_to_header(_filled(other), is_header) for other in readings if file.suffix == ".xlsx")
            if any(other and is_header(other[-1][1]) for other in others):
                warn(f"Only the first such table of {file} is read. Save each other sheet as a file of its own.")
            return [seen[-1], *body]
        passed += seen
    return sorted(passed, key=_width, reverse=True)[:1]


def report_passed_over(file: Location, numbers: Sequence[int], reason: str) -> None:
    if numbers:
        warn(f"Passed over {len(numbers):,} rows of {file} that {reason}: {some_of(numbers)}")


def is_summary(cells: Iterable[str]) -> bool:
    """A label such as "Total", and otherwise only numbers."""
    words = [bare(cell) for cell in cells if cell.strip() and parse_number(cell) is None]
    return len(words) == 1 and words[0] in sheet_words("cells")["summary"]


def _width(row: NumberedCells) -> int:
    return sum(bool(cell.strip()) for cell in row[1])


def _filled(rows: Iterator[NumberedCells]) -> Iterator[NumberedCells]:
    return (row for row in rows if "".join(row[1]).strip())


def _down_to_header(rows: Iterator[NumberedCells], is_header: IsHeader) -> list[NumberedCells]:
    seen = []
    with suppress(StrayQuote):  # Quotes do not pair up under this separator, so it is another one.
        for row in islice(rows, _HEADER_ROWS):
            seen.append(row)
            if is_header(row[1]):
                break
    return seen


def check_suffix(file: Location) -> None:
    if file.suffix not in SUFFIXES:
        raise InputError(f"Cannot read a table from {file}. Save it as one of: {' '.join(SUFFIXES)}.")


def check_download(file: Location) -> None:
    """Blackboard gives text with tabs the ending .xls."""
    check_size(file)
    if file.suffix != ".xls" or file.read().startswith(_WORKBOOK_STARTS):
        check_suffix(file)


def check_size(file: Location) -> None:
    if file.size() > MAX_FILE_BYTES:
        raise InputError(f"{file} is larger than {MAX_FILE_BYTES >> 20} MB. Split it.")


def check_width(file: Location, row: NumberedCells, headers: int) -> None:
    number, cells = row
    if "".join(cells[headers:]).strip():
        raise InputError(
            f"{file}, row {number}: {len(cells)} cells under {headers} headers. "
            "Put quotes around a cell that holds the separator."
        )


def _check_shape(file: Location, rows: int = 0, columns: int = 0) -> None:
    for count, limit, unit in ((rows, MAX_ROWS, "rows"), (columns, MAX_COLUMNS, "columns")):
        if count > limit:
            raise InputError(f"{file} has more than {limit:,} {unit}. Split it.")


def read_named(
    file: Location, required: tuple[str, ...], encoding: str | None = None
) -> list[tuple[int, dict[str, str]]]:
    """Each row's number and cells, by bare header."""

    def has_all(cells: list[str]) -> bool:
        return set(map(bare, required)) <= set(map(bare, cells))

    (_, headers), *rows = read_sheet(file, has_all, encoding) or [(0, [])]
    if not has_all(headers):
        raise InputError(f"{file} needs the columns {', '.join(required)}. Add them to its header.")
    for row in rows:
        check_width(file, row, len(headers))
    names, padding = list(map(bare, headers)), [""] * len(headers)
    return [(number, dict(zip(names, map(str.strip, row + padding), strict=False))) for number, row in rows]


def parse_number(cell: str) -> float | None:
    """With a decimal point or comma."""
    cell = cell.replace("．", ".").replace("，", ",")
    is_number = re.fullmatch(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,2})?", cell.strip())
    return float(cell.replace(",", ".")) if is_number else None


def _readings(file: Location, encoding: str | None) -> Iterator[Iterator[NumberedCells]]:
    """One for each worksheet or separator. The header tells which is right."""
    if file.suffix == ".xlsx":
        return _workbook(file)
    if file.suffix == ".parquet":
        return _parquet(file)
    if file.suffix in (".jsonl", ".ndjson"):
        return iter([_tabulate(file, list(islice(json_records(file, encoding), MAX_ROWS + 1)))])
    text = read_text(file, encoding)
    return (split(file, text, separator) for separator in SEPARATORS)


def _workbook(file: Location) -> Iterator[Iterator[NumberedCells]]:
    from sasgrade_core.answers.workbook import worksheets

    return (enumerate(rows, 1) for rows in worksheets(file, MAX_FILE_BYTES))


def json_lines(text: str) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip())


def json_records(file: Location, encoding: str | None = None) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object. Numbers stay as they were typed, so 1.1 is not 1.10."""
    for number, line in json_lines(read_text(file, encoding)):
        try:
            record = json.loads(line, parse_float=str)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{file}, line {number}: not valid JSON. Put one object on a line.") from error
        if not isinstance(record, dict):
            raise InputError(f"{file}, line {number}: not a JSON object. Put one object on a line.")
        yield number, record


def _parquet(file: Location) -> Iterator[Iterator[NumberedCells]]:
    from arro3.io import read_parquet

    content = file.read()
    if not content.endswith(b"PAR1"):
        raise InputError(f"{file} is not a Parquet file, or is cut short. Save it again.")
    records: list[dict[str, Any]] = []
    try:
        batches = read_parquet(io.BytesIO(content))
        _check_shape(file, columns=len(batches.schema))
        for batch in batches:
            records += batch.to_struct_array().to_pylist()
            _check_shape(file, rows=len(records))
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # On a damaged file the library panics, which is no Exception.
        raise InputError(f"{file} is a damaged Parquet file: {error}") from error
    yield _tabulate(file, list(enumerate(records, 1)))


def _tabulate(file: Location, records: list[tuple[int, dict[str, Any]]]) -> Iterator[NumberedCells]:
    names = list(dict.fromkeys(name for _, record in records for name in record))
    _check_shape(file, len(records), len(names))
    yield 0, names
    for number, record in records:
        yield number, [cell_text(record.get(name)) for name in names]


def cell_text(value: object) -> str:
    if isinstance(value, list):
        return LIST_SEPARATOR.join(map(cell_text, value))
    if isinstance(value, dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    # JSON can hold half of an emoji, where a program has cut the text short.
    return "" if value is None or value != value else str(value).encode(errors="replace").decode()
