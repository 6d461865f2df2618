"""Model-written exports, in the layouts that Moodle's and Canvas's source code writes."""

import csv
import io
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sasgrade_core.answers.readers import read_answers
from sasgrade_core.storage import Location
from support import delimited, sasgrade

HEADER = "Last name,First name,Email address,Status,Started,Completed,Duration,Grade/10.00,Response 1,Response 2"
MOODLE = [
    HEADER.split(","),
    ["One", "A", "a@example.org", "Finished", "", "10 March 2026  1:05 PM", "1 min", "4.00", "third", "-"],
    ["One", "A", "a@example.org", "Finished", "", "9 March 2026  11:00 AM", "1 min", "2.00", "first", "x"],
    ["One", "A", "a@example.org", "Finished", "", "10 March 2026  9:00 AM", "1 min", "9.00", "second", "y"],
    ["One", "A", "a@example.org", "In progress", "", "-", "-", "-", "fourth", "-"],
    ["One", "A", "b@example.org", "Finished", "", "9 March 2026  9:00 AM", "1 min", "Not yet graded", "=a,\nb", "NULL"],
]
CANVAS = [
    "name,id,sis_id,section,section_id,submitted,attempt,51: What is a stack?,5.0,52: Why,5.0,n correct,score".split(
        ","
    ),
    ["A One", "7", "", "s", "1", "2026-03-10 13:05:00 UTC", "10", "later", "4.0", "", "", "1", "4.0"],
    ["A One", "7", "", "s", "1", "2026-03-09 13:05:00 UTC", "9", "earlier", "5.0", "z", "1.0", "1", "6.0"],
    ["A One", "8", "", "s", "1", "2026-03-09 13:05:00 UTC", "1", "", "0.0", "w", "2.5", "1", "2.5"],
]
QUESTIONS = "question_id,question,reference,max_grade\n1,What is a stack?,LIFO,4\n1,,A pile,\n2,Why,Because,\n"


@pytest.fixture
def run(tmp_path):
    def imported(rows, *flags, questions=QUESTIONS, separator=","):
        (tmp_path / "export.csv").write_text(delimited(rows, separator), "utf-8-sig")
        (tmp_path / "questions.csv").write_text(questions or "")
        given = ("--questions", tmp_path / "questions.csv") if questions else ()
        return sasgrade("import", tmp_path / "export.csv", *given, *flags)

    return imported


def cells(ran, *names):
    return [tuple(row[name] for name in names) for row in csv.DictReader(io.StringIO(ran.ok()))]


def test_moodle_becomes_a_table_that_can_be_scored(run, tmp_path):
    ran = run(MOODLE, "--out", tmp_path / "out.csv")
    assert "2 counted, 1 unfinished, 2 not their student's last" in ran.err
    answers = read_answers(Location.of(tmp_path / "out.csv"))
    assert [(one.student[0], one.question.id, one.text) for one in answers] == [
        ("a", "1", "third"),
        ("a", "2", ""),
        ("b", "1", "=a,\nb"),
        ("b", "2", "NULL"),
    ]
    assert "\"'=a," in (tmp_path / "out.csv").read_text()
    assert (answers[0].question.references, answers[0].max_grade) == (("LIFO", "A pile"), 4)


@pytest.mark.parametrize(
    ("which", "expected"),
    [("last", ["third"]), ("first", ["first"]), ("best", ["second"]), ("all", ["third", "first", "second"])],
)
def test_which_attempt_counts(run, which, expected):
    imported = cells(run(MOODLE, "--attempt", which), "student", "question_id", "answer")
    assert [answer for *key, answer in imported if key == ["a@example.org", "1"]] == expected


@pytest.mark.parametrize(
    "dates",
    [
        ("1. März 2026  09:00", "2. Februar 2026  10:00"),
        ("01.03.2026 09:00", "02.02.2026 10:00"),
        ("2026-03-01 09:00:00", "2026-02-04 10:00:00"),
        ("3/13/2026 9:00", "2/14/2026 10:00"),
    ],
)
def test_german_moodle_brings_its_own_right_answers(run, dates):
    rows = [["Nachname", "Vorname", "Status", "Beendet", "Frage 1", "Antwort 1", "Richtige Antwort 1"]]
    rows += [["Eins", "A", "Beendet", date, "Was?", text, "Das"] for date, text in zip(dates, "ba", strict=True)]
    imported = cells(run(rows, questions=None, separator=";"), "student", "question", "reference", "answer")
    assert imported == [("A Eins", "Was?", "Das", "b")]


def test_dates_that_could_be_read_either_way_are_refused(run):
    rows = [["Surname", "Completed", "Response 1"], ["A", "1/2/2026", "x"], ["A", "2/1/2026", "y"]]
    run(rows).refused("whether the day comes first")


def test_random_questions_are_joined_by_their_wording(run):
    rows = [
        ["Surname", "Question 1", "Response 1"],
        ["A", "why", "x"],
        ["B", "What is a\nstack?", "y"],
        ["C", "Who?", "z"],
    ]
    ran = run(rows)
    assert cells(ran, "question_id", "answer") == [("2", "x"), ("1", "y")]
    assert "Left out 1 answers to questions that have no reference: 1 Who?" in ran.err


@pytest.mark.parametrize("questions", [QUESTIONS, "question_id,reference\n51,LIFO\n52,Because\n"])
def test_canvas_is_joined_by_wording_or_id_and_keeps_its_points(run, tmp_path, questions):
    run(CANVAS, "--out", tmp_path / "out.jsonl", questions=questions).ok()
    rows = list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines()))
    assert [(row["student"], row["question"], row["answer"], row["grade"], row["max_grade"]) for row in rows] == [
        ("7", "What is a stack?", "later", 4, 5),
        ("8", "What is a stack?", "", 0, 5),
        ("8", "Why", "w", 2.5, 5),
    ]


@pytest.mark.parametrize(
    ("rows", "questions", "message"),
    [
        ([["Surname", "Grade/10.00", "Q. 1 /1.00"], ["A", "1", "1"]], QUESTIONS, "Responses report"),
        (CANVAS, "question_id,reference\n1,r\n", "51 What is a stack?; 52 Why"),
        (MOODLE, None, "Give --questions"),
        ([MOODLE[0], MOODLE[4]], QUESTIONS, "no finished attempt"),
    ],
)
def test_an_export_that_cannot_be_joined_says_why(run, tmp_path, rows, questions, message):
    run(rows, "--out", tmp_path / "out.csv", questions=questions).refused(message)
    assert not (tmp_path / "out.csv").exists()


EXPORTS = Path(__file__).parent.parent / "data/exports"


def export(name, questions=None, *flags):
    given = ("--questions", EXPORTS / f"questions-{questions}.csv") if questions else ()
    return sasgrade("import", EXPORTS / f"{name}.csv", *given, *flags)


def test_question_numbers_are_any_text(run):
    assert cells(export("moodle-custom-numbers"), "question_id", "answer", "reference") == [
        ("1a", "a pile", "last in first out"),
        ("1b", "a line", "first in first out"),
        ("2", "a branching shape", "nodes with children"),
    ]
    assert cells(export("moodle-dotted-numbers", "dotted"), "answer", "reference") == [
        (f"answer to {number}", f"reference of {number}") for number in ("1.1", "1.2", "11")
    ]
    rows = [["Surname", *["RESPONSE B", "Right answer B"] * 2], ["A", "w", "x", "y", "z"]]
    assert cells(run(rows, questions=None), "question_id", "answer", "reference") == [
        ("B", "w", "x"),
        ("B (2)", "y", "z"),
    ]


def test_the_tries_of_one_attempt_are_one_student():
    ran = export("moodle-all-tries")
    assert cells(ran, "student", "answer") == [("one@example.org", "second try"), ("one@example.org", "right at once")]
    assert "1 rows are further tries" in ran.err


def test_one_reference_cannot_serve_random_questions(run):
    export("moodle-random-no-text", "one").refused("'Right answer 1' differs")
    assert cells(export("moodle-random-no-text"), "reference") == [("last in first out",), ("first in first out",)]
    run([["Surname", "Response 1", "Right answer 1"], ["A", "x", "a; b"], ["B", "y", "b; a"]]).ok()


def test_namesakes_are_never_merged_in_silence(run):
    export("moodle-same-name").refused("rows 2, 3", "cannot tell them apart")
    assert len(cells(export("moodle-same-name", None, "--attempt", "all"), "answer")) == 2
    rows = [["Surname", "Started", "Completed", "Response 1"]]
    rows += [["A", f"2026-03-0{day} 09:00", f"2026-03-0{day} 10:00", "x"] for day in (1, 2)]
    assert "count as one student each: 2 and 3" in run(rows).err


def test_canvas_with_an_image_for_a_question_and_with_extra_credit(tmp_path):
    assert cells(export("canvas-image-question", "canvas"), "question_id", "answer") == [
        ("51", "a pile"),
        ("52", "a tree"),
    ]
    assert "'awarded'" in export("canvas-extra-credit", "canvas", "--out", tmp_path / "out.csv").err
    (answer,) = read_answers(Location.of(tmp_path / "out.csv"))
    assert (answer.share, answer.columns["awarded"]) == (1, "6.0")


def test_a_total_is_no_student_and_nothing_of_an_edited_export_vanishes(run):
    assert cells(run([*CANVAS, ["Total", *[""] * 7, "9.0"]]), "student") == cells(run(CANVAS), "student")
    headers = [header.replace("52: Why", "Renamed") for header in CANVAS[0]]
    ran = run([headers, [*CANVAS[3][:8], "n/a", *CANVAS[3][9:]]])
    assert "have no reference: Renamed" in ran.err
    assert "Row 2 has points that are no number" in ran.err


def test_canvas_names_an_uploaded_image_apart(run):
    rows = [CANVAS[0], [*CANVAS[1][:7], "See [tree.png] (/courses/1/files/2/preview)", *CANVAS[1][8:]]]
    assert cells(run(rows), "answer", "attachments") == [("See", "tree.png")]


@pytest.fixture
def scored(tiny, tmp_path):
    def rows(name, questions=None):
        export(name, questions, "--out", tmp_path / "out.csv").ok()
        ran = tiny.run("score", tmp_path / "out.csv", "--model", "tiny", "--format", "jsonl")
        return list(map(json.loads, ran.ok().splitlines()))

    return rows


def test_attachments_are_no_part_of_the_text_and_are_not_rejected_unseen(scored):
    with_text, _, without = scored("moodle-choice-and-essay", "two")
    assert (with_text["answer"], with_text["score"] > 0.99) == ("The newest item leaves first.", True)
    assert (without["answer"], without["needs_review"], without["flags"]) == ("", True, "blank, attachment")


def test_gaps_are_compared_one_by_one(scored):
    rows = scored("moodle-cloze")
    assert [row["accept"] for row in rows] == [True, False, False, False]
    assert [row["score"] for row in rows[:2]] == [1, 0]


def test_an_equation_is_read_without_its_image(scored):
    rows = scored("canvas-equation", "equation")
    assert [(round(row["score"], 2), row["flags"], "equation_images" in row["answer"]) for row in rows] == [
        (1, "", False)
    ] * 2


responses = st.text(st.sampled_from('ab ,;"\n:é'), max_size=8)
attempts = st.lists(st.tuples(st.sampled_from("abc"), st.booleans(), responses, responses), min_size=1, max_size=6)


@given(attempts, st.sampled_from(["last", "first", "all"]), st.booleans())
def test_every_attempt_is_written_or_reported(tmp_path_factory, rows, which, is_moodle):
    folder = tmp_path_factory.mktemp("import")
    if is_moodle:
        table = [["Surname", "Email address", "State", "Completed", "Response 1", "Response 2"]]
        for day, (student, is_finished, *texts) in enumerate(rows, 1):
            state = ("Finished", f"2026-03-0{day}") if is_finished else ("In progress", "-")
            table.append(["N", student, *state, *texts])
    else:
        table = [["name", "id", "submitted", "attempt", "1: What is a stack?", "1.0", "2: Why", "1.0"]]
        table += [["N", one[0], "2026-03-01", number, one[2], 0, one[3], 1] for number, one in enumerate(rows, 1)]
    (folder / "export.csv").write_text(delimited(table))
    (folder / "questions.csv").write_text(QUESTIONS)
    ran = sasgrade("import", folder / "export.csv", "--questions", folder / "questions.csv", "--attempt", which)
    finished = [one for one in rows if one[1] or not is_moodle]
    if not finished:
        ran.refused("no finished attempt")
        return
    by_student = {one[0]: one for one in (finished if which == "last" else finished[::-1])}
    expected = finished if which == "all" else list(by_student.values())
    assert sorted(cells(ran, "student", "answer")) == sorted(
        (one[0], text.strip()) for one in expected for text in one[2:]
    )
    counts = len(expected), len(rows) - len(finished), len(finished) - len(expected)
    assert "{} counted, {} unfinished, {} not".format(*counts) in ran.err


@given(st.sampled_from(sorted(EXPORTS.glob("[mc]*.csv"))), st.integers(0, 600), st.integers(0, 9), responses)
def test_a_damaged_export_is_read_or_refused_with_a_message(tmp_path_factory, file, at, length, inserted):
    text, damaged = file.read_text(), tmp_path_factory.mktemp("import") / "export.csv"
    damaged.write_text(text[:at] + inserted + text[at + length :])
    assert sasgrade("import", damaged).code in (0, 2)
