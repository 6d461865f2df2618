"""Scored rows, with what a person has said."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sasgrade_core.answers.answer import Answer
from sasgrade_core.answers.output import OutputRow, scored_row
from sasgrade_core.grading.result import Result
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
    grades = review.rescorer.final(scoring.given)
    groups = groups_of(review.near_equals, scoring.proposals, scoring.given)
    if left_out := {row for group in groups if group.is_left_out for row in group.rows}:
        grades = [
            replace(grade, needs_review=grade.needs_review or row in left_out, statement="")
            for row, grade in enumerate(grades)
        ]
    comments = {row: given.comment for row, given in scoring.given.items() if given.comment}
    return scored_rows(review.answers, grades, comments)
