"""Model-written stand-ins for the files that the docs' examples take for granted. The students are invented."""

from pathlib import Path

from reviews import DOUGH, QUEUE, email, rows_of
from support import delimited

_OF_STUDENTS = {
    "Ann": (("The oldest element.", 2), ("The yeast gives off gas.", 2)),
    "Ben": (("The one that has waited longest.", 2), ("The oven is warm.", 0)),
    "Cem": (("The smallest element.", 0), ("Yeast makes it grow.", 1)),
    "Dee": (("The element at the front.", 1), ("Flour soaks up the water.", 0)),
    "Eli": (("Whatever came in first.", 2), ("Gas from the yeast fills it.", 2)),
    "Fay": (("The element that was added last.", 0), ("Because of the salt.", 0)),
    "Gus": (("The first that was put in.", 2), ("Yeast turns sugar into gas.", 2)),
    "Hal": (("A random one.", 0), ("There is air in it.", 1)),
}
_QUESTIONS = {"1": QUEUE, "2": DOUGH}
_STILL_UNGRADED = ("Ann", "Hal")


def _export():
    headers = ["Last name", "First name", "Email address", "Status", "Started", "Completed", "Duration", "Grade/4.00"]
    attempt = ["Finished", "9 March 2026  9:00 AM", "9 March 2026  9:10 AM", "10 mins", "Not yet graded"]
    rows = (["Test", name, email(name), *attempt, *(text for text, _ in both)] for name, both in _OF_STUDENTS.items())
    return [[*headers, "Response 1", "Response 2"], *rows]


def _questions():
    rows = ([key, *question, 2] for key, question in _QUESTIONS.items())
    return [["question_id", "question", "reference", "max_grade"], *rows]


def _answers():
    rows = (
        [email(name), key, *question, text, 2]
        for name, both in _OF_STUDENTS.items()
        for (key, question), (text, _) in zip(_QUESTIONS.items(), both, strict=True)
    )
    return [["student", "question_id", "question", "reference", "answer", "max_grade"], *rows]


def _grades():
    """For the page's own answers, which it may have imported."""
    provide("answers.csv")
    grades = {text: grade for name, both in _OF_STUDENTS.items() if name not in _STILL_UNGRADED for text, grade in both}
    rows = [row | {"grade": grades[row["answer"]]} for row in rows_of(Path("answers.csv")) if row["answer"] in grades]
    return [list(rows[0]), *(row.values() for row in rows)]


def _rubric():
    points = [["1", "The oldest element leaves", 2], ["2", "Yeast is at work", 1], ["2", "Gas is given off", 1]]
    return [["question_id", "key_point", "points"], *points]


def _blackboard_sheet():
    rows = (["Test", name, email(name), ""] for name in _OF_STUDENTS)
    return [["Last Name", "First Name", "Username", "Week 3 [Total Pts: 4 Score] |4711"], *rows]


_TABLES = {
    "moodle.csv": _export,
    "responses.csv": _export,
    "questions.csv": _questions,
    "answers.csv": _answers,
    "respostas.csv": _answers,
    "graded.csv": _grades,
    "grades.csv": _grades,
    "rubric.csv": _rubric,
    "gc_course.xls": _blackboard_sheet,
    "quiz.xlsx": lambda: [["id", "What they wrote", "Key"], [1, "The oldest element.", QUEUE[1]]],
}


def provide(name):
    """Into the working folder, unless an earlier example has written that file."""
    if name not in _TABLES or Path(name).exists():
        return
    rows = _TABLES[name]()
    if name.endswith(".xlsx"):
        from openpyxl import Workbook

        workbook = Workbook()
        for row in rows:
            workbook.active.append(row)
        workbook.save(name)
    else:
        Path(name).write_text(delimited(rows, "\t" if name.endswith(".xls") else ","))
