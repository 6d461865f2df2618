"""Reads a quiz export with the reader of the platform that it came from."""

from sasgrade_core.answers.platform import Attempt, ExportRow, Platform, WholeTablePlatform
from sasgrade_core.answers.sheet_words import bare
from sasgrade_core.answers.sheets import check_download, check_width, is_summary, read_sheet, report_passed_over
from sasgrade_core.discovery import declared_in
from sasgrade_core.errors import InputError
from sasgrade_core.storage import Location
from sasgrade_core.text.language import languages

PLATFORMS: list[Platform | WholeTablePlatform] = declared_in("sasgrade_core.answers.platforms", "PLATFORM")


def read_attempts(file: Location) -> list[Attempt]:
    check_download(file)
    (_, headers), *rows = read_sheet(file, lambda cells: _platform_of(cells) is not None) or [(0, [])]
    platform = _platform_of(headers)
    if platform is None:
        raise InputError(
            f"{file} is no export that sasgrade reads. Download one of: {'; '.join(one.export for one in PLATFORMS)}; "
            f"in {' or '.join(one.name for one in languages().values() if 'moodle' in one.sheets)}. "
            f"Its headers are: {', '.join(headers)[:200]}"
        )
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


def _platform_of(headers: list[str]) -> Platform | WholeTablePlatform | None:
    return next((platform for platform in PLATFORMS if platform.recognises(headers)), None)
