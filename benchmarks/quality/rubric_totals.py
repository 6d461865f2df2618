"""How ``ready`` grades ``asap-science`` by its rubric and by its references, given more and more totals."""

import numpy as np

from benchmarks.quality.courses import Sample
from benchmarks.quality.kept import grader_with, split
from benchmarks.tables import write_table
from sasgrade_core.answers.answer import Answer, classes_of
from sasgrade_core.evaluation.metrics import Graded
from sasgrade_core.evaluation.refits import certainty

TOTALS = (0, 10, 30, 100)
SAMPLE = 400
DRAWS = 5
FIGURES = ("r", "RMSE", "Kappa of the points", "90% intervals cover", "For review")


def figures(members: list[Answer], count: int, seed: int) -> list[float | None]:
    rest, given = split(members, np.random.default_rng(seed).permutation(len(members)) < count)
    grades = grader_with(None).grade(rest, given)
    scored, sure = Graded.of(rest, np.array([grade.score for grade in grades])), certainty(rest, grades)
    pointed = Graded.of(rest, np.array([grade.points / rest[0].max_grade for grade in grades]))
    rmse = np.sqrt(np.mean((scored.scores - scored.shares) ** 2))
    return [scored.pearson(), rmse, pointed.kappa(), sure["coverage"], sure["review_share"]]


def main() -> None:
    rows = []
    for name, rubric in (("With the rubric", "rubric.csv"), ("Without", None)):
        read = Sample("asap-science", SAMPLE, rubric).read()
        prompts = [[read[row] for row in members] for members in classes_of(read).values()]
        for count in TOTALS:
            draws = [figures(members, count, seed) for members in prompts for seed in range(DRAWS if count else 1)]
            rows.append([name, count, *np.array(draws, float).mean(axis=0)])
    write_table("asap", ("", "Totals a prompt", *FIGURES), rows)
