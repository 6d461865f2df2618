"""A simulated teacher reviews a course that the model has never seen. Writes the figures of ``docs/review.md``.

The teacher gives the data set's own grades. A group gets the grade of its first answer, and counts as one reading for
each different text in it.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from benchmarks.data import DOCS
from benchmarks.quality.courses import COURSES
from benchmarks.quality.fit import fit
from benchmarks.quality.kept import grader_with
from benchmarks.tables import write_table
from sasgrade_core.answers.answer import CORRECT_ABOVE, Answer, Question, classes_of
from sasgrade_core.arrays import Array
from sasgrade_core.grading.chances import disagree
from sasgrade_core.grading.grader import Grader
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.review.groups import Group, groups_of, in_order
from sasgrade_core.review.ledger import Ledger
from sasgrade_core.review.review import Judgement, Review

PAGE = "review.md"
PERCENTS = range(0, 61, 5)
RESCORINGS = 100
"""While all answers are read. The page rescores more often, so it does no worse."""
RANDOM_DRAWS = 5
AUDIT_RUNS, AUDITED, READ_BEFORE_AUDIT, AUDITED_AT_ONCE = 200, 30, 0.2, 10


class Errors(NamedTuple):
    rmse: float
    """Of the final grades of all answers, as a share of the scale."""
    wrong_passed: float
    """The share of the wrong answers that end up accepted, unread and not marked for review."""
    to_review: float


class Teacher:
    def __init__(self, grader: Grader, course: Sequence[Answer]) -> None:
        ledger = Ledger({}, save=lambda _: None)
        self.review = Review(grader, [replace(one, grade=None) for one in course], ledger, GradingOptions())
        self._course, self._truth = course, np.array([answer.share for answer in course])
        self._question: Question | None = None
        self.readings = 0
        self.rescore()

    def rescore(self) -> None:
        self._scoring = self.review.rescorer.catch_up()

    def groups(self) -> list[Group]:
        return groups_of(self.review.near_equals, self._scoring.proposals, self.review.ledger.given)

    def grade(self, rows: Sequence[int], audited: int | None = None) -> None:
        judgement = Judgement(self._course[rows[0] if audited is None else audited].grade)
        self.review.grade(dict.fromkeys(rows), judgement, scoring=self._scoring.number, audited=audited)
        self.readings += len({self._course[row].text for row in rows})
        self._question = self._course[rows[0]].question

    def read_as_offered(self, share: float, between_rescorings: int) -> None:
        while self.readings < share * len(self._course):
            until = min(self.readings + between_rescorings, share * len(self._course))
            waiting = [group for group in self.groups() if not group.is_graded]
            while self.readings < until:
                first, *waiting = in_order(waiting, lambda one: self._course[one.rows[0]].question is self._question)
                self.grade(first.rows)
            self.rescore()

    def read_at_random(self, share: float, order: Array) -> None:
        for row in order[: round(share * len(order))].tolist():
            if row not in self.review.ledger.given:
                self.grade([row])
        self.rescore()

    def audit(self) -> None:
        for number in range(1, AUDITED + 1):
            groups = self.groups()
            drawn = self.review.audit_draw(groups)
            self.grade(next(group.rows for group in groups if drawn in group.rows), drawn)
            if number % AUDITED_AT_ONCE == 0:
                self.rescore()

    def _proposed(self, row: int) -> float:
        return self._scoring.proposals[row].points / self._course[row].max_grade

    def true_disagreement(self) -> float:
        alone = [row for group in self.groups() if group.is_left_to_model for row in group.rows]
        return fmean(disagree(self._proposed(row), self._truth[row]) for row in alone)

    def errors(self) -> Errors:
        final, is_alone, to_review = np.zeros(len(self._course)), np.zeros(len(self._course), bool), 0
        for group in self.groups():
            is_alone[group.rows] = group.is_left_to_model
            to_review += group.needs_review * len(group.rows)
            for row in group.rows:
                given = self.review.ledger.given.get(row)
                final[row] = given.on(self._course[row]).share if given else self._proposed(row)
        passed = (is_alone & (final > CORRECT_ABOVE))[self._truth <= CORRECT_ABOVE]
        return Errors(np.sqrt(np.mean((final - self._truth) ** 2)), passed.mean(), to_review / len(final))


def curve(teacher: Teacher, read: Callable[[float], None]) -> Array:
    points = []
    for percent in PERCENTS:
        read(percent / 100)
        points.append(teacher.errors())
    return np.array(points)


def offered_curve(grader: Grader, course: Sequence[Answer]) -> Array:
    teacher = Teacher(grader, course)
    return curve(teacher, partial(teacher.read_as_offered, between_rescorings=len(course) // RESCORINGS))


def random_curve(grader: Grader, course: Sequence[Answer], seed: int) -> Array:
    """The model learns from these grades too."""
    teacher = Teacher(grader, course)
    return curve(teacher, partial(teacher.read_at_random, order=np.random.default_rng(seed).permutation(len(course))))


def audited_quiz(grader: Grader, course: Sequence[Answer], seed: int) -> tuple[bool, float, float]:
    """Of a quiz of some 250 answers: whether the interval holds the true rate, that rate, and the interval's width."""
    classes = list(classes_of(course).values())
    quiz: list[Answer] = []
    for place in np.random.default_rng(seed).permutation(len(classes)):
        if len(quiz) < 200:
            quiz += [course[row] for row in classes[place]]
    teacher = Teacher(grader, quiz)
    teacher.review.seed = seed
    teacher.read_as_offered(READ_BEFORE_AUDIT, between_rescorings=len(quiz) // 10)
    teacher.audit()
    audit, rate = teacher.review.audit(), teacher.true_disagreement()
    return audit.low <= rate <= audit.high, rate, audit.high - audit.low


def main() -> None:
    figure, of_orders, of_audits = Figure(figsize=(8, 3.2), layout="constrained"), [], []
    for axis, name in zip(figure.subplots(1, 2), ("Mohler", "Beetle"), strict=True):
        course = next(course.tried.read() for course in COURSES if course.name == name)
        grader = grader_with(fit(left_out=name))
        offered = offered_curve(grader, course)
        at_random = np.mean([random_curve(grader, course, seed) for seed in range(RANDOM_DRAWS)], axis=0)
        print(name, np.column_stack([PERCENTS, offered, at_random]).round(3), sep="\n", flush=True)
        at_35, at_50 = Errors(*offered[PERCENTS.index(35)]), Errors(*at_random[PERCENTS.index(50)])
        needed = np.interp(at_50.rmse, np.minimum.accumulate(offered[:, 0])[::-1], PERCENTS[::-1])
        passed = f"{at_35.wrong_passed:.0%} / {at_50.wrong_passed:.0%}"
        of_orders.append([name, f"{len(course):,}", offered[0, 0], at_35.rmse, at_50.rmse, f"{needed:.0f}%", passed])
        axis.plot(PERCENTS, offered[:, 0], "o-", label="As offered")
        axis.plot(PERCENTS, at_random[:, 0], "s--", label="At random")
        axis.axhline(at_50.rmse, color="grey", linewidth=0.8)
        axis.set(title=name, xlabel="Answers read (%)", ylabel="RMSE of the final grades", ylim=(0, None))
        axis.legend()

        holds, rate, width = np.mean([audited_quiz(grader, course, seed) for seed in range(AUDIT_RUNS)], axis=0)
        of_audits.append([name, f"{holds:.1%}", f"{rate:.0%}", f"{100 * width:.0f} points"])
    figure.savefig(DOCS / "figures/review.png", dpi=110)
    errors = "RMSE: none read", "35% as offered", "50% at random"
    others = "Read as offered, to equal that", "Wrong, yet accepted unflagged: offered / random"
    write_table(PAGE, "order", ("Course", "Answers", *errors, *others), of_orders)
    write_table(PAGE, "audit", ("Course", "Interval holds the true rate", "Mean true rate", "Mean width"), of_audits)
