"""Gradebook uploads, workbooks and students' pages, from model-written scored rows."""

import csv
import io
import json
from decimal import ROUND_HALF_UP, Decimal

import pytest
from bs4 import BeautifulSoup
from hypothesis import example, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from sasgrade_core.answers.sheets import read_sheet
from sasgrade_core.cli.rows import RowFormat, format_for, write_rows
from sasgrade_core.errors import InputError
from sasgrade_core.reports.feedback import file_name
from sasgrade_core.reports.scored_rows import Student, rounded
from sasgrade_core.storage import Location
from support import sasgrade

ANN, BOB = "ann@example.org", "bob@example.org"


def row(student, number, points, **more):
    given_columns = {"student": student, "question_id": number, "reference": "The key", "answer": "text"}
    return given_columns | {"max_grade": "2", "points": points, "needs_review": False, "mode": "class"} | more


CLASS = [row(ANN, "1", 0.7), row(ANN, "2", 0.55, needs_review=True), row(BOB, "1", 2), row(BOB, "2", 0, answer="")]


@pytest.fixture
def scored(tmp_path):
    def file(rows, name="scored.csv"):
        write_rows(rows, format_for(None, name), str(tmp_path / name))
        return tmp_path / name

    return file


@pytest.fixture
def gradebook(scored, tmp_path):
    def run(rows, platform, *flags, name="scored.csv"):
        flags = "--out", tmp_path / "up.csv", "--accept-unreviewed", *flags
        ran = sasgrade("gradebook", scored(rows, name), "--for", platform, *flags)
        assert (tmp_path / "up.csv").exists() or ran.code
        ran.out = "" if ran.code else (tmp_path / "up.csv").read_text()
        return ran

    return run


def totals(ran):
    return {cells[0]: cells[-1] for cells in list(csv.reader(io.StringIO(ran.ok())))[1:]}


@pytest.mark.parametrize("name", ["scored.csv", "scored.jsonl", "scored.xlsx"])
def test_totals_are_exact_and_say_what_waits_and_what_is_blank(gradebook, name):
    ran = gradebook(CLASS, "moodle", "--round", "0,5", "--title", "Week 3", name=name)
    assert ran.ok() == f"Email address,Week 3\n{ANN},1.5\n{BOB},2\n"
    assert "1 of 4 answers still wait for review" in ran.err
    assert f"1 blank answers count as 0, for: {BOB}" in ran.err


@given(st.decimals(0, 100, places=4), st.sampled_from(["1", "0.1", "0.01"]))
@example(Decimal("1.005"), "0.01")
def test_rounding_agrees_with_the_decimal_module(points, step):
    assert rounded(points, Decimal(step)) == points.quantize(Decimal(step), ROUND_HALF_UP)


def test_rounding_stays_within_full_marks(gradebook):
    assert totals(gradebook([row(ANN, "1", 2.5, max_grade="2.5")], "moodle", "--round", "1")) == {ANN: "2.5"}


def test_canvas_gets_each_kind_of_id_in_its_own_column(gradebook):
    rows = [row(student, "1", 1, name="=A B") for student in ("11", "007", ANN, "=A B")]
    assert gradebook(rows, "canvas").ok().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Short answers",
        "Points Possible,,,,,2",
        "'=A B,11,11,11,,1",
        "'=A B,,007,007,,1",
        f"'=A B,,,{ANN},,1",
        "'=A B,,,,,1",
    ]
    assert "Points Possible" not in gradebook(rows, "canvas", "--title", "Week 3 (77)").ok()


@pytest.mark.parametrize(
    ("rows", "named"),
    [(CLASS[:3], f"{BOB} (no row for question 2)"), ([*CLASS[:3], row(BOB, "2", None)], f"{BOB} (no points in row 5)")],
)
def test_what_is_missing_is_never_a_silent_zero(gradebook, rows, named):
    gradebook(rows, "blackboard").refused(named)
    for missing, expected in (("zero", {ANN: "1.25", BOB: "2"}), ("skip", {ANN: "1.25"})):
        ran = gradebook(rows, "blackboard", "--missing", missing)
        assert totals(ran) == expected
        assert named in ran.err


def test_drawn_questions_need_only_be_equally_many(gradebook):
    rows = [*CLASS[:3], row(BOB, "3", 1)]
    gradebook(rows, "canvas").refused("give --drawn")
    assert totals(gradebook(rows, "canvas", "--drawn")) == {"Points Possible": "4", ANN: "1.25", BOB: "3"}
    gradebook(rows[:3], "canvas", "--drawn").refused(f"{BOB} (1 of 2 answers)")


@pytest.mark.parametrize(
    ("rows", "flags", "message"),
    [
        ([*CLASS, row(ANN, "1", 2)], (), "several attempts"),
        ([row(ANN, "1", 1, id="row2-q1"), row(ANN, "2", 1, id="row3-q1")], ("--drawn",), "several attempts"),
        ([*CLASS, row("", "1", 2)], (), "have no student. Fill one in, or remove them: 6"),
        ([{"answer": "a", "question_id": 1, "points": 1}], (), "--column student=HEADER"),
        ([{"student": ANN, "score": 1}], (), "column points"),
        ([row(ANN, "1", 17.895)], (), "row 2, column points: 17.895 is above"),
        ([row(ANN, "1", "good")], (), "row 2, column points: It is not a number"),
        (CLASS, ("--round", "0"), "no step"),
    ],
)
def test_scores_that_give_no_sure_total_are_refused(gradebook, tmp_path, rows, flags, message):
    gradebook(rows, "moodle", *flags).refused(message)
    assert not (tmp_path / "up.csv").exists()


@pytest.mark.parametrize(
    ("platform", "sheet", "expected", "warning"),
    [
        (
            "canvas",
            "student,ID,SIS Login ID,Section,Old (1),Week 3 (2),Final Score\n,,,,,Manual Posting,\n"
            f'  Points Possible,,,,1,10,(read only)\n"A, Ann",7,{ANN.upper()},S,1,,9\n"C, Cy",8,cy,S,1,3,9\n',
            f'Student,ID,SIS Login ID,Section,Week 3 (2)\nPoints Possible,,,,10\n"A, Ann",7,{ANN.upper()},S,1.25\n',
            "keep the grade that they have: Cy C",
        ),
        (
            "blackboard",
            f"Last Name\tUsername\tAvailability\tWeek 3 [Total Pts: 10 Score] |64\nA\t{ANN}\tYes\t\n",
            f'"Last Name","Username","Week 3 [Total Pts: 10 Score] |64"\n"A","{ANN}","1.25"\n',
            "is out of 10, but the scored answers are out of 4",
        ),
        (
            "moodle",
            f"Vorname;E-Mail-Adresse;Test: Week 3 (Punkte);Kurs gesamt (Punkte)\nAnn;{ANN};-;-\n",
            f"Vorname,E-Mail-Adresse,Test: Week 3 (Punkte)\nAnn,{ANN},1.25\n",
            f"and are left out: {BOB}",
        ),
    ],
)
def test_a_downloaded_sheet_gives_its_own_headers(gradebook, tmp_path, platform, sheet, expected, warning):
    (tmp_path / "sheet.xls").write_text(sheet, "utf-16")
    ran = gradebook(CLASS, platform, "--sheet", tmp_path / "sheet.xls", "--title", "week 3")
    assert ran.ok() == expected
    assert warning in ran.err
    gradebook(CLASS, platform, "--sheet", tmp_path / "sheet.xls", "--title", "Week 4").refused("one of", "Week 3")


def test_a_sheet_finds_a_student_by_name_unless_two_have_it(gradebook, tmp_path):
    sheet, rows = tmp_path / "sheet.csv", [row("Ann A", "1", 1)]
    sheet.write_text("Username,Last Name,First Name,Quiz |1\na1,A,Ann,\n")
    assert totals(gradebook(rows, "blackboard", "--sheet", sheet)) == {"a1": "1"}
    sheet.write_text(sheet.read_text() + "a2,A,Ann,\n")
    gradebook(rows, "blackboard", "--sheet", sheet).refused("any of rows 2, 3")
    gradebook(rows, "blackboard", "--sheet", sheet, "--out", sheet).refused("would overwrite")


def test_a_workbook_has_numbers_text_and_a_frozen_header(scored):
    rows = [{"id": "007", "answer": "=1+1", "text": "#N/A", "max_grade": "1,5", "points": 0.25, "accept": True}]
    sheet = load_workbook(scored(rows, "a.xlsx")).active
    assert [cell.value for cell in sheet[2]] == ["007", "=1+1", "#N/A", 1.5, 0.25, True]
    assert ("".join(cell.data_type for cell in sheet[2]), sheet.freeze_panes) == ("sssnnb", "A2")


pieces = st.sampled_from(["_x000D_", "_x0041", *"_\r\n\t\0\x1b\x85= \uffff\u2029'<&1é😀"])


@settings(max_examples=15)
@given(st.lists(st.lists(pieces, max_size=6).map("".join), min_size=5, max_size=20))
def test_any_text_comes_back_from_a_workbook(tmp_path_factory, texts):
    file = tmp_path_factory.mktemp("xlsx") / "a.xlsx"
    write_rows([{"answer": text, "id": "a"} for text in texts], RowFormat.xlsx, str(file))
    assert [cells[0] for _, cells in read_sheet(Location.of(file), lambda _: True)[1:]] == texts


def test_a_workbook_is_never_cut_short_or_printed(scored, tmp_path):
    assert len(load_workbook(scored([{"text": "a" * 32_767}], "a.xlsx")).active["A2"].value) == 32_767
    with pytest.raises(InputError, match="Row 2, column text, needs 32,768"):
        scored([{"text": "😀" * 16_384}], "b.xlsx")
    assert not (tmp_path / "b.xlsx").exists()
    with pytest.raises(InputError, match="cannot be printed"):
        format_for(RowFormat.xlsx, None)


def page(folder, student):
    return BeautifulSoup((folder / f"{student}.html").read_text(), "html.parser")


def test_a_page_shows_one_student_s_work_as_text(scored, tmp_path):
    typed = "=<script>alert(1)</script>"
    rows = [row(ANN, "1", 1.5, answer=typed, mode="person", comment="Well put", question="Why?"), *CLASS[1:]]
    rows[1] = rows[1] | {"feedback": "Name the cause"}
    sasgrade("feedback", scored(rows), "--out", tmp_path / "pages").ok()
    ann = page(tmp_path / "pages", ANN)
    first, second = (" ".join(section.text.split()) for section in ann.select("section"))
    assert typed in [one.text for one in ann.select('[dir="auto"]')]
    assert ann.script is None
    assert first.endswith("1.5 of 2 points. A person graded this answer. Your teacher's comment Well put")
    assert second.endswith("not a person. It still awaits review by a person. Feedback Name the cause")
    assert "2.05 of 4 points" in ann.text
    assert not any(secret in str(ann) for secret in (BOB, "The key"))


def test_pages_show_references_on_request_and_no_doubtful_total(scored, tmp_path):
    (tmp_path / "old.html").write_text("")
    rows = [*CLASS[:3], row(BOB, "2", None), row(ANN, "1", 2)]
    ran = sasgrade("feedback", scored(rows), "--out", tmp_path, "--reference")
    assert "not from these scores: old.html" in ran.err
    assert all(words in page(tmp_path, ANN).text for words in ("The key", "not added up"))
    assert all(words in page(tmp_path, BOB).text for words in ("not been graded yet", "no total"))
    sasgrade("feedback", scored(rows), "--out", scored(rows)).refused("Name a folder")


@given(st.sets(st.text("aA./\\~: \0éÉßİ1", min_size=1, max_size=3), min_size=2))
@example({"con", "CON", "nul.x", "..", "𠀀" * 200})
def test_file_names_are_safe_and_distinct_on_any_disk(ids):
    names = [file_name(Student(one, "N", [])) for one in ids]
    assert len({name.casefold() for name in names}) == len(ids)
    for name in names:
        assert set(name).isdisjoint('/\\:*?"<>|\0')
        assert name.partition(".")[0] not in ("", "con", "nul")
        assert len(name.encode()) < 256


def test_json_lines_keep_several_references(scored, tmp_path):
    file = scored([row(ANN, "1", 1, reference=["One", "Two"])], "a.jsonl")
    sasgrade("feedback", file, "--out", tmp_path, "--reference").ok()
    shown = [one.text for one in page(tmp_path, ANN).select('[dir="auto"]')]
    assert shown[-2:] == json.loads(file.read_text())["reference"]


def test_a_chance_of_being_right_counts_as_all_or_nothing_on_request(gradebook):
    marked = {"marking": "right-or-wrong", "max_grade": "1"}
    rows = [row(ANN, "1", 0.7, **marked), row(ANN, "2", 0.5, mode="person", **marked)]
    rows += [row(BOB, "1", 0.5, **marked), row(BOB, "2", 0.4, max_grade="1")]
    assert "2 right-or-wrong answers count with part" in gradebook(rows, "moodle").err
    assert totals(gradebook(rows, "moodle", "--verdicts")) == {ANN: "1.5", BOB: "0.4"}
