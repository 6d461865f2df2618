"""Fills in one column of the gradebook that a teacher has downloaded.

The other grades are left out, as are students without a total: an upload would overwrite what has changed since.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from sasgrade_core.answers.output import OutputRow
from sasgrade_core.answers.platform import ExportRow
from sasgrade_core.answers.sheet_words import bare, sheet_words
from sasgrade_core.answers.sheets import check_download, check_width, parse_number, read_sheet
from sasgrade_core.errors import InputError, some_of, warn
from sasgrade_core.reports.gradebook.totals import Total, Totals
from sasgrade_core.reports.gradebook.uploads import CANVAS_HEADERS, POINTS_POSSIBLE, Gradebook
from sasgrade_core.reports.scored_rows import written
from sasgrade_core.storage import Location
from sasgrade_core.text.folding import fold

_GRADE_HEADERS = {
    Gradebook.moodle: re.compile(r"(?:[^:]+: )?(?P<title>.+) \(\w+\)"),  # Quiz: Week 3 (Real)
    Gradebook.canvas: re.compile(r"(?P<title>.+) \(\d+\)"),  # Week 3 (4711)
    Gradebook.blackboard: re.compile(r"(?P<title>.+?)(?: \[[^][]*\])? ?\|\d+"),  # Week 3 [Total Pts: 10] |4711
}
_REQUIRED = {
    Gradebook.moodle: "a column such as Email address",
    Gradebook.canvas: "the columns Student, ID and Section",
    Gradebook.blackboard: "a column Username",
}
_BLACKBOARD_WORTH = re.compile(r"\[[^][\d]*(\d[\d.,]*)[^][]*\] ?\|\d+$")


def filled_rows(
    totals: Totals, gradebook: Gradebook, title: str | None, file: Location, encoding: str | None = None
) -> list[OutputRow]:
    headers, rows = _read(file, gradebook, encoding)
    about_students = {word for words in sheet_words("roster").values() for word in words}
    if gradebook is Gradebook.canvas:  # It insists on its own spelling and order.
        kept = [header for header in CANVAS_HEADERS if bare(header) in map(bare, headers)]
    else:
        kept = [header for header in headers if bare(header) in about_students]
    column = _column([header for header in headers if bare(header) not in about_students], gradebook, title, file)
    worth_rows = [row for row in rows if bare(row.first("student")) == bare(POINTS_POSSIBLE)]
    worths = [row.cells[headers.index(column)] for row in worth_rows] or _BLACKBOARD_WORTH.findall(column)
    _check_worth(column, parse_number(worths[0]) if worths else None, totals)

    students = [row for row in rows if row not in worth_rows and _label(row)]
    total_in = _totals_by_row(totals.of_students, students, file)
    if absent := [_label(row) for row in students if row.number not in total_in]:
        warn(f"{len(absent):,} students of {file} have no total, and keep the grade that they have: {some_of(absent)}")
    filled: list[OutputRow] = []
    if worth_rows:
        filled.append({**dict.fromkeys(kept, ""), "Student": POINTS_POSSIBLE, column: worths[0]})
    for row in students:
        if total := total_in.get(row.number):
            filled.append({**{header: row.named[bare(header)] for header in kept}, column: written(total.points)})
    return filled


def _read(file: Location, gradebook: Gradebook, encoding: str | None) -> tuple[list[str], list[ExportRow]]:
    def is_header(cells: list[str]) -> bool:
        names = set(map(bare, cells))
        if gradebook is Gradebook.canvas and not names >= {"student", "id", "section"}:
            return False
        return len(names) > 1 and not names.isdisjoint(sheet_words("roster")["key"])

    check_download(file)
    (_, headers), *rows = read_sheet(file, is_header, encoding) or [(0, [])]
    if not is_header(headers):
        raise InputError(
            f"{file} is no gradebook of {gradebook.title()}, which has {_REQUIRED[gradebook]}. "
            f"Its headers are: {', '.join(headers)[:200]}"
        )
    for row in rows:
        check_width(file, row, len(headers))
    headers = [header.strip() for header in headers]
    names = list(map(bare, headers))
    return headers, [ExportRow(number, headers, names, cells) for number, cells in rows]


def _column(headers: list[str], gradebook: Gradebook, title: str | None, file: Location) -> str:
    """The header with this title. With none, the only one for grades."""
    if title in headers:
        return str(title)
    titles = {header: match["title"] for header in headers if (match := _GRADE_HEADERS[gradebook].fullmatch(header))}
    fitting = [header for header, named in titles.items() if title is None or fold(title) in map(fold, (named, header))]
    if len(fitting) == 1:
        return fitting[0]
    if not titles:
        raise InputError(f"{file} has no column of {gradebook.title()}'s grades. Create one, and download it again.")
    problem = f"has no column '{title}'" if not fitting else f"has {len(fitting):,} columns that could be meant"
    raise InputError(f"{file} {problem}. Give --title one of: {'; '.join(fitting or titles)}")


def _check_worth(column: str, worth: float | None, totals: Totals) -> None:
    if worth is not None and totals.max_points is not None and worth != float(totals.max_points):
        warn(
            f"'{column}' is out of {worth:g}, but the scored answers are out of {written(totals.max_points)}. "
            "Totals are not rescaled, and replace the whole grade."
        )


def _totals_by_row(totals: Sequence[Total], rows: Sequence[ExportRow], file: Location) -> dict[int, Total]:
    """The column that holds the most students is tried first, since one student's ID may be another's SIS User ID."""
    numbers = defaultdict(set)
    for row in rows:
        for column, cell in _keys(row):
            numbers[column, _tidy(cell)].add(row.number)
    columns = sorted(
        (*sheet_words("roster")["key"], "name"),
        key=lambda column: -sum((column, _tidy(total.student.id)) in numbers for total in totals),
    )
    total_in: dict[int, Total] = {}
    unknown = []
    for total in totals:
        keys = [(column, _tidy(total.student.id)) for column in columns]
        fitting = next((sorted(numbers[key]) for key in keys if key in numbers), [])
        if not fitting:
            unknown.append(total.student.id)
        elif len(fitting) > 1:
            raise InputError(f"{total.student.id} could be any of rows {some_of(fitting)} of {file}. Use their id.")
        elif (other := total_in.setdefault(fitting[0], total)) is not total:
            raise InputError(
                f"{other.student.id} and {total.student.id} are both row {fitting[0]} of {file}. Keep one."
            )
    if not total_in:
        raise InputError(
            f"None of the students is in {file}: {some_of(unknown)}. "
            "Name a column that it shares with the scores, as in --column student=name."
        )
    if unknown:
        warn(f"{len(unknown):,} students are not in {file}, and are left out: {', '.join(unknown)}")
    return total_in


def _keys(row: ExportRow) -> Iterator[tuple[str, str]]:
    """Its ids by their bare header, and its name in both orders."""
    words = sheet_words("roster")
    for column in words["key"]:
        if cell := row.first(column):
            yield column, cell
    last, _, first = row.first(*words["name"]).partition(",")
    first, last = row.first(*words["first_name"]) or first, row.first(*words["last_name"]) or last
    if first or last:
        yield from (("name", f"{first} {last}"), ("name", f"{last}, {first}"))


def _label(row: ExportRow) -> str:
    """Empty for a row that is about no one."""
    keys = list(_keys(row))
    return " ".join(next((cell for column, cell in keys if column == "name"), keys[0][1] if keys else "").split())


def _tidy(cell: str) -> str:
    return " ".join(fold(cell).split())
