"""One student's words reach no other student, no bundle and no message. The answers are model-written."""

import stat
import warnings
from pathlib import Path

import pytest

from reviews import DOUGH, QUEUE, email, opened, save_grade
from sasgrade_core.registry.versions import Registry
from support import delimited, sasgrade

RARE = "zorblatt"
HEADER = ("id", "student", "question_id", "question", "reference", "answer", "max_grade", "grade")
OF_STUDENTS = {
    "Ann": (f"The element that {RARE.title()} added first.", f"Die Hefe bildet ein Gas, sagt mein Freund {RARE}."),
    "Ben": ("the oldest element", "The oven is warm."),
    "Cem": ("The newest element", "yeast makes gas"),
    "Dee": ("The first that came in", "Gas from yeast."),
}


def quiz():
    return [
        (f"{name}{number}", email(name), number, *question, text, 2, len(text) % 3)
        for name, texts in OF_STUDENTS.items()
        for number, question, text in zip("12", (QUEUE, DOUGH), texts, strict=True)
    ]


def holders(folder):
    files = [file for file in folder.rglob("*") if file.is_file()]
    return {file.relative_to(folder).as_posix() for file in files if RARE.encode() in file.read_bytes().lower()}


def test_a_rare_word_stays_in_its_students_files_and_the_staffs(project, tmp_path, monkeypatch):
    (tmp_path / "desk").mkdir()
    monkeypatch.chdir(tmp_path / "desk")
    monkeypatch.setenv("SASGRADE_REGISTRY", str(project.registry))
    monkeypatch.setenv("SASGRADE_CACHE", str(project.folder / "cache"))
    Path("answers.csv").write_text(delimited([HEADER, *quiz()]))
    export = [(email(name), "Finished", *texts) for name, texts in OF_STUDENTS.items()]
    Path("moodle.csv").write_text(delimited([("Email address", "State", "Response 1", "Response 2"), *export]))
    Path("questions.csv").write_text(delimited([("question_id", "question", "reference"), (1, *QUEUE), (2, *DOUGH)]))
    for row in (0, 1, 2):
        save_grade(Path("answers.csv"), Path("grades.csv").resolve(), row, row)
    with (project.folder / "profile.toml").open("a") as profile:
        profile.write(f'[[answers]]\npath = "{Path("answers.csv").resolve()}"\n')

    runs, model, graded = [project.build()], ("--model", "tiny"), ("--graded", "grades.csv")
    for command in (
        ("import", "moodle.csv", "--questions", "questions.csv", "--out", "imported.csv"),
        ("rubric", "questions.csv", "--out", "rubric.csv"),
        ("score", "answers.csv", *model, *graded, "--out", "scores.csv", "--report", "scores.html"),
        ("evaluate", "answers.csv", *model, "--measure", "tfidf", "--report", "evaluation.html"),
        ("gradebook", "scores.csv", "--for", "canvas", "--accept-unreviewed", "--out", "upload.csv"),
        ("feedback", "scores.csv", "--out", "pages"),
        ("appeal", "scores.csv", "--student", email("Ben"), *graded, "--out", "ben", "--staff", "staff"),
        ("pull", "tiny", "--out", "pulled"),
        *((name, "tiny") for name in ("show", "versions", "verify", "hold")),
        ("status",),
        ("gc",),
    ):
        runs.append(sasgrade(*command))
    assert "another language" in "".join(ran.err for ran in runs)
    assert not any(RARE in (ran.ok() + ran.err).lower() for ran in runs)
    assert holders(project.folder) == set()

    written = holders(Path()) - {"answers.csv", "moodle.csv"}
    for_staff = {"imported.csv", "grades.csv", "scores.csv", "scores.html", "staff/scored.csv", "staff/graded.csv"}
    assert written - {"evaluation.html"} == {*for_staff, f"pages/{email('Ann')}.html"}
    for name in (*written, "evaluation.html", "upload.csv", "ben/record.html"):
        assert stat.S_IMODE(Path(name).stat().st_mode) == 0o600, name

    project.build("aligner.min_learners=1").ok()
    assert holders(Registry.at(project.registry).root.path), "the search would find the word in a bundle"


@pytest.mark.parametrize(
    "spoil",
    [
        lambda rows: rows[1:],
        lambda rows: [(*rows[0][:5], "max_grade", "answer", "grade"), *rows[1:]],
        lambda rows: [(*rows[0][:5], "grade", "max_grade", "answer"), *rows[1:]],
        lambda rows: [(*rows[0][:5], "point_marks", "max_grade", "answer"), *rows[1:]],
        lambda rows: [("answer", *rows[0][1:5], "id", *rows[0][6:]), *rows[1:], rows[1]],
        lambda rows: [(*rows[0][:5], "needs_review", "answer", "points"), *rows[1:]],
    ],
)
def test_no_message_on_a_spoilt_table_quotes_it(tiny, tmp_path, spoil):
    good, bad = tmp_path / "good.csv", tmp_path / "bad.csv"
    good.write_text(delimited([HEADER, *quiz()]))
    bad.write_text(delimited(spoil([HEADER, *(row for row in quiz() if row[1] == email("Ann"))])))
    out, model = ("--out", tmp_path / "out.csv"), ("--model", "tiny")
    runs = [
        tiny.run("score", bad, *model, *out),
        tiny.run("score", good, "--graded", bad, *model, *out),
        tiny.run("score", good, "--rubric", bad, *model, *out),
        sasgrade("import", bad, *out),
        sasgrade("gradebook", bad, "--for", "moodle", *out),
    ]
    assert sum(ran.code == 2 for ran in runs) >= 3
    assert not any(RARE in ran.err.lower() for ran in runs)


@pytest.mark.parametrize(("before", "after"), [(0o660, 0o660), (0o644, 0o600)])
def test_a_file_of_grades_stays_shared_only_with_a_group(tmp_path, before, after):
    answers, grades = tmp_path / "answers.csv", tmp_path / "grades.csv"
    answers.write_text(delimited([HEADER, *quiz()]))
    save_grade(answers, grades, 0, 1)
    grades.chmod(before)
    with warnings.catch_warnings(action="error"):
        opened(answers, grades).save({})
    assert stat.S_IMODE(grades.stat().st_mode) == after
