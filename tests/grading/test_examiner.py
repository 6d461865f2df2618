"""No answer is examined twice, and what is kept changes no result."""

from dataclasses import replace

import pytest

from sasgrade_core import Scorer
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.grading import examiner
from sasgrade_core.storage import Location
from support import SAMPLES

ANSWERS = read_answers(Location.of(SAMPLES / "training"))
CLASS = list({one.text: one for one in ANSWERS if one.question == ANSWERS[0].question}.values())
GRADED, NEW = CLASS[:4], [replace(one, grade=None) for one in CLASS[4:]]


@pytest.fixture
def examined(monkeypatch):
    texts, examine = [], examiner.examine

    def watched(toolkit, judges, readings):
        texts.extend(reading.answer.text for reading in readings)
        return examine(toolkit, judges, readings)

    monkeypatch.setattr(examiner, "examine", watched)
    return texts


def test_graded_answers_are_examined_once_even_when_their_grades_change(tiny, examined):
    scorer, regraded = Scorer.load("tiny", tiny.registry), [replace(one, grade=5 - one.grade) for one in GRADED]
    expected = Scorer.load("tiny", tiny.registry).score_class(NEW[1:], graded=regraded)
    scorer.score_class(NEW[:1], graded=GRADED[:3])
    scorer.score_class(NEW[:1], graded=GRADED[3:])
    examined.clear()
    assert scorer.score_class(NEW[1:], graded=regraded) == expected
    assert sorted(examined) == sorted(one.text for one in NEW[1:])


def test_what_is_kept_is_bounded(tiny, examined, monkeypatch):
    monkeypatch.setattr(examiner, "_KEPT_BYTES", 1000)
    scorer = Scorer.load("tiny", tiny.registry)
    assert scorer.score_class(NEW, graded=GRADED) == scorer.score_class(NEW, graded=GRADED)
    assert examined.count(GRADED[0].text) == 2


def test_equal_answers_are_examined_once_but_not_across_scales(tiny, examined):
    results = Scorer.load("tiny", tiny.registry).score_class([NEW[0], NEW[0], replace(NEW[0], max_grade=1)])
    assert len(examined) == 2
    assert results[0] == results[1] != results[2]
