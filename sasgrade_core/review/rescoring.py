"""Keeps the model's grades up with a person's, in a thread of its own."""

import gc
import time
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from threading import Lock

from sasgrade_core.answers.answer import Answer, classes_of
from sasgrade_core.answers.given_grades import GivenGrades
from sasgrade_core.grading.grader import Grader
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.grading.result import PERSON, Grade
from sasgrade_core.review.given import Given
from sasgrade_core.review.ledger import Ledger

_STEPS = 20
"""New questions are taken up in about so many steps, so that the review can begin before all are scored."""
_KEPT_SCORINGS = 8
_HEAD_START_SECONDS = 0.15
"""After a grade, the page's request for the next answer goes first."""


@dataclass(frozen=True)
class ScoringRound:
    number: int
    given: Mapping[int, Given]
    """The person's grades when it began. It drew on those from before the check."""
    results: Mapping[int, Grade]
    """By row, for the questions that have been taken up."""
    proposals: Mapping[int, Grade]
    """The model's own last word on each. It is still there when a person's grade is undone."""


class Rescorer:
    def __init__(
        self,
        grader: Grader,
        answers: Sequence[Answer],
        lent: Sequence[Answer],
        ledger: Ledger,
        options: GradingOptions,
    ) -> None:
        grader.examiner.keep_all()
        self._grader, self._answers, self._lent = grader, answers, lent
        self._ledger, self._options = ledger, options
        # The grades of this review are no examples, or each would change the prompt and cost every verdict anew.
        earlier = {row: entry for row, entry in ledger.given.items() if not entry.graded_at}
        self._opinions = grader.opinions(answers, self.as_given(earlier), options)
        self._classes_to_come = deque(classes_of(answers).values())
        self._rows: list[int] = []
        self._scorings = deque([ScoringRound(0, {}, {}, {})], _KEPT_SCORINGS)
        self._lock = Lock()
        self.failure = ""

    @property
    def latest(self) -> ScoringRound:
        return self._scorings[-1]

    def numbered(self, number: int) -> ScoringRound:
        """The one that a page showed or, if that is long gone, the latest."""
        return next((scoring for scoring in self._scorings.copy() if scoring.number == number), self.latest)

    @property
    def has_scored_all(self) -> bool:
        return len(self.latest.results) == len(self._answers)

    @property
    def is_current(self) -> bool:
        return self.has_scored_all and self.latest.given is self._ledger.given

    def step(self) -> None:
        """Takes up some more questions, and scores all that are taken up with the grades of this moment."""
        with self._lock:
            if self.is_current:
                return
            wanted = len(self._rows) + len(self._answers) / _STEPS if self._rows else 1
            while self._classes_to_come and len(self._rows) < wanted:
                self._rows += self._classes_to_come.popleft()
            given, rows, last = self._ledger.given, sorted(self._rows), self.latest
            grades = self.as_given(given).before_the_check
            if self.has_scored_all and grades == self.as_given(last.given).before_the_check:
                self._scorings.append(replace(last, number=last.number + 1, given=given))
                return
            asked = [self._answers[row] for row in rows]
            of_rows = self._grader.grade_with(asked, grades.among(rows), self._options, self._opinions)
            results = dict(zip(rows, of_rows, strict=True))
            proposals = {row: grade for row, grade in results.items() if grade.mode != PERSON or row in grades.doubts}
            self._scorings.append(ScoringRound(last.number + 1, given, results, {**last.proposals, **proposals}))

    def as_given(self, given: Mapping[int, Given]) -> GivenGrades:
        """As the grader takes them."""
        graded = {
            row: entry.on(self._answers[row]) for row, entry in given.items() if entry.grade is not None or entry.marks
        }
        doubts = {row: entry.doubt for row, entry in given.items() if entry.doubt}
        its = {row: entry for row, entry in given.items() if entry.is_final and entry.model == self._grader.model}
        checked = {row: entry.check_order for row, entry in its.items() if entry.check_order}
        return GivenGrades(graded, self._lent, doubts, checked=checked)

    def final(self, given: Mapping[int, Given]) -> list[Grade]:
        """Of all answers, as ``score --graded`` gives them."""
        with self._lock:
            return self._grader.grade_with(self._answers, self.as_given(given), self._options, self._opinions)

    def catch_up(self) -> ScoringRound:
        while not self.is_current:
            self.step()
        return self.latest

    def follow(self) -> None:
        """Never returns. A failure must not end the review, whose grades are saved all the same."""
        while True:
            try:
                while not self.has_scored_all:
                    self.step()
                    gc.freeze()  # What was examined stays. A collection that went through it would stall the page.
                self.catch_up()
                self.failure = ""
            except Exception as error:  # noqa: BLE001
                self.failure = f"Scoring failed: {error}"
            self._ledger.has_changed.wait()
            time.sleep(_HEAD_START_SECONDS)
            self._ledger.has_changed.clear()
