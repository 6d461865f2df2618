"""Rows of answers, with or without scores, as CSV or JSON Lines."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.sheets import LIST_SEPARATOR

OutputRow = dict[str, object]
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")


def scored_row(answer: Answer, added: Mapping[str, object]) -> OutputRow:
    """The input's columns, then ours."""
    given = answer.columns or _columns(answer)
    row: OutputRow = {}
    for name, value in zip(input_names(given, added), given.values(), strict=True):
        row[name] = value.split(LIST_SEPARATOR) if isinstance(value, str) and LIST_SEPARATOR in value else value
    return row | dict(added)


def input_names(given: Collection[str], added: Collection[str]) -> Iterator[str]:
    """A column of the input that has the name of one of ours becomes ``input_NAME``."""
    for name in given:
        kept = name
        while kept.lower() in added or (kept != name and kept in given):
            kept = f"input_{kept}"
        yield kept


def _columns(answer: Answer) -> OutputRow:
    """The answers table's columns, for an answer that was read from another layout."""
    return {
        "id": answer.id,
        "question_id": answer.question.id,
        "question": answer.question.prompt,
        "reference": LIST_SEPARATOR.join(answer.question.references),
        "answer": answer.text,
        "grade": answer.grade,
        "max_grade": answer.max_grade,
        "student": answer.student,
        "assignment": answer.assignment,
    }


def as_json_lines(rows: Sequence[OutputRow]) -> str:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def as_csv(rows: Sequence[OutputRow], *, quotes_all: bool = False) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL if quotes_all else csv.QUOTE_MINIMAL)
    headers = headers_of(rows)
    writer.writerow(map(guarded, headers))
    writer.writerows([guarded(row.get(header)) for header in headers] for row in rows)
    return text.getvalue()


def headers_of(rows: Sequence[OutputRow]) -> list[str]:
    """Rows need not all have the same columns."""
    return list(dict.fromkeys(header for row in rows for header in row))


def flat(value: object) -> object:
    """A list as the text of one cell."""
    if not isinstance(value, list):
        return value
    return LIST_SEPARATOR.join(value) if all(isinstance(item, str) for item in value) else "\n".join(map(_line, value))


def is_formula(value: object) -> bool:
    """Whether a spreadsheet would run it."""
    return isinstance(value, str) and bool(_FORMULA.match(value)) and not _NUMBER.fullmatch(value)


def unguarded(cell: str) -> str:
    """Without the apostrophe that CSV output puts before a formula."""
    return cell[1:] if cell.startswith("'") and is_formula(cell[1:]) else cell


def guarded(value: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    value = flat(value)
    return f"'{value}" if is_formula(value) and value != "-" else value


def _line(record: Mapping[str, object]) -> str:
    """The fields that are filled, as in "Water boils | met | 0.9"."""
    return " | ".join(" ".join(str(field).split()) for field in record.values() if field != "")
