"""One review: what is offered to a person, and what follows from each grade."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.given_grades import GivenGrades
from sasgrade_core.answers.identity import wording
from sasgrade_core.answers.marks import parse_mark, sum_of_marks
from sasgrade_core.answers.rubric import name_key
from sasgrade_core.errors import InputError
from sasgrade_core.grading.check import Check, places_in_the_draw
from sasgrade_core.grading.course import ADVISED_GRADES
from sasgrade_core.grading.grader import Grader
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.grading.result import Grade
from sasgrade_core.parts import annotation
from sasgrade_core.review.flow import Flow
from sasgrade_core.review.given import Given
from sasgrade_core.review.groups import groups_of
from sasgrade_core.review.ledger import Ledger, Outdated
from sasgrade_core.review.near_equals import near_equals
from sasgrade_core.review.rescoring import Rescorer

MAX_ANSWERS = 20_000
Seen = Mapping[int, str | None]
"""Rows, each with the time of the grade that a page showed for it, or None if it showed none."""


@dataclass(frozen=True)
class Judgement:
    """Without a grade, the marks give it."""

    grade: float | None = None
    marks: Mapping[str, str | float] = field(default_factory=dict)
    comment: str = ""


class Review:
    def __init__(
        self,
        grader: Grader,
        answers: Sequence[Answer],
        ledger: Ledger,
        options: GradingOptions,
        lent: Sequence[Answer] = (),
    ) -> None:
        self.model, self.answers, self.ledger = grader.model, answers, ledger
        self.rescorer = Rescorer(grader, answers, lent, ledger, options)
        toolkit = grader.toolkit
        self.near_equals = near_equals(answers, toolkit.analyzer, toolkit.get(annotation.PART).annotator)
        self.places, self.max_error = places_in_the_draw(answers), options.max_error
        self._alike = _indistinguishable(answers)

    def standing(self) -> tuple[Check, Flow]:
        scoring, given = self.rescorer.latest, self.ledger.given
        groups, grades = groups_of(self.near_equals, scoring.proposals, given), self.rescorer.as_given(given)
        by_model = {
            row: grade for row, grade in scoring.proposals.items() if row in grades.checked or row not in grades.final
        }
        # Some answers have no grade of the model's yet, as when a person's has just been removed.
        if len({*by_model, *grades.before_the_check.final}) < len(self.answers):
            check = Check.of({}, GivenGrades(), self.places, self.max_error)
            return check, Flow("scoring", groups, sum(group.needs_review for group in groups))
        check = Check.of(by_model, grades, self.places, self.max_error)
        is_calibrated = all(grade.calibrated for grade in by_model.values())
        return check, Flow.of(groups, check, 0 if is_calibrated else ADVISED_GRADES - len(grades.final))

    def grade(self, seen: Seen, judgement: Judgement, *, scoring: int, is_drawn: bool = False) -> int:
        """``scoring`` is the number of the one that the person saw. Returns the number by which it can be undone.

        The first grade of a drawn answer begins the check.
        """
        before = self._as_seen(seen)
        of_this_model = (entry for entry in self.ledger.given.values() if entry.model == self.model)
        last_checked = max((entry.check_order or 0 for entry in of_this_model), default=0)
        given = replace(
            self.given_by(judgement, self.answers[min(before)]),
            graded_at=datetime.now(UTC).isoformat(timespec="milliseconds"),
            group_size=len(before),
            check_order=last_checked + 1 if last_checked or is_drawn else None,
        )
        proposals = self.rescorer.numbered(scoring).proposals
        after = {row: self._with_history(given, earlier, proposals.get(row)) for row, earlier in before.items()}
        return self.ledger.change(before, after)

    def remove(self, seen: Seen) -> int:
        before = self._as_seen(seen)
        return self.ledger.change(before, dict.fromkeys(before))

    @staticmethod
    def given_by(judgement: Judgement, answer: Answer) -> Given:
        rubric, marks = answer.question.rubric, {}
        for name, mark in judgement.marks.items():
            if rubric is None or name_key(name) not in rubric.places:
                raise InputError(f"The rubric has no point '{name[:60]}'.")
            marks[name] = parse_mark(name, mark, rubric)
        judged = replace(answer, grade=judgement.grade, marks=marks)
        grade = sum_of_marks(judged) if judgement.grade is None else judgement.grade
        if grade is None:
            raise InputError("Mark every point, or type a grade." if rubric else "Type a grade.")
        is_sum = judgement.grade is None
        return Given(grade=grade, marks=marks, is_sum_of_marks=is_sum, comment=judgement.comment.strip())

    def _as_seen(self, seen: Seen) -> dict[int, Given | None]:
        """With the rows that a file of grades could not tell from these."""
        if not seen or not all(0 <= row < len(self.answers) for row in seen):
            raise InputError("Tick at least one answer.")
        if len({(self.answers[row].question, self.answers[row].max_grade) for row in seen}) > 1:
            raise InputError("Only answers to one question are graded together.")
        given = self.ledger.given
        if any(time != (given[row].graded_at if row in given else None) for row, time in seen.items()):
            raise Outdated("This answer has been graded in another tab.")
        return {alike: given.get(alike) for row in seen for alike in self._alike[row]}

    def _with_history(self, given: Given, earlier: Given | None, proposal: Grade | None) -> Given:
        if earlier and (earlier.grade is not None or earlier.marks):
            return replace(
                earlier,
                grade=given.grade,
                marks=given.marks,
                is_sum_of_marks=given.is_sum_of_marks,
                comment=given.comment,
                doubt="",
                graded_at=given.graded_at,
                group_size=given.group_size,
                earlier=(*earlier.earlier, earlier.as_earlier()),
            )
        if proposal is None:
            return given
        return replace(given, model=self.model, model_points=proposal.points, model_needs_review=proposal.needs_review)


def _indistinguishable(answers: Sequence[Answer]) -> list[list[int]]:
    """For each row, all that have its question and words, and its student, or else its name or id."""
    keys = [(answer.question, wording(answer), answer.student or answer.name or answer.id) for answer in answers]
    rows_by_key = defaultdict(list)
    for row, key in enumerate(keys):
        rows_by_key[key].append(row)
    return [rows_by_key[key] for key in keys]
