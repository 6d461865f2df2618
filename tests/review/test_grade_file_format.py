"""The file of grades states its format, in a way that outlives a spreadsheet."""

import json

import pytest

from reviews import rows_of, write_quiz
from sasgrade_core import InputError
from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.answers.rubric_set import RubricSet
from sasgrade_core.review.given import EarlierGrade, Given
from sasgrade_core.review.grade_file import GradeFile
from sasgrade_core.storage import Location
from support import delimited

WHEN = "2026-03-01T12:00:00+00:00"
EARLIER = EarlierGrade(grade=1, marks={}, comment="", graded_at=WHEN)
GIVEN = {
    0: Given(grade=2, comment="Très bien", graded_at=WHEN, model="m@1", model_points=1.5, earlier=(EARLIER,)),
    3: Given(grade=0.5, graded_at=WHEN, group_size=2, model_needs_review=True, check_order=1),
    5: Given(grade=1, graded_at=WHEN),
}


@pytest.fixture
def opened(tmp_path):
    answers = read_answers(Location.of(write_quiz(tmp_path)))
    return lambda name="grades.csv": GradeFile(tmp_path / name, answers, Columns(), RubricSet({}))


@pytest.fixture
def rows(opened, tmp_path):
    opened().save(GIVEN)
    return rows_of(tmp_path / "grades.csv")


def save_as_a_spreadsheet(rows, folder):
    """Sorted anew, with semicolons, in Windows-1252."""
    table = [list(rows[0]), *(row.values() for row in reversed(rows))]
    (folder / "grades.csv").write_bytes(delimited(table, ";").encode("cp1252"))


def test_every_row_states_the_format(opened, rows, tmp_path):
    assert [row["grades_format"] for row in rows] == ["1"] * 3
    opened("grades.jsonl").save(GIVEN)
    assert [json.loads(line)["grades_format"] for line in (tmp_path / "grades.jsonl").read_text().splitlines()] == [
        1
    ] * 3
    assert opened().given == opened("grades.jsonl").given == GIVEN


def test_a_file_without_a_format_opens_whole_and_a_changed_row_gains_one(opened, rows, tmp_path):
    earlier = [{name: cell for name, cell in row.items() if name != "grades_format"} for row in rows]
    (tmp_path / "grades.csv").write_text(delimited([list(earlier[0]), *(row.values() for row in earlier)]))
    file = opened()
    assert file.given == GIVEN
    file.save(changed := GIVEN | {3: GIVEN[5]})
    assert opened().given == changed
    assert [row["grades_format"] for row in rows_of(tmp_path / "grades.csv")] == ["", "1", ""]


@pytest.mark.filterwarnings("ignore:.*is not Unicode")
def test_a_spreadsheet_may_reformat_or_empty_the_cells(opened, rows, tmp_path):
    for row, cell in zip(rows, ("1,00", "", "1.0"), strict=True):
        row["grades_format"] = cell
    save_as_a_spreadsheet(rows, tmp_path)
    assert opened().given == GIVEN


@pytest.mark.filterwarnings("ignore:.*is not Unicode")
def test_a_newer_row_is_refused_by_a_review_and_by_any_other_reader(opened, rows, tmp_path):
    rows[0]["grades_format"] = "2,00"
    save_as_a_spreadsheet(rows, tmp_path)
    for read in (opened, lambda: read_answers(Location.of(tmp_path / "grades.csv"))):
        with pytest.raises(InputError, match=r"row 4 has format 2, and this sasgrade reads up to 1\. Upgrade"):
            read()


def test_a_newer_file_is_known_whatever_its_other_columns(opened, tmp_path):
    (tmp_path / "grades.jsonl").write_text('{"grades_format": 2, "judged": "anew"}\n')
    with pytest.raises(InputError, match="Upgrade sasgrade"):
        opened("grades.jsonl")
