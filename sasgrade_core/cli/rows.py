"""Shows rows on the terminal, or writes them where ``--out`` says."""

import sys
from collections.abc import Sequence
from enum import StrEnum

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.output import OutputRow, as_csv, as_json_lines, headers_of
from sasgrade_core.answers.rubric import MISSING
from sasgrade_core.cli.terminal import print_table, printable, say
from sasgrade_core.errors import InputError
from sasgrade_core.grading.result import Result, RubricResult
from sasgrade_core.reports.missed_points import shown
from sasgrade_core.storage import Location


class RowFormat(StrEnum):
    table = "table"
    csv = "csv"
    jsonl = "jsonl"
    xlsx = "xlsx"


_BY_SUFFIX = {".csv": RowFormat.csv, ".jsonl": RowFormat.jsonl, ".xlsx": RowFormat.xlsx}


def format_for(form: RowFormat | None, out: str | None, flag: str = "--out") -> RowFormat:
    if not out:
        if form is RowFormat.xlsx:
            raise InputError(f"An xlsx workbook cannot be printed. Name a file with {flag}.")
        return form or RowFormat.table
    form = form or _BY_SUFFIX.get(Location.of(out).suffix)
    if form is None or form is RowFormat.table:
        raise InputError(f"{flag} writes CSV, JSON Lines or xlsx. End its name in .csv, .jsonl or .xlsx.")
    return form


def write_rows(rows: Sequence[OutputRow], form: RowFormat, out: str | None) -> None:
    if out:
        Location.of(out).write(_content(rows, form), is_private=True)
        say(f"Wrote {len(rows):,} rows to {out}")
    else:
        text = _text(rows, form)
        sys.stdout.write(printable(text) if sys.stdout.isatty() else text)


def _content(rows: Sequence[OutputRow], form: RowFormat) -> bytes:
    if form is RowFormat.xlsx:
        from sasgrade_core.answers.workbook_output import as_xlsx  # Its library is slow to load.

        return as_xlsx(rows)
    return _text(rows, form).encode()


def _text(rows: Sequence[OutputRow], form: RowFormat) -> str:
    return as_json_lines(rows) if form is RowFormat.jsonl else as_csv(rows)


def print_scores(answers: Sequence[Answer], results: Sequence[Result]) -> None:
    """For reading: the answers with their scores, without the columns that repeat on every row."""
    rows = [_brief(answer, result) for answer, result in zip(answers, results, strict=True)]
    filled = [name for name in rows[0] if name == "answer" or any(row[name] for row in rows)]
    print_table(filled, ([row[name] for name in filled] for row in rows), right=("grade", "score", "points"))
    markings = " and ".join(sorted({result.marking for result in results if result.marking}))
    print(f"\nScored by {results[0].model}" + (f". Marking: {markings}" if markings else ""))


def _brief(answer: Answer, result: Result) -> dict[str, str]:
    row = {
        "id": answer.id,
        "question": answer.question.id or answer.question.prompt or answer.question.references[0],
        "answer": answer.text,
        "grade": "" if answer.grade is None else f"{answer.grade:g}/{answer.max_grade:g}",
        "score": f"{result.score:.3f}",
    }
    if result.mode is None:
        return row
    verdict = "accept" if result.accept else "reject"
    return row | {
        "points": f"{result.points:g}",
        "interval": f"{result.low:g} to {result.high:g}",
        "verdict": f"{verdict}, review" if result.needs_review else verdict,
        "flags": ", ".join(result.flags),
        "mode": result.mode,
        "rubric": _verdicts(result.rubric) if result.rubric else "",
    }


def _verdicts(rubric: RubricResult) -> str:
    """Those that are not just missing, and the sum."""
    found = [point for point in rubric.key_points if point.verdict != MISSING]
    lines = [f"{'' if point.is_sure else 'perhaps '}{point.verdict}: {point.key_point}" for point in found]
    lines += [f"{level.criterion} {level.level:g}: {level.reason}".strip() for level in rubric.levels]
    return "\n".join([*lines, rubric.arithmetic])


def print_missed_points(rows: Sequence[OutputRow]) -> None:
    headers = headers_of(rows)
    print("\nMissed most, by question:")
    print_table(
        [header.replace("_", " ") for header in headers], ([shown(row, header) for header in headers] for row in rows)
    )
