"""Which answer a person's grade is for. All answers, grades and students here are model-written."""

import csv
import json
import shutil
import warnings
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews import opened, rows_of, save_grade
from sasgrade_core import Answer, InputError, Question
from sasgrade_core.answers.given_grades import GivenGrades, Use
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.answers.resaved import may_be_one
from sasgrade_core.storage import Location
from support import ROOT, delimited, sasgrade

HEADER = ("id", "student", "question_id", "question", "reference", "answer", "max_grade", "grade")
BOILING = "1", "At what temperature does water boil?", "At a hundred degrees"
ESSAY = "the pressure of its vapour then equals that of the air"


@pytest.fixture
def case(tmp_path, monkeypatch):
    def enter(name):
        monkeypatch.chdir(shutil.copytree(ROOT / "tests/data/grades" / name, tmp_path / name))
        return tmp_path / name

    return enter


@pytest.fixture
def score(tiny):
    def run(*arguments):
        ran = tiny.run("score", *arguments, "--model", "tiny", "--format", "jsonl")
        ran.rows = [json.loads(line) for line in ran.out.splitlines()]
        ran.by_person = [row["points"] if row["mode"] == "person" else None for row in ran.rows]
        return ran

    return run


def test_another_quizs_grades_only_set_the_level(case, score):
    case("two-quizzes")
    assert score("week1.csv", "--graded", "grades.csv").by_person == [0, 0, 2, 2]
    ran = score("week2.csv", "--graded", "grades.csv")
    assert {row["mode"] for row in ran.rows} == {"course"}
    assert all(words in ran.err for words in ("4 lent to the course", "another quiz's", "grades.csv, rows 2, 3, 4, 5"))
    assert not any("comment" in row for row in ran.rows)


@pytest.mark.parametrize("row", range(4))
def test_saving_leaves_another_quizs_rows_as_they_are(case, score, row):
    folder = case("two-quizzes")
    before = rows_of(folder / "grades.csv")
    save_grade(folder / "week2.csv", folder / "grades.csv", row, 1)
    assert [{name: cells[name] for name in before[0]} for cells in rows_of(folder / "grades.csv")[:4]] == before
    assert score("week1.csv", "--graded", "grades.csv").by_person == [0, 0, 2, 2]
    assert score("week2.csv", "--graded", "grades.csv").by_person == [1 if at == row else None for at in range(4)]


def test_grades_outlive_a_spreadsheet(case, score):
    case("resaved")
    ran = score("answers.csv", "--graded", "grades-resaved.csv")
    assert (ran.by_person, "8 applied" in ran.err) == ([2, 2, 1, 2, 1, 2, 0, 2], True)


def test_two_markers_stop_the_command_unless_the_times_tell(case, score):
    grades = case("two-markers") / "grades.csv"
    score("answers.csv", "--graded", "grades.csv").refused("grades.csv, rows 2, 6")
    text = grades.read_text()
    for time, expected in (("2026-12-30T08:00:00+00:00", 2), ("2026-12-29T16:00:00+02:00", 0.5), ("30.12.2026", 2)):
        grades.write_text(time.join(text.rsplit("2026-12-29T15:54:21.465+00:00", 1)))
        ran = score("answers.csv", "--graded", "grades.csv")
        assert (ran.by_person[0], "4 applied to their answers, 1 not used" in ran.err) == (expected, True)


def test_grades_outlive_a_better_reference_and_prompt(case, score):
    folder = case("better-reference")
    assert score("answers.csv", "--graded", "grades.csv").by_person == [0.5, 1, 2, 4]
    for name, prompt in (("answers.csv", "What does a queue hand out next?"), ("grades.csv", "Which item leaves?")):
        rows = [row | {"question": prompt if row["question_id"] == "1" else "Why?"} for row in rows_of(folder / name)]
        (folder / name).write_text(delimited([list(rows[0]), *(row.values() for row in rows)]))
    assert score("answers.csv", "--graded", "grades.csv").by_person == [0.5, 1, 2, 4]


def test_a_reworded_point_keeps_the_totals_and_asks_a_person(case, score):
    folder = case("reworded-point")
    ran = score("answers.csv", "--graded", "grades.csv", "--rubric", "rubric-reworded.csv")
    assert ran.by_person == [2, 3, None, 4, None, None]
    assert [row["needs_review"] for row in ran.rows if row["mode"] == "person"] == [False, True, True]
    before = rows_of(folder / "grades.csv")
    save_grade(folder / "answers.csv", folder / "grades.csv", 2, 0, rubric=folder / "rubric-reworded.csv")
    assert [{name: row[name] for name in before[0]} for row in rows_of(folder / "grades.csv")[:3]] == before
    file = opened(folder / "answers.csv", folder / "grades.csv", folder / "rubric-reworded.csv")
    assert {row: entry.is_final for row, entry in file.given.items()} == {0: True, 1: False, 2: True, 3: False}


def verdicts(row):
    return {point["key_point"]: point["verdict"] for point in row["key_points"]}


def test_marks_follow_their_point_through_a_new_draft_or_wait(case, score):
    folder = case("redrafted")
    (row,) = score("answers.csv", "--graded", "grades.csv", "--rubric", "rubric-redrafted.csv").rows
    assert (row["points"], row["needs_review"], row["feedback"]) == (1, True, "")

    sasgrade("rubric", "questions.csv", "--out", "rubric.csv").ok()
    assert not score("answers.csv", "--graded", "grades.csv", "--rubric", "rubric.csv").rows[0]["needs_review"]
    marks = {"p1": "missing", "p2": "met"}
    save_grade(folder / "answers.csv", folder / "new.csv", 0, None, marks=marks, rubric=folder / "rubric.csv")
    (row,) = score("answers.csv", "--graded", "new.csv", "--rubric", "rubric-redrafted.csv").rows
    assert verdicts(row) == {"Gluten traps the gas.": "met", "Yeast releases carbon dioxide.": "missing"}
    assert not row["needs_review"]


def test_a_total_follows_the_worth_of_its_marks_until_a_person_edits_it(case, score):
    folder = case("edited")
    assert score("answers.csv", "--graded", "grades-edited.csv", "--rubric", "rubric.csv").by_person[1] == 4

    marks, rubric = {"Yeast makes gas": "met", "Sugar feeds yeast": "missing"}, folder / "rubric.csv"
    save_grade(folder / "answers.csv", folder / "new.csv", 1, None, marks=marks, rubric=rubric)
    rubric.write_text(rubric.read_text().replace("gas,3", "gas,2").replace("yeast,1", "yeast,2"))
    assert score("answers.csv", "--graded", "new.csv", "--rubric", "rubric.csv").by_person[1] == 2
    (row,) = rows_of(folder / "new.csv")
    (folder / "new.csv").write_text(delimited([list(row), (row | {"grade": "0"}).values()]))
    edited = score("answers.csv", "--graded", "new.csv", "--rubric", "rubric.csv").rows[1]
    assert (edited["points"], edited["feedback"]) == (0, "")


def test_a_users_columns_outlive_a_new_grade_and_its_removal(case):
    folder = case("edited")
    files = folder / "answers.csv", folder / "grades-second-marker.csv"
    save_grade(*files, 0, 1, rubric=folder / "rubric.csv")
    save_grade(*files, 2, 1, rubric=folder / "rubric.csv")
    assert [(row["grade"], row["grade_2"]) for row in rows_of(files[1])] == [
        *(("1", "1.5"), ("3.0", "1.5"), ("4.0", "1.5")),
        ("1", ""),
    ]
    opened(*files, folder / "rubric.csv").save({})
    assert [(row["grade"], row["note"]) for row in rows_of(files[1])] == [("", "n")] * 3


def test_a_typed_comment_reaches_the_student(case, tiny):
    folder = case("edited")
    tiny.run("score", "answers.csv", "--model", "tiny", "--graded", "grades-typed.csv", "--out", "scores.csv").ok()
    sasgrade("feedback", "scores.csv", "--out", "pages").ok()
    assert [page.name for page in (folder / "pages").iterdir() if "Say why." in page.read_text()] == [
        "ann@example.org.html"
    ]


@pytest.mark.parametrize(("row", "total"), [(3, 4), (1, 0), (5, 2)])
def test_a_typed_total_comes_with_no_verdict_of_the_models(case, score, row, total):
    folder = case("edited")
    save_grade(folder / "answers.csv", folder / "new.csv", row, total, rubric=folder / "rubric.csv")
    scored = score("answers.csv", "--graded", "new.csv", "--rubric", "rubric.csv").rows[row]
    assert (scored["points"], scored["feedback"]) == (total, "")
    assert total == 2 or sum(point["earned"] for point in scored["key_points"]) == total


@pytest.fixture
def match(tmp_path):
    """Takes rows of id, student, question, answer and grade."""

    def run(answers, graded, without=()):
        read = []
        for name, rows, left_out in (("answers.csv", answers, ()), ("grades.csv", graded, without)):
            table = [HEADER, *((id_, who, *asked, text, 2, *grade) for id_, who, asked, text, *grade in rows)]
            kept = [[cell for header, cell in zip(HEADER, row) if header not in left_out] for row in table]  # noqa: B905
            (tmp_path / name).write_text(delimited(kept))
            read.append(read_answers(Location.of(tmp_path / name), beside=read[0] if read else ()))
        grades = GivenGrades.of(*read)
        assert sum(map(len, grades.uses.values())) == len(graded)
        return {row: answer.grade for row, answer in grades.final.items()}, set(grades.uses)

    return run


@pytest.mark.parametrize(
    ("typed", "saved"),
    [
        ("1/2", "02-Jan"),
        ("3-4", "03.04.2026"),
        ("3:30", "03:30:00 AM"),
        ("50%", "0.5"),
        ("12,500", "12500"),
        ("602214076000000", "6.02214E+14"),
        ("100 ℃ at Łódź", "100 ? at ?ód?"),
    ],
)
def test_what_a_spreadsheet_makes_of_an_answer_is_still_that_answer(match, typed, saved):
    assert match([("1", "ann", BOILING, typed)], [("1", "ANN", BOILING, saved, 1)])[0] == {0: 1}


@pytest.mark.parametrize(("first", "second"), [("1/2", "2/1"), ("5", "50"), ("May", "5 May"), ("-3", "3"), ("", "0")])
def test_other_values_stay_apart(first, second):
    assert not may_be_one(first, second)


@given(st.text(max_size=30), st.text(max_size=30))
def test_any_two_cells_can_be_compared_either_way(first, second):
    assert may_be_one(first, first)
    assert may_be_one(first, second) == may_be_one(second, first)


def test_a_rounded_student_number_falls_back_on_the_id_or_stops(match):
    answers = [("1", "202601000123", BOILING, "100"), ("2", "202601000456", BOILING, "100")]
    graded = [("2", "2.02601E+11", BOILING, "100", 1)]
    assert match(answers, graded)[0] == {1: 1}
    with pytest.raises(InputError, match=r"row 2 could be the grade of any of .*rows 2, 3"):
        match(answers, graded, without=("id",))


def test_ids_that_differ_in_their_zeros_keep_their_own_grades(match):
    answers = [("", "0417", BOILING, "100"), ("", "417", BOILING, "100")]
    assert match(answers, [("", "417", BOILING, "100", 1)])[0] == {1: 1}
    with pytest.raises(InputError, match="could be the grade of any"):
        match(answers, [("", "00417", BOILING, "100", 1)])


@pytest.mark.parametrize(
    "without", [("reference",), ("reference", "question"), ("reference", "question", "question_id")]
)
def test_grades_need_no_reference(match, without):
    other = "2", "Why?", "Its vapour pressure equals that of the air"
    answers = [("1", "ann", BOILING, "100"), ("2", "ann", other, "heat"), ("3", "bob", BOILING, "90")]
    graded = [(*answers[1], 0.5), (*answers[2], 0)]
    assert match(answers, graded, without) == ({1: 0.5, 2: 0}, {Use.APPLIED})


def test_with_no_reference_a_sign_of_another_quiz_stops_the_command(match):
    answers = [("1", "ann", BOILING, "yes"), ("2", "bob", BOILING, "90"), ("3", "cy", BOILING, ESSAY)]
    graded = [("1", "ann", BOILING, "yes", 2), ("2", "bob", BOILING, "no", 0)]
    with pytest.raises(InputError, match="row 2 may be another quiz's"):
        match(answers, graded, ("reference", "question"))
    assert match(answers, [graded[1], (*answers[2], 2)], ("reference",)) == ({2: 2}, {Use.APPLIED, Use.NO_QUESTION})


def test_a_long_answer_shows_that_a_question_is_only_reworded(match):
    reworded = "1", "When does a kettle bubble?", "100 °C"
    assert match([("1", "ann", reworded, ESSAY)], [("1", "ann", BOILING, ESSAY, 2)])[0] == {0: 2}
    assert match([("1", "ann", reworded, "100")], [("1", "ann", BOILING, "100", 2)]) == ({}, {Use.OTHER_QUIZ})


def test_a_question_keeps_its_grades_under_a_new_number(match):
    answers = [("a", "ann", ("7", *BOILING[1:]), "100"), ("b", "ann", ("1", "Why?", "Heat"), "100")]
    assert match(answers, [("b", "ann", BOILING, "100", 2)])[0] == {0: 2}


@pytest.mark.parametrize(
    ("graded", "use"),
    [
        (("1", "ann", BOILING, "ninety", 0), Use.OTHER_WORDS),
        (("1", "ann@example.org", BOILING, "100", 2), Use.OTHER_STUDENT),
        (("9", "zoe", BOILING, "hot", 1), Use.OTHER_ANSWER),
        (("1", "ann", ("5", "Why?", "Heat"), "100", 1), Use.OTHER_QUESTION),
        (("1", "ann", BOILING, "100", ""), Use.NO_GRADE),
    ],
)
def test_a_grade_that_is_not_applied_has_its_reason(match, graded, use):
    assert match([("1", "ann", BOILING, "100")], [graded]) == ({}, {use})


def test_grades_of_nobody_in_particular_go_to_equal_words_unless_they_disagree():
    asked = Question(("AaBb",))
    answers = [Answer(text, asked, student=f"s{at}") for at, text in enumerate(["AaBb", "aabb", "AaBb"])]
    right, wrong = Answer("AaBb", asked, grade=1), Answer("AaBb", asked, grade=0)
    assert list(GivenGrades.of(answers, [right]).final) == [0, 2]
    disagreeing = GivenGrades.of(answers, [right, wrong])
    assert (disagreeing.final, list(disagreeing.doubts)) == ({}, [0, 2])
    own = GivenGrades.of(answers, [right, replace(wrong, student="s2")]).final
    assert {row: answer.grade for row, answer in own.items()} == {0: 1, 2: 0}


def test_a_file_that_the_last_release_wrote_opens_whole(case):
    folder = case("reworded-point")
    with warnings.catch_warnings(action="error"):
        file = opened(folder / "answers.csv", folder / "grades.csv", folder / "rubric.csv")
        file.grades.report()
    with (folder / "grades.csv").open() as text:
        written = [
            (float(row["grade"]), row["graded_at"], row["grade_from"] == "marks") for row in csv.DictReader(text)
        ]
    assert [(entry.grade, entry.graded_at, entry.is_sum_of_marks) for entry in file.given.values()] == written
    assert file.given[1].marks == {"Yeast makes gas": "met", "Sugar feeds yeast": "missing"}


def test_a_question_that_gains_words_is_another_if_the_answers_have_changed(match):
    first, second = ("1", "", "It grows with the nodes"), ("1", "", "It grows with the logarithm of the nodes")
    graded = [("1", "ann", first, "linearly", 2), ("2", "bob", first, "slowly", 0)]
    assert match([("1", "ann", second, "linearly"), ("2", "bob", second, "slowly")], graded)[0] == {0: 2, 1: 0}
    assert match([("1", "ann", second, "linearly"), ("2", "bob", second, "by its log")], graded)[0] == {}
    swapped = ("1", "", "From the water to the ice"), ("1", "", "From the ice to the water")
    assert match([("1", "ann", swapped[0], "up")], [("1", "ann", swapped[1], "up", 2)])[0] == {}


def test_a_class_of_unchanged_short_answers_shows_a_rewording(match):
    texts = [(str(number), f"s{number}", "abcd"[number % 4]) for number in range(8)]
    answers = [(id_, who, ("1", "Which gas?", "Carbon dioxide"), text) for id_, who, text in texts]
    assert len(match(answers, [(id_, who, ("1", "Name it.", "CO2"), text, 1) for id_, who, text in texts])[0]) == 8


def test_a_recurring_question_vouches_for_no_unrelated_one(match):
    section, whales, ice = ("2", "Your section?", "Any"), ("1", "Do whales sing?", "Yes"), ("1", "Is ice dense?", "No")
    answers = [("1", "ann", whales, "no"), ("2", "ann", section, "A")]
    assert match(answers, [("1", "ann", ice, "no", 2), (*answers[1], 2)])[0] == {1: 2}


@pytest.mark.parametrize(
    ("graded", "now"), [("1-2-3", "3-1-2"), ("June 1944", "6 June 1944"), ("CO", "Co"), ("x2", "x²")]
)
def test_a_grade_does_not_pass_to_the_students_next_answer(match, graded, now):
    assert match([("1", "ann", BOILING, now)], [("1", "ann", BOILING, graded, 0)]) == ({}, {Use.OTHER_WORDS})


def written(folder, name, *rows):
    (folder / name).write_text(delimited(rows))
    return folder / name


def test_a_replaced_grade_takes_its_comment_along_and_vague_times_do_not_tell(tmp_path):
    answers = written(tmp_path, "a.csv", ("student", "reference", "answer", "max_grade"), ("ann", "x", "y", 2))
    header = ("student", "answer", "grade", "comment", "graded_at")
    rows = [("ann", "y", 0, "Wrong.", "2026-03-01"), ("ann", "y", 2, "", "5 March 2026")]
    (given,) = opened(answers, written(tmp_path, "g.csv", header, *rows)).given.values()
    assert (given.grade, given.comment) == (2, "")
    with pytest.raises(InputError, match="rows 2, 3"):
        opened(answers, written(tmp_path, "g.csv", header, (*rows[0][:4], "28 Dec"), (*rows[1][:4], "3 Jan")))


@pytest.mark.filterwarnings("ignore:.*have no max_grade")
def test_another_weeks_rows_keep_their_scale_formulas_and_levels(tmp_path):
    header = ("assignment", "student", "question_id", "reference", "answer", "max_grade")
    first = written(tmp_path, "1.csv", header, ("Week 1", "ann", 1, "Yeast", "gas", 5))
    second = written(tmp_path, "2.csv", header, ("Week 2", "ann", 1, "Oldest", "gas", 2))
    rubric = written(tmp_path, "r.csv", ("criterion", "level", "description"), ("Care", 0, "No"), ("Care", 2, "Yes"))
    own = {"assignment": "Week 1", "student": "ann", "question_id": "1", "answer": "gas", "grade": "4"}
    own |= {"point_marks": '{"Care": 1}', "graded_at": "2026-03-01", "double": "=E2*2", "deadline": "met"}
    grades = written(tmp_path, "g.csv", own, own.values())
    assert set(opened(second, grades, rubric).grades.uses) == {Use.NO_QUESTION}
    save_grade(second, grades, 0, 1)
    assert {name: cell for name, cell in rows_of(grades)[0].items() if cell} == own
    assert [opened(answers, grades).given[0].grade for answers in (first, second)] == [4, 1]
