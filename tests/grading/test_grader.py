import json
import re
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logit
from sklearn.ensemble import ExtraTreesRegressor

from sasgrade_core import Answer, InputError, Question, Scorer
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.evaluation.refits import refits
from sasgrade_core.evaluation.trial import Design
from sasgrade_core.grading import regressors
from sasgrade_core.grading.estimate import checked
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.training import estimators
from sasgrade_core.grading.weights import Regression
from sasgrade_core.registry.cache import open_bundle
from sasgrade_core.storage import Location
from support import SAMPLES

QUESTION = Question(("The crew drops the heavy anchor in the harbour.",), "How does a ship stay in one place?")
TEXTS = ["The crew drops the anchor", "It drops an anchor in the harbour", "with an anchor", "By the wind", "It moors"]
CLASS = [
    Answer(text, QUESTION, max_grade=4)
    for text in (*TEXTS, "Bread and salt", "They use sails", "the tide", "It is moored")
]


@pytest.fixture(scope="module")
def scorer(tiny):
    return Scorer.load("tiny", tiny.registry)


def test_arrays_predict_as_scikit_learn_does():
    rng = np.random.default_rng(0)
    features, new = rng.normal(size=(300, 6)), rng.normal(size=(50, 6))
    targets = np.sin(features[:, 0]) + features[:, 1]
    oracle = ExtraTreesRegressor(100, min_samples_leaf=3, max_features=0.3, max_depth=24, random_state=0)
    ours = regressors.forest(estimators.fit_forest(features, targets, np.ones(300)), new)
    np.testing.assert_allclose(ours, oracle.fit(features, targets).predict(new), atol=1e-5)
    smooth = regressors.kernel_ridge(estimators.fit_kernel_ridge(features, targets, np.ones(300)), new)
    assert np.corrcoef(smooth, np.sin(new[:, 0]) + new[:, 1])[0, 1] > 0.97


def test_three_modes_and_what_each_depends_on(scorer):
    alone, together = scorer.score_class(CLASS, alone=True), scorer.score_class(CLASS)
    assert [(results[0].mode, bool(results[0].context)) for results in (alone, together)] == [
        ("alone", False),
        ("class", True),
    ]
    single = scorer.score(CLASS[0].text, QUESTION.references, question=QUESTION.prompt, max_grade=4)
    assert single.score == pytest.approx(alone[0].score, abs=1e-3)
    assert together[0].accept
    assert not together[5].accept
    assert together[0].low <= together[0].points == pytest.approx(4 * together[0].score, abs=1)
    assert scorer.score_class(CLASS[:-1])[0].context != together[0].context

    teacher = [Answer("It is moored up", Question(QUESTION.references), grade=grade, max_grade=4) for grade in (0, 4)]
    strict, lenient = (scorer.score_class(CLASS, graded=[one])[-1] for one in teacher)
    assert (strict.mode, strict.context != lenient.context) == ("graded", True)
    assert strict.score < lenient.score
    with pytest.raises(InputError, match="No graded answer"):
        scorer.score_class(CLASS, graded=[Answer("a", QUESTION)])


@settings(max_examples=5)
@given(st.permutations(range(len(CLASS))))
def test_a_class_replays_in_any_order_and_its_own_grades_are_not_read(scorer, order):
    expected = scorer.score_class(CLASS)
    assert scorer.score_class([replace(CLASS[row], grade=row % 4) for row in order]) == [expected[row] for row in order]


@settings(max_examples=25)
@given(st.lists(st.text(max_size=30), min_size=1, max_size=10), st.text(min_size=1, max_size=12).filter(str.strip))
def test_any_text_gets_a_grade_inside_its_interval(scorer, texts, reference):
    for result in scorer.score_class([Answer(text, Question((reference,))) for text in texts], explain=True):
        assert 0 <= result.low <= result.points <= result.high <= 1


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        ("... ", "blank"),
        ("Sorry, I don't know.", "no attempt"),
        ("how does a ship stay in one place", "question copied"),
        ("anchor crew mast tide deck captain ocean voyage harbour", "keyword heap"),
        ("The crew does not drop the heavy anchor in the harbour.", "reference negated"),
    ],
)
def test_gaming_is_rejected_or_flagged(scorer, text, flag):
    result = scorer.score(text, QUESTION.references, question=QUESTION.prompt)
    assert result.flags == (flag,)
    assert result.needs_review or not result.accept


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("One", "1"),
        ("No", "No"),
        ("*", "The operator *"),
        ("Na", "Sodium"),
        ("∞", "infinity"),
        ("He forgot", "It slipped his mind"),
    ],
)
def test_short_answers_are_not_taken_for_excuses(scorer, text, reference):
    assert not {"blank", "no attempt"} & set(scorer.score(text, reference).flags)


def test_an_explanation_points_into_the_texts(scorer):
    answer = "The crew\ndrops the ancor and bakes bread"
    why = scorer.score(answer, QUESTION.references, question=QUESTION.prompt, explain=True).explanation
    assert [why.reference[slice(*span)] for span in why.covered] == ["crew drops", "anchor"]
    assert [why.reference[slice(*span)] for span in why.missed] == ["heavy", "harbour"]
    assert [answer[slice(*span)] for span in why.unsupported] == ["bakes bread"]
    assert why.fragments
    assert why.concepts[0].startswith(("Sailing", "Baking"))


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.names, self.text = set(), ""
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.names |= {tag, *(name for name, _ in attrs)}

    def handle_data(self, data):
        self.text += data


def test_reports_are_self_contained_and_text_stays_text(tiny, tmp_path):
    hostile = "<script>alert(1)</script> &lt;img src=x&gt;"
    (tmp_path / "a.csv").write_text(f"id,question,reference,answer,grade\n{f'{hostile},' * 4}1\nb,q,ship,sail,0\n")
    for command in ("score", "evaluate"):
        tiny.run(command, tmp_path / "a.csv", "--model", "tiny", "--report", tmp_path / "r.html").ok()
        page = Tags((tmp_path / "r.html").read_text())
        assert "<script>alert(1)</script>" in page.text
        assert not page.names & {"script", "img", "src", "href", "link"}
    assert "svg" in page.names


def test_evaluate_says_when_it_was_trained_on_the_answers(tiny):
    command = ("evaluate", SAMPLES / "training", "--model", "tiny", "--json")
    flattered, refitted = tiny.run(*command), tiny.run(*command, "--folds", 2)
    assert "WARNING: 64 of these 64" in flattered.err
    assert "WARNING" not in refitted.err
    assert json.loads(refitted.ok())["pearson"] < json.loads(flattered.ok())["pearson"]
    assert "WARNING" in tiny.run(*command, "--train", SAMPLES / "training").err


def test_no_grade_of_a_test_fold_reaches_the_grader(tiny):
    answers = read_answers(Location.of(SAMPLES / "training"))
    model, split = Model(open_bundle("tiny", tiny.registry)), Design.of(answers, "4").splits[0]

    def grades(flipped):
        changed = [replace(one, grade=5 - one.grade) if row in flipped else one for row, one in enumerate(answers)]
        refit = next(refits(model, changed, [split]))
        return refit.grader.grade(refit.tested, refit.graded)

    assert grades(split[1]) == grades([]) != grades(split[0][:1])


def test_the_encoder_is_copied_into_the_bundle(project):
    pytest.importorskip("onnxruntime")
    ran = project.build("encoder={}")
    if "out of reach" in ran.err:
        pytest.skip("Hugging Face is out of reach")
    assert ran.steps("ran") == ["encoder", "grader", "bundle", "publish", "promote"]
    scorer = Scorer.load("tiny", project.registry)
    near, far, blank = (
        scorer.score(text, "The car is fast", measure="encoder").score
        for text in ("a quick automobile", "green tea", "")
    )
    assert near > far + 0.3
    assert blank == 0
    bundle = open_bundle("tiny", project.registry)
    assert "encoder_recall" in bundle.part("grader").settings["features"]["alone"]
    commit = bundle.manifest.lineage.profile["encoder"]["revision"]
    assert re.fullmatch("[0-9a-f]{40}", commit)
    assert project.build(f'encoder.revision="{commit}"', flags=["--dry-run"]).steps("would") == []


def test_points_and_right_or_wrong_mix_without_blurring(tiny):
    """The same middling answers earn most of the points in one course, and count as wrong in the other."""
    answers = read_answers(Location.of(SAMPLES / "training"))
    lenient = [replace(one, grade=max(one.grade, 4)) for one in answers]
    strict = [replace(one, grade=float(one.grade == 5), max_grade=1) for one in answers]
    new = [replace(CLASS[3], grade=0, max_grade=scale) for scale in (5, 1)]
    design = Design.of(new, train=lenient + strict)
    model = Model(open_bundle("tiny", tiny.registry))
    refit = next(refits(model, design.answers, design.splits))
    points, chance = refit.grader.grade(refit.tested)
    assert points.score > chance.score + 0.3


def test_a_check_leaves_a_wrong_attempt_what_its_course_gives_and_an_excuse_nothing():
    signs = {"trap": [0, 1, 1, 1], "says_nothing": [0, 0, 0, 1], "copied": [0] * 4, "gibberish": [0] * 4}
    values, first = {name: np.array(column) for name, column in signs.items()}, logit([0.9, 0.9, 0.1, 0.9])
    credits = checked(first, Regression(weights={"trap": -20}), values, wrong_credit=0.4)
    assert credits == pytest.approx([0.9, 0.4, 0.1, 0], abs=1e-6)
