"""Fills in one column of the gradebook that a teacher has downloaded.

The other grades are left out, as are students without a total: an upload would overwrite what has changed since.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sasgrade_core.answers.columns import headers_seen
from sasgrade_core.answers.output import OutputRow
from sasgrade_core.answers.platform import ExportRow
from sasgrade_core.answers.resaved import key_of
from sasgrade_core.answers.sheet_words import bare, sheet_words
from sasgrade_core.answers.sheets import check_download, check_width, parse_number, read_sheet
from sasgrade_core.errors import InputError, some_of, warn
from sasgrade_core.reports.gradebook.totals import Total, Totals
from sasgrade_core.reports.gradebook.uploads import (
    CANVAS_HEADERS,
    CANVAS_SPLIT_NAME,
    POINTS_POSSIBLE,
    Gradebook,
    check_title,
)
from sasgrade_core.reports.scored_rows import Student, written
from sasgrade_core.storage import Location
from sasgrade_core.text.folding import fold

_GRADE_HEADERS = {
    Gradebook.moodle: re.compile(r"(?:[^:]+: ?)?(?P<title>.+) \([^\W\d][\w ]*\)"),  # Quiz: Week 3 (Real)
    Gradebook.canvas: re.compile(r"(?P<title>.+) \(\d+\)"),  # Week 3 (4711)
    Gradebook.blackboard: re.compile(r"(?P<title>.+?)(?: \[[^][]*\])? ?\|\d+"),  # Week 3 [Total Pts: 10] |4711
}
_REQUIRED = {
    Gradebook.moodle: "a column such as Email address",
    Gradebook.canvas: "the columns Student, ID and Section",
    Gradebook.blackboard: "a column Username",
}
_NAME = "name"
_BLACKBOARD_WORTH = re.compile(r"\[[^][\d]*(\d[\d.,]*)[^][]*\] ?\|\d+$")


def filled_rows(
    totals: Totals, gradebook: Gradebook, title: str | None, file: Location, encoding: str | None = None
) -> list[OutputRow]:
    sheet = _Sheet.read(file, gradebook, encoding)
    headers, rows = sheet.headers, sheet.rows
    column = _column([header for header in headers if header not in sheet.about_students], gradebook, title, file)
    check_title(gradebook, column)
    kept = sheet.about_students
    if gradebook is Gradebook.canvas:  # It insists on its own spelling and order.
        kept = [header for header in (*CANVAS_SPLIT_NAME, *CANVAS_HEADERS) if bare(header) in map(bare, headers)]

    def grade_in(row: ExportRow) -> str:
        return row.cells[headers.index(column)]

    worth_rows = [row for row in rows if bare(row.first(bare(kept[0]))) == bare(POINTS_POSSIBLE)]
    worths = [*map(grade_in, worth_rows), *_BLACKBOARD_WORTH.findall(column)]
    worths += [row.first(*sheet_words("roster")["worth"]) for row in rows[:1]]
    _check_worth(column, parse_number(worths[0]) if worths else None, totals)

    students = [row for row in rows if row not in worth_rows and sheet.label(row)]
    total_in = _totals_by_row(totals.of_students, sheet, students, file)
    if absent := [sheet.label(row) for row in students if row.number not in total_in]:
        warn(f"{len(absent):,} students of {file} have no total, and keep the grade that they have: {some_of(absent)}")
    students = [row for row in students if row.number in total_in]
    if excused := [row for row in students if bare(grade_in(row)) in sheet_words("cells")["excused"]]:
        warn(f"{len(excused):,} students are excused, and stay so: {', '.join(map(sheet.label, excused))}")
    points = {row: total_in[row.number].points for row in students if row not in excused}
    if replaced := [row for row in points if parse_number(grade_in(row)) not in (None, float(points[row]))]:
        warn(f"The upload replaces the grade of {len(replaced):,} students: {some_of(map(sheet.label, replaced))}")

    filled: list[OutputRow] = []
    if worth_rows:
        filled.append({**dict.fromkeys(kept, ""), kept[0]: POINTS_POSSIBLE, column: worths[0]})
    for row, total in points.items():
        filled.append({**{header: row.named[bare(header)] for header in kept}, column: written(total)})
    return filled


@dataclass(frozen=True)
class _Sheet:
    headers: list[str]
    rows: list[ExportRow]
    about_students: list[str]
    """The headers that the upload keeps."""
    keys: Sequence[str]
    first_names: Sequence[str]
    last_names: Sequence[str]
    """These three are bare headers."""

    @classmethod
    def read(cls, file: Location, gradebook: Gradebook, encoding: str | None) -> _Sheet:
        words = sheet_words("roster")

        def is_header(cells: list[str]) -> bool:
            names = set(map(bare, cells))
            if gradebook is Gradebook.canvas:
                return names >= {"id", "section"} and ("student" in names or names >= {"lastname", "firstname"})
            is_moodles = gradebook is Gradebook.moodle and len(_before_the_grades(cells)) > 2
            return is_moodles or (len(names) > 1 and not names.isdisjoint(words["key"]))

        check_download(file)
        (_, cells), *body = read_sheet(file, is_header, encoding) or [(0, [])]
        if not is_header(cells):
            raise InputError(
                f"{file} is no gradebook of {gradebook.title()}, which has {_REQUIRED[gradebook]}. "
                + headers_seen(cells)
            )
        for row in body:
            check_width(file, row, len(cells))
        headers = [header.strip() for header in cells]
        names = list(map(bare, headers))
        rows = [ExportRow(number, headers, names, cells) for number, cells in body]
        leading = _before_the_grades(headers) if gradebook is Gradebook.moodle else []
        known = {word for of_kind in words.values() for word in of_kind}
        if len(leading) > 2 and known.isdisjoint(names[:2]):
            # In any language, Moodle gives the two names, then the ids, and then the grades.
            return cls(headers, rows, leading, names[2 : len(leading)], names[:1], names[1:2])
        about_students = [header for header in headers if bare(header) in known]
        return cls(headers, rows, about_students, words["key"], words["first_name"], words["last_name"])

    def ids(self, row: ExportRow) -> Iterator[tuple[str, str]]:
        """By their bare header, and then its name in both orders."""
        yield from ((column, cell) for column in self.keys if (cell := row.first(column)))
        last, _, first = row.first(*sheet_words("roster")["name"]).partition(",")
        first, last = row.first(*self.first_names) or first, row.first(*self.last_names) or last
        if first or last:
            yield from ((_NAME, f"{first} {last}"), (_NAME, f"{last}, {first}"))

    def label(self, row: ExportRow) -> str:
        """Empty for a row that is about no one."""
        ids = list(self.ids(row))
        return " ".join(next((cell for column, cell in ids if column == _NAME), ids[0][1] if ids else "").split())


def _before_the_grades(headers: list[str]) -> list[str]:
    """Empty if no header is like those of Moodle's grades."""
    graded = [at for at, header in enumerate(headers) if _GRADE_HEADERS[Gradebook.moodle].fullmatch(header.strip())]
    return headers[: graded[0]] if graded else []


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
            f"The totals replace the whole grade. To rescale them, give --out-of {worth:g}."
        )


def _totals_by_row(
    totals: Sequence[Total], sheet: _Sheet, rows: Sequence[ExportRow], file: Location
) -> dict[int, Total]:
    """All are looked up in the one column that has most of them, since a student's ID may be another's SIS User ID."""
    cells: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for row in rows:
        for column, cell in sheet.ids(row):
            cells[column, key_of(cell)][row.number] = cell

    names = {row.number: _words(dict(sheet.ids(row)).get(_NAME, "")) for row in rows}

    def rows_of(student: Student, column: str) -> tuple[int, ...]:
        """An id is another student's if the two files give it quite different names."""
        wanted, name = student.name if column == _NAME else student.id, _words(student.name)
        alike = cells.get((column, key_of(wanted))) or cells.get((_NAME, key_of(student.id)), {})
        fitting = [number for number in alike if not name or not names[number] or name & names[number]]
        return tuple([number for number in fitting if alike[number] == wanted] or fitting)

    readings = {column: tuple(rows_of(total.student, column) for total in totals) for column in sheet.keys}
    if not any(map(any, readings.values())):
        readings = {_NAME: tuple(rows_of(total.student, _NAME) for total in totals)}
    most = max(sum(map(bool, reading)) for reading in readings.values())
    best = {reading: column for column, reading in readings.items() if sum(map(bool, reading)) == most}
    if len(best) > 1:
        named = " and ".join(header for header in sheet.headers if bare(header) in best.values())
        raise InputError(
            f"The students' ids fit the columns {named} of {file} equally well, and give other students. "
            "Name a column of the scores that tells them apart, as in --column student=name."
        )
    total_in: dict[int, Total] = {}
    unknown = []
    for total, fitting in zip(totals, next(iter(best)), strict=True):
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


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", fold(name)))
