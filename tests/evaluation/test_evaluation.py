from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import pearsonr, spearmanr
from sklearn.metrics import cohen_kappa_score

from grades import grade_of
from sasgrade_core import Answer, Question
from sasgrade_core.evaluation import bootstrap, threshold
from sasgrade_core.evaluation.assessment import assessment
from sasgrade_core.evaluation.metrics import agreement
from sasgrade_core.evaluation.refits import certainty
from sasgrade_core.measures.feedback import with_feedback

RNG = np.random.default_rng(0)
GRADES = RNG.integers(0, 6, 200)
ANSWERS = [Answer("a", Question((f"r{row % 20}",)), grade=grade, max_grade=5) for row, grade in enumerate(GRADES)]
GOOD, POOR = (np.clip(GRADES / 5 + RNG.normal(0, noise, 200), 0, 1) for noise in (0.2, 0.6))


def test_metrics_equal_scipy_and_scikit_learn():
    figures = agreement(ANSWERS, GOOD)
    assert figures["pearson"] == pytest.approx(pearsonr(GOOD, GRADES)[0])
    assert figures["spearman"] == pytest.approx(spearmanr(GOOD, GRADES)[0])
    assert figures["kappa"] == pytest.approx(cohen_kappa_score(np.rint(GOOD * 5), GRADES, weights="quadratic"))
    assert agreement(ANSWERS, np.ones(200))["pearson"] is None


def test_intervals_hold_the_figure_and_need_enough_questions():
    figures = agreement(ANSWERS, GOOD)
    for name, (low, high) in bootstrap.intervals(ANSWERS, GOOD).items():
        assert low < figures[name] < high
    assert bootstrap.intervals(ANSWERS[:4], GOOD[:4])["pearson"] is None


def test_the_paired_test_tells_a_better_measure_from_an_equal_one():
    better = bootstrap.paired_test(ANSWERS, GOOD, POOR)
    assert better["p"] < 0.01
    assert better["interval"][0] > 0
    assert bootstrap.paired_test(ANSWERS, GOOD, GOOD)["p"] == 1


@given(st.lists(st.tuples(st.sampled_from([0, 0.2, 0.5, 1]), st.booleans()), min_size=1))
def test_no_threshold_is_better_than_the_chosen_one(rows):
    scores, accepted = map(np.array, zip(*rows, strict=True))
    best = max(((scores >= cut) == accepted).sum() for cut in (0, 0.1, 0.3, 0.7, 2))
    assert ((scores >= threshold.best_threshold(scores, accepted)) == accepted).sum() == best


def test_a_folds_own_labels_do_not_choose_its_threshold():
    # Only a cut between the first two scores gets the first right, and the other nine alone never choose it.
    assert threshold.cross_validated(np.arange(1, 11) / 10, np.arange(10) > 0)["accuracy"] <= 0.9


def test_feedback_on_paper():
    answers = [Answer(text, Question((reference,))) for text, reference in ("ar", "br", "cr", "ds")]

    def rescore(rest, additions):
        assert ([answer.text for answer in rest], additions) == (["a"], ["c\nb"])
        return np.array([0.5])

    assert with_feedback(answers, np.array([0.1, 0.6, 0.9, 0.2]), 2, rescore).tolist() == [0.3, 0.6, 0.9, 0.2]


@given(st.lists(st.floats(0, 1), min_size=1, max_size=9), st.integers(1, 5))
def test_the_top_keep_their_scores_and_are_never_passed(first, top):
    answers = [Answer(str(row), Question(("r",))) for row in range(len(first))]
    scores = with_feedback(answers, np.array(first), top, lambda rest, _: np.ones(len(rest)))
    assert sorted(scores)[-top:] == sorted(first)[-top:]


def test_the_assessment_on_paper():
    first, second = Question(("r",), id="first"), Question(("s",), id="second")
    rows = [(first, 0, 0), (first, 2, 2), (second, 2, 3), (second, 4, 4)]
    answers = [Answer("a", asked, grade=grade, max_grade=4, two_grades=(grade, other)) for asked, grade, other in rows]
    figures = assessment(answers, np.array([2, 2, 3, 4]) / 4)
    assert (figures["exact_agreement"], figures["adjacent_agreement"]) == (0.5, 0.75)
    assert figures["standardised_mean_difference"] == pytest.approx(0.75 / np.sqrt((8 / 3 + 11 / 12) / 2))
    assert (figures["two_people"]["exact_agreement"], figures["two_people"]["adjacent_agreement"]) == (0.75, 1)
    assert [(name, one["rmse"] ** 2) for name, one in figures["questions"].items()] == [
        ("first", pytest.approx(2)),
        ("second", pytest.approx(0.5)),
    ]
    assert not figures["bounds_met"]
    assert figures["verdict"][-1].startswith("Not met: The scores lie 0.560 standard deviations above")


def test_the_bounds_ask_for_nearly_the_agreement_of_two_people():
    scores = np.clip(GRADES / 5 + np.random.default_rng(1).normal(0, 0.25, 200), 0, 1)
    assert assessment(ANSWERS, scores)["bounds_met"]
    assert not assessment([replace(one, two_grades=(one.grade,) * 2) for one in ANSWERS], scores)["bounds_met"]


def test_each_silent_error_is_a_share_of_the_answers_that_it_can_befall():
    rows = [(0, True, False), (0, True, True), (0, False, False), (0, False, True), (1, True, False)]
    rows += [(1, False, True), (1, False, False), (1, False, False)]
    answers = [Answer("a", Question(("r",)), grade=grade) for grade, _, _ in rows]
    grades = [grade_of(accept=accept, needs_review=review) for _, accept, review in rows]
    assert certainty(answers, grades)["wrong_accepted_unflagged"] == 0.25
    assert certainty(answers, grades)["right_rejected_unflagged"] == 0.5
