"""The static pages, in a browser. The sample answers and grades here are model-written."""

import numpy as np
import pytest

from accessibility import assert_accessible
from grades import grade_of
from sasgrade_core.answers.answer import Answer, Question
from sasgrade_core.bundles.manifest import Manifest
from sasgrade_core.evaluation.refits import certainty
from sasgrade_core.evaluation.trial import Trial
from sasgrade_core.grading.explanation import Claim, Difference, Explanation
from sasgrade_core.grading.result import Result
from sasgrade_core.reports.card import card_page
from sasgrade_core.reports.evaluation import evaluation_page
from sasgrade_core.reports.flags import FLAG_MEANINGS
from sasgrade_core.reports.scores import scores_page
from support import SAMPLES

pytestmark = pytest.mark.stack

DEPTH = Question(("It sinks 14 m down",), "How deep does it sink?", id="q1")
DOUGH = Question(("Yeast gives off gas",), "Why does dough rise?", id="q2")
MARKUP = "<script>alert(1)</script>"


def scored(name, question, text, points, *, review=False, flags=(), why=None):
    answer = Answer(text, question, max_grade=5, student=f"id-{len(name)}", name=name)
    grade = {"points": points, "low": 0, "high": 5, "accept": points > 2.5, "needs_review": review, "flags": flags}
    return answer, Result(points / 5, "m@1", "grader", mode="class", review_priority=0, explanation=why, **grade)


@pytest.fixture
def scores(page):
    claims, differences = (Claim("", "contradicted", ""),), (Difference("value differs", (9, 13), (9, 13)),)
    why = Explanation(DEPTH.references[0], ((3, 8),), ((14, 18),), ((14, 18),), (), (), claims, differences)
    rows = [
        scored("Ada", DEPTH, "It sinks 14 m", 5),
        scored("Ben", DEPTH, "It sinks 40 m fast", 1, review=True, flags=("value differs",), why=why),
        scored(MARKUP, DOUGH, MARKUP + "x" * 300, 0, flags=("gibberish",)),
        scored("ليلى", DOUGH, "الخميرة تطلق غازا", 3, review=True),
    ]
    page.set_content(scores_page(*zip(*rows, strict=True)))
    return page


def learners(page):
    return page.locator(".answer:visible .who b").all_text_contents()


def test_filters_combine_and_work_by_keyboard(scores):
    assert learners(scores) == ["Ben", "Ada", "ليلى", MARKUP]
    for key in ("Tab", "Tab", "Space"):
        scores.keyboard.press(key)
    assert learners(scores) == ["Ben", "ليلى"]
    scores.get_by_label("Accepted").check()
    assert learners(scores) == ["ليلى"]
    assert scores.locator(".question h2:visible").all_text_contents() == ["q2 · Why does dough rise?"]
    assert scores.locator("#shown").is_visible()
    scores.get_by_label("Needs review").uncheck()
    scores.get_by_label("Rejected").check()
    assert learners(scores) == ["Ben", MARKUP]
    scores.get_by_label("Any").check()
    scores.get_by_label("Question").select_option(index=2)
    assert learners(scores) == ["ليلى", MARKUP]
    scores.get_by_label("Flagged").check()
    assert learners(scores) == [MARKUP]


def test_the_legend_explains_just_what_the_page_has(scores):
    scores.get_by_text("What the marks, flags and terms mean").click()
    legend = scores.locator("#legend").inner_text()
    assert [flag for flag, meaning in FLAG_MEANINGS.items() if meaning in legend] == ["gibberish", "value differs"]
    assert "Contradicted" in legend
    assert "Key point" not in legend
    looks = scores.locator("#legend mark").evaluate_all(
        "marks => marks.map(getComputedStyle).map(s => s.textDecorationStyle + s.outlineStyle)"
    )
    assert len(set(looks)) == 4, "Two marks differ only in colour."
    assert_accessible(scores)


def test_an_answer_names_its_learner_and_keeps_its_direction(scores):
    assert scores.locator(".who").first.text_content() == "Ben id-3"
    assert scores.get_by_text("الخميرة").evaluate("text => getComputedStyle(text).direction") == "rtl"
    assert scores.locator("script").count() == 0


def evaluation(answers, trial_scores, grades=(), **more):
    trial = Trial(answers, np.array(trial_scores), certainty(answers, grades) if grades else {}, grades)
    return evaluation_page(trial, {"model": "m@1", "measure": "some", **trial.figures(), **more})


def test_an_evaluation_leads_with_its_verdict_and_the_worst_errors(page):
    rows = {"slipped": (2, 0.6), "sailed": (0, 0.9), "caught": (0, 1.0), "wronged": (5, 0.2), "fine": (5, 1.0)}
    answers = [Answer(text, DOUGH, grade=grade, max_grade=5) for text, (grade, _) in rows.items()]
    grades = [
        grade_of(score, points=5 * score, high=5, needs_review=text == "caught") for text, (_, score) in rows.items()
    ]
    page.set_content(evaluation(answers, [grade.score for grade in grades], grades))
    assert "do not agree closely enough" in page.locator("h2").first.inner_text()
    assert "Of 3 wrong answers, it accepted 2 without" in page.locator("#verdict").inner_text()
    texts = "kinds => kinds.map(kind => [...kind.querySelectorAll('.sides > :first-child p')].map(p => p.textContent))"
    assert page.locator(".errors").evaluate_all(texts) == [["sailed", "slipped"], ["wronged"], ["caught"], []]
    worst = page.locator(".answer").first.text_content()
    assert all(words in worst for words in ("Person: 0 of 5", "Model: 4.5 of 5", "Yeast gives off gas"))
    assert_accessible(page)


@pytest.mark.parametrize(
    ("count", "more", "words"),
    [(100, {}, "On these answers"), (10, {}, "too few answers"), (100, {"trained_on": 60}, "flatter the model")],
)
def test_good_figures_are_praised_only_where_they_can_be_trusted(page, count, more, words):
    answers = [Answer("gas", DOUGH, grade=number % 2) for number in range(count)]
    page.set_content(evaluation(answers, [float(answer.grade) for answer in answers], **more))
    assert words in page.locator("h2").first.inner_text()
    assert "Marked for review" not in page.content()


def test_the_paraphrase_experiment_shows_its_grid(page, tiny, tmp_path):
    options = "--measure", "paraphrase", "--folds", 2, "--report", tmp_path / "page.html"
    tiny.run("evaluate", SAMPLES / "answers.csv", "--model", "tiny", *options).ok()
    page.goto((tmp_path / "page.html").as_uri())
    assert "The paraphrase classifier" in page.locator("#verdict").inner_text()
    assert page.get_by_role("columnheader", name="paraphrases + alignment", exact=True).is_visible()


def card(page, parts, **fields):
    files = {f"{part}/settings.json": {"sha256": "0" * 64, "size": 1} for part in parts}
    page.set_content(card_page(Manifest(name="m", version="1", created="", analyzer={}, files=files, **fields)))
    return page.locator("main").inner_text()


def test_a_card_says_only_what_is_true_of_its_model(page):
    lineage = {"profile": {"answers": []}, "counts": {"grader": {"grades": 0}}}
    ready = card(page, ["grader", "entailment"], lineage=lineage)
    assert all(words in ready for words in ("no graded answers of your course", "no figures", "It catches many"))
    assert "words that learners wrote" not in ready
    old = card(page, ["grader"])
    assert all(words in old for words in ("does not record how many", "records no licence", "seldom sees"))
    bare = card(page, ["tfidf"], metrics={"combined": {"n": 12, "pearson": 0.5}}, licences=["Essays: CC BY-NC"])
    assert all(words in bare for words in ("It has no grader", "12 answers", "0.50", "does not allow commercial use"))


def test_the_report_of_a_run_holds_the_card_and_asks_for_nothing(page, tiny):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(next(tiny.folder.glob("workspace/**/report.html")).as_uri())
    shown = page.locator("main").inner_text()
    assert all(words in shown for words in ("What was rebuilt", "64 graded answers", "Wikipedia", "Limits"))
    assert "aligner.window" not in shown
    page.locator("details").evaluate_all("all => all.forEach(details => details.open = true)")
    assert "aligner.window" in page.locator("main").inner_text()
    assert_accessible(page)
    assert len(requests) == 1
