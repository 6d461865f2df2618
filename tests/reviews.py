"""A small model-written quiz, and ``sasgrade review`` as a process of its own."""

import csv
import re
import sys
import uuid
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from subprocess import Popen

from local_stack import process, wait_for
from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.answers.rubric_set import RubricSet
from sasgrade_core.review.grade_file import GradeFile
from sasgrade_core.review.review import Judgement, Review
from sasgrade_core.storage import Location
from support import delimited

QUEUE = "What does a queue return first?", "The element that was added first."
DOUGH = "Why does dough rise?", "Yeast gives off gas."
MARKUP = '<img src=x onerror="document.title=1"> =1+1'
OF_STUDENTS = {
    "Ann": ("The oldest element.", "The yeast gives off gas."),
    "Ben": ("the oldest element", "The oven is warm."),
    "Cem": ("Oldest  element", "- yeast makes gas"),
    "Dee": ("Not the oldest element.", MARKUP),
    "Eli": ("The element that was added first.", "الخميرة تطلق غازا"),
    "Fay": ("The element that was added last.", "Gas from yeast."),
}


def email(name):
    return f"{name.lower()}@example.org"


def write_quiz(folder):
    rows = [["student", "name", "question_id", "question", "reference", "answer", "max_grade"]]
    for name, texts in OF_STUDENTS.items():
        rows += [[email(name), name, "1", *QUEUE, texts[0], 2], [email(name), name, "2", *DOUGH, texts[1], 2]]
    (folder / "answers.csv").write_text(delimited(rows))
    return folder / "answers.csv"


def rows_of(file):
    with file.open(newline="") as text:
        return list(csv.DictReader(text))


def opened(answers, grades, rubric=None):
    """The file of grades, as a review of these files opens it."""
    rubrics = RubricSet.read(rubric and str(rubric))
    read = read_answers(Location.of(answers), lenient=True, rubrics=rubrics)
    file = GradeFile(grades, read, Columns(), rubrics)
    file.answers = read
    return file


def save_grade(answers, grades, row, points, *, marks=None, rubric=None):
    file = opened(answers, grades, rubric)
    given = Review.given_by(Judgement(points, marks or {}), file.answers[row])
    file.save({**file.given, row: replace(given, graded_at=datetime.now(UTC).isoformat())})


@dataclass
class Running:
    url: str
    process: Popen


@contextmanager
def reviewing(project, answers, grades, *flags):
    log = grades.with_name(f"{uuid.uuid4().hex}.log")
    command = [Path(sys.executable).with_name("sasgrade"), "review", answers, "--graded", grades, *flags]
    with process([*command, "--model", "tiny", "--registry", project.registry], {}, log) as started:

        def address():
            assert started.poll() is None, log.read_text()
            return re.search(r"http://\S+/\n", log.read_text())

        yield Running(wait_for("the review", address, pause=0.1)[0].strip(), started)
