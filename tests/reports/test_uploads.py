"""Uploads that count as the teacher means them. The students and scores are model-written."""

import csv
import io
import re
import shlex
from pathlib import Path

import pytest

from sasgrade_core.answers.readers import read_answers
from sasgrade_core.grading.claims import gaps_in
from sasgrade_core.reports.labels import who_wrote
from sasgrade_core.storage import Location
from support import ROOT, delimited, sasgrade

CASES, COLLIDING = ROOT / "tests/data/gradebooks", ROOT / "tests/data/grades/colliding-ids"
SCORED = ("student", "question_id", "answer", "points", "max_grade", "needs_review", "mode")


@pytest.fixture
def upload(tmp_path):
    def run(scores, platform, *flags):
        ran = sasgrade("gradebook", scores, "--for", platform, "--out", tmp_path / "up.csv", *flags)
        ran.out = "" if ran.code else (tmp_path / "up.csv").read_text()
        ran.rows = list(csv.reader(io.StringIO(ran.out)))
        return ran

    return run


@pytest.fixture
def table(tmp_path):
    def write(name, *rows):
        (tmp_path / name).write_text(delimited(rows))
        return tmp_path / name

    return write


def test_canvas_keeps_split_names(upload):
    ran = upload(CASES / "scores-canvas.csv", "canvas", "--sheet", CASES / "sheet-split-names.csv", "--title", "Week 3")
    assert ran.ok().splitlines() == [
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Week 3 (701)",
        "Points Possible,,,,,,5.00",
        "Reed,Ann,11,880011,areed,A,3.5",
        "Moss,Ben,12,880012,bmoss,A,3",
    ]


@pytest.mark.parametrize("title", ["Quiz 3 Final Score", "Current Points so far", "Override Grade"])
def test_a_title_that_canvas_drops_is_refused(upload, title):
    upload(CASES / "scores-canvas.csv", "canvas", "--title", title).refused("silently drops")
    upload(CASES / "scores-canvas.csv", "canvas", "--title", title.lower()).ok()


@pytest.mark.parametrize(
    ("platform", "title", "words"),
    [
        ("canvas", "Midterm (2025)", "takes the (2025) for an assignment's id"),
        ("canvas", "Week 3", "replaces its grades"),
        ("blackboard", "Week 3", "First make a column 'Week 3' with 5 points possible"),
        ("moodle", "Week 3", "whose maximum is 5"),
    ],
)
def test_the_teacher_is_told_what_the_platform_will_do(upload, platform, title, words):
    assert words in upload(CASES / "scores-canvas.csv", platform, "--title", title).err


def test_blackboard_gets_quoted_cells(upload):
    assert upload(CASES / "scores-canvas.csv", "blackboard").ok().splitlines()[1] == '"11","3.5"'


def test_an_excused_student_stays_so(upload):
    ran = upload(CASES / "scores-canvas.csv", "canvas", "--sheet", CASES / "sheet-excused.csv", "--title", "Week 3")
    assert ([row[0] for row in ran.rows[2:]], "excused, and stay so: Ben Moss" in ran.err) == (["Reed, Ann"], True)


def test_moodles_worksheet_keeps_what_it_is_matched_by(upload):
    sheet = CASES / "sheet-moodle-worksheet.csv"
    header, ann, _ = upload(CASES / "scores-email.csv", "moodle", "--sheet", sheet, "--title", "Grade").rows
    cells = dict(zip(header, ann, strict=True))
    assert (cells["Identifier"], cells["Grade"], cells["Last modified (grade)"]) == ("Participant 4101", "3.5", "-")
    assert "Feedback comments" not in cells


def test_moodles_gradebook_is_read_in_any_language(upload, table):
    header = ["Prénom", "Nom de famille", "Numéro d'identification", "Adresse de courriel", "Test : Semaine 3 (Brut)"]
    sheet = table(
        "notes.csv", [*header, "Total du cours (Brut)"], ["Ben", "Moss", "", "ben.moss@example.org", "1", "1"]
    )
    ran = upload(CASES / "scores-email.csv", "moodle", "--sheet", sheet, "--title", "Semaine 3")
    assert ran.rows == [header, ["Ben", "Moss", "", "ben.moss@example.org", "3"]]
    assert "replaces the grade of 1 students: Ben Moss" in ran.err


def test_one_column_matches_all_students(upload, table):
    ran = upload(COLLIDING / "scores.csv", "canvas", "--sheet", COLLIDING / "sheet.csv")
    assert {row[0]: row[-1] for row in ran.rows[2:]} == {"Abel, Ann": "2", "Bose, Bob": "1", "Cole, Cy": "0.5"}
    alone = table("cy.csv", SCORED, ("417", 1, "c", 0.5, 2, False, "alone"))
    upload(alone, "canvas", "--sheet", COLLIDING / "sheet.csv").refused("ID and SIS User ID", "equally well")


def test_an_id_under_another_name_is_no_match(upload, table):
    scores = table("s.csv", (*SCORED, "name"), ("417", 1, "c", 2, 2, False, "alone", "Cy Cole"))
    sheet = table(
        "g.csv", ("Student", "ID", "Section", "Quiz (7)"), ("Cole, Cy", 11, "A", ""), ("Dunn, Di", 417, "A", "")
    )
    assert upload(scores, "canvas", "--sheet", sheet).rows[1:] == [["Cole, Cy", "11", "A", "2"]]


def test_each_draw_is_rescaled_from_its_own_worth(upload, table):
    scores = table("s.csv", SCORED, ("a", 1, "x", 4, 4, False, "alone"), ("b", 2, "x", 3.5, 7, False, "alone"))
    assert upload(scores, "moodle", "--drawn", "--out-of", 100).rows[1:] == [["a", "100"], ["b", "50"]]


def test_a_rounded_id_is_never_uploaded_or_given_a_page(upload, tmp_path):
    upload(COLLIDING / "scores-exponent.csv", "moodle").refused("row 2, column student", "spreadsheet has rounded")
    sasgrade("feedback", COLLIDING / "scores-exponent.csv", "--out", tmp_path / "pages").refused("has rounded")


def test_two_spellings_are_one_student_unless_both_answer_a_question(upload, table):
    rows = [("0417", 1, "a", 1, 2, False, "alone"), ("417", 2, "b", 2, 2, False, "alone")]
    assert upload(table("a.csv", SCORED, *rows), "moodle").rows[1:] == [["0417", "3"]]
    ran = upload(table("a.csv", SCORED, rows[0], ("417", 1, *rows[1][2:])), "moodle")
    assert (ran.rows[1:], "count as different students" in ran.err) == ([["0417", "1"], ["417", "2"]], True)


def test_the_tutorials_upload_gives_a_new_moodle_item_the_right_share(table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table("scores.csv", SCORED, ("ann@example.org", 1, "a", 11.83, 15, False, "person"))
    for command in re.findall(r"^sasgrade ((?:gradebook|feedback) .*)", (ROOT / "docs/tutorial.md").read_text(), re.M):
        sasgrade(*shlex.split(command.replace("scores.xlsx", "scores.csv"))).ok()
    assert Path("upload.csv").read_text().splitlines()[1] == "ann@example.org,80"
    assert "12 of 15 points</strong>, rounded from 11.83" in Path("pages/ann@example.org.html").read_text()


@pytest.mark.parametrize(
    ("columns", "cells"),
    [(("points_as_scored",), (1,)), (("score", "sasgrade_version"), (0.5, "0.2.0"))],
)
def test_points_that_were_edited_in_the_table_are_a_persons(table, tmp_path, columns, cells):
    rows = [(who, 1, "a", points, 2, True, "class", "This is missing", *cells) for who, points in (("a", 2), ("b", 1))]
    sasgrade("feedback", table("s.csv", (*SCORED, "feedback", *columns), *rows), "--out", tmp_path).ok()
    said = ("A person graded", "This is missing", "awaits review")
    pages = [(tmp_path / f"{who}.html").read_text() for who in "ab"]
    assert [[words in page for words in said] for page in pages] == [[True, False, False], [False, True, True]]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"Student Name": "Ann Reed"}, ["Ann Reed"]),
        ({"First name": "Ann", "Surname": "Reed", "Email address": "a@example.org"}, ["Ann Reed", "a@example.org"]),
    ],
)
def test_every_page_names_a_student_alike(table, columns, expected):
    file = table("a.csv", (*columns, "reference", "answer"), (*columns.values(), "x", "y"))
    assert who_wrote(*read_answers(Location.of(file))) == expected


def imported(export, questions):
    ran = sasgrade("import", CASES / export, "--questions", questions)
    assert "warning" not in ran.err
    return list(csv.DictReader(io.StringIO(ran.ok())))


def test_canvas_students_go_by_their_sis_id_if_there_is_no_other():
    rows = imported("canvas-sis-only.csv", CASES / "questions.csv")
    assert [(row["student"], row["answer"]) for row in rows[::2]] == [
        ("880011", "It is less dense"),
        ("880012", "Lower density"),
    ]
    namesakes = imported("canvas-sis-namesakes.csv", CASES / "questions.csv")
    assert [row["student"] for row in namesakes] == ["880011"] * 2 + ["880012"] * 2


def test_canvas_blanks_become_gaps_and_prose_stays_whole(table):
    (row,) = imported("canvas-escaped-comma.csv", CASES / "questions-blanks.csv")
    assert gaps_in(row["answer"]) == gaps_in(row["reference"]) == ["300,000", "second"]
    for prompt, answer in (("Compare a[i] and b[j].", r"x\,y,z"), ("Compare [a] and [b].", "One, and two")):
        export = table("e.csv", ("id", "submitted", f"5: {prompt}", "2.0"), (1, "2025-03-04", answer, 1))
        assert imported(export, table("q.csv", ("question_id", "reference"), (5, "x; y")))[0]["answer"] == answer
