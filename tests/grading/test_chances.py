"""The grades that a teacher could give, and the chance of each."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sasgrade_core import Answer, InputError, Question, Scorer
from sasgrade_core.grading.chances import Chances, dispersion_of, grades_in_steps, usual_step

QUESTION = Question(("The crew drops the heavy anchor in the harbour.",), "How does a ship stay in one place?")
TEXTS = ["The crew drops the anchor", "with an anchor", "a heavy anchor in the harbour", "By the wind", "It moors"]


@pytest.fixture(scope="module")
def scorer(tiny):
    return Scorer.load("tiny", tiny.registry)


def test_right_or_wrong_on_paper():
    chances = Chances.around(0.7, 0.3, np.array([0, 2]), 2)
    assert (chances.median, chances.of_error(2), chances.interval(0.9)) == (2, pytest.approx(0.3), (0, 2))
    assert Chances.around(0.95, 0.3, np.array([0, 2]), 2).interval(0.9) == (2, 2)


def test_caution_doubts_a_verdict_and_never_turns_it():
    assert Chances.around(0.8, 0.3, np.array([0, 1]), 1, caution=np.log(2)).of_error(1) == pytest.approx(1 / 3)
    assert [Chances.around(share, 0.3, np.array([0, 1]), 1, caution=9).median for share in (0.49, 0.51)] == [0, 1]


def test_an_error_is_over_a_fifth_off_or_across_half_marks():
    chances = Chances(np.arange(6), np.array([0.01, 0.02, 0.04, 0.08, 0.16, 0.69]), 5)
    assert [chances.of_error(grade) for grade in (5, 3)] == pytest.approx([0.15, 0.76])


@given(st.floats(0, 1), st.floats(0, 2), st.integers(1, 40), st.floats(0.5, 0.99))
def test_the_chances_add_up_keep_the_estimate_and_fill_the_interval(share, dispersion, most, coverage):
    chances = Chances.around(share, dispersion, grades_in_steps(most, 1), most)
    assert chances.of_each.sum() == pytest.approx(1)
    assert chances.of_each @ chances.grades == pytest.approx(share * most, abs=0.5)
    low, high = chances.interval(coverage)
    assert chances.of_each[(low <= chances.grades) & (chances.grades <= high)].sum() >= coverage - 1e-6


def test_intervals_from_a_measured_dispersion_cover_their_share():
    rng = np.random.default_rng(0)
    estimates = rng.uniform(0.05, 0.95, 2000)
    shares = rng.beta(4 * estimates, 4 * (1 - estimates)).round(2)
    dispersion = dispersion_of(shares - estimates, estimates * (1 - estimates))
    assert dispersion == pytest.approx(1 / 5, abs=0.02)
    grades = grades_in_steps(1, 0.01)
    low, high = np.array([Chances.around(estimate, dispersion, grades, 1).interval(0.9) for estimate in estimates]).T
    assert np.mean((low <= shares) & (shares <= high)) == pytest.approx(0.91, abs=0.03)


@pytest.mark.parametrize(("grades", "step"), [([], 1), ([2, 5], 1), ([2, 4.5], 0.5), ([0.75], 0.25), ([1 / 3], 0.01)])
def test_the_step_is_the_coarsest_that_fits(grades, step):
    assert usual_step(grades) == step


@settings(max_examples=20)
@given(st.sampled_from([1, 2, 2.5, 10, 1e6]), st.sampled_from([None, 0.25, 0.5, 2]))
def test_points_are_a_grade_that_the_teacher_could_give(scorer, max_grade, step):
    answers = [Answer(text, QUESTION, max_grade=max_grade) for text in TEXTS]
    if step and max_grade == 1e6:
        with pytest.raises(InputError, match="larger one"):
            scorer.score_class(answers, step=step)
        return
    unit = step or (0.5 if max_grade == 2.5 else 1)
    for result in scorer.score_class(answers, step=step):
        assert all(value == max_grade or value % unit == 0 for value in (result.low, result.points, result.high))
        assert result.accept == (result.points > max_grade / 2)
    assert {result.points for result in scorer.score_class(answers, marking="right-or-wrong")} <= {0, max_grade}


def test_the_given_grades_show_the_step_and_the_marking(scorer):
    answers = [Answer(text, QUESTION) for text in TEXTS]
    results = scorer.score_class(answers, graded=[replace(answers[0], text="They drop it", grade=0.75)])
    assert {(result.marking, result.points % 0.25) for result in results} == {("partial", 0)}
    assert any(0 < result.points < 1 for result in results)


@pytest.mark.parametrize("step", [0, -1, float("nan")])
def test_a_step_is_above_zero(scorer, step):
    with pytest.raises(InputError, match="above 0"):
        scorer.score("a", "b", step=step)
