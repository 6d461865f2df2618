"""No row of a table is lost, and no grade rescaled, without a word."""

import re
import warnings
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sasgrade_core import Answer, InputError, Question
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.answers.same_question import Questions
from sasgrade_core.errors import InputWarning
from sasgrade_core.storage import Location
from support import delimited

FAULTS = Location.of(Path(__file__).parent.parent / "data/faults")


def read(folder, content, name="answers.csv", **options):
    """The answers, and the warnings as one text."""
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        answers = read_answers(Location.of(folder / name), **options)
    return answers, "\n".join(str(one.message) for one in caught)


@pytest.mark.parametrize(("name", "line"), [("two-stray-quotes.csv", 2), ("quotes.tsv", 3)])
def test_stray_quotes_name_their_line(name, line):
    with pytest.raises(InputError, match=f"line {line}: a quote opens"):
        read_answers(FAULTS / name)


def test_stray_quotes_that_happen_to_pair_up(tmp_path):
    with pytest.raises(InputError, match=r"line 2: .* each of them is a whole row"):
        read(tmp_path, 'id,reference,answer\n1,r,"open\n2,r,b\n3,r,5"\n')
    assert "line 2" in read(tmp_path, 'id,reference,answer\n1,r,"open\n2,s,5"\n')[1]


def test_quotes_that_are_text_or_hold_line_breaks_are_kept(tmp_path):
    answers, said = read(tmp_path, 'reference,answer\nr,"LIFO" means newest\nr,"one\nand two, or three" \n')
    assert ([one.text for one in answers], said) == (['"LIFO" means newest', "one\nand two, or three"], "")


@given(st.lists(st.text('ab "', max_size=5), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_a_table_typed_without_quoting_keeps_its_rows_or_names_the_place(tmp_path_factory, texts, separator):
    lines = [("id", "reference", "answer"), *((str(row), "r", text) for row, text in enumerate(texts))]
    try:
        answers, _ = read(tmp_path_factory.mktemp("t"), "".join(f"{separator.join(line)}\n" for line in lines))
    except InputError as error:
        assert re.search(r"(line|row) \d+: a quote", str(error))
    else:
        assert [answer.id for answer in answers] == [str(row) for row in range(len(texts))]


@given(st.lists(st.sampled_from(["answer", "header", "empty"]), max_size=9), st.integers(0, 2), st.booleans())
def test_rows_in_equal_rows_out_plus_rows_reported(tmp_path_factory, kinds, totals, has_title):
    header = ["reference", "answer", "grade"]
    of_kind = {"answer": ["r", "a", "1"], "header": header, "empty": ["", "", ""]}
    rows = [of_kind[kind] for kind in ["answer", *kinds]] + [["Total", "", "3"]] * totals
    answers, said = read(tmp_path_factory.mktemp("t"), delimited([*[["Quiz", "3"]] * has_title, header, *rows]))
    reported = sum(map(int, re.findall(r"Passed over (\d+) rows", said)))
    assert len(answers) + reported == has_title + sum(any(row) for row in rows)


PIECES = [b"reference", b"answer", b"grade", b"max_grade", b"id", b"1e99", b"-1", b"0", b"\xff", b"\x00", b"[", b"PAR1"]
PIECES += [bytes([sign]) for sign in b',;\t"\n\r{}:<>']


@given(
    st.sampled_from([b"", b"reference,answer,grade,max_grade\n", b'{"reference": "r", "answer": ', b"<question>"]),
    st.lists(st.sampled_from(PIECES), max_size=14),
    st.sampled_from(["a.csv", "a.jsonl", "a.xlsx", "a.parquet", "a.xml", "assign1.txt"]),
)
def test_any_file_is_read_or_refused_with_a_message(tmp_path_factory, start, pieces, name):
    with suppress(InputError):
        assert read(tmp_path_factory.mktemp("t"), start + b"".join(pieces), name)[0]


def test_a_blank_scale_is_that_of_the_question(tmp_path):
    assert [one.max_grade for one in read_answers(FAULTS / "max-grade-first-row-only.csv")] == [5, 5]
    header = "reference,answer,grade,max_grade\n"
    answers, said = read(tmp_path, header + "r,a,1,\nr,b,1,4\ns,c,1,2\ns,d,1,\n")
    assert ([one.max_grade for one in answers], said) == ([4, 4, 2, 2], "")
    answers, said = read(tmp_path, header + "r,a,1,5\ns,b,2,\n")
    assert ([one.max_grade for one in answers], "taken as out of 5: 3" in said) == ([5, 5], True)
    for rows in ("r,a,1,5\nr,b,1,4\nr,c,1,\n", "r,a,1,5\ns,b,1,4\nt,c,3,\n"):
        with pytest.raises(InputError, match="row 4, column max_grade"):
            read(tmp_path, header + rows)


def test_graded_answers_without_a_scale_take_that_of_their_question(tmp_path):
    beside = read_answers(FAULTS / "answers.csv")
    rows = [("question_id", "reference", "answer", "grade")]
    rows += [(one.question.id, one.question.references[0], "a", 2) for one in beside[1:3]]
    assert [one.share for one in read(tmp_path, delimited(rows), beside=beside)[0]] == [0.8, 0.4]


def grades_table(*classes):
    rows = [(f"r{number}", "a", grade) for number, grades in enumerate(classes) for grade in grades]
    return delimited([("reference", "answer", "grade"), *rows])


@pytest.mark.parametrize(("slips", "row"), [([55], 2), ([45, 55], 3)])
def test_a_slip_does_not_set_the_scale(tmp_path, slips, row):
    with pytest.raises(InputError, match=f"row {row}, column grade: The grade 55 would set the scale"):
        read(tmp_path, grades_table([*slips, *[0, 2, 4, 5] * 12]))


def test_a_doubtful_scale_is_reported_and_a_plain_one_is_not(tmp_path):
    assert "row 2, column grade: This one grade of 6" in read(tmp_path, grades_table([6, *[0, 2, 4, 5] * 9]))[1]
    assert "none above 2" in read(tmp_path, grades_table([0, 1, 2] * 3, [0, 5, 10] * 3))[1]
    assert read(tmp_path, grades_table([2, 2, *[0, 1] * 30]))[1] == ""


@pytest.mark.parametrize(
    ("question", "is_joined"),
    [
        (Question(("It turns source code into machine code",), id="2"), True),
        (Question(("It turns source code into machine code.",), id="2.0"), True),
        (Question(("Quite other words.",), "what is a compiler?", id="2"), False),
        (Question(("It makes machine code of source code.",), "what is a compiler?", id="2"), True),
        (Question(("it turns  source code into MACHINE code",)), True),
        (Question(("It turns source codes into machine code.",), id="2"), True),
        (Question(("The newest item leaves first.",), id="2"), False),
        (Question(("It turns source code into machine code.",), "Why is the sky blue?", id="2"), False),
        (Question(("It turns source code into machine code.",), id="3"), False),
    ],
)
def test_which_question_of_another_table_is_the_same(question, is_joined):
    asked = Question(("It turns source code into machine code.",), "What is a compiler?", id="2")
    assert Questions([asked, Question(("r",), id="1")]).same_as(question) == (asked if is_joined else question)


def test_other_layouts_report_what_they_leave_out(tmp_path):
    question = '<question><referenceAnswer>r</referenceAnswer><studentAnswer accuracy="{}">a</studentAnswer></question>'
    with pytest.raises(InputError, match="Did you mean 'correct'"):
        read(tmp_path, question.format("corect"), "a.xml")
    (tmp_path / "more").mkdir()
    for file in (tmp_path / "a.xml", tmp_path / "more/b.xml"):
        file.write_text(question.format("correct"))
    with pytest.warns(InputWarning, match="not read: more"):
        assert len(read_answers(Location.of(tmp_path))) == 1


def test_questions_and_passages_have_a_limit():
    Answer("a", Question(("r",), "q" * 20_000, "t" * 100_000))
    for prompt, text in (("q" * 20_001, ""), ("", "t" * 100_001)):
        with pytest.raises(InputError, match="the limit is"):
            Question(("r",), prompt, text)
