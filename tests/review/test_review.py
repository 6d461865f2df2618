"""Groups, order and the file of grades. The answers and grades here are model-written."""

import json
import shlex
from dataclasses import replace
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grades import grade_of
from reviews import DOUGH, QUEUE, email, reviewing, rows_of, write_quiz
from sasgrade_core import Answer, Question
from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.answers.rubric_set import RubricSet
from sasgrade_core.errors import InputError, PassingFault
from sasgrade_core.grading.chances import disagree
from sasgrade_core.grading.grader import Grader
from sasgrade_core.grading.model import Model
from sasgrade_core.grading.options import GradingOptions
from sasgrade_core.grading.result import PointResult, RubricResult
from sasgrade_core.parts import annotation
from sasgrade_core.registry.cache import open_bundle
from sasgrade_core.review.given import Given
from sasgrade_core.review.grade_file import GradeFile, reserved
from sasgrade_core.review.groups import groups_of, in_order
from sasgrade_core.review.ledger import Ledger, Outdated
from sasgrade_core.review.near_equals import near_equals
from sasgrade_core.review.review import Judgement, Review
from sasgrade_core.storage import Location

CIRCUIT = Question(("The terminals are connected, so 1.5 V are measured.",), "Why?")
WHEN = "2030-01-01T00:00:00.000+00:00"


@pytest.fixture(scope="module")
def model(tiny):
    return Model(open_bundle("tiny", tiny.registry))


def are_grouped(model, *texts):
    annotator = model.toolkit.get(annotation.PART).annotator
    return near_equals([Answer(text, CIRCUIT) for text in texts], model.analyzer, annotator) == [0, 0]


@pytest.mark.parametrize(
    "other", ["the terminals  are connected", "Terminals are connected!", "The termnials are connected."]
)
def test_case_spacing_articles_and_slips_do_not_part_a_group(model, other):
    assert are_grouped(model, "The terminals are connected.", other)


@pytest.mark.parametrize(
    "texts",
    [
        ("1.5 V", "15 V"),
        ("It is -3", "It is 3"),
        (".5", "5"),
        ("five volts", "nine volts"),
        ("x < y", "x > y"),
        ("5!", "5"),
        ("3 mV", "3 MV"),
        ("CcDd", "ccdd"),
        ("if on:\n  go()\nstop()", "if on:\n  go()\n  stop()"),
        ("They are connected", "They are not connected"),
        ("They are connected", "They aren't connected"),
        ("They are connected", "They are unconnected"),
        ("They are connected", "They are connectes not"),
        ("Bulb A is dark", "Bulb is dark"),
        ("A heats B", "B heats A"),
    ],
)
def test_numbers_signs_negations_and_order_part_a_group(model, texts):
    assert not are_grouped(model, *texts)


@given(st.lists(st.sampled_from(["the", "terminals", "are", "connected", "volts"]), min_size=1, max_size=6), st.data())
def test_an_added_number_or_negation_always_parts_a_group(model, words, data):
    place = data.draw(st.integers(0, len(words)))
    added = data.draw(st.sampled_from(["no", "not", "never", "two"]) | st.integers().map(str))
    assert not are_grouped(model, " ".join(words), " ".join([*words[:place], added, *words[place:]]))


def grade(score=0.5, error=0.1, *, review=False, verdict=None):
    rubric = RubricResult("", "", (PointResult("p", "p", verdict, 1, 1, 1),)) if verdict else None
    return grade_of(score, review_priority=error, needs_review=review, rubric=rubric)


def test_answers_that_differ_in_a_rubric_point_are_apart():
    grades = {0: grade(verdict="met"), 1: grade(verdict="missing"), 2: grade(verdict="met")}
    assert [group.rows for group in groups_of([0, 0, 0], grades, {})] == [[0, 2], [1]]


def test_one_taken_out_comes_first_and_large_or_doubtful_groups_before_the_rest():
    grades = dict(enumerate([grade(), grade(), grade(), grade(error=0.3), grade(), grade(error=0.01)]))
    groups = groups_of([0, 1, 1, 3, 4, 4], grades, {4: Given(grade=1)})
    offered = in_order((group for group in groups if not group.is_graded), lambda _: False)
    assert [group.rows for group in offered] == [[5], [3], [1, 2], [0]]
    assert offered[0].needs_review


def test_grades_disagree_if_far_apart_or_on_either_side_of_half_marks():
    assert [disagree(*pair) for pair in [(0.8, 1), (0.79, 1), (0.55, 0.5), (0.3, 0.5)]] == [False, True, True, False]


def opened(path, answers):
    return GradeFile(path, answers, Columns(), RubricSet({}))


TYPED = st.text(st.sampled_from(list("ab =-+@'\",;\n\tä<1.")), max_size=8)


@settings(max_examples=30)
@given(st.lists(st.tuples(TYPED, TYPED, TYPED, st.sampled_from([0, 0.5, 3])), min_size=1, max_size=4), st.booleans())
def test_whatever_is_saved_is_there_after_a_restart(tmp_path_factory, rows, is_csv):
    folder = tmp_path_factory.mktemp("grades")
    table = [
        {"student": f"{student}{row}", "reference": "-x", "answer": text, "max_grade": 3}
        for row, (student, text, _, _) in enumerate(rows)
    ]
    (folder / "answers.jsonl").write_text("\n".join(map(json.dumps, table)))
    answers, path = read_answers(Location.of(folder / "answers.jsonl")), folder / ("g.csv" if is_csv else "g.jsonl")
    saved = {
        row: Given(grade=points, comment=f"{comment}!".strip().lstrip("'"), graded_at=WHEN, model_points=1.5)
        for row, (_, _, comment, points) in enumerate(rows)
    }
    opened(path, answers).save(saved)
    assert opened(path, answers).given == saved


@pytest.fixture
def review(model, tmp_path):
    answers = read_answers(Location.of(write_quiz(tmp_path)))
    file = opened(tmp_path / "grades.csv", answers)
    ledger = Ledger(file.given, file.save)
    started = Review(Grader(model.toolkit, model.bundle.part("grader"), "tiny@1"), answers, ledger, GradingOptions())
    started.rescorer.catch_up()
    return started


def give(review, row, points, comment=""):
    earlier = review.ledger.given.get(row)
    seen = {row: earlier and earlier.graded_at}
    return review.grade(seen, Judgement(points, comment=comment), scoring=review.rescorer.latest.number)


def test_a_grade_keeps_what_the_model_said_and_its_earlier_values(review, tmp_path):
    said = review.rescorer.latest.proposals[0].points
    give(review, 0, 1)
    change = give(review, 0, 2)
    (row,) = rows_of(tmp_path / "grades.csv")
    assert float(row["model_points"]) == pytest.approx(said, abs=1e-4)
    assert (row["grade"], row["model"], json.loads(row["earlier_grades"])[0]["grade"]) == ("2", "tiny@1", 1)
    review.ledger.undo(change)
    assert rows_of(tmp_path / "grades.csv")[0]["grade"] == "1"
    with pytest.raises(Outdated):
        review.ledger.undo(change)


def test_rescoring_gives_what_scoring_with_the_file_gives(review, model, tmp_path):
    before = review.rescorer.latest.results
    for row, points in ((0, 2), (5, 2), (6, 0)):
        give(review, row, points)
    graded = read_answers(Location.of(tmp_path / "grades.csv"))
    results = review.rescorer.catch_up().results
    expected = model.grader.grade(review.answers, graded)
    assert [results[row].score for row in range(12)] == pytest.approx([grade.score for grade in expected])
    assert [results[row].context for row in range(12)] == [grade.context for grade in expected]
    assert results[2].score != before[2].score


def test_a_grade_that_cannot_be_written_does_not_count(review, tmp_path):
    (tmp_path / ".grades.csv.partial").mkdir()
    with pytest.raises(PassingFault, match="cannot be written"):
        give(review, 0, 1)
    assert not review.ledger.given


def test_another_programs_changes_are_never_written_over(review, tmp_path):
    give(review, 0, 1)
    (tmp_path / "grades.csv").write_text("edited")
    with pytest.raises(InputError, match="Another program"):
        give(review, 1, 1)
    assert (tmp_path / "grades.csv").read_text() == "edited"


def test_a_teachers_own_table_loses_nothing(tmp_path):
    answers, path = read_answers(Location.of(write_quiz(tmp_path))), tmp_path / "mine.csv"
    own = f"Reference;Answer;Grade;Max_grade;Room\n{DOUGH[1]};The oven is warm.;0,5;1;B2\nOslo;Bergen;0;1;C3\n"
    path.write_text(own)
    file = opened(path, answers)
    assert {row: one.grade for row, one in file.given.items()} == {3: 1}
    file.save(file.given)
    assert path.read_text() == own


def test_a_second_review_of_one_file_is_refused(tiny, tmp_path):
    with reserved(str(tmp_path / "grades.csv")):
        ran = tiny.run("review", write_quiz(tmp_path), "--model", "tiny", "--graded", tmp_path / "grades.csv")
    ran.refused("Another review")


def test_the_server_answers_only_its_own_page(tiny, tmp_path):
    def status(url, body=None, **headers):
        try:
            return urlopen(Request(url, body, {"Content-Type": "application/json", **headers})).status
        except HTTPError as error:
            return error.code

    body = json.dumps({"seen": {0: None}, "scoring": 1, "grade": 2}).encode()
    with reviewing(tiny, write_quiz(tmp_path), tmp_path / "grades.csv") as running:
        url = running.url
        assert url.startswith("http://127.0.0.1:")
        assert status(url.rsplit("/", 2)[0] + "/guess/view") == 403
        assert status(url + "view", Host="other.example") == 403
        assert status(url + "grade", body, Origin="http://other.example") == 403
        assert status(url + "grade", body.replace(b'"0"', b'"99"')) == 422
        assert not (tmp_path / "grades.csv").exists()
        assert [status(url + "grade", body), status(url + "grade", body)] == [200, 409]


@pytest.fixture
def appeal(review, tiny, tmp_path):
    for row, points, comment in ((0, 1, ""), (0, 0.5, "Say why"), (2, 2, "Private"), (5, 2, ""), (6, 0, "")):
        give(review, row, points, comment)
    graded = "--graded", tmp_path / "grades.csv"
    tiny.run("score", tmp_path / "answers.csv", "--model", "tiny", *graded, "--out", tmp_path / "scores.xlsx").ok()
    return lambda *flags: tiny.run("appeal", tmp_path / "scores.xlsx", "--out", tmp_path / "record", *flags)


def test_an_appeal_holds_one_student_and_the_staffs_folder_repeats_it(appeal, tiny, tmp_path, monkeypatch):
    flags = "--student", email("Ann").upper(), "--graded", tmp_path / "grades.csv"
    appeal(*flags, "--staff", tmp_path / "record/staff").refused("must not lie in --out")
    assert "2 of 2 grades repeat" in appeal(*flags, "--staff", tmp_path / "staff").err
    (record,) = (file.read_text() for file in (tmp_path / "record").iterdir())
    assert all(words in record for words in ("Say why", "had said", QUEUE[0], "The oldest element."))
    assert not any(words in record for words in ("Private", "Ben", "ben@", "yeast makes gas", "Not the oldest"))
    monkeypatch.chdir(tmp_path / "staff")
    notice = (tmp_path / "staff/NOT-FOR-THE-STUDENT.txt").read_text()
    command = shlex.split(notice.splitlines()[-1])[1:]
    repeated = map(json.loads, tiny.run(*command, "--format", "jsonl").ok().splitlines())
    handed_out = read_answers(Location.of(tmp_path / "scores.xlsx"), lenient=True)
    assert [row["points"] for row in repeated] == [float(one.columns["points"]) for one in handed_out]
    appeal(*flags).refused("never replaces")


def test_an_appeal_says_when_a_grade_does_not_repeat(appeal, tmp_path):
    appeal("--student", "nobody").refused("No such answer has the student 'nobody'", email("Ann"))
    assert "0 of 1 grades repeat" in appeal("--student", email("Ann"), "--question", "1").err
    assert "did not repeat" in (tmp_path / "record/record.html").read_text()


def test_the_file_of_grades_trains_the_next_model(review, project, tmp_path):
    for row in range(12):
        give(review, row, row % 3)
    with (project.folder / "profile.toml").open("a") as profile:
        profile.write(f'[[answers]]\npath = "{tmp_path / "grades.csv"}"\n')
    assert "grades 76" in " ".join(project.build("promote=false").ok().split())


def test_equal_rows_of_unknown_students_share_their_grade(model):
    answers = [Answer("gas", Question(DOUGH[1:]), max_grade=2)] * 2
    ledger = Ledger({}, lambda _: None)
    started = Review(model.grader, [*answers, replace(answers[0], id="7")], ledger, GradingOptions())
    started.grade({0: None}, Judgement(1), scoring=0)
    assert sorted(ledger.given) == [0, 1]
