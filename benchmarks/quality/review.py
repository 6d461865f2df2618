"""A simulated teacher reviews courses that the model has never seen, and stops as soon as the page allows.

The teacher gives the data set's own grades. A group gets the grade of the answer that was offered, and counts as one
reading for each different text in it.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from benchmarks.data import DOCS, answers
from benchmarks.quality.fit import fit
from benchmarks.quality.kept import grader_with
from benchmarks.quality.recorded import O4_MINI, judge_that_replays
from benchmarks.tables import write_table
from sasgrade_core.answers.answer import Answer, classes_of
from sasgrade_core.arrays import Array
from sasgrade_core.grading.chances import disagree
from sasgrade_core.grading.check import Check
from sasgrade_core.grading.grader import Grader
from sasgrade_core.grading.options import MAX_ERROR, GradingOptions
from sasgrade_core.review.groups import in_order
from sasgrade_core.review.ledger import Ledger
from sasgrade_core.review.review import Judgement, Review

RUNS, QUIZZES, QUIZ_SIZE, STUDENTS = 400, 20, 160, 40
MAX_ERRORS = (0.05, MAX_ERROR, 0.2)
RESCORINGS, GRADES_PER_PLAN = 60, 5
"""The page rescores and plans after every grade."""


class Run(NamedTuple):
    read: float
    """As a share of all answers."""
    is_true: bool
    """The stated bound, on the errors among the rest."""
    errors: float
    """Their share of the rest."""


class Teacher:
    def __init__(self, grader: Grader, course: Sequence[Answer], options: GradingOptions) -> None:
        """Reads the doubtful answers, up to where the check begins."""
        ungraded = [replace(answer, grade=None, id=str(row)) for row, answer in enumerate(course)]
        self._course, self._read = course, 0
        review = Review(grader, ungraded, Ledger({}, save=lambda _: None), options)
        while True:
            scoring, (self._check, flow) = review.rescorer.catch_up(), review.standing()
            if flow.stage in ("check", "done"):
                break
            offered = in_order((group for group in flow.groups if group.needs_review), lambda _: False)
            for group in offered[: max(len(course) // RESCORINGS, GRADES_PER_PLAN)]:
                review.grade(dict.fromkeys(group.rows), Judgement(course[group.rows[0]].grade), scoring=scoring.number)
                self._read += self._texts_in(group.rows)
        self._groups = {row: group.rows for group in flow.groups for row in group.rows}
        self._truth, self._by_model = np.array([answer.share for answer in course]), np.zeros(len(course))
        self._chances = np.zeros(len(course))
        for row in self._check.rows.tolist():
            self._by_model[row] = scoring.proposals[row].points / course[row].max_grade
            self._chances[row] = scoring.proposals[row].review_priority

    def _texts_in(self, rows: Sequence[int]) -> int:
        return len({self._course[row].text for row in rows})

    def checks(self, seed: int) -> Run:
        places = np.random.default_rng(seed).permutation(len(self._course))
        check, read, doubtful = replace(self._check, places=places[self._check.rows]), self._read, 0
        for step in range(len(self._course)):
            if check.is_passed:
                break
            if step % GRADES_PER_PLAN == 0:
                doubtful = check.plan(0)[0]
            row = int(check.unread[self._chances[check.unread].argmax()]) if doubtful > 0 else check.next_draw
            check = self._after(check, row, places)
            read, doubtful = read + self._texts_in(self._groups[row]), doubtful - len(self._groups[row])
        errors = int(disagree(self._by_model[check.unread], self._truth[check.unread]).sum())
        return Run(read / len(self._course), errors <= check.most_errors, errors / max(len(check.unread), 1))

    def _after(self, check: Check, row: int, places: Array) -> Check:
        group = np.array(sorted(self._groups[row], key=places.__getitem__))
        rows = np.concatenate([check.rows[: len(check.erred)], group, check.unread[~np.isin(check.unread, group)]])
        erred = np.append(check.erred, disagree(self._by_model[group], self._truth[row]))
        return Check(rows, places[rows], self._chances[rows], erred, check.max_error)


def quiz_from(course: Sequence[Answer], seed: int) -> list[Answer]:
    rng, classes = np.random.default_rng(seed), list(classes_of(course).values())
    rows = [row for place in rng.permutation(len(classes)) for row in rng.permutation(classes[place])[:STUDENTS]]
    return [course[row] for row in rows[:QUIZ_SIZE]]


def runs_on(grader: Grader, tables: Sequence[Sequence[Answer]], options: GradingOptions, runs: int) -> Run:
    """The means."""
    teachers = [Teacher(grader, table, options) for table in tables]
    return Run(*np.mean([teachers[seed % len(teachers)].checks(seed) for seed in range(runs)], axis=0).tolist())


def main() -> None:
    figure, rows = Figure(figsize=(5.5, 3.2), layout="constrained"), []
    axis = figure.subplots()
    with judge_that_replays(O4_MINI) as judge:
        courses = {
            "Mohler 2011": (answers("mohler-2011"), grader_with(None), None),
            "Beetle": (
                answers("semeval-2013/test/2way/beetle/test-unseen-questions"),
                grader_with(fit(left_out="Beetle"), left_out="Beetle"),
                None,
            ),
            "khan, with o4-mini recorded": (answers("khan"), grader_with(None), judge),
        }
        for name, (course, grader, its_judge) in courses.items():
            options = {share: GradingOptions(max_error=share, judge=its_judge) for share in MAX_ERRORS}
            whole = {
                share: runs_on(grader, [course], options[share], RUNS if share == MAX_ERROR else RUNS // 20)
                for share in MAX_ERRORS
            }
            quizzes = runs_on(grader, [quiz_from(course, seed) for seed in range(QUIZZES)], options[MAX_ERROR], RUNS)
            for size, run in ((f"All {len(course):,}", whole[MAX_ERROR]), (f"Quizzes of {QUIZ_SIZE}", quizzes)):
                rows.append([name, size, f"{run.read:.1%}", f"{run.is_true:.1%}", f"{run.errors:.1%}"])
            print(rows[-2:], [round(run.read, 3) for run in whole.values()], flush=True)
            axis.plot(MAX_ERRORS, [100 * run.read for run in whole.values()], "o-", label=name)
    axis.set(xlabel="--max-error", ylabel="Answers read (%)", ylim=(0, 100), xticks=MAX_ERRORS)
    axis.legend()
    figure.savefig(DOCS / "figures/review.png", dpi=110)
    write_table("review", ("Course", "Answers", "Read", "The bound is true", "Errors among the rest"), rows)
