"""Model-written exports of Canvas's New Quizzes, Blackboard, Microsoft Forms and Google Forms."""

import csv
import io
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from sasgrade_core.answers.rich_text import text_and_files
from support import delimited, sasgrade

STACK, HEAP = "What is a stack?", "What is a heap?"
QUESTIONS = f"question_id,question,reference,max_grade\n1,{STACK},LIFO,2\n2,{HEAP},A tree,2\n"
BLACKBOARD = ["Question ID", "Question", "Answer", "Possible Points", "Auto Score", "Manual Score"]


def new_quizzes(prompts, students):
    """``students`` maps an id to its (answer, points) for each prompt. Points of None are ungraded."""
    rows = [["Name", "ID", "Submitted", "Attempt"]]
    for prompt in prompts:
        rows[0] += ["ItemID", "ItemType", prompt, "EarnedPoints", "Status"]
    for student, answers in students.items():
        rows.append(["N", student, "2026-03-01 10:00:00 UTC", 1])
        for item, (text, points) in enumerate(answers, 501):
            rows[-1] += [item, "essay", text, points or 0, "Waiting" if points is None else "Graded"]
    return rows


def blackboard_cells(prompts, answers):
    for number, (prompt, (text, points)) in enumerate(zip(prompts, answers, strict=True), 1):
        manual = "Needs Grading" if points is None else points
        yield [f"Question ID {number}", f"<p>{prompt}</p>", text or "<Unanswered>", 2, "", manual]


def by_user(prompts, students):
    rows = [["Username", *(f"{name} {number + 1}" for number in range(len(prompts)) for name in BLACKBOARD)]]
    for student, answers in students.items():
        rows.append([student, *(cell for cells in blackboard_cells(prompts, answers) for cell in cells)])
    return rows


def by_question(prompts, students):
    rows = [[student, *cells] for student, answers in students.items() for cells in blackboard_cells(prompts, answers)]
    return [["Username", *BLACKBOARD], *sorted(rows, key=lambda row: row[1])]


def microsoft(prompts, students):
    rows = [["ID", "Start time", "Completion time", "Email", "Name", "Total points", "Quiz feedback"]]
    for prompt in prompts:
        rows[0] += [prompt, f"Points - {prompt}", f"Feedback - {prompt}"]
    for number, (student, answers) in enumerate(students.items(), 1):
        cells = [cell for text, points in answers for cell in (text, points, "")]
        rows.append([number, "3/1/26 10:00:00", "3/1/26 10:05:00", student, "N", 0, "", *cells])
    return rows


def google(prompts, students):
    rows = [["Timestamp", "Username", "Total score"]]
    for prompt in prompts:
        rows[0] += [prompt, f"{prompt} [Score]", f"{prompt} [Feedback]"]
    for student, answers in students.items():
        cells = [cell for text, points in answers for cell in (text, f"{'--' if points is None else points} / 2", "")]
        rows.append(["2026/03/01 10:05:00 AM GMT+1", student, "0.00 / 4", *cells])
    return rows


LAYOUTS = [new_quizzes, by_user, by_question, microsoft, google]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("platforms")

    def imported(rows, *flags, questions=QUESTIONS, name="export.csv", separator=",", encoding="utf-8"):
        if rows:
            (folder / name).write_bytes(delimited(rows, separator).encode(encoding))
        (folder / "questions.csv").write_text(questions, "utf-8")
        return sasgrade("import", folder / name, "--questions", folder / "questions.csv", *flags)

    return imported


def cells(ran, *names):
    return [tuple(row.get(name, "") for name in names) for row in csv.DictReader(io.StringIO(ran.ok()))]


answers = st.tuples(st.text('ab ,;"\né', max_size=6).map(str.strip), st.sampled_from([None, 0, 1.5]))


@settings(max_examples=20)
@given(
    st.sampled_from(LAYOUTS),
    st.permutations([STACK, HEAP]),
    st.dictionaries(st.sampled_from("xyz"), st.tuples(answers, answers), min_size=1),
)
def test_every_answer_keeps_its_student_question_and_grade(run, layout, prompts, students):
    expected = [
        (student, "LIFO" if prompt == STACK else "A tree", text, "" if points is None else str(float(points)))
        for student, given_answers in students.items()
        for prompt, (text, points) in zip(prompts, given_answers, strict=True)
    ]
    assert cells(run(layout(prompts, students)), "student", "reference", "answer", "grade") == expected


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_position_never_overrules_a_wording(run, layout):
    ran = run(layout(["What is a queue?", "2. what is a STACK"], {"x": [("a line", 1), ("a pile", None)]}))
    assert cells(ran, "answer", "reference", "grade") == [("a pile", "LIFO", "")]
    assert "What is a queue?" in ran.err


def test_a_position_joins_only_where_no_wording_speaks_against_it(run):
    rows = google(["Your group", STACK], {"x": [("red", 0), ("a pile", 1)]})
    ran = run(rows, questions="question_id,reference\n2,LIFO\n")
    assert cells(ran, "answer", "reference") == [("a pile", "LIFO")]
    assert f"position alone. Check it, or add a column question: 2 {STACK}" in ran.err
    shifted = f"question_id,question,reference\n1,,Another\n7,{STACK},LIFO\n"
    assert cells(run(rows, questions=shifted), "answer", "reference") == [("a pile", "LIFO")]


def test_questions_with_one_wording_pair_up_in_order(run):
    rows = google(["Your group", "Why?", "Why?"], {"x": [("red", 0), ("first", 1), ("second", 2)]})
    ran = run(rows, questions="question_id,question,reference\n1,Why?,One\n2,Why?,Two\n")
    assert cells(ran, "answer", "reference", "grade") == [("first", "One", "1.0"), ("second", "Two", "2.0")]


def test_moodle_gives_no_question_to_a_second_item_by_its_number(run):
    rows = [["Surname", "Question 1", "Response 1", "Question 2", "Response 2"], ["A", "Pick", "x", STACK, "y"]]
    assert cells(run(rows), "answer", "reference") == [("y", "LIFO")]


def test_new_quizzes_join_by_item_id_and_leave_out_what_was_not_drawn(run):
    rows = new_quizzes(["1: One", "2: Two"], {"x": [("<p>a</p>", 1), ("b", 1)], "y": [("c", 1)]})
    ran = run(rows, questions="question_id,reference\n501,A\n502,B\n")
    assert cells(ran, "answer", "reference") == [("a", "A"), ("b", "B"), ("c", "A")]
    assert "Give them a max_grade: 501, 502" in ran.err
    run([row[:-1] for row in rows]).refused("column 10 is not followed by")


@pytest.mark.parametrize("layout", [by_user, by_question])
def test_blackboard_has_no_dates_to_order_attempts_by(run, layout):
    rows = layout([STACK], {"x": [("good", 2)]}) + layout([STACK], {"x": [("poor", 1)]})[1:]
    run(rows).refused("rows 2, 3", "no date")
    ran = run(rows, "--attempt", "best", name="export.xls", separator="\t", encoding="utf-16")
    assert cells(ran, "answer") == [("good",)]


def test_an_automatic_zero_is_a_grade_only_where_blackboard_marks_the_question(run):
    rows = [["Username", *BLACKBOARD]]
    rows += [[student, "Question ID 1", STACK, "text", 2, auto, ""] for student, auto in (("x", 0), ("y", 2))]
    rows += [[student, "Question ID 2", HEAP, "text", 2, 0, manual] for student, manual in (("x", ""), ("y", 1))]
    assert cells(run(rows), "grade") == [("0.0",), ("",), ("2.0",), ("1.0",)]


def test_an_anonymous_workbook_that_asks_for_the_name(run, tmp_path):
    book, time = Workbook(), datetime(2026, 3, 1, 10)
    book.active.append(
        ["ID", "Startzeit", "Fertigstellungszeit", "E-Mail", "Name", "Name2", "Ihre E-Mail-Adresse", "?"]
    )
    for number, (email, text) in enumerate([("A@x.org", "first"), ("a@x.org", "second"), ("b@x.org", "third")], 1):
        book.active.append([number, time, time, "anonymous", None, email[0], email, text])
    book.save(tmp_path / "form.xlsx")
    ran = run(None, name=tmp_path / "form.xlsx", questions="question_id,reference\n1,LIFO\n")
    assert cells(ran, "student", "name", "answer") == [("a@x.org", "a", "second"), ("b@x.org", "b", "third")]


def test_a_form_that_is_no_quiz_and_knows_no_one(run):
    upload = "https://drive.google.com/open?id=1"
    ran = run([["Timestamp", STACK], ["3/1/2026 10:00", "a pile"], ["3/1/2026 10:00", upload]])
    assert cells(ran, "student", "answer", "attachments", "grade") == [("", "a pile", "", ""), ("", "", upload, "")]
    assert "2 attempts do not say whose they are" in ran.err


def test_exports_that_a_data_frame_has_saved_again(run):
    rows = microsoft([STACK], {"x": [("a", 1)]})
    rows[0] = ["_".join(header.lower().replace(" - ", " ").split()) for header in rows[0]]
    assert cells(run(rows, questions="question_id,reference\n1,A\n"), "student", "grade") == [("x", "1.0")]
    rows = new_quizzes(["One"], {"7.0": [("a", 1)]})
    rows[1][4] = "501.0"
    assert cells(run(rows, questions="question_id,reference\n501,A\n"), "student", "reference") == [("7", "A")]


def test_a_german_afternoon_comes_after_its_morning(run):
    rows = [["Zeitstempel", "Nutzername", STACK, f"{STACK} [Punktzahl]"]]
    rows += [["2026/03/01 1:00:00 nachm. MEZ", "x", "late", "1,50 / 2"], ["2026/03/01 9:00:00 vorm. MEZ", "x", "early"]]
    assert cells(run(rows), "answer", "grade") == [("late", "1.5")]


@pytest.mark.parametrize(
    ("cell", "text", "files"),
    [
        ("<p>a&nbsp;&lt; b</p><ul><li>x<sup>2</sup><br>y</li></ul>", "a < b\nx^2\ny", ""),
        ('<p><img data-equation-content="x=1" src="/e"> <img alt="tree.png" src="/t"></p>', r"\(x=1\)", "tree.png"),
        ("<p><br></p>", "", ""),
        ("<p> starts a paragraph in vector<int>", "<p> starts a paragraph in vector<int>", ""),
    ],
)
def test_an_editor_s_html_becomes_text(cell, text, files):
    assert text_and_files(cell) == (text, files)


@settings(max_examples=20)
@given(st.sampled_from(LAYOUTS), st.integers(0, 12), st.integers(0, 2), st.sampled_from(["", "ItemID", "1 /", "<p>"]))
def test_a_damaged_export_is_read_or_refused_with_a_message(run, layout, column, row, cell):
    rows = layout([STACK, HEAP], {"x": [("a", 1), ("b", None)], "y": [("", 0), ("d", 2)]})
    rows[row][column : column + 1] = [cell] if cell else []
    assert run(rows).code in (0, 2)
