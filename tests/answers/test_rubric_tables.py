"""Reading, summing and drafting rubrics. All of them are model-written."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sasgrade_core import Answer, InputError, KeyPoint, Level, Question, Rubric, read_rubrics
from sasgrade_core.answers.formats.rubric_table import parse_scale, rubric_rows
from sasgrade_core.answers.formats.scheme_table import ExamTask
from sasgrade_core.answers.output import as_csv
from sasgrade_core.grading.drafting.drafts import draft
from sasgrade_core.text.analyzer import Analyzer
from support import delimited, sasgrade

CLEAN = [
    ("question_id", "key_point", "points", "point_id", "group", "group_max"),
    ("q1", "Yeast makes gas", "1.5", "gas", "", ""),
    ("q1", "Yeast gives off carbon dioxide", "", "gas", "", ""),
    ("q1", "Warmth", "1", "", "needs", "1"),
    ("q1", "Sugar", "1", "", "needs", ""),
    ("q1", "Salt feeds the yeast", "-1", "", "", ""),
]
EXPECTED = Rubric(
    (
        KeyPoint(("Yeast makes gas", "Yeast gives off carbon dioxide"), 1.5, "gas"),
        KeyPoint("Warmth", group="needs"),
        KeyPoint("Sugar", group="needs"),
        KeyPoint("Salt feeds the yeast", -1),
    ),
    group_max={"needs": 1},
)


def read(tmp_path, text):
    (tmp_path / "rubric.csv").write_text(text, encoding="utf-8")
    return read_rubrics(tmp_path / "rubric.csv")


@pytest.mark.parametrize(
    "text",
    [
        delimited(CLEAN),
        delimited(CLEAN, ";").replace("1.5", "1,5"),
        "\ufeffMarking guide\n\n" + delimited(CLEAN, "\t").replace("key_point", "Key Point") + "\n\n",
        delimited(CLEAN).replace("-1", "− 1 point").replace("\nq1,S", "\n,S"),
        delimited([*CLEAN, ("", "Total", "2.5", "", "", "")]),
    ],
)
@pytest.mark.filterwarnings("ignore:Passed over 1 rows")
def test_a_rubric_is_read_however_it_was_saved(tmp_path, text):
    assert read(tmp_path, text) == {"q1": EXPECTED}


@pytest.mark.parametrize(
    ("rows", "place"),
    [
        ("key_point,points\nWarmth,1\nSugar,lots", "row 3, column points"),
        ("key_point,points\nWarmth,1\n,2", "row 3, column key_point"),
        ("key_point\nWarmth\nSugar\nwarmth.", "row 4, column key_point"),
        ("key_point,point_id,points\nWarmth,a,1\nHeat,a,2", "row 3, column points"),
        ("key_point,group,group_max\nWarmth,g,1\nSugar,g,2", "row 3, column group_max"),
        ("key_point,group_max\nWarmth,1", "row 2, column group"),
        ("key_point,scale\nWarmth,\nSugar,1=2; 2=1", "row 3, column scale"),
        ("key_point,scale\nWarmth,one is one", "row 2, column scale"),
        ("key_point,points\nWarmth,1\nSugar,0.000000001", "row 3, column points"),
        ("key_point,points\nWarmth,-1", "row 2, column points"),
        ("level,description\n0,Nothing\n1,Some\n1,All", "row 4, column level"),
        ("key_point\n" + "\n".join(f"Point {number}" for number in range(101)), "more than 100 rows"),
    ],
)
def test_a_mistake_is_named_by_its_row(tmp_path, rows, place):
    with pytest.raises(InputError, match=place):
        read(tmp_path, rows)


def test_a_levels_name_stands_in_for_its_description(tmp_path):
    rubric = read(tmp_path, "question_id,level,name,description\nq,0,Absent,No cause\nq,1,Vague,\nq,2,Clear,A cause")[
        "q"
    ]
    assert [level.description for level in rubric.levels] == ["No cause", "Vague", "A cause"]


def test_levels_are_read_by_criterion(tmp_path):
    text = "question_id,concept,level,description\nq,Cause,0,No cause\nq,,2,A cause\nq,Effect,1,Some\nq,,0,None"
    rubric = read(tmp_path, text)["q"]
    assert rubric.criteria["Cause"] == [Level(0, "No cause", "Cause"), Level(2, "A cause", "Cause")]
    assert rubric.most == 3


@pytest.mark.parametrize("text", ["1=1; 3=2; 4=3", "1=1, 3=2, 4=3", "4 -> 3\n1 -> 1\n3 -> 2"])
def test_each_step_of_a_scale_holds_from_its_points_on(text):
    rubric = Rubric(tuple("abcde"), scale=parse_scale(text))
    assert rubric.grades(np.array([0, 0.5, 1, 2.5, 3, 4, 5]), 3).tolist() == [0, 0, 1, 1, 2, 3, 3]


def test_an_answer_without_a_scale_has_that_of_its_rubric():
    question = Question((), rubric=EXPECTED)
    assert [Answer("", question).max_grade, Answer("", question, max_grade=1).max_grade] == [2.5, 1]


words = st.text("abc =+-;,\"'é\n", min_size=1, max_size=12).map(lambda text: f"{text}w".strip().lstrip("'"))
points = st.builds(KeyPoint, words, st.sampled_from([0.5, 1, 2, -1]), group=st.sampled_from(["", "g"]))


@given(st.lists(points, max_size=5), st.sampled_from([0.5, 2]))
def test_a_written_rubric_reads_back_the_same(tmp_path_factory, others, limit):
    numbered = [KeyPoint(f"{one.wordings[0]}{at}", one.points, group=one.group) for at, one in enumerate(others)]
    rubric = Rubric((KeyPoint("first", 3, group="g"), *numbered), {"g": limit})
    assert read(tmp_path_factory.mktemp("rubric"), as_csv(rubric_rows({"q": rubric}))) == {"q": rubric}


def drafted(**known):
    rubric = draft(ExamTask(**known), Analyzer.of()).rubric
    return [(one.wordings[0], one.points) for one in rubric.key_points] or [one.points for one in rubric.levels]


@pytest.mark.parametrize(
    ("known", "expected"),
    [
        ({"reference": "Yeast makes gas. The gas is trapped."}, [("Yeast makes gas.", 1), ("The gas is trapped.", 1)]),
        ({"reference": "Flour, water and yeast.", "max_grade": 1}, [("Flour", 0.33), ("water", 0.33), ("yeast", 0.34)]),
        ({"reference": "Two things:\n- Warmth helps\n- Sugar helps"}, [("Warmth helps", 1), ("Sugar helps", 1)]),
        (
            {"scheme": "a) Yeast makes gas [2]\nb) 1,5 marks for gluten traps it; deduct 1 mark salt feeds yeast"},
            [("Yeast makes gas", 2), ("gluten traps it", 1.5), ("salt feeds yeast", -1)],
        ),
        ({"scheme": "It rises (1). It browns (2)."}, [("It rises", 1), ("It browns", 2)]),
        (
            {"scheme": "Two parts, 3 marks each", "reference": "It rises. It browns."},
            [("It rises.", 3), ("It browns.", 3)],
        ),
        ({"scheme": "Both causes (4 marks)\nOne cause (2 marks)\nVague (1 mark)", "max_grade": 4}, [0, 1, 2, 4]),
        (
            {
                "scheme": "The crust (2 marks)",
                "prompt": "What of the crust?",
                "reference": "It rises. The crust browns.",
            },
            [("The crust browns.", 2)],
        ),
    ],
)
def test_a_draft_has_the_statements_and_their_points(known, expected):
    assert drafted(**known) == expected


def test_the_command_drafts_a_rubric_that_can_be_read_and_keeps_an_edited_one(tmp_path):
    rows = [("Quiz 1", ""), ("Question ID", "Marking scheme"), ("q1", "=It rises (1 mark)\nIt browns (2 marks)")]
    (tmp_path / "questions.csv").write_text(delimited(rows, ";"))
    arguments = ("rubric", tmp_path / "questions.csv", "--out", tmp_path / "rubric.csv")
    sasgrade(*arguments).ok()
    assert "'=It rises" in (tmp_path / "rubric.csv").read_text()
    expected = Rubric((KeyPoint("=It rises", 1, "p1"), KeyPoint("It browns", 2, "p2")))
    assert read_rubrics(tmp_path / "rubric.csv") == {"q1": expected}
    sasgrade(*arguments).refused("exists")
