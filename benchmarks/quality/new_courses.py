"""How ``ready`` grades each course with nothing fitted on it, given none or 30 of its grades."""

import json
from collections.abc import Callable, Mapping

import numpy as np

from benchmarks.data import HERE
from benchmarks.quality.courses import COURSES, Course
from benchmarks.quality.figures import GIVEN, Figures, with_grades
from benchmarks.quality.fit import fit
from benchmarks.quality.kept import grader_with, split
from benchmarks.tables import write_table
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.grading.weights import Weights, shipped

LAST_RELEASE = HERE / "quality/last-release.json"
"""The same figures for sasgrade 0.2, which later rounds are held against."""
_OF_REVIEW = ("No review", "Of those, wrong passed", "Of those, right failed")


def tried(
    course: Course, count: int, changed: Callable[[Weights], Weights] = lambda weights: weights, name: str = ""
) -> Figures:
    """By default, with ``ready`` in the course's language."""
    name = name or ("ready" if course.language == "en" else f"ready-{course.language}")
    weights = fit(left_out=course.name) if course.fitted else shipped()[0]
    grader, answers = grader_with(changed(weights), name, course.name), course.tried.read()
    options = GradingOptions(marking=course.marking)
    return with_grades(answers, lambda is_given: grader.grade(*split(answers, is_given), options), count)


def main(*languages: str) -> None:
    courses = [course for course in COURSES if course.language in (languages or ("en",))]
    now = {course.name: {count: tried(course, count) for count in GIVEN} for course in courses}
    recorded = json.loads(LAST_RELEASE.read_text())
    before = {name: {count: Figures(**recorded[name][str(count)]) for count in GIVEN} for name in now}
    for figures in (now, before):
        figures["Mean"] = {count: Figures(*np.mean([of[count] for of in figures.values()], axis=0)) for count in GIVEN}
    rows = [[name, count, *_beside(now[name][count], before[name][count])] for name in now for count in GIVEN]
    headers = ("Course", "Grades", "r", "RMSE", "90% intervals cover", "Their width", *_OF_REVIEW)
    write_table("new-courses" if "en" in (languages or ("en",)) else "other-languages", headers, rows)
    if not languages:
        _write_headline(now["Mean"])


def _cells(figures: Figures) -> list[str]:
    return [
        format(value, spec) for value, spec in zip(figures, (".3f", ".3f", ".0%", ".2f", *[".0%"] * 3), strict=True)
    ]


def _beside(now: Figures, before: Figures) -> list[str]:
    return [f"{ours} ({theirs})" for ours, theirs in zip(_cells(now), _cells(before), strict=True)]


def _write_headline(means: Mapping[int, Figures]) -> None:
    rows = [[count, r, rmse, *of_review] for count in means for r, rmse, _, _, *of_review in [_cells(means[count])]]
    write_table("headline", ("Grades given", "r", "RMSE", *_OF_REVIEW), rows)
