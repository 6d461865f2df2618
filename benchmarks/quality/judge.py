"""``ready`` on all of ``khan``, with recorded verdicts as its judge."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from benchmarks.data import DOCS, answers
from benchmarks.quality.figures import Figures, with_grades
from benchmarks.quality.kept import grader_with, split
from benchmarks.quality.recorded import GUESSING, LLAMA, O4_MINI, judge_that_replays, recorded
from benchmarks.tables import write_table
from sasgrade_core import Answer, LanguageModel
from sasgrade_core.grading.options import GradingOptions

SETTINGS = {O4_MINI: (0, 30), LLAMA: (0, 30), GUESSING: (0, 50)}
THRESHOLDS = (0.48, 0.4, 0.3, 0.2, 0.1, 0.05, 0)


def _tried(course: Sequence[Answer], judge: LanguageModel | None, count: int) -> Figures:
    grader, options = grader_with(None), GradingOptions(judge=judge)
    return with_grades(course, lambda is_given: grader.grade(*split(course, is_given), options), count)


def _by_share_sent(course: Sequence[Answer], judge: LanguageModel) -> list[tuple[float, float]]:
    points = []
    for threshold in THRESHOLDS:
        options = GradingOptions(judge=replace(judge, unsure_only=True), max_error=threshold)
        grades = grader_with(None).grade(course, options=options)
        points.append((100 * np.mean([bool(grade.opinion) for grade in grades]).item(), Figures.of(course, grades).r))
    return points


def main() -> None:
    course, rows = answers("khan"), []
    figure = Figure(figsize=(5.5, 3.2), layout="constrained")
    axis = figure.subplots()
    for model, counts in SETTINGS.items():
        scores = recorded(model)
        own = np.corrcoef([(scores[answer.id], answer.share or 0) for answer in course], rowvar=False)[0, 1]
        with judge_that_replays(model) as judge:
            for count in counts:
                both, local = _tried(course, judge, count), _tried(course, None, count)
                errors = both.wrong_passed + both.right_failed
                rows.append([model, count, own, local.r, both.r, f"{both.unreviewed:.0%}", f"{errors:.0%}"])
            if model != GUESSING:
                points = _by_share_sent(course, judge)
                print(model, np.round(points, 3).tolist())
                axis.plot(*zip(*points, strict=True), "o-", label=f"{model}, recorded")
    axis.set(xlabel="Answers sent to the judge (%)", ylabel="r with people's grades", xlim=(0, 100))
    axis.legend()
    figure.savefig(DOCS / "figures/judge.png", dpi=110)
    headers = ("Judge", "Grades", "r of the judge", "r of `ready`", "r of both", "No review", "Of those, wrong")
    write_table("judge", headers, rows)
