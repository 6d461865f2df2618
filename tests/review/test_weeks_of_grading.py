"""Random weeks in the life of one file of grades. The quizzes share their ids, students and short answers."""

import random
import re
import warnings
from dataclasses import dataclass, field

from hypothesis import given, settings
from hypothesis import strategies as st

from reviews import opened, rows_of, save_grade
from sasgrade_core.answers.sheets import read_sheet
from sasgrade_core.storage import Location
from support import delimited

STUDENTS = ("00417", "Bob@Example.org", "0532")
ANSWERS = ("0.50", "true", "1/2", "a queue", "=x+1", "the newest; or the oldest", "")
WORDS = "stack queue heap tree list graph table cache".split()
ACTIONS = ("grade", "grade", "grade", "remove", "resave", "reorder", "extend", "reword", "add a quiz")


@dataclass
class Quiz:
    references: dict
    texts: dict
    """By student and question."""
    grades: dict = field(default_factory=dict)
    is_reworded: bool = False

    def write(self, file):
        rows = [
            (f"row{number}", student, question, "Explain the diagram above.", self.references[question], text, 4)
            for number, ((student, question), text) in enumerate(self.texts.items())
        ]
        file.write_text(
            delimited([("id", "student", "question_id", "question", "reference", "answer", "max_grade"), *rows])
        )
        return file


def as_a_spreadsheet_saves(cell):
    if re.fullmatch(r"\d+(\.\d+)?", cell):
        return f"{float(cell):g}"
    return {"true": "TRUE", "False": "FALSE", "1/2": "02-Jan"}.get(cell, cell.lower() if "@" in cell else cell)


class Course:
    def __init__(self, folder, rng):
        self.answers, self.file, self.rng = folder / "answers.csv", folder / "grades.csv", rng
        self.quizzes, self.wordings = [], 0
        self.add_a_quiz(None)

    def wording(self):
        self.wordings += 1
        return f"It shows {self.rng.choice(WORDS)} number {self.wordings}"

    def add_a_quiz(self, _):
        texts = {(student, question): self.rng.choice(ANSWERS) for student in STUDENTS for question in "12"}
        is_a_copy = self.quizzes and self.rng.random() < 0.5
        self.quizzes.append(
            Quiz({q: self.wording() for q in "12"}, dict(self.quizzes[0].texts if is_a_copy else texts))
        )

    def grade(self, quiz):
        row, points = self.rng.randrange(len(quiz.texts)), self.rng.choice([0, 0.5, 3, 4])
        before = self.rows()
        save_grade(quiz.write(self.answers), self.file, row, points)
        quiz.grades[list(quiz.texts)[row]] = points
        assert sum(cells not in self.rows() for cells in before) <= 1

    def remove(self, quiz):
        file = opened(quiz.write(self.answers), self.file)
        if file.given and not quiz.is_reworded:
            row = self.rng.choice(sorted(file.given))
            file.save({other: entry for other, entry in file.given.items() if other != row})
            del quiz.grades[list(quiz.texts)[row]]

    def rows(self):
        """The filled cells of each, by header."""
        sheet = read_sheet(Location.of(self.file), lambda cells: "answer" in cells) if self.file.exists() else [(0, [])]
        return [{name: cell for name, cell in zip(sheet[0][1], cells, strict=True) if cell} for _, cells in sheet[1:]]

    def resave(self, _):
        if rows := self.rows():
            headers = list(dict.fromkeys([name for row in rows for name in row] + ["answer"]))
            self.rng.shuffle(rows)
            table = [[as_a_spreadsheet_saves(row.get(name, "")) for name in headers] for row in rows]
            text = delimited([["Grades"], headers, *table], self.rng.choice(",;\t"))
            self.file.write_bytes(text.encode(self.rng.choice(["utf-8-sig", "cp1252", "utf-16"])))

    def reorder(self, quiz):
        quiz.texts = dict(self.rng.sample(list(quiz.texts.items()), len(quiz.texts)))

    def extend(self, quiz):
        quiz.references[self.rng.choice("12")] += " in a diagram"

    def reword(self, quiz):
        quiz.references[self.rng.choice("12")], quiz.is_reworded = self.wording(), True

    def check(self):
        """Every grade stands, or is named after a rewording. No answer has a grade that it was not given."""
        for quiz in self.quizzes:
            with warnings.catch_warnings(record=True, action="always") as said:
                file = opened(quiz.write(self.answers), self.file)
                file.grades.report()
            applied = {list(quiz.texts)[row]: entry.grade for row, entry in file.given.items()}
            assert applied.items() <= quiz.grades.items()
            if applied != quiz.grades:
                assert quiz.is_reworded
                assert any("If you have only reworded them" in str(warning.message) for warning in said)
            assert sum(map(len, file.grades.uses.values())) == len(self.rows())


@settings(max_examples=40)
@given(st.lists(st.sampled_from(ACTIONS), min_size=6, max_size=16), st.integers(0, 1 << 16))
def test_no_grade_is_lost_or_moved_without_a_message(tmp_path_factory, actions, seed):
    course = Course(tmp_path_factory.mktemp("course"), random.Random(seed))
    for action in actions:
        getattr(course, action.replace(" ", "_"))(course.rng.choice(course.quizzes))
        course.check()


def test_a_file_with_a_title_semicolons_and_its_own_headers_keeps_them(tmp_path):
    quiz = Quiz({"1": "A stack"}, {("ann", "1"): "a pile", ("bob", "1"): "a row"})
    own = "Week 3\r\nStudent;Question ID;Response;Points;Room\r\nann;1;a pile;3,5;Büro 2\r\nAverage;;;3,5;\r\n"
    (tmp_path / "grades.csv").write_bytes(own.encode("utf-16"))
    with warnings.catch_warnings(action="ignore"):
        save_grade(quiz.write(tmp_path / "answers.csv"), tmp_path / "grades.csv", 1, 0.5)
        given = opened(tmp_path / "answers.csv", tmp_path / "grades.csv").given
    title, header, ann, bob, average = (tmp_path / "grades.csv").read_text("utf-8").splitlines()
    assert (title.rstrip(";"), average.rstrip(";")) == ("\ufeffWeek 3", "Average;;;3,5")
    assert header.startswith("Student;Question ID;Response;Points;Room;")
    assert ann.startswith("ann;1;a pile;3,5;Büro 2;")
    assert bob.startswith("bob;1;a row;0,5;;")
    assert {row: entry.grade for row, entry in given.items()} == {0: 3.5, 1: 0.5}


def test_one_row_for_equal_words_serves_the_others_when_one_is_graded_anew(tmp_path):
    answers = Quiz({"1": "A stack"}, {(student, "1"): "a pile" for student in STUDENTS}).write(tmp_path / "answers.csv")
    (tmp_path / "grades.csv").write_text("reference,answer,grade,max_grade\nA stack,a pile,3,4\n")
    save_grade(answers, tmp_path / "grades.csv", 0, 1)
    file = opened(answers, tmp_path / "grades.csv")
    assert {row: entry.grade for row, entry in file.given.items()} == {0: 1, 1: 3, 2: 3}
    file.save({row: file.given[row] for row in (0, 1)})
    assert [(row["student"], float(row["grade"])) for row in rows_of(tmp_path / "grades.csv")] == [
        (STUDENTS[0], 1),
        (STUDENTS[1], 3),
    ]


def test_an_answer_that_looks_like_a_header_under_another_separator_is_none(tmp_path):
    texts = {(f"s{number}", "1"): "a pile" for number in range(40)} | {("zed", "1"): "no, response"}
    answers = Quiz({"1": "A stack"}, texts).write(tmp_path / "answers.csv")
    rows = [(student, 1, text) for (student, _), text in texts.items()]
    (tmp_path / "grades.csv").write_text(delimited([("student", "grade", "answer"), *rows], ";"))
    save_grade(answers, tmp_path / "grades.csv", 0, 3)
    assert [entry.grade for entry in opened(answers, tmp_path / "grades.csv").given.values()] == [3] + [1] * 40
