"""Scored rows, with what a person has said."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.output import OutputRow, scored_row
from sasgrade_core.grading.result import Result
from sasgrade_core.grading.review import marked_for_review
from sasgrade_core.review.groups import groups_of
from sasgrade_core.review.review import Review


def scored_rows(answers: Sequence[Answer], results: Sequence[Result], comments: Mapping[int, str]) -> list[OutputRow]:
    rows = []
    for row, (answer, result) in enumerate(zip(answers, results, strict=True)):
        added = result.table_columns()
        if comments:
            added["comment"] = comments.get(row, "")
        rows.append(scored_row(answer, added))
    return rows


def rows_of_review(review: Review) -> list[OutputRow]:
    """As ``score --graded`` gives them. But a person doubts the grade of an answer that they took out of its group."""
    scoring = review.rescorer.catch_up()
    grades = [scoring.results[row] for row in range(len(review.answers))]
    for group in groups_of(review.near_equals, scoring.proposals, scoring.given):
        for row in group.rows if group.is_left_out else ():
            grades[row] = replace(grades[row], review_priority=1)
    comments = {row: given.comment for row, given in scoring.given.items() if given.comment}
    return scored_rows(review.answers, marked_for_review(grades), comments)
