"""Reads a quiz export with the reader of the platform that it came from."""

import warnings

from sasgrade_core.answers.columns import headers_seen
from sasgrade_core.answers.moodle_words import MoodleWords, likely_flags, looks_like_moodle
from sasgrade_core.answers.platform import Attempt, ExportRow, Platform, WholeTablePlatform
from sasgrade_core.answers.sheet_words import bare
from sasgrade_core.answers.sheets import check_download, check_width, is_summary, read_sheet, report_passed_over
from sasgrade_core.discovery import declared_in
from sasgrade_core.errors import InputError
from sasgrade_core.storage import Location
from sasgrade_core.text.language import languages

PLATFORMS: list[Platform | WholeTablePlatform] = declared_in("sasgrade_core.answers.platforms", "PLATFORM")


def read_attempts(file: Location, of_moodle: MoodleWords | None = None, encoding: str | None = None) -> list[Attempt]:
    check_download(file)
    words = of_moodle or MoodleWords()
    sheet = read_sheet(file, lambda cells: bool(_platform_of(list(map(words.header, cells)))), encoding)
    (_, typed), *rows = sheet or [(0, [])]
    words.check_seen(typed)
    headers = list(map(words.header, typed))
    platform = _platform_of(headers)
    if platform is None:
        raise _refusal(file, typed, encoding)
    rows = [(number, words.cells(headers, cells)) for number, cells in rows]
    totals = []
    while rows and is_summary(rows[-1][1]):
        totals.append(rows.pop()[0])
    report_passed_over(file, totals[::-1], "hold a total or an average")
    for row in rows:
        check_width(file, row, len(headers))
    if not rows:
        return []
    bare_headers = list(map(bare, headers))
    return platform.read_attempts([ExportRow(number, headers, bare_headers, cells) for number, cells in rows])


def _refusal(file: Location, headers: list[str], encoding: str | None) -> InputError:
    known = " or ".join(language.name for language in languages().values() if "moodle" in language.sheets)
    message = (
        f"{file} is no export that sasgrade reads. Download one of: {'; '.join(kind.export for kind in PLATFORMS)}; "
        f"in {known}. {headers_seen(headers)}"
    )
    if looks_like_moodle(headers):
        with warnings.catch_warnings(action="ignore"):
            rows = [cells for _, cells in read_sheet(file, lambda cells: cells == headers, encoding)[1:]]
        message += (
            f"\nIf it is Moodle's in another language, name its columns. Check these, and add them: "
            f"{likely_flags(headers, rows)}\nA question's columns are question_text, response and right_answer."
        )
    return InputError(message)


def _platform_of(headers: list[str]) -> Platform | WholeTablePlatform | None:
    return next((platform for platform in PLATFORMS if platform.recognises(headers)), None)
