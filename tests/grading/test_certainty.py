"""The grader claims no more than it knows. The cases are model-written, and no weight was fitted on them."""

import json
from dataclasses import replace

import numpy as np
import pytest

from meaning_cases import other_cases
from sasgrade_core import Answer, Question, Scorer
from sasgrade_core.bundles.part import Part
from sasgrade_core.grading.grader import Grader
from sasgrade_core.grading.model import Model
from sasgrade_core.registry.cache import open_bundle
from support import ROOT, Project

CASES = list(map(json.loads, (ROOT / "tests/data/false-certainty.jsonl").read_text("utf-8").splitlines()))
LOOP = Question(("A loop that never ends.",), "What is an infinite loop?")


@pytest.fixture(scope="module")
def plain(tiny):
    """The shipped weights, with no network."""
    model = Model(open_bundle("tiny", tiny.registry))
    model.grader = Grader(model.toolkit, Part({"coverage": 0.9}, {}), "plain")
    return Scorer(model)


@pytest.fixture(scope="module")
def ready(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("ready"))
    project.build(profile="ready").ok()
    return Scorer.load("ready", project.registry)


@pytest.fixture(scope="module", params=["plain", "tiny", pytest.param("ready", marks=pytest.mark.stack)])
def scorer(request):
    found = request.getfixturevalue(request.param)
    return Scorer.load("tiny", found.registry) if request.param == "tiny" else found


def scored(scorer, case, max_grade):
    return scorer.score(case["answer"], case["reference"], question=case["question"], max_grade=max_grade)


@pytest.mark.parametrize("max_grade", [1, 2, 5])
def test_equal_units_and_spellings_get_full_marks(scorer, max_grade):
    for case in CASES:
        if case["kind"] in ("everyday-unit", "spelling-variant"):
            result = scored(scorer, case, max_grade)
            assert (result.points, result.flags, result.needs_review) == (max_grade, (), False), case


@pytest.mark.parametrize("max_grade", [1, 2, 5])
def test_no_wrong_answer_passes_unread(scorer, max_grade):
    for case in CASES:
        result = scored(scorer, case, max_grade)
        assert case["right"] or result.needs_review or not result.accept, case


@pytest.mark.stack
@pytest.mark.parametrize("max_grade", [1, 2, 5])
def test_with_its_networks_no_right_answer_fails_unread_either(ready, max_grade):
    for case in CASES:
        result = scored(ready, case, max_grade)
        assert result.needs_review or result.accept == case["right"], case


@pytest.mark.stack
@pytest.mark.parametrize("max_grade", [1, 5])
def test_nine_in_ten_wrong_answers_in_the_references_words_are_stopped(ready, max_grade):
    wrong = [replace(answer, max_grade=max_grade) for answer, is_right in other_cases() if not is_right]
    results = ready.score_class(wrong, alone=True)
    assert sum(result.needs_review or not result.accept for result in results) >= 0.9 * len(wrong)


@pytest.mark.parametrize("text", ["", " ", "?", "I don't know.", "no idea, sorry", "idk"])
def test_an_answer_that_says_nothing_gets_no_marks_even_in_a_lenient_course(scorer, text):
    graded = [Answer(f"It goes round {n} times", LOOP, grade=4 + n % 2, max_grade=5) for n in range(30)]
    for given in ([], graded):
        assert scorer.score_class([Answer(text, LOOP, max_grade=5)], graded=given)[0].points == 0


def test_only_a_blank_and_the_reference_to_the_letter_are_certain(scorer):
    texts = ["", "A loop that never ends.", "a loop that never ends", "I don't know"]
    blank, same, nearly, excuse = scorer.score_class(Answer(text, LOOP) for text in texts)
    assert [(result.score, result.review_priority) for result in (blank, same)] == [(0, 0), (1, 0)]
    assert 0 < excuse.score < 0.1 < 0.9 < nearly.score < 1


def test_a_surely_wrong_value_gets_no_marks(plain):
    assert plain.score("It sinks 40 m", "It sinks 14 m", question="How far does it sink?", max_grade=2).points == 0


def test_what_the_judges_cannot_read_goes_to_a_person(scorer):
    answers = [Answer("", LOOP, attachments="scan.pdf"), Answer("Une boucle qui ne se termine jamais du tout", LOOP)]
    assert [(result.flags[-1], result.needs_review) for result in scorer.score_class(answers)] == [
        ("attachment", True),
        ("other language", True),
    ]


@pytest.mark.stack
@pytest.mark.parametrize("max_grade", [1, 5])
def test_answers_as_students_word_them_are_judged_rightly_or_sent_to_review(ready, max_grade):
    answers, is_right = zip(*other_cases("student-wording.jsonl"), strict=True)
    results = ready.score_class([replace(answer, max_grade=max_grade) for answer in answers], alone=True)
    agreed = np.array([result.accept for result in results]) == is_right
    is_unread = ~np.array([result.needs_review for result in results])
    assert agreed.mean() >= 0.85
    assert is_unread.mean() >= 0.4
    assert agreed[is_unread].mean() >= 0.95
