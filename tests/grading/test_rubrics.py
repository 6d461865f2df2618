"""Grading by a rubric, with a model that has no networks. All answers and marks are model-written."""

import csv
import io
import json
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sasgrade_core import Answer, InputError, KeyPoint, Level, Question, Rubric, Scorer
from support import Project, delimited

GAS, GLUTEN, OVEN = "Yeast releases gas", "Gluten traps the bubbles", "The oven sets the crumb"
SALT = "Salt feeds the dough"
RUBRIC = Rubric(
    (KeyPoint(GAS, 2, "gas"), KeyPoint(GLUTEN, hint="Think of kneading"), KeyPoint(OVEN), KeyPoint(SALT, -1))
)
QUESTION = Question((), "Why does bread rise?", id="q1", rubric=RUBRIC)
TABLE = [
    ("question_id", "point_id", "key_point", "points"),
    ("q1", "gas", GAS, 2),
    ("q1", "", GLUTEN, 1),
    ("q1", "", OVEN, 1),
]


@pytest.fixture(scope="module")
def scorer(tiny):
    return Scorer.load("tiny", tiny.registry)


def verdicts(result):
    return [point.verdict for point in result.rubric.key_points]


def scored(project, folder, answers, *arguments, rubric=TABLE, model="tiny"):
    (folder / "answers.csv").write_text(delimited(answers))
    if rubric:
        (folder / "rubric.csv").write_text(delimited(rubric))
        arguments += ("--rubric", folder / "rubric.csv")
    ran = project.run("score", folder / "answers.csv", "--model", model, "--format", "jsonl", *arguments)
    return [json.loads(line) for line in ran.ok().splitlines()], ran.err


def test_each_point_has_a_verdict_its_evidence_and_a_sentence_of_feedback(scorer):
    text = f"Well, yeast releases some gas. {SALT}. The oven does not set the crumb."
    result = scorer.score(text, rubric=RUBRIC)
    assert verdicts(result) == ["met", "missing", "contradicted", "met"]
    gas = result.rubric.key_points[0]
    assert gas.evidence == text[slice(*gas.span)] == "yeast releases some gas."
    assert (result.points, result.rubric.arithmetic, result.needs_review) == (1, "2 + 0 + 0 - 1 = 1", True)
    assert result.rubric.feedback == (
        f"You made this point: {GAS}. Your answer goes against this point: {OVEN}. "
        f"This is missing: {GLUTEN}. Hint: Think of kneading. Your answer says this, which is wrong: {SALT}."
    )


@pytest.mark.parametrize(
    ("rubric", "max_grade", "arithmetic"),
    [
        (Rubric((GAS, GLUTEN, OVEN)), 2, "1 + 1 + 1 = 3, capped at 2"),
        (Rubric((GAS, GLUTEN, OVEN), scale={1: 1, 3: 2}), 2, "1 + 1 + 1 = 3, which the scale makes 2"),
        (Rubric((GAS, KeyPoint(GLUTEN, group="g"), KeyPoint(OVEN, group="g")), {"g": 1}), 2, "1 + min(1, 1 + 1) = 2"),
    ],
)
def test_the_grade_follows_the_rubrics_arithmetic(scorer, rubric, max_grade, arithmetic):
    result = scorer.score(f"{GAS}. {GLUTEN}. {OVEN}.", rubric=rubric, max_grade=max_grade)
    assert (result.points, result.rubric.arithmetic) == (2, arithmetic)


@settings(max_examples=25)
@given(st.lists(st.sampled_from([GAS, GLUTEN, OVEN, SALT, "gas", "not", "<b>", "∞", "\n", ","]), max_size=6))
def test_any_answer_adds_up_by_hand_and_quotes_only_itself(scorer, pieces):
    text = ". ".join(pieces)
    result = scorer.score(text, rubric=RUBRIC)
    assert result.points == max(sum(point.earned for point in result.rubric.key_points), 0)
    assert result.low <= result.points <= result.high
    for point in result.rubric.key_points:
        assert 0 <= point.confidence <= 1
        assert point.evidence in text
        assert bool(point.evidence) == (point.verdict != "missing")


def test_one_phrase_does_not_earn_two_points_that_say_the_same(scorer):
    result = scorer.score(GAS, rubric=Rubric((GAS, "Gas is released by yeast", OVEN)))
    assert result.points == 1
    assert result.rubric.feedback.count("missing") == 1


def test_a_point_needs_a_word_of_its_own_in_the_evidence_of_another(scorer):
    rubric = Rubric(("Weight of the flour in each bowl", "Brand of the flour in each bowl"))
    assert verdicts(scorer.score("The weight of the flour in each bowl", rubric=rubric)) == ["met", "missing"]
    assert scorer.score("The weight and brand of the flour in each bowl", rubric=rubric).points == 2


def test_another_value_does_not_earn_the_point(scorer):
    rubric = Rubric(("Bake at 220 degrees", GAS))
    assert verdicts(scorer.score("Bake at 120 degrees", rubric=rubric))[0] == "contradicted"
    assert verdicts(scorer.score("Bake at two hundred and twenty degrees", rubric=rubric))[0] == "met"


def test_what_the_rubric_does_not_foresee_goes_to_a_person_and_a_blank_does_not(scorer):
    texts = ["Steam expands inside the loaf", "", "I don't know"]
    unforeseen, *empty = scorer.score_class(Answer(text, QUESTION) for text in texts)
    assert (unforeseen.points, unforeseen.needs_review) == (0, True)
    assert [(one.points, one.needs_review) for one in empty] == [(0, False)] * 2


def test_full_marks_bring_no_word_of_what_is_missing(scorer):
    result = scorer.score(f"{GAS}. {GLUTEN}.", rubric=Rubric((GAS, GLUTEN, OVEN)), max_grade=2)
    assert "missing" not in result.rubric.feedback


def course(count, seed, other_words="The mesh holds bubbles"):
    """Its teacher also takes these other words for the point about gluten."""
    rng, answers = random.Random(seed), []
    for number in range(count):
        said = [text for text in (GAS, OVEN, other_words) if rng.random() < 0.5]
        text = ". ".join([*said, f"I baked loaf {seed}{number}"])
        answers.append(Answer(text, QUESTION, id=f"{seed}-{number}", grade=len(said) + (GAS in said)))
    return answers


def mean_error(results, answers):
    return np.mean([abs(result.points - answer.grade) for result, answer in zip(results, answers, strict=True)])


def as_marks(answer):
    return replace(answer, grade=None, marks={GLUTEN: "met" if "mesh" in answer.text else "missing"})


@pytest.mark.parametrize("given_as", [lambda answer: answer, as_marks])
def test_it_learns_from_totals_or_from_the_marks_of_one_point(scorer, given_as):
    new, graded = course(20, 1, "The mesh holds them"), list(map(given_as, course(40, 2, "The mesh holds them")))
    before, after = scorer.score_class(new), scorer.score_class(new, graded=graded)
    assert mean_error(after, new) < 0.1 < mean_error(before, new)
    assert {one.calibrated for one in after} == {graded[0].grade is not None}
    assert scorer.score_class(new, graded=graded[::-1]) == after


def test_totals_follow_a_changed_rubric_and_the_other_marks_are_kept(tiny, tmp_path):
    answers = [("id", "question_id", "answer"), ("a", "q1", "The loaf gets baked firm")]
    marks = [(*answers[0], "gas", GLUTEN, OVEN), (*answers[1], "1", "partly", "met")]
    (tmp_path / "marks.csv").write_text(delimited(marks))
    [before], _ = scored(tiny, tmp_path, answers, "--graded", tmp_path / "marks.csv")
    assert (before["points"], before["mode"], before["needs_review"]) == (3.5, "person", False)

    changed = [TABLE[0], ("q1", "gas", "Yeast ferments", 5), TABLE[2], ("q1", "", "Steam escapes", 1)]
    [after], said = scored(tiny, tmp_path, answers, "--graded", tmp_path / "marks.csv", rubric=changed)
    assert after["arithmetic"] == "5 + 0.5 + 0 = 5.5"
    assert OVEN in said


def test_a_typed_grade_is_final(scorer):
    answer = Answer(GAS, QUESTION, id="a")
    [result] = scorer.score_class([answer], graded=[replace(answer, grade=3)])
    assert (result.points, result.mode) == (3, "person")
    assert result.rubric.arithmetic.endswith("a person gave 3")


def test_the_teacher_sees_what_was_missed_most_and_text_stays_text(tiny, tmp_path):
    answers = [("question_id", "answer"), ("q1", f"{GAS} <script>"), ("q1", f"{GAS}. {OVEN}.")]
    files = "--summary", tmp_path / "missed.csv", "--report", tmp_path / "page.html"
    scored(tiny, tmp_path, answers, *files)
    missed = csv.DictReader(io.StringIO((tmp_path / "missed.csv").read_text()))
    assert [(row["key_point"], float(row["went_wrong"])) for row in missed] == [(GLUTEN, 1), (OVEN, 0.5), (GAS, 0)]
    page = (tmp_path / "page.html").read_text()
    assert "2 + 0 + 1 = 3" in page
    assert "<script>" not in page


def test_questions_without_a_rubric_keep_their_reference(tiny, tmp_path):
    answers = [("question_id", "reference", "answer"), ("q2", "A ship sails", "A ship sails"), ("q1", "", GAS)]
    rubric = [*TABLE, ("q3", "", "Unasked", 1)]
    (plain, by_rubric), said = scored(tiny, tmp_path, answers, rubric=rubric)
    assert (plain["score"], "key_points" in plain, by_rubric["points"]) == (1, False, 2)
    assert "q2" in said
    assert "q3" in said


def test_levels_give_the_level_and_the_reason(scorer):
    levels = Rubric(levels=(Level(0, "Names no cause"), Level(1, "Names one cause"), Level(2, "Names both causes")))
    best, worst = (scorer.score(text, f"{GAS}. {GLUTEN}.", rubric=levels) for text in (f"{GAS}. {GLUTEN}.", "Ships"))
    assert (best.points, best.rubric.levels[0].reason, worst.points) == (2, "Names both causes", 0)
    assert worst.rubric.feedback.endswith("The next level is: Names one cause.")


def test_a_model_learns_each_criterion_from_its_marks(tmp_path):
    criteria = {"Gas": GAS, "Gluten": GLUTEN}
    levels = [("q1", name, level, text) for name, top in criteria.items() for level, text in enumerate(("None", top))]
    rubric = [("question_id", "criterion", "level", "description"), *levels]
    rows = [("question_id", "answer", "max_grade", *criteria)]
    for number in range(80):
        marks = number % 2, number // 2 % 2
        said = [text for text, mark in zip(criteria.values(), marks, strict=True) if mark]
        rows.append(("q1", ". ".join([*said, f"Loaf {number}"]), 2, *marks))
    (tmp_path / "graded.csv").write_text(delimited(rows))
    (tmp_path / "rubric.csv").write_text(delimited(rubric))
    (tmp_path / "profile.toml").write_text(
        'name = "m"\ngrader = {}\nanswers = [{path = "graded.csv", rubric = "rubric.csv"}]'
    )
    project = Project(tmp_path)
    assert "grades 160" in project.build(flags=["--promote"]).ok()
    asked = [("question_id", "answer"), ("q1", f"{GLUTEN}. Loaf 99")]
    (result,), _ = scored(project, tmp_path, asked, rubric=rubric, model="m")
    assert [one["level"] for one in result["levels"]] == [0, 1]


def test_a_measure_refuses_a_rubric(scorer):
    with pytest.raises(InputError, match="Only a grader follows a rubric"):
        scorer.score(GAS, rubric=RUBRIC, measure="paraphrase")


def saved(folder, answers):
    rows = [(one.id, "q1", one.text, one.grade) for one in answers]
    (folder / "graded.csv").write_text(delimited([("id", "question_id", "answer", "grade"), *rows]))
    (folder / "rubric.csv").write_text(delimited(TABLE))
    return folder / "graded.csv", folder / "rubric.csv"


def test_evaluate_learns_in_folds(tiny, tmp_path):
    graded, rubric = saved(tmp_path, course(40, 2))
    command = "evaluate", graded, "--model", "tiny", "--rubric", rubric, "--json"
    as_it_is, in_folds = (json.loads(tiny.run(*command, *more).ok()) for more in ((), ("--folds", 3)))
    assert in_folds["rmse"] < as_it_is["rmse"]


def test_a_profiles_rubric_and_what_was_learnt_go_into_the_model(tmp_path):
    saved(tmp_path, course(40, 2))
    profile = 'name = "baking"\ngrader = {}\nanswers = [{path = "graded.csv", rubric = "rubric.csv"}]\n'
    (tmp_path / "profile.toml").write_text(profile)
    project, new = Project(tmp_path), course(20, 1)
    project.build(flags=["--promote"]).ok()
    rows = [("question_id", "reference", "answer", "max_grade")]
    rows += [("q1", "\n".join((GAS, GLUTEN, OVEN)), one.text, 8) for one in new]
    results, _ = scored(project, tmp_path, rows, rubric=None, model="baking")
    assert [one["points"] for one in results] == [2 * one.grade for one in new]
    assert all(one["calibrated"] for one in results)
    assert not any(b"baked loaf" in file.read_bytes() for file in project.registry.rglob("*") if file.is_file())

    (tmp_path / "rubric.csv").write_text(delimited([*TABLE, ("q1", "", SALT, -1)]))
    assert "grader" in project.build().steps("ran")
