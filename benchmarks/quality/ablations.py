"""What the English courses and the hard cases lose without each of the grader's mechanisms."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from unittest.mock import patch

import numpy as np

from benchmarks.data import hard_cases
from benchmarks.quality.courses import COURSES
from benchmarks.quality.figures import Figures
from benchmarks.quality.kept import grader_with
from benchmarks.quality.new_courses import tried
from benchmarks.tables import write_table
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.grading.weights import Regression, Weights, shipped

Change = Callable[[Weights], Weights]
CHECKS = {
    "The same value or term in another form": ("exact",),
    "Excuses, gibberish and copies": ("says_nothing", "evasive", "gibberish", "copied"),
    "Values and terms that differ": ("exact_contradicted", "differs", "reworded", "hedged", "negated"),
    "A part of the reference left out": ("excerpt",),
    "Contradictions": ("entailment_contradicted", "entailment_denied"),
}
HEADERS = ("Without", "Mean r: 0 / 30 grades", "Mean RMSE: 0 / 30", "Hard cases: wrong verdicts", "Of those, no review")


def without_checks(findings: tuple[str, ...]) -> Change:
    def rest(checks: Regression) -> Regression:
        return Regression(
            weights={name: w * (name.split("*")[0] not in findings) for name, w in checks.weights.items()}
        )

    return lambda w: w.model_copy(update={"checks": rest(w.checks), "key_point_checks": rest(w.key_point_checks)})


def _but(of_parts: dict[str, Regression], name: str) -> dict[str, Regression]:
    return {finding: regression for finding, regression in of_parts.items() if finding != name}


def without_neighbours(weights: Weights) -> Weights:
    only_noise = {
        marking: dict.fromkeys(kernel, 0) | {"noise": sum(kernel.values())}
        for marking, kernel in weights.kernels.items()
    }
    return weights.model_copy(update={"kernels": only_noise})


def ablations() -> Iterator[tuple[str, Change, AbstractContextManager[object]]]:
    yield "Nothing", lambda weights: weights, nullcontext()
    yield "Likeness to the best of the class", lambda w: w.model_copy(update={"in_class": w.alone}), nullcontext()
    yield (
        "The adapter's weight on brief claims",
        lambda w: w.model_copy(update={"of_parts": _but(w.of_parts, "adapter")}),
        nullcontext(),
    )
    for name, findings in CHECKS.items():
        yield name, without_checks(findings), nullcontext()
    yield "The course's line", lambda w: w, patch("sasgrade_core.grading.course.are_varied", return_value=False)
    yield "The graded answers to the same question", without_neighbours, nullcontext()


def of_cases(change: Change) -> list[int]:
    """At a max_grade of 1 and of 5."""
    grader, wrong, unreviewed = grader_with(change(shipped()[0])), 0, 0
    for file in ("meaning.jsonl", "false-certainty.jsonl", "student-wording.jsonl"):
        cases, labels = hard_cases(file)
        for max_grade in (1, 5):
            asked = [replace(case, max_grade=max_grade) for case in cases]
            for grade, is_right in zip(grader.grade(asked, options=GradingOptions(alone=True)), labels, strict=True):
                wrong += grade.accept != is_right
                unreviewed += grade.accept != is_right and not grade.needs_review
    return [wrong, unreviewed]


def main() -> None:
    courses, rows = [course for course in COURSES if course.language == "en"], []
    for name, change, patched in ablations():
        with patched:
            none, some = (Figures(*np.mean([tried(c, count, change) for c in courses], axis=0)) for count in (0, 30))
        rows.append([name, f"{none.r:.3f} / {some.r:.3f}", f"{none.rmse:.3f} / {some.rmse:.3f}", *of_cases(change)])
        print(rows[-1], flush=True)
    write_table("ablations", HEADERS, rows)
