"""Scored rows, with what a person has said."""

from collections.abc import Sequence
from dataclasses import replace

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.formats.table import GRADED_AT
from sasgrade_core.answers.marks import COMMENT
from sasgrade_core.answers.output import OutputRow, scored_row
from sasgrade_core.grading.given_grades import final_grades, with_same_questions
from sasgrade_core.grading.result import Result
from sasgrade_core.review.groups import groups_of
from sasgrade_core.review.review import Review


def scored_rows(answers: Sequence[Answer], results: Sequence[Result], comments: dict[int, str]) -> list[OutputRow]:
    rows = []
    for row, (answer, result) in enumerate(zip(answers, results, strict=True)):
        comment = {COMMENT: comments.get(row, "")} if comments else {}
        rows.append(scored_row(answer, result.columns() | comment))
    return rows


def comments_in(graded: Sequence[Answer], answers: Sequence[Answer]) -> dict[int, str]:
    """By row of the answers, what a person wrote for the learner on the review page."""
    reviewed = [answer for answer in graded if GRADED_AT in answer.columns and answer.is_graded]
    final = final_grades(answers, with_same_questions(reviewed, answers))
    return {row: answer.columns[COMMENT] for row, answer in final.items() if answer.columns.get(COMMENT)}


def rows_of_review(review: Review) -> list[OutputRow]:
    """As ``score --graded`` gives them, but for review by groups, as on the page."""
    scoring = review.rescorer.catch_up()
    results = [scoring.results[row] for row in range(len(review.answers))]
    for group in groups_of(review.near_equals, scoring.proposals, scoring.given):
        for row in group.rows if group.needs_review else ():
            results[row] = replace(results[row], needs_review=True)
    comments = {row: given.comment for row, given in scoring.given.items() if given.comment}
    return scored_rows(review.answers, results, comments)
