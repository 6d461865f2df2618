"""Small tables that add something to answers by their id: gold sentence links, and outside scores."""

from collections.abc import Sequence
from dataclasses import replace

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.sheets import parse_number, read_named
from sasgrade_core.errors import InputError
from sasgrade_core.storage import Location


def with_gold_links(answers: Sequence[Answer], file: Location, encoding: str | None = None) -> list[Answer]:
    """Columns ``id``, of an answer or of a question for its references, and ``sentence``, a number or the text."""
    cells = _by_id(file, "sentence", encoding)
    links = {key: cell if (number := parse_number(cell)) is None else f"{number:.0f}" for key, cell in cells.items()}
    if unknown := links.keys() - {key for answer in answers for key in (answer.id, answer.question.id)}:
        raise InputError(
            f"{file} names '{min(unknown)}', which is no answer or question. Ids look like '{answers[0].id}'."
        )
    if both := links.keys() & {answer.id for answer in answers} & {answer.question.id for answer in answers}:
        raise InputError(f"{file} names '{min(both)}', the id of both an answer and a question. Rename one.")
    return [
        replace(answer, gold_links=(links.get(answer.id, ""), links.get(answer.question.id, ""))) for answer in answers
    ]


def outside_scores(answers: Sequence[Answer], source: str, encoding: str | None = None) -> list[float]:
    """From the answers' own column of this name, or from a table with the columns ``id`` and ``score``."""
    if source in answers[0].columns:
        cells = [answer.columns.get(source, "") for answer in answers]
    elif Location.of(source).is_file():
        scores = _by_id(Location.of(source), "score", encoding)
        cells = [scores.get(answer.id, "") for answer in answers]
    else:
        raise InputError(f"'{source}' is no column of the answers, and no file with id and score.")
    numbers = [parse_number(cell) for cell in cells]
    if None in numbers:
        row = numbers.index(None)
        raise InputError(f"{source} has no number for answer {answers[row].id or row + 1}. Give every answer a score.")
    return [number or 0 for number in numbers]


def _by_id(file: Location, column: str, encoding: str | None) -> dict[str, str]:
    values: dict[str, str] = {}
    for number, row in read_named(file, ("id", column), encoding):
        if values.setdefault(row["id"], row[column]) != row[column]:
            raise InputError(f"{file}, row {number}: its id is in an earlier row too. Keep one.")
    return values
