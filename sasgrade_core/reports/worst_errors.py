"""The answers on which scores and people disagree most, by kind of error."""

from collections.abc import Sequence
from dataclasses import dataclass

from sasgrade_core.answers.answer import CORRECT_ABOVE, Answer
from sasgrade_core.evaluation.trial import Trial
from sasgrade_core.grading.result import Grade
from sasgrade_core.reports.labels import question_heading, who_wrote

_MOST_SHOWN = 20
_FAR_OFF = 0.25
"""Of the scale."""


@dataclass(frozen=True)
class Case:
    """An answer that a person has graded, and what the model made of it."""

    answer: Answer
    score: float
    grade: Grade | None
    """None from a bare measure."""

    @property
    def who(self) -> list[str]:
        return who_wrote(self.answer)

    @property
    def question(self) -> str:
        return question_heading(self.answer.question)

    @property
    def gap(self) -> float:
        return abs(self.score - (self.answer.share or 0))

    @property
    def is_right(self) -> bool:
        return (self.answer.share or 0) > CORRECT_ABOVE

    @property
    def is_accepted(self) -> bool:
        return self.grade.accept if self.grade else self.score > CORRECT_ABOVE

    @property
    def is_for_review(self) -> bool:
        return self.grade is not None and self.grade.needs_review


@dataclass(frozen=True)
class ErrorKind:
    title: str
    consequence: str
    cases: list[Case]

    @property
    def worst(self) -> list[Case]:
        return sorted(self.cases, key=lambda case: -case.gap)[:_MOST_SHOWN]


def cases_of(trial: Trial) -> list[Case]:
    grades: Sequence[Grade | None] = trial.grades or [None for _ in trial.answers]
    return [Case(*columns) for columns in zip(trial.answers, trial.scores.tolist(), grades, strict=True)]


def error_kinds(cases: list[Case]) -> list[ErrorKind]:
    """The worst kind first."""
    unreviewed = [case for case in cases if not case.is_for_review]
    let_through = [case for case in unreviewed if case.is_accepted and not case.is_right]
    turned_down = [case for case in unreviewed if case.is_right and not case.is_accepted]
    if cases[0].grade is None:
        return [
            ErrorKind("Wrong answers that score above 0.5", "They would pass for right.", let_through),
            ErrorKind("Right answers that score 0.5 or less", "They would pass for wrong.", turned_down),
        ]
    caught = [case for case in cases if case.is_for_review and case.is_accepted != case.is_right]
    far_off = [case for case in cases if case.is_accepted == case.is_right and case.gap > _FAR_OFF]
    return [
        ErrorKind("Wrong answers accepted with no review", "The worst kind: nobody is asked to look.", let_through),
        ErrorKind("Right answers rejected with no review", "The learner loses points unless they appeal.", turned_down),
        ErrorKind("Misjudged, but marked for review", "A person who reviews them can put them right.", caught),
        ErrorKind("Rightly accepted or rejected, but far off", "By over a quarter of the points.", far_off),
    ]
