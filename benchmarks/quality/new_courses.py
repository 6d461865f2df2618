"""How ``ready`` grades each course with nothing fitted on it, given none or 30 of its grades."""

import json
import sys
from dataclasses import replace
from functools import cache

import numpy as np

from benchmarks.data import HERE, model
from benchmarks.quality.courses import COURSES, Course, Sample
from benchmarks.quality.figures import GIVEN, Grading, with_grades
from fit_ready import OF_NETWORKS, fit_ready, grader_with, network_names
from sasgrade_core import Result
from sasgrade_core.arrays import Array
from sasgrade_core.grading.features import Features, grade_free_features
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.parts import annotation, grader
from sasgrade_core.grading.rubrics.classes import grade_by_key_points
from sasgrade_core.grading.rubrics.matcher import Matchers

RECORD = HERE / "quality/last-release.json"
_FITTED = ("SciEntsBank", "Beetle", "SAF English")


@cache
def ready(language: str) -> Model:
    return model("ready" if language == "en" else f"ready-{language}")


@cache
def features(sample: Sample, language: str = "en") -> Features:
    toolkit = ready(language).toolkit
    return grade_free_features(toolkit, toolkit.get(annotation.PART).read(sample.read()))


def grading(course: Course) -> Grading:
    scorer, answers = ready(course.language), course.tried.read()
    matchers, unseen = Matchers(scorer.toolkit, remembers=True), scorer.toolkit.get(grader.PART)
    if course.name in _FITTED:
        others = {c.name: features(c.fitted) for c in COURSES if c.fitted and c.name in _FITTED and c is not course}
        unseen = grader_with(fit_ready(others, network_names(scorer.toolkit, list(OF_NETWORKS))))

    def grade(is_given: Array) -> list[Result]:
        given, rest = ([answers[row] for row in np.flatnonzero(mask).tolist()] for mask in (is_given, ~is_given))
        if course.tried.rubric:
            ungraded = [replace(answer, grade=None) for answer in rest]
            grades = [grade for grade, _ in grade_by_key_points(matchers, ungraded, given, {}, {})]
        else:
            grades = unseen.grade(features(course.tried, course.language), is_given, marking=course.marking)
        return [scorer.result(answer, grade, "") for answer, grade in zip(rest, grades, strict=True)]

    return grade


def main() -> None:
    recorded = json.loads(RECORD.read_text()) if RECORD.exists() else {}
    for course in COURSES:
        if course.language in sys.argv[1:]:
            grade, answers = grading(course), course.tried.read()
            recorded[course.name] = {count: with_grades(answers, grade, count)._asdict() for count in GIVEN}
            print(course.name, recorded[course.name], flush=True)
            RECORD.write_text(json.dumps(recorded, indent=1) + "\n")


if __name__ == "__main__":
    main()
