"""Scored answers with their explanations: by question, doubtful answers first."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from sasgrade_core.answers.answer import CORRECT_ABOVE, Answer, Question, classes_of
from sasgrade_core.answers.output import headers_of
from sasgrade_core.grading.result import Result
from sasgrade_core.reports.flags import FLAG_MEANINGS
from sasgrade_core.reports.labels import question_heading, who_wrote
from sasgrade_core.reports.legend import legend
from sasgrade_core.reports.marks import Pieces, marked_texts
from sasgrade_core.reports.missed_points import missed_points, shown
from sasgrade_core.reports.page import render

_FILTER_CHOICES = (("", "review"), ("", "flagged"), ("", "accepted", "rejected"))
"""For each control, the states that it can ask for. The page has no script, so each combination needs a style rule."""
_MOST_TO_CHOOSE_FROM = 500
"""So does each question in the menu, and thousands of such rules make a page slow."""


@dataclass(frozen=True)
class ScoredAnswer:
    answer: Answer
    result: Result
    who: list[str]
    text: Pieces
    reference: Pieces

    @property
    def states(self) -> list[str]:
        """What the filters select by."""
        holds = {
            "review": self.result.needs_review,
            "flagged": self.result.flags,
            "accepted": self.result.accept is True,
            "rejected": self.result.accept is False,
        }
        return [state for state, applies in holds.items() if applies]


@dataclass(frozen=True)
class ScoredQuestion:
    heading: str
    answers: list[ScoredAnswer]
    missed_headers: Sequence[str]
    missed: list[list[str]]
    """The table of key points, if it has a rubric."""

    @property
    def to_review(self) -> int:
        return sum(bool(entry.result.needs_review) for entry in self.answers)


def scores_page(answers: Sequence[Answer], results: Sequence[Result]) -> str:
    scored = [
        ScoredAnswer(answer, result, who_wrote(answer) or [f"Answer {number}"], *marked_texts(answer, result))
        for number, (answer, result) in enumerate(zip(answers, results, strict=True), 1)
    ]
    kinds_of_mark = {kind for entry in scored for _, kind in (*entry.text, *entry.reference)}
    uncalibrated = [result for result in results if result.calibrated is False]
    questions = [_question(question, [scored[row] for row in rows]) for question, rows in classes_of(answers).items()]
    return render(
        "scores.html",
        count=len(answers),
        counts=Counter(state for entry in scored for state in entry.states),
        model=results[0].model,
        statement=results[0].statement,
        measure=results[0].measure,
        is_graded=results[0].mode is not None,
        uncalibrated=len(uncalibrated),
        is_partly_calibrated=any(result.calibrated and result.low != result.high for result in results),
        grades_wanted=uncalibrated[0].grades_wanted if uncalibrated else 0,
        legend=legend(results, kinds_of_mark),
        flag_meanings=FLAG_MEANINGS,
        combinations=[list(filter(None, chosen)) for chosen in product(*_FILTER_CHOICES) if any(chosen)],
        questions=questions,
        choosable=questions if 1 < len(questions) <= _MOST_TO_CHOOSE_FROM else [],
    )


def _question(question: Question, scored: list[ScoredAnswer]) -> ScoredQuestion:
    missed = missed_points([entry.answer for entry in scored], [entry.result for entry in scored])
    headers = headers_of(missed)[1:]
    return ScoredQuestion(
        question_heading(question),
        sorted(scored, key=lambda entry: _uncertainty(entry.result), reverse=True),
        headers,
        [[shown(row, header) for header in headers] for row in missed],
    )


def _uncertainty(result: Result) -> tuple[bool, float]:
    """A bare measure is least sure in the middle of its range."""
    if result.review_priority is None:
        return False, -abs(result.score - CORRECT_ABOVE)
    return bool(result.needs_review), result.review_priority
