"""How often ``ready``'s verdicts on the key points of ucf-physics agree with its graders' marks, given no grades."""

import csv

import numpy as np

from benchmarks.data import data
from benchmarks.quality.courses import COURSES
from benchmarks.quality.kept import grader_with
from benchmarks.tables import write_table
from sasgrade_core.answers.rubric import CREDIT, MET


def main() -> None:
    answers = next(course for course in COURSES if course.name == "ucf-physics, by rubric").tried.read()
    with data("answers/ucf-physics/marks/by-point.csv").open(encoding="utf-8") as file:
        marks = {(row["id"], row["point_id"]): (row["grader_a"], row["grader_b"]) for row in csv.DictReader(file)}
    verdicts = [
        (
            point.is_sure,
            point.verdict == MET,
            np.mean(np.array(marks[answer.id, point.name], float) == CREDIT[point.verdict]),
        )
        for answer, grade in zip(answers, grader_with(None).grade(answers), strict=True)
        for point in (grade.rubric.key_points if grade.rubric else ())
    ]
    is_sure, is_met, agreed = np.array(verdicts).T
    shown = {"Sure": is_sure, "Sure, and met": is_sure * is_met, "Sure, and not met": is_sure * (1 - is_met)}
    rows = [
        [name, int(among.sum()), f"{among.mean():.0%}", f"{agreed @ among / max(among.sum(), 1):.0%}"]
        for name, among in (shown | {'With a "perhaps"': 1 - is_sure}).items()
    ]
    write_table("sure", ("Verdicts", "Count", "Share", "A grader agrees"), rows)
