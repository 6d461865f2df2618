"""Answer tables as people save them."""

import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from sasgrade_core import InputError
from sasgrade_core.answers import sheets
from sasgrade_core.answers.columns import Columns
from sasgrade_core.answers.readers import read_answers
from sasgrade_core.errors import InputWarning
from sasgrade_core.storage import Location
from support import SAMPLES, delimited

ROWS = [
    ["question_id", "reference", "answer", "grade", "max_grade"],
    ["1.1", "Größe, in Bytes", "NULL", "2.5", "5"],
    ["1.10", "Two\nlines", 'He said "0"; no', "0", "5"],
]
EXPECTED = [("1.1", ("Größe, in Bytes",), "NULL", 0.5), ("1.10", ("Two\nlines",), 'He said "0"; no', 0)]


def read(tmp_path, content, name="answers.csv", *columns):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_answers(Location.of(tmp_path / name), Columns.parse(columns))


def essentials(answers):
    return [(answer.question.id, answer.question.references, answer.text, answer.share) for answer in answers]


@pytest.mark.parametrize(
    "content",
    [
        delimited(ROWS),
        delimited(ROWS).encode("utf-8-sig"),
        delimited(ROWS, ";").replace("2.5", "2,5").encode("cp1252"),
        delimited(ROWS, "\t").encode("utf-16"),
        delimited([["Quiz 3, autumn"], [], ROWS[0], ROWS[1], ["", "", ""], ROWS[2], []]),
        delimited([["Question ID", "Target Answer", " Student_Answer ", "GRADE", "Max grade"], *ROWS[1:]]),
        "sep=;\n" + delimited(ROWS, ";"),
        delimited([["Frage-Nr.", "Musterlösung", "Antwort", "Punkte", "Max. Punkte"], *ROWS[1:]], ";").encode("cp1252"),
        delimited([*ROWS[:2], ROWS[0], ROWS[2]]),
        delimited([*ROWS, ["Total", "", "", "2.5", "10"], ["", "", "Average:", "1.25"]]),
        delimited(ROWS).replace("2.5", "２．５"),
        delimited([[*ROWS[0], "Comment", "Comment", ""], *([*row, "a", "b", ""] for row in ROWS[1:])]),
    ],
    ids="clean bom excel-de utf-16 title other-headers sep-line german pasted totals wide-digits comments".split(),
)
def test_a_table_as_people_save_it(tmp_path, content):
    assert essentials(read(tmp_path, content)) == EXPECTED


def test_xlsx_parquet_and_json_lines(tmp_path):
    book = Workbook()
    book.active.append(["Notes on another sheet"])
    sheet = book.create_sheet()
    for row in ROWS:
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    records = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
    pq.write_table(pa.Table.from_pylist(records), tmp_path / "a.parquet")
    for name in ("a.xlsx", "a.parquet"):
        assert essentials(read_answers(Location.of(tmp_path / name))) == EXPECTED
    line = '{"question_id": 1.10, "reference": ["a", "b"], "answer": 0, "grade": true}\n\n'
    assert essentials(read(tmp_path, line, "a.jsonl")) == [("1.10", ("a", "b"), "0", 1)]


cells = st.text(st.sampled_from('ab ,;"\t\n|é'), max_size=12)


@given(st.lists(cells, min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_text_survives_any_separator(tmp_path_factory, texts, separator):
    content = delimited([["reference", "answer"], *(["r", text] for text in texts)], separator)
    assert [answer.text for answer in read(tmp_path_factory.mktemp("t"), content)] == [text.strip() for text in texts]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Quiz 2;;\nKey;answer;grade\nr;a;1\n", "no column reference. Of its 3 headers, sasgrade knows answer, grade"),
        ("Target answer,answer\nr,a\n,b\n", "row 3, column Target answer: The reference is empty"),
        ("reference,answer,grade,max_grade\nr,a,7,5\n", "row 2, column grade: The grade 7 is off its scale"),
        ("reference,answer,grade\nr,a,good\n", "row 2, column grade: It is not a number"),
        ("reference,answer,grade\nr,a,4²\n", "It is not a number"),
        ("reference,answer,max_grade\nr,a,0\n", "row 2, column max_grade: .*above 0"),
        ("ID,reference,answer\n7,r,a\n8,r,b\n\n7,r,c\n", "row 5, column ID: This id is also in row 2"),
        ("id,reference,answer\n7,r,a\n7,r,b\n", "row 3, column id: This id is also in row 2"),
        ("reference,answer,Answer\nr,a,b\n", "two columns named Answer"),
        ("reference,answer" + ",x" * 2000 + "\nr,a\n", "more than 2,000 columns"),
        ("reference,answer\nr,one, two\n", "row 2: 3 cells under 2 headers"),
        ('reference,answer\nr,"open\nr,b\n', "row 2: a quote opens"),
        ("reference,answer\n", "holds no answers"),
        ("", "holds no table"),
        (f"reference,answer\nr,{'x' * 20_001}\n", "row 2, column answer: .*the limit is 20,000"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_table_names_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_a_folder_joins_answers_to_all_references():
    answers = read_answers(Location.of(SAMPLES / "training"))
    assert len(answers) == 64
    assert {len(answer.question.references) for answer in answers if answer.question.id == "stack"} == {2}


@pytest.mark.parametrize("text", ["NULL", "None", "NA", "N/A", "nan", "0", "007", "TRUE", "-", "Sum"])
def test_words_for_nothing_stay_text(tmp_path, text):
    assert read(tmp_path, f"reference,answer\nr,{text}\n")[0].text == text


def test_named_headers_come_before_the_usual_ones(tmp_path):
    content = "id,Key,answer,Their words,text\n7,r,x,a,t\n7,s,y,b,t\n"
    named = ("reference=key", "Answer = Their words", "student=id", "text=")
    answers = read(tmp_path, content, "a.csv", *named)
    assert [(one.id, one.student, one.text, one.question.text) for one in answers] == [
        ("", "7", "a", ""),
        ("", "7", "b", ""),
    ]


@pytest.mark.parametrize(("pair", "message"), [("anser=x", "Did you mean 'answer'"), ("answer", "names no header")])
def test_a_wrong_mapping_is_refused(pair, message):
    with pytest.raises(InputError, match=message):
        Columns.parse([pair])


def test_an_id_that_numbers_questions_is_their_id(tmp_path):
    answers = read(tmp_path, "id,desired_answer,student_answer\n" + "1.1,r,a\n" * 3 + "1.10,s,b\n" * 3)
    assert [(one.id, one.question.id) for one in answers[2:4]] == [("", "1.1"), ("", "1.10")]


def test_our_own_scores_are_never_taken_for_grades(tmp_path):
    assert read(tmp_path, "reference,answer,Score\nr,a,1\n")[0].grade == 1
    assert read(tmp_path, "reference,answer,score,model,points\nr,a,1,m@1,1\n")[0].grade is None


def test_half_an_emoji_can_be_written_out_again(tmp_path):
    assert read(tmp_path, r'{"reference": "r", "answer": "ok \ud83d"}', "a.jsonl")[0].text == "ok ?"


def test_a_questions_file_gives_the_scale_and_keeps_questions_apart(tmp_path):
    (tmp_path / "answers.csv").write_text("question_id,answer,grade\n1.1,a,2\n")
    (tmp_path / "questions.csv").write_text("question_id,question,reference,max_grade\n1.1,Why?,r,8\n1.1,,s,\n")
    assert read_answers(Location.of(tmp_path))[0].share == 0.25
    (tmp_path / "questions.csv").write_text("question_id,question,reference\n1.1,Why?,r\n1.1,How?,s\n")
    with pytest.raises(InputError, match=r"row 3, column question_id: '1\.1' is another question in row 2"):
        read_answers(Location.of(tmp_path))


def workbook(file, *tables):
    book = Workbook()
    for rows in tables:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return book


def test_cells_are_what_their_author_saw_or_typed(tmp_path):
    rows = [["question_id", "reference", "answer"], [1.1, "r", "=mc^2"], [1.1, "r", "a_x000D_\nb"], [7, "r", 0]]
    book = workbook(tmp_path / "a.xlsx", rows)
    book.worksheets[1]["A3"].number_format, book.worksheets[1]["A4"].number_format = "0.00", "000"
    book.save(tmp_path / "a.xlsx")
    answers = read_answers(Location.of(tmp_path / "a.xlsx"))
    assert [(one.question.id, one.text) for one in answers] == [("1.1", "=mc^2"), ("1.10", "a\r\nb"), ("007", "0")]


def edited(file, old, new):
    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name).replace(old, new) for name in archive.namelist()}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return Location.of(file)


def test_a_formula_gives_its_result(tmp_path):
    workbook(tmp_path / "a.xlsx", [["reference", "answer", "grade"], ["r", "a", "=1+2"]])
    assert read_answers(edited(tmp_path / "a.xlsx", b"</f><v></v>", b"</f><v>3</v>"))[0].grade == 3


def test_a_second_sheet_of_answers_is_not_lost_in_silence(tmp_path):
    workbook(tmp_path / "a.xlsx", ROWS, ROWS[:2])
    with pytest.warns(InputWarning, match="Only the first"):
        assert len(read_answers(Location.of(tmp_path / "a.xlsx"))) == 2


def test_a_damaged_or_swollen_workbook_is_refused(tmp_path, monkeypatch):
    workbook(tmp_path / "a.xlsx", ROWS)
    with pytest.raises(InputError, match="is damaged"):
        read_answers(edited(tmp_path / "a.xlsx", b"</row>", b"<row>"))
    monkeypatch.setattr(sheets, "MAX_FILE_BYTES", 1 << 20)
    with pytest.raises(InputError, match="unpacks to more than 1 MB"):
        read_answers(edited(tmp_path / "a.xlsx", b"<row>", b" " * (1 << 20)))


@pytest.mark.parametrize(
    ("name", "head", "line"),
    [("a.csv", "reference,answer\n", "r,a\n"), ("a.jsonl", "", '{"reference":1,"answer":1}\n')],
)
def test_the_limit_on_rows(tmp_path, monkeypatch, name, head, line):
    monkeypatch.setattr(sheets, "MAX_ROWS", 3)
    assert len(read(tmp_path, head + line * 3, name)) == 3
    with pytest.raises(InputError, match="more than 3 rows"):
        read(tmp_path, head + line * 4, name)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.csv").open("wb") as file:
        file.truncate(sheets.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="larger than 512 MB"):
        read_answers(Location.of(tmp_path / "a.csv"))
