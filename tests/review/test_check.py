"""The random check. The answers and grades here are model-written."""

import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviews import DOUGH, opened, rows_of
from sasgrade_core import Answer, Question
from sasgrade_core.grading.check import Check, places_in_the_draw
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.registry.cache import open_bundle
from sasgrade_core.review.ledger import Ledger
from sasgrade_core.review.review import Judgement, Review
from support import TOPICS, delimited, sasgrade


def check_after(read, is_error, places, chances=None):
    rows = np.array([*read, *np.setdiff1d(np.arange(len(places)), read)], int)
    chances = np.full(len(rows), 0.03) if chances is None else chances
    return Check(rows, places[rows], chances[rows], is_error[np.array(read, int)], 0.1)


def test_with_no_error_the_check_takes_little_more_than_a_sample_of_fixed_size():
    """That would take 29, since 0.9 ** 29 is below 0.05."""
    places, is_error = np.arange(5000), np.zeros(5000, bool)
    draws = next(count for count in range(99) if check_after(range(count), is_error, places).is_passed)
    assert 29 <= draws <= 42
    assert check_after(range(draws), is_error, places).most_errors <= 0.1 * (5000 - draws)
    assert abs(check_after([], is_error, places, np.zeros(5000)).plan(0)[1] - draws) <= 10


@pytest.mark.parametrize("reads_errors_first", [False, True])
def test_a_teacher_who_stops_at_once_is_seldom_told_a_bound_that_is_false(reads_errors_first):
    """Just over a tenth are errors. The second teacher also picks out errors between the draws."""
    rng, false_bounds = np.random.default_rng(0), 0
    is_error = np.arange(200) < (34 if reads_errors_first else 24)
    for _ in range(120):
        places, read = rng.permutation(200), []
        while not (check := check_after(read, is_error, places)).is_passed and len(read) < 90:
            is_picked = reads_errors_first and len(read) in range(1, 24, 2)
            read.append(check.unread.min() if is_picked else check.next_draw)
        false_bounds += is_error[check.unread].sum() > check.most_errors
    assert false_bounds <= 9


def test_answers_that_the_teacher_picks_are_no_evidence():
    places = np.arange(1000)
    check = check_after(range(500, 900), np.zeros(1000, bool), places)
    assert (check.is_passed, check.most_errors, check.next_draw) == (False, 600, 0)


def test_a_check_that_fails_turns_to_the_doubtful_answers():
    places, chances = np.random.default_rng(0).permutation(2000), np.where(np.arange(2000) < 400, 0.18, 0.005)
    drawn = np.argsort(places)[:80]
    assert check_after(drawn[:5], np.zeros(2000, bool), places, chances).plan(0)[0] == 0
    assert check_after(drawn, np.arange(2000) < 240, places, chances).plan(0)[0] > 100
    assert check_after([], np.zeros(20, bool), np.arange(20)).plan(0) == (20, 0)


@given(st.lists(st.text("ab", max_size=3), min_size=1, max_size=12), st.randoms())
def test_the_random_order_does_not_depend_on_that_of_the_rows(texts, rng):
    answers = [Answer(text, Question(("a",)), student=str(row)) for row, text in enumerate(texts)]
    shuffled = rng.sample(answers, len(answers))
    assert dict(zip(answers, places_in_the_draw(answers), strict=True)) == dict(
        zip(shuffled, places_in_the_draw(shuffled), strict=True)
    )


def test_a_finished_review_holds_through_score_gradebook_and_appeal(tiny, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng, words = random.Random(0), TOPICS["Sailing"].split()
    texts = [f"{start} {' '.join(rng.sample(words, 3))}" for start in ("Yeast gives off gas", "A warm oven") * 100]
    rows = [[f"s{row}@example.org", "1", *DOUGH, text, 2] for row, text in enumerate(texts)]
    header = ["student", "question_id", "question", "reference", "answer", "max_grade"]
    (tmp_path / "answers.csv").write_text(delimited([header, *rows]))
    file = opened(tmp_path / "answers.csv", tmp_path / "grades.csv")
    grader = Model(open_bundle("tiny", tiny.registry)).grader
    review, held = Review(grader, file.answers, Ledger({}, file.save), GradingOptions()), None
    while (scoring := review.rescorer.catch_up()) and (flow := review.standing()[1]).stage != "done":
        offered = [group for group in flow.groups if group.needs_review or flow.drawn in group.rows]
        held = held or (scoring.results if flow.drawn is not None else None)
        for group in offered[:10]:
            judgement = Judgement(2 * ("Yeast" in texts[group.rows[0]]))
            review.grade(dict.fromkeys(group.rows), judgement, scoring=scoring.number, is_drawn=flow.drawn is not None)
    assert 60 <= len(review.ledger.given) < 130

    flags = "--model", "tiny", "--graded", "grades.csv"
    assert "With 95% confidence" in tiny.run("score", "answers.csv", *flags, "--out", "scores.csv").err
    scored = rows_of(tmp_path / "scores.csv")
    left = [row for row in range(200) if row not in review.ledger.given]
    assert [float(scored[row]["score"]) for row in left] == [held[row].score for row in left]
    assert sum(row["mode"] == "person" for row in scored) == 200 - len(left)
    ran = sasgrade("gradebook", "scores.csv", "--for", "moodle", "--out", "upload.csv")
    assert (ran.code, scored[0]["review_statement"] in ran.err) == (0, True)
    assert (
        "1 of 1 grades repeat"
        in tiny.run("appeal", "scores.csv", *flags, "--student", rows[left[0]][0], "--out", "case").err
    )

    file.save({row: replace(entry, model="tiny@another") for row, entry in review.ledger.given.items()})
    assert "confidence" not in tiny.run("score", "answers.csv", *flags, "--out", "scores.csv").err


def test_an_upload_waits_for_the_review(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "s.csv").write_text(
        "student,question_id,answer,points,max_grade,needs_review\na@example.org,1,x,1,2,TRUE\n"
    )
    command = "gradebook", "s.csv", "--for", "moodle", "--out", "upload.csv"
    sasgrade(*command).refused("1 of 1 answers", "--accept-unreviewed")
    assert not (tmp_path / "upload.csv").exists()
    sasgrade(*command, "--accept-unreviewed").ok()
