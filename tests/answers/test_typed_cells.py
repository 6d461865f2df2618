"""What readers strip from a cell, and what they leave as it was typed."""

import pytest

from sasgrade_core import Answer, Question
from sasgrade_core.answers.exports import read_attempts
from sasgrade_core.answers.formats.mohler import read_2009
from sasgrade_core.answers.identity import identities
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.storage import Location
from support import delimited


def written(file, text):
    file.write_text(text)
    return Location.of(file)


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<p>a &amp; b</p>", "<p>a &amp; b</p>"),
        ("if a:\n\tb()\nc()\n", "if a:\n\tb()\nc()"),
        ("\n    a = 1\n    if a:\n        b()", "a = 1\nif a:\n    b()"),
    ],
)
def test_a_table_keeps_tags_and_indentation(tmp_path, cell, text):
    file = written(tmp_path / "a.csv", delimited([["reference", "answer"], [cell, cell]]))
    assert [(answer.text, answer.question.references[0]) for answer in read_answers(file)] == [(text, text)]


def test_mohlers_markup_is_stripped_by_its_reader(tmp_path):
    file = written(tmp_path / "assign1.txt", "Question: Why?\nAnswer: a &lt; b\n5 [1] n&lt;2<br>f(&num)\n")
    assert [(answer.text, *answer.question.references) for answer in read_2009(file)] == [("n<2 f(&num)", "a < b")]


@pytest.mark.parametrize(("item_type", "text"), [("essay", "a"), ("rich-fill-blank", "<p>a</p>")])
def test_only_an_editors_cell_is_html(tmp_path, item_type, text):
    rows = [["ID", "ItemID", "ItemType", "Why?", "EarnedPoints", "Status"], [1, 7, item_type, "<p>a</p>", 1, "Graded"]]
    (attempt,) = read_attempts(written(tmp_path / "a.csv", delimited(rows)))
    assert attempt.responses[0].answer == text


def test_answers_with_other_tags_are_other_rows():
    assert len(set(identities(Answer(text, Question(("<br>",))) for text in ("<p>", "<br>", "")))) == 3
