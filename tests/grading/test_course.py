"""What the grades of a course teach, on made-up errors whose truth is known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import block_diag

from grades import grade_of
from sasgrade_core import Answer, Question
from sasgrade_core.answers.given_grades import GivenGrades
from sasgrade_core.grading.course import Course, QuestionFit, are_varied, kernels
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.grading.review import marked_for_review

KERNEL = {"level": 0.001, "slope": 0.001, "words": 0.001, "words^4": 0.001, "noise": 0.003}
QUESTION = Question(("r",))


def made_up(rng, count):
    """The views, estimates and grades of one question, in a course that gives 0.4 more than half of the estimate."""
    scores, vectors = rng.uniform(0.05, 0.95, count), rng.normal(size=(count, 4))
    shares = np.clip(0.4 + scores / 2 + rng.normal(0, 0.05, count), 0, 1)
    return {"words": vectors / np.linalg.norm(vectors, axis=1, keepdims=True)}, scores, shares


def fit(views, scores, shares):
    return QuestionFit(KERNEL, views, scores, shares, list(map(str, range(len(scores)))))


def test_grades_of_other_questions_set_the_level_and_the_slope_but_lift_no_blank():
    rng = np.random.default_rng(0)
    course, (views, scores, _) = Course([fit(*made_up(rng, 3)) for _ in range(10)]), made_up(rng, 50)
    scores[:2] = 0, 0.0001
    corrected, _ = course.corrected(fit(views, scores, np.full(50, np.nan)))
    assert course.is_calibrated
    np.testing.assert_allclose(corrected[2:], 0.4 + scores[2:] / 2, atol=0.08)
    assert (corrected[0], corrected[1] < 0.02) == (0, True)


@given(st.lists(st.integers(2, 5), min_size=2, max_size=4), st.integers(0, 99))
def test_leaving_one_out_equals_solving_the_whole_process_without_it(sizes, seed):
    rng = np.random.default_rng(seed)
    questions = [made_up(rng, size) for size in sizes]
    fits = [fit(*question) for question in questions]
    scores, shares = (np.concatenate([question[at] for question in questions]) for at in (1, 2))
    within = [kernels(views, own, *[np.arange(len(own))] * 2).sum(axis=0) * 0.001 for views, own, _ in questions]
    line = np.column_stack([np.ones(len(scores)), scores - 0.5])
    covariance = block_diag(*within) + line @ np.diag([0.05, 0.1]) @ line.T + KERNEL["noise"] * np.eye(len(scores))
    held_out = np.concatenate([Course(fits).corrected(of_question)[0] for of_question in fits])
    for row in range(len(scores)):
        others = np.arange(len(scores)) != row
        shift = covariance[row, others] @ np.linalg.solve(covariance[others][:, others], (shares - scores)[others])
        assert held_out[row] == pytest.approx(np.clip(scores[row] + shift, 0.03, 0.97), abs=1e-6)


@pytest.mark.parametrize(
    ("shares", "expected"),
    [([], False), ([1] * 30, False), ([1] * 63 + [0], False), ([1] * 26 + [0] * 4, True), ([1] * 990 + [0] * 10, True)],
)
def test_grades_that_are_nearly_all_equal_are_not_varied(shares, expected):
    assert are_varied(shares) == expected


def test_only_the_chance_of_an_error_decides_a_review():
    grades = [grade_of(review_priority=0.21), grade_of(review_priority=0.19, flags=("value differs",))]
    assert [grade.needs_review for grade in marked_for_review(grades, GradingOptions(max_error=0.5))] == [True, False]


@given(st.lists(st.integers(0, 50).map(lambda percent: percent / 100), min_size=1), st.floats(0, 0.3))
def test_the_model_is_left_as_many_as_the_max_error_allows(chances, max_error):
    marked = marked_for_review([grade_of(review_priority=c) for c in chances], GradingOptions(max_error=max_error))
    read, left = ([grade.review_priority for grade in marked if grade.needs_review == way] for way in (True, False))
    assert sum(left) <= (max_error + 1e-8) * len(left)
    assert max(left, default=0) <= 0.2
    if read and min(read) <= 0.2:
        more = [chance for chance in chances if chance <= min(read)]
        assert sum(more) > max_error * len(more)


@given(st.lists(st.tuples(st.floats(0, 1), st.booleans()), min_size=1), st.floats(0, 1))
def test_a_review_share_takes_just_the_most_doubtful(rows, share):
    chosen = marked_for_review(
        [grade_of(review_priority=chance, needs_review=marked) for chance, marked in rows],
        GradingOptions(review_share=share),
    )
    read, unread = ([grade.review_priority for grade in chosen if grade.needs_review == way] for way in (True, False))
    assert len(read) == round(share * len(rows))
    assert min(read, default=1) >= max(unread, default=0)


def test_which_rows_count_as_graded_by_a_person():
    def found(answers, graded):
        return {row: one.grade for row, one in GivenGrades.of(answers, graded).final.items()}

    def row(text, answer_id="", grade=None):
        return Answer(text, QUESTION, answer_id, grade)

    assert found([row("yes."), row("no"), row("Yes")], [row(" yes", grade=1)]) == {0: 1}
    assert found([row("yes", "1"), row("yes", "2")], [row("yes", "2", 1), row("yes", "3", 0)]) == {1: 1}
    assert found([row("changed", "1")], [row("yes", "1", 1)]) == {}
    assert found([row("yes"), row("yes")], [row("yes", grade=1), row("yes", grade=0)]) == {0: 1, 1: 0}
    assert found([row("yes")], [row("yes", grade=1), row("yes", grade=0)]) == {}
